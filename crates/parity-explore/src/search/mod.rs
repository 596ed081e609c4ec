//! The loop of a search. Its result depends only on the seed and the number of tries: each input is made when the
//! one that lies a fixed number of tries before it has been judged, however many run at once.

mod corpus;
mod finds;
mod generate;
mod program;
mod seeds;
mod signature;
mod suspect;

use std::collections::{HashSet, VecDeque};
use std::time::Instant;

pub use finds::FoundCase;
use parity_config::ExploreSettings;
use parity_config::scenario::{Case, Vary};
use parity_gate::groups::Cause;
use parity_report::{CaseInput, Exploration, LegacyFailure, SkippedSeeds};

use self::corpus::Corpus;
use self::finds::{Finds, MAX_FINDS};
use self::generate::{Generator, Origin};
use self::seeds::Seeds;
use self::suspect::Suspect;
use crate::choices::Choices;
use crate::executor::{Comparison, Executor, Machine, Task, Ticket, Trial};
use crate::input::Input;
use crate::{features, help, seed};

/// How many tries may be under way.
const WINDOW: usize = 16;
/// So many cases are varied from the start, and one more after each few tries.
const FIRST_SEEDS: usize = 8;
const TRIES_FOR_EACH_SEED: u64 = 10;
/// A seed on which legacy does its work is varied this many times as often as one that it rejects.
const SHARES: usize = 5;
/// A generator that repeats itself this often in a row is taken to have no more.
const GENERATOR_ATTEMPTS: usize = 30;
const MAX_REASONS: usize = 10;

/// The result has no finds yet. They come beside it, the gravest first.
pub fn search<'a>(
    cases: &'a [Case],
    settings: ExploreSettings,
    machine: &Machine,
    executor: &mut dyn Executor,
) -> (Exploration, Vec<FoundCase<'a>>) {
    let seed = settings.seed.unwrap_or_else(|| fastrand::u32(..1_000_000));
    let mut search = Search {
        machine,
        executor,
        most_tries: settings.tries.unwrap_or(u64::MAX),
        deadline: settings.time_limit().map(|limit| Instant::now() + limit),
        waiting: Vec::new(),
        seeds: Seeds::default(),
        edited: Vec::new(),
        spent_generators: HashSet::new(),
        generator: Generator::new(seed),
        corpus: Corpus::new(),
        finds: Finds::default(),
        waived_causes: machine.waived_causes.clone(),
        result: Exploration { seed, ..Exploration::default() },
    };
    for case in cases.iter().rev() {
        match seed::objection(case).map(str::to_owned).or_else(|| search.executor.objection(case)) {
            Some(reason) => search.skip(case, reason),
            None => search.waiting.push(case),
        }
    }
    if search.waiting.len() > FIRST_SEEDS {
        search.generator.rng.shuffle(&mut search.waiting);
    }
    // A search that is cancelled keeps what it has found.
    let _ = search.run();
    let Search { seeds, finds, result, waiting, .. } = search;
    (
        Exploration {
            never_accepted: seeds.never_accepted(),
            unreached: waiting.len(),
            shrinking_runs: finds.shrinking_runs,
            ..result
        },
        finds.into_ranked(),
    )
}

struct Search<'s, 'a> {
    machine: &'s Machine,
    executor: &'s mut dyn Executor,
    most_tries: u64,
    deadline: Option<Instant>,
    /// The cases that are not seeds yet. The last is next.
    waiting: Vec<&'a Case>,
    seeds: Seeds<'a>,
    /// The indices of the seeds that have no generator of their own, each as often as its share.
    edited: Vec<usize>,
    /// The indices of the seeds whose own generator has failed, or has nothing new.
    spent_generators: HashSet<usize>,
    generator: Generator,
    corpus: Corpus,
    finds: Finds<'a>,
    /// With those that a seed's own waivers turn out to be for.
    waived_causes: HashSet<String>,
    result: Exploration,
}

/// An input that is under way.
struct Try {
    ticket: Ticket,
    input: Input,
    origin: Option<Origin>,
}

impl Search<'_, '_> {
    fn run(&mut self) -> Option<()> {
        // Where the number of tries is known, every case is reached in the first half of them if that can be.
        let pace = (self.most_tries / 2 / self.waiting.len().max(1) as u64).clamp(1, TRIES_FOR_EACH_SEED);
        let mut under_way = VecDeque::new();
        while self.deadline.is_none_or(|end| Instant::now() < end) && self.result.tries < self.most_tries {
            let started = self.result.tries + under_way.len() as u64;
            let wants_seed = self.seeds.all.len() < FIRST_SEEDS + (started / pace) as usize;
            if wants_seed && !self.waiting.is_empty() {
                self.add_seed()?;
            } else if self.finds.len() < MAX_FINDS
                && under_way.len() < WINDOW
                && started < self.most_tries
                && let Some(next) = self.start()
            {
                under_way.push_back(next);
            } else if let Some(next) = under_way.pop_front() {
                self.finish(next)?;
            } else if self.waiting.is_empty() || self.finds.len() >= MAX_FINDS {
                self.result.ended_early = self.result.tries > 0;
                break;
            } else {
                self.add_seed()?;
            }
            self.executor.show_progress(&self.result, self.finds.len());
        }
        Some(())
    }

    fn add_seed(&mut self) -> Option<()> {
        let case = self.waiting.pop()?;
        match self.seeds.add(case, self.machine, self.executor)? {
            Err(Trial::Unusable(reason)) => {
                let cause = reason.lines().next().unwrap_or_default();
                self.result
                    .fault
                    .get_or_insert(format!("`{}` cannot be compared as it is written: {cause}", case.id));
                self.skip(case, reason);
            }
            Err(Trial::LegacyFailed(how, _)) => self.skip(case, format!("legacy {how} on it")),
            Err(_) => {}
            Ok(comparison) => {
                let active = &self.seeds.all[self.result.cases];
                let input = active.seed.input.clone();
                let does_work = active.is_accepted(&comparison) && !help::is_asked_for(&input.argv);
                if active.seed.generated_place().is_none() {
                    self.edited.extend(std::iter::repeat_n(input.seed, if does_work { SHARES } else { 1 }));
                }
                self.result.cases += 1;
                self.waived_causes.extend(comparison.waived.iter().map(|cause| cause.id.clone()));
                self.learn(input, &comparison, 0, false)?;
            }
        }
        Some(())
    }

    fn skip(&mut self, case: &Case, reason: String) {
        let (skipped, reason) =
            (&mut self.result.skipped, reason.lines().next().unwrap_or_default().to_owned());
        let is_full = skipped.len() == MAX_REASONS;
        match skipped.iter().position(|known| known.reason == reason).or(is_full.then_some(MAX_REASONS - 1)) {
            Some(index) => skipped[index].cases += 1,
            None => skipped.push(SkippedSeeds { reason, case: case.id.clone(), cases: 1 }),
        }
    }

    /// `None` when no further input can be made.
    fn start(&mut self) -> Option<Try> {
        let index = Choices::at_random(&mut self.generator.rng).index(self.seeds.all.len())?;
        // Without edits to fall back on, any generator that has more will do.
        let others = 0..if self.edited.is_empty() { self.seeds.all.len() } else { 0 };
        let (input, origin) = match [index].into_iter().chain(others).find_map(|index| self.generate(index)) {
            Some(input) => (input, None),
            None => self.generator.next((&self.seeds, &self.edited), &mut self.corpus, self.machine)?,
        };
        let ticket =
            self.executor.start(self.seeds.all[input.seed].seed.case_of(&input), Task::Compare, false);
        Some(Try { ticket, input, origin })
    }

    /// A new input from the seed's own generator, if it has one.
    fn generate(&mut self, index: usize) -> Option<Input> {
        let seed = &self.seeds.all[index].seed;
        let Vary::Generate(script) = &seed.case.options.vary else { return None };
        if self.spent_generators.contains(&index) {
            return None;
        }
        for _ in 0..GENERATOR_ATTEMPTS {
            let mut input = seed.input.clone();
            match self.executor.generate(script, self.generator.rng.u32(..1 << 31)) {
                Ok(bytes) => input.set(&seed.generated_place()?, bytes)?,
                Err(cause) => {
                    self.result.fault = Some(format!("the generator of `{}` failed: {cause}", seed.case.id));
                    break;
                }
            }
            if self.corpus.is_fresh(&input) {
                return Some(input);
            }
        }
        self.spent_generators.insert(index);
        None
    }

    fn finish(&mut self, Try { ticket, input, origin }: Try) -> Option<()> {
        let trial = self.executor.finish(ticket)?;
        self.result.tries += 1;
        let counts = self.seeds.all[input.seed].seed.is_put_to_the_test_by(&input);
        let mut is_idle = false;
        let is_accepted = match trial {
            Trial::Compared(comparison) if self.seeds.all[input.seed].has_server_error(&comparison) => {
                if let Some(input) = comparison.report.and_then(|report| report.input) {
                    self.note_legacy_failure("answered 500".to_owned(), input);
                }
                false
            }
            Trial::Compared(comparison) => {
                is_idle = self.seeds.all[input.seed].ignores_stdin_of(&input, &comparison);
                self.learn(input, &comparison, self.result.tries, is_idle)?
            }
            Trial::LegacyFailed(how, input) => {
                self.note_legacy_failure(how, *input);
                false
            }
            _ => false,
        };
        self.result.accepted += u64::from(is_accepted && counts);
        self.result.rejected += u64::from(!is_accepted);
        origin.into_iter().for_each(|origin| self.generator.record(origin, is_accepted && !is_idle));
        Some(())
    }

    /// Returns whether legacy accepted the input, and served as a baseline for it. What `is_idle` is odd to no effect.
    fn learn(&mut self, input: Input, comparison: &Comparison, number: u64, is_idle: bool) -> Option<bool> {
        let active = &self.seeds.all[input.seed];
        let (seed, program, is_accepted) =
            (&active.seed, &mut self.seeds.programs[active.program], active.is_accepted(comparison));
        let mut is_new = self.corpus.note_behaviour(comparison.behaviours);
        if is_new {
            program.learn_from_output(comparison);
            (self.result.behaviours, self.result.last_new_behaviour) =
                (self.corpus.behaviours(), self.result.tries);
        }
        if is_accepted {
            program.learn_flags(&input);
            is_new |= !is_idle
                && self
                    .corpus
                    .note_features(input.seed, &features::of(&input, &seed.input, &program.knowledge));
        }
        let suspect = Suspect {
            input: &input,
            comparison,
            seed,
            knowledge: &program.knowledge,
            machine: self.machine,
            number,
            deadline: self.deadline,
        };
        let is_waived = |cause: &&Cause| cause.is_of_form() && self.waived_causes.contains(&cause.id);
        let causes: Vec<_> = comparison.causes.iter().filter(|cause| !is_waived(cause)).collect();
        self.result.waived += u64::from(comparison.report.is_some() && causes.is_empty());
        let mut is_steady = true;
        for cause in causes {
            is_steady &= self.finds.examine(&suspect, cause, self.executor)?;
        }
        let has_expect = seed.case.runs.iter().flat_map(|run| &run.expect).any(|expect| !expect.is_empty());
        self.result.silent += u64::from(number > 0 && comparison.is_silent && !has_expect);
        self.result.unsteady += u64::from(!is_steady);
        // All that is made from a diverging input would show the same bug again.
        if is_new
            && number > 0
            && seed.generated_place().is_none()
            && comparison.causes.iter().all(Cause::is_of_form)
        {
            self.corpus.keep(
                input,
                &seed.input,
                is_accepted,
                &mut Choices::at_random(&mut self.generator.rng),
            );
        }
        Some(is_accepted && is_steady)
    }

    fn note_legacy_failure(&mut self, how: String, input: CaseInput) {
        let failures = &mut self.result.legacy_failures;
        match failures.iter_mut().find(|known| known.how == how) {
            Some(known) => {
                known.tries += 1;
                if input.bytes < known.input.bytes {
                    known.input = input;
                }
            }
            None => failures.push(LegacyFailure { how, tries: 1, input }),
        }
    }
}
