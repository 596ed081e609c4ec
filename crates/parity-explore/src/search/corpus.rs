//! The inputs that are worth varying further, in a bounded amount of memory.

use std::collections::HashSet;

use crate::choices::Choices;
use crate::features::Features;
use crate::input::{Input, digest};

const MAX_INPUTS: usize = 512;
/// A larger input is slow to run, and is made again from its seed as easily.
const MAX_GROWTH_BYTES: usize = 2000;
const MAX_BYTES: usize = 16 << 20;
/// Past this many, a program's output is so varied that nothing in it counts as new.
const MAX_REMEMBERED: usize = 20_000;
const RECENT_SLOTS: usize = 1 << 15;

pub(super) struct Corpus {
    accepted: Vec<Input>,
    rejected: Vec<Input>,
    behaviours: HashSet<[u64; 2]>,
    /// Each feature, and each pair of them, that legacy has accepted in one input.
    combinations: HashSet<u64>,
    /// The digests of recent inputs. A later one may take an earlier one's slot.
    recent: Vec<u64>,
}

impl Corpus {
    pub(super) fn new() -> Self {
        let (accepted, rejected, behaviours, combinations) = Default::default();
        Self { accepted, rejected, behaviours, combinations, recent: vec![0; RECENT_SLOTS] }
    }

    pub(super) fn behaviours(&self) -> usize {
        self.behaviours.len()
    }

    /// Whether it was not tried lately. From now on it was.
    pub(super) fn is_fresh(&mut self, input: &Input) -> bool {
        let digest = digest(input);
        std::mem::replace(&mut self.recent[digest as usize % RECENT_SLOTS], digest) != digest
    }

    /// Whether it is new.
    pub(super) fn note_behaviour(&mut self, behaviours: [u64; 2]) -> bool {
        self.behaviours.len() < MAX_REMEMBERED && self.behaviours.insert(behaviours)
    }

    /// Whether any is new. A bug often needs a flag and an odd value together.
    pub(super) fn note_features(&mut self, seed: usize, features: &Features) -> bool {
        let pairs = features.iter().flat_map(|one| features.iter().map(move |other| (seed, one, other)));
        let known = self.combinations.len();
        if known < MAX_REMEMBERED {
            self.combinations.extend(pairs.filter(|(_, one, other)| one <= other).map(digest));
        }
        self.combinations.len() > known
    }

    pub(super) fn keep(&mut self, input: Input, seed: &Input, is_accepted: bool, choices: &mut Choices<'_>) {
        // A condition costs a shell in each further try.
        if input.size() > seed.size() + MAX_GROWTH_BYTES || input.condition.is_some() {
            return;
        }
        let kept = if is_accepted { &mut self.accepted } else { &mut self.rejected };
        while kept.len() >= MAX_INPUTS.min(MAX_BYTES / (input.size() + 1))
            && let Some(index) = choices.index(kept.len())
        {
            kept.swap_remove(index);
        }
        kept.push(input);
    }

    /// Little is spent on what legacy rejects.
    pub(super) fn choose(&self, choices: &mut Choices<'_>) -> Option<&Input> {
        let from = if choices.one_in(25) { &self.rejected } else { &self.accepted };
        choices.any(from)
    }
}
