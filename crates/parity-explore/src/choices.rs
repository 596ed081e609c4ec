//! The source of an edit's decisions. The first goes through its options in turn, and later at random.

use fastrand::Rng;

/// An edit tries each value in at most this many places before it goes on at random.
const MOST_PASSES: usize = 4;

pub(crate) struct Choices<'a> {
    pub(crate) rng: &'a mut Rng,
    /// Which option the first decision takes.
    turn: Option<usize>,
    has_run_out: bool,
}

impl<'a> Choices<'a> {
    pub(crate) fn new(rng: &'a mut Rng, turn: Option<usize>) -> Self {
        Self { rng, turn, has_run_out: false }
    }

    /// Whether the edit had no option left for its turn.
    pub(crate) fn has_run_out(&self) -> bool {
        self.has_run_out || self.turn.is_some()
    }

    pub(crate) fn index_in_turn(&mut self, count: usize) -> Option<usize> {
        let Some(turn) = self.turn.take() else { return self.index(count) };
        self.has_run_out = turn >= count;
        (turn < count).then_some(turn)
    }

    pub(crate) fn in_turn<'t, T>(&mut self, options: &'t [T]) -> Option<&'t T> {
        options.get(self.index_in_turn(options.len())?)
    }

    /// Each option comes once before any comes again, in another place.
    pub(crate) fn pair_in_turn<'t, 'p, T, P>(
        &mut self,
        options: &'t [T],
        places: &'p [P],
    ) -> Option<(&'t T, &'p P)> {
        let turn = self.index_in_turn(options.len() * places.len().min(MOST_PASSES))?;
        let (option, pass) = (turn % options.len(), turn / options.len());
        let place = if places.len() > MOST_PASSES {
            self.index(places.len())?
        } else {
            (option + pass) % places.len()
        };
        Some((&options[option], &places[place]))
    }

    /// The same on every platform, which a range of `usize` is not.
    pub(crate) fn index(&mut self, count: usize) -> Option<usize> {
        (count > 0).then(|| self.rng.u64(..count as u64) as usize)
    }

    pub(crate) fn any<'t, T>(&mut self, options: &'t [T]) -> Option<&'t T> {
        options.get(self.index(options.len())?)
    }

    pub(crate) fn one_in(&mut self, odds: usize) -> bool {
        self.index(odds) == Some(0)
    }

    /// `None` if all the weights are 0.
    pub(crate) fn weighted(&mut self, weights: impl Iterator<Item = usize> + Clone) -> Option<usize> {
        let mut left = self.index(weights.clone().sum())?;
        { weights }.position(|weight| left.checked_sub(weight).map(|rest| left = rest).is_none())
    }
}
