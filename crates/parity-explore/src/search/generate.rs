//! Makes the next input: first each edit's likely values on the seeds, and then stacks of edits on what was kept.

use fastrand::Rng;

use super::corpus::Corpus;
use super::seeds::Seeds;
use crate::choices::Choices;
use crate::containment;
use crate::edit::{self, Context, Edit};
use crate::executor::Machine;
use crate::input::Input;
use crate::progress::Progress;

/// After this many edits that gave nothing new, there is taken to be nothing.
const MAX_ATTEMPTS: usize = 3000;
/// The longest argument that Linux takes is 128 KiB, and a pipeline is one.
const MAX_ARGUMENT_BYTES: usize = 20_000;
const MAX_GROWTH_BYTES: usize = 200_000;
/// Until then every input is a likely one.
const FIRST_TRIES: usize = 60;

pub(super) struct Generator {
    pub(super) rng: Rng,
    made: usize,
    /// For each seed, and for each edit.
    progress: Vec<Vec<Progress>>,
}

/// The one edit that made an input, and where. What became of a stack of edits says little of each.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    seed: usize,
    edit: usize,
    lane: Option<usize>,
}

impl Generator {
    pub(super) fn new(seed: u32) -> Self {
        Self { rng: Rng::with_seed(seed.into()), made: 0, progress: Vec::new() }
    }

    pub(super) fn record(&mut self, Origin { seed, edit, lane }: Origin, is_accepted: bool) {
        self.progress[seed][edit].record(lane, is_accepted);
    }

    /// An input from one of the `eligible` seeds or from the corpus.
    pub(super) fn next(
        &mut self,
        (seeds, eligible): (&Seeds<'_>, &[usize]),
        corpus: &mut Corpus,
        machine: &Machine,
    ) -> Option<(Input, Option<Origin>)> {
        for active in &seeds.all[self.progress.len()..] {
            self.progress.push(edit::edits_for(&active.seed).iter().map(|_| Progress::default()).collect());
        }
        let mut is_likely = self.made < FIRST_TRIES || !Choices::at_random(&mut self.rng).one_in(3);
        self.made += 1;
        (0..MAX_ATTEMPTS).find_map(|attempts| {
            is_likely &= attempts < MAX_ATTEMPTS / 2;
            let (mut input, origin) = self.attempt((seeds, eligible), corpus, machine, is_likely)?;
            let seed = &seeds.all[input.seed].seed.input;
            if !input.requests.is_empty() && self.rng.bool() {
                edit::end_at_the_change(&mut input, seed);
            }
            let fits = input.size() <= seed.size() + MAX_GROWTH_BYTES
                && input.argv.iter().all(|word| word.len() <= MAX_ARGUMENT_BYTES || seed.argv.contains(word));
            (fits && input != *seed && containment::holds(&input, seed, machine) && corpus.is_fresh(&input))
                .then_some((input, origin))
        })
    }

    fn attempt(
        &mut self,
        (seeds, eligible): (&Seeds<'_>, &[usize]),
        corpus: &Corpus,
        machine: &Machine,
        is_likely: bool,
    ) -> Option<(Input, Option<Origin>)> {
        let mut choices = Choices::at_random(&mut self.rng);
        let index = *choices.any(eligible)?;
        let due = is_likely
            .then(|| due_edit(edit::edits_for(&seeds.all[index].seed), &self.progress[index], &mut choices))
            .flatten();
        let kept = corpus.choose(&mut choices).filter(|_| due.is_none() && !choices.one_in(5));
        let mut input = kept.unwrap_or(&seeds.all[index].seed.input).clone();
        let (active, progress) = (&seeds.all[input.seed], &mut self.progress[input.seed]);
        let edits = edit::edits_for(&active.seed);
        let weights: Vec<_> = edits.iter().zip(&*progress).map(|(edit, it)| weight(edit, it)).collect();
        let edit = due.or_else(|| choices.weighted(weights.iter().copied()))?;
        let other = &seeds.all[*choices.any(eligible)?].seed.input;
        let donor = corpus.choose(&mut choices).filter(|_| choices.one_in(2)).unwrap_or(other);
        let mut context = Context {
            seed: &active.seed,
            knowledge: &seeds.programs[active.program].knowledge,
            machine,
            donor: if seeds.all[donor.seed].program == active.program { donor } else { &active.seed.input },
            choices: Choices::of_edit(&mut self.rng, &mut progress[edit], due.is_some()),
        };
        let outcome = (edits[edit].apply)(&mut input, &mut context);
        let lane = context.choices.lane;
        let mut origin = Some(Origin { seed: input.seed, edit, lane });
        if due.is_some() {
            progress[edit].turns += 1;
            progress[edit].has_run_out = lane.is_none();
            return outcome.map(|()| (input, origin));
        }
        outcome?;
        while context.choices.one_in(3) {
            let (next, mut further) = (context.choices.weighted(weights.iter().copied())?, input.clone());
            if (edits[next].apply)(&mut further, &mut context).is_some() {
                (input, origin) = (further, None);
            }
        }
        Some((input, origin))
    }
}

/// An edit whose inputs legacy rejects is used less.
fn weight(edit: &Edit, progress: &Progress) -> usize {
    edit.weight * progress.overall.weight()
}

/// The one that is furthest behind its share of the turns, so that none is left out by chance.
fn due_edit(edits: &[Edit], progress: &[Progress], choices: &mut Choices<'_>) -> Option<usize> {
    let open = progress.iter().enumerate().filter(|(_, it)| !it.has_run_out);
    let share = |(edit, it): &(usize, &Progress)| {
        1000 * (100 * it.turns as u64 + choices.rng.u64(..100)) / weight(&edits[*edit], it) as u64
    };
    open.min_by_key(share).map(|(edit, _)| edit)
}
