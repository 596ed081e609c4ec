//! Makes the next input: first each edit's likely values on the seeds, and then stacks of edits on what was kept.

use fastrand::Rng;

use super::corpus::Corpus;
use super::seeds::Seeds;
use crate::choices::Choices;
use crate::containment;
use crate::edit::{Context, EDITS};
use crate::executor::Machine;
use crate::input::Input;

/// After this many edits that gave nothing new, there is taken to be nothing.
const MAX_ATTEMPTS: usize = 3000;
/// The longest argument that Linux takes is 128 KiB, and a pipeline is one.
const MAX_ARGUMENT_BYTES: usize = 20_000;
const MAX_GROWTH_BYTES: usize = 200_000;
/// Until then every input is a likely one.
const FIRST_TRIES: usize = 60;

pub(super) struct Generator {
    pub(super) rng: Rng,
    /// How many inputs it has begun.
    attempts: usize,
    made: usize,
    /// For each edit, how many inputs it was the last in, and how many of those legacy accepted.
    records: [(usize, usize); EDITS.len()],
}

impl Generator {
    pub(super) fn new(seed: u32) -> Self {
        Self { rng: Rng::with_seed(seed.into()), attempts: 0, made: 0, records: [(0, 0); EDITS.len()] }
    }

    pub(super) fn record(&mut self, edit: usize, is_accepted: bool) {
        self.records[edit].0 += 1;
        self.records[edit].1 += usize::from(is_accepted);
    }

    /// An input from one of the `eligible` seeds or from the corpus, and the index of its last edit.
    pub(super) fn next(
        &mut self,
        (seeds, eligible): (&mut Seeds<'_>, &[usize]),
        corpus: &mut Corpus,
        machine: &Machine,
    ) -> Option<(Input, usize)> {
        let made = (0..MAX_ATTEMPTS).find_map(|_| {
            let (input, edit) = self.attempt((seeds, eligible), corpus, machine)?;
            let seed = &seeds.all[input.seed].seed.input;
            let fits = input.size() <= seed.size() + MAX_GROWTH_BYTES
                && input.argv.iter().all(|word| word.len() <= MAX_ARGUMENT_BYTES || seed.argv.contains(word));
            (fits && input != *seed && containment::holds(&input, seed, machine) && corpus.is_fresh(&input))
                .then_some((input, edit))
        });
        self.made += 1;
        made
    }

    fn attempt(
        &mut self,
        (seeds, eligible): (&mut Seeds<'_>, &[usize]),
        corpus: &Corpus,
        machine: &Machine,
    ) -> Option<(Input, usize)> {
        self.attempts += 1;
        let mut choices = Choices::new(&mut self.rng, None);
        let index = *choices.any(eligible)?;
        let mut edit = if self.attempts <= EDITS.len() {
            self.attempts - 1
        } else {
            choose_edit(&self.records, &mut choices)?
        };
        let turn = seeds.all[index].turns[edit].filter(|_| self.made < FIRST_TRIES || !choices.one_in(3));
        let kept = corpus.choose(&mut choices).filter(|_| turn.is_none() && !choices.one_in(5));
        let mut input = kept.unwrap_or(&seeds.all[index].seed.input).clone();
        let active = &seeds.all[input.seed];
        let other = &seeds.all[*choices.any(eligible)?].seed.input;
        let donor = corpus.choose(&mut choices).filter(|_| choices.one_in(2)).unwrap_or(other);
        let mut context = Context {
            seed: &active.seed,
            knowledge: &seeds.programs[active.program].knowledge,
            machine,
            donor: if seeds.all[donor.seed].program == active.program { donor } else { &active.seed.input },
            choices: Choices::new(&mut self.rng, turn),
        };
        let outcome = (EDITS[edit].apply)(&mut input, &mut context);
        if let Some(turn) = turn {
            seeds.all[index].turns[edit] = (!context.choices.has_run_out()).then_some(turn + 1);
            return outcome.map(|()| (input, edit));
        }
        outcome?;
        while context.choices.one_in(3) {
            let (next, mut further) = (choose_edit(&self.records, &mut context.choices)?, input.clone());
            if (EDITS[next].apply)(&mut further, &mut context).is_some() {
                (input, edit) = (further, next);
            }
        }
        Some((input, edit))
    }
}

/// An edit whose inputs legacy rejects is used less, down to a fifth.
fn choose_edit(records: &[(usize, usize)], choices: &mut Choices<'_>) -> Option<usize> {
    let weights = EDITS
        .iter()
        .zip(records)
        .map(|(edit, (used, accepted))| edit.weight * (20 + 80 * (accepted + 3) / (used + 3)));
    choices.weighted(weights)
}
