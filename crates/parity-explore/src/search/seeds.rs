//! Makes a case ready to be varied: runs it once, lists its files, and asks legacy for its help.

use std::time::Duration;

use parity_config::scenario::{Case, Ending, InputPart};
use parity_report::Which;

use super::program::Program;
use crate::executor::{Comparison, Executor, Machine, Task, Trial};
use crate::input::{Input, digest};
use crate::options::CommandLine;
use crate::seed::{Seed, last_run};

/// A variant may take this many times as long as its seed did, and at least a second.
const TIMEOUT_FACTOR: u32 = 20;
const SHORTEST_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Seeds<'a> {
    pub(super) all: Vec<ActiveSeed<'a>>,
    pub(super) programs: Vec<Program>,
}

pub(super) struct ActiveSeed<'a> {
    pub(super) seed: Seed<'a>,
    /// The index of its program.
    pub(super) program: usize,
    /// The digest of what legacy printed for a seed with no stdin, until some stdin has changed that.
    output_without_stdin: Option<u64>,
    /// How legacy ended, if that was no success and yet it printed only a result, as a linter does.
    other_success: Option<Ending>,
    /// Of legacy's responses to the seed.
    statuses: Vec<u16>,
}

impl ActiveSeed<'_> {
    pub(super) fn is_accepted(&self, comparison: &Comparison) -> bool {
        if comparison.legacy.is_error_reply || self.has_more(comparison, |status| status >= 400) {
            return false;
        }
        let ending = &comparison.endings[Which::Legacy];
        *ending == Ending::Exited(0)
            || (self.other_success.as_ref() == Some(ending) && has_result(comparison))
    }

    /// Whether legacy's server has failed on a request, as frameworks do for an uncaught exception.
    pub(super) fn has_server_error(&self, comparison: &Comparison) -> bool {
        self.has_more(comparison, |status| status == 500)
    }

    /// Whether more responses have such a status than those to the seed did.
    fn has_more(&self, comparison: &Comparison, is_such: fn(u16) -> bool) -> bool {
        let count = |statuses: &[u16]| statuses.iter().filter(|status| is_such(**status)).count();
        count(&comparison.legacy.statuses) > count(&self.statuses)
    }

    /// Whether the input has a stdin that legacy has never been seen to read.
    pub(super) fn ignores_stdin_of(&mut self, input: &Input, comparison: &Comparison) -> bool {
        let own = &self.seed.input;
        if input.stdin.is_empty() || input.argv.iter().any(|word| word == "-") {
            return false;
        }
        if (&input.argv, &input.files) == (&own.argv, &own.files) {
            self.output_without_stdin.take_if(|usual| *usual != digest_of_output(comparison));
        }
        self.output_without_stdin.is_some()
    }
}

fn digest_of_output(comparison: &Comparison) -> u64 {
    digest((&comparison.legacy.stdout, comparison.behaviours))
}

fn has_result(comparison: &Comparison) -> bool {
    !comparison.legacy.stdout.is_empty() && comparison.legacy.stderr.is_empty()
}

impl<'a> Seeds<'a> {
    /// Gives the comparison of the case itself, or the trial that says why it cannot be varied. `None` when the search is cancelled.
    pub(super) fn add(
        &mut self,
        case: &'a Case,
        machine: &Machine,
        executor: &mut dyn Executor,
    ) -> Option<Result<Box<Comparison>, Trial>> {
        let content = match executor.run(case.clone(), Task::ListFiles)? {
            Trial::Files(content) => content,
            trial => return Some(Err(trial)),
        };
        let mut seed = Seed::new((self.all.len(), case), content, machine.has_default_files);
        let comparison = match executor.run(seed.case_of(&seed.input), Task::CompareSeed)? {
            Trial::Compared(comparison) => comparison,
            trial => return Some(Err(trial)),
        };
        seed.timeout = (comparison.duration * TIMEOUT_FACTOR).max(SHORTEST_TIMEOUT).min(case.timeout);
        let command = &last_run(case).sides[Which::Legacy].command;
        let is_server = seed.run().is_http();
        let is_it = |known: &Program| known.command == *command && known.is_server == is_server;
        let program = self.programs.iter().position(is_it).unwrap_or_else(|| {
            self.programs.push(Program::new(command.clone(), is_server));
            self.programs.len() - 1
        });
        if seed.varies(InputPart::Argv) {
            self.programs[program].read_help(&seed, executor)?;
            self.programs[program].learn_from_seed(&seed.input);
        }
        let other_success = has_result(&comparison).then(|| comparison.endings[Which::Legacy].clone());
        // A program that is given nothing else is likely to read its stdin, whatever it prints.
        let has_other_input = !seed.input.argv.is_empty() && seed.varies(InputPart::Argv);
        let output_without_stdin =
            (seed.input.stdin.is_empty() && has_other_input).then(|| digest_of_output(&comparison));
        let statuses = comparison.legacy.statuses.clone();
        self.all.push(ActiveSeed { seed, program, output_without_stdin, other_success, statuses });
        Some(Ok(comparison))
    }

    /// The flags of the commands that were varied.
    pub(super) fn never_accepted(&self) -> Vec<String> {
        let mut names = Vec::new();
        for ActiveSeed { seed, program, .. } in self.all.iter().filter(|it| it.seed.varies(InputPart::Argv)) {
            let knowledge = &self.programs[*program].knowledge;
            let line = CommandLine::read(&knowledge.command, &seed.input.argv);
            names.extend(
                line.flags().map(|flag| line.name_of(flag)).filter(|it| !knowledge.accepted.contains_key(it)),
            );
        }
        names.sort();
        names.dedup();
        names
    }
}
