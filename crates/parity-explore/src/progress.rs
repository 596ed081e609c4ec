//! How far one edit has got on one seed, and where legacy accepts what it makes.

use fastrand::Rng;

/// An edit tells this many places apart. Further ones share their lanes.
pub(crate) const LANES: usize = 8;
/// An edit tries each option in at most this many places before it goes on at random.
const MOST_PASSES: u32 = 4;

#[derive(Default)]
pub(crate) struct Progress {
    pub(crate) turns: usize,
    pub(crate) has_run_out: bool,
    /// For each option, a bit for each lane in which it has had its turn.
    tried: Vec<u8>,
    pub(crate) overall: Acceptance,
    pub(crate) lanes: [Acceptance; LANES],
}

/// Of the latest few dozen inputs.
#[derive(Default, Clone, Copy)]
pub(crate) struct Acceptance {
    judged: u8,
    accepted: u8,
}

impl Progress {
    /// The most promising option and lane that have not come together yet. A likely option comes in a second
    /// place before an unlikely one comes at all, and a place in which legacy rejects much comes late.
    pub(crate) fn next(&mut self, options: usize, lanes: usize, rng: &mut Rng) -> Option<(usize, usize)> {
        self.tried.resize(options.max(self.tried.len()), 0);
        let lane_cost = |lane: usize| {
            let turns = self.tried.iter().filter(|bits| *bits >> lane & 1 == 1).count();
            100 * (64 + 4 * turns + usize::from(rng.u8(..4))) / self.lanes[lane].weight()
        };
        let lane_costs: Vec<_> = (0..lanes).map(lane_cost).collect();
        let pairs = (0..options).flat_map(|option| (0..lanes).map(move |lane| (option, lane)));
        let (option, lane) = pairs
            .filter(|(option, lane)| {
                self.tried[*option] >> lane & 1 == 0 && self.tried[*option].count_ones() < MOST_PASSES
            })
            .min_by_key(|(option, lane)| {
                (option + 2) * (self.tried[*option].count_ones() as usize + 1) * lane_costs[*lane]
            })?;
        self.tried[option] |= 1 << lane;
        Some((option, lane))
    }

    pub(crate) fn record(&mut self, lane: Option<usize>, is_accepted: bool) {
        self.overall.add(is_accepted);
        lane.into_iter().for_each(|lane| self.lanes[lane].add(is_accepted));
    }
}

impl Acceptance {
    fn add(&mut self, is_accepted: bool) {
        if self.judged == 64 {
            (self.judged, self.accepted) = (self.judged / 2, self.accepted / 2);
        }
        self.judged += 1;
        self.accepted += u8::from(is_accepted);
    }

    /// Up to 100. It never gets to 0, as a rewrite may accept what legacy rejects.
    pub(crate) fn weight(self) -> usize {
        8 + 92 * (usize::from(self.accepted) + 1) / (usize::from(self.judged) + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pair_comes_once_and_a_rejected_place_comes_late() {
        let (mut progress, mut rng) = (Progress::default(), Rng::with_seed(1));
        (0..5).for_each(|_| progress.record(Some(1), false));
        let mut pairs: Vec<_> = std::iter::from_fn(|| progress.next(6, 3, &mut rng)).collect();
        assert_eq!(pairs[0].0, 0);
        assert!(pairs[..10].iter().all(|(_, lane)| *lane != 1), "{pairs:?}");
        pairs.sort_unstable();
        assert_eq!(pairs, Vec::from_iter((0..18).map(|index| (index / 3, index % 3))));
    }
}
