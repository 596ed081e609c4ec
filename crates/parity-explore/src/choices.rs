//! The source of an edit's decisions. The first goes through its options in turn, and later at random.

use fastrand::Rng;

use crate::progress::{LANES, Progress};

pub(crate) struct Choices<'a> {
    pub(crate) rng: &'a mut Rng,
    /// Until the first decision is taken.
    progress: Option<&'a mut Progress>,
    pub(crate) is_in_turn: bool,
    /// Where the first decision fell, once it is taken.
    pub(crate) lane: Option<usize>,
}

impl<'a> Choices<'a> {
    pub(crate) fn at_random(rng: &'a mut Rng) -> Self {
        Self { rng, progress: None, is_in_turn: false, lane: None }
    }

    pub(crate) fn of_edit(rng: &'a mut Rng, progress: &'a mut Progress, is_in_turn: bool) -> Self {
        Self { rng, progress: Some(progress), is_in_turn, lane: None }
    }

    pub(crate) fn index_in_turn(&mut self, count: usize) -> Option<usize> {
        self.indices_in_turn(count, 1).map(|(index, _)| index)
    }

    pub(crate) fn in_turn<'t, T>(&mut self, options: &'t [T]) -> Option<&'t T> {
        options.get(self.index_in_turn(options.len())?)
    }

    /// The likeliest `options` must come first. The search learns in which `places` legacy accepts them.
    pub(crate) fn pair_in_turn<'t, 'p, T, P>(
        &mut self,
        options: &'t [T],
        places: &'p [P],
    ) -> Option<(&'t T, &'p P)> {
        let (option, place) = self.indices_in_turn(options.len(), places.len())?;
        Some((&options[option], &places[place]))
    }

    fn indices_in_turn(&mut self, options: usize, places: usize) -> Option<(usize, usize)> {
        let Some(progress) = self.progress.take() else { return self.index(options).zip(self.index(places)) };
        let lanes = places.min(LANES);
        let (option, lane) = if self.is_in_turn {
            progress.next(options, lanes, self.rng)?
        } else {
            (self.index(options)?, self.weighted(progress.lanes[..lanes].iter().map(|it| it.weight()))?)
        };
        self.lane = Some(lane);
        Some((option, lane + lanes * self.index((places - lane).div_ceil(lanes))?))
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
