//! Makes a case ready to be varied: runs it once, lists its files, and asks legacy for its help.

use std::time::Duration;

use parity_config::scenario::{Case, Ending, InputContent, InputPart};
use parity_report::Which;

use crate::edit::{EDITS, Knowledge};
use crate::executor::{Comparison, Executor, Machine, Task, Trial};
use crate::help::{Flag, Help};
use crate::input::Input;
use crate::options::{Command, CommandLine, is_flag};
use crate::seed::{Seed, last_run};

/// A variant may take this many times as long as its seed did, and at least a second.
const TIMEOUT_FACTOR: u32 = 20;
const SHORTEST_TIMEOUT: Duration = Duration::from_secs(1);
const MAX_SUBCOMMANDS: usize = 30;
const MAX_DEPTH: usize = 3;
const MAX_WORDS: usize = 300;
const MAX_WORD_BYTES: usize = 30;
const MAX_VALUES: usize = 8;
const MAX_OUTPUTS: usize = 8;

#[derive(Default)]
pub(super) struct Seeds<'a> {
    pub(super) all: Vec<ActiveSeed<'a>>,
    pub(super) programs: Vec<Program>,
}

pub(super) struct ActiveSeed<'a> {
    pub(super) seed: Seed<'a>,
    /// The index of its program.
    pub(super) program: usize,
    /// For each edit, the option that it takes next. `None` once it has had them all.
    pub(super) turns: [Option<usize>; EDITS.len()],
    /// How legacy ended, if that was no success and yet it printed only a result, as a linter does.
    other_success: Option<Ending>,
}

pub(super) struct Program {
    /// A case's own command for legacy.
    command: Option<Vec<String>>,
    /// What each subcommand answered, by its words.
    answers: Vec<(Vec<String>, String)>,
    pub(super) knowledge: Knowledge,
}

impl ActiveSeed<'_> {
    pub(super) fn is_accepted(&self, comparison: &Comparison) -> bool {
        let ending = &comparison.endings[Which::Legacy];
        *ending == Ending::Exited(0)
            || (self.other_success.as_ref() == Some(ending) && has_result(comparison))
    }
}

fn has_result(comparison: &Comparison) -> bool {
    !comparison.legacy.stdout.is_empty() && comparison.legacy.stderr.is_empty()
}

impl<'a> Seeds<'a> {
    /// Gives the comparison of the case itself, or why it cannot be varied. `None` when the search is cancelled.
    pub(super) fn add(
        &mut self,
        case: &'a Case,
        machine: &Machine,
        executor: &mut dyn Executor,
    ) -> Option<Result<Box<Comparison>, String>> {
        let (stdin, files) = match executor.run(case.clone(), Task::ListFiles)? {
            Trial::Files { stdin, files } => (stdin, files),
            trial => return Some(Err(reason(trial))),
        };
        let mut seed = Seed::new((self.all.len(), case), stdin, files, machine.has_default_files);
        let comparison = match executor.run(seed.case_of(&seed.input), Task::CompareSeed)? {
            Trial::Compared(comparison) => comparison,
            trial => return Some(Err(reason(trial))),
        };
        seed.timeout = (comparison.duration * TIMEOUT_FACTOR).max(SHORTEST_TIMEOUT).min(case.timeout);
        let command = &last_run(case).sides[Which::Legacy].command;
        let program = self.programs.iter().position(|known| known.command == *command).unwrap_or_else(|| {
            self.programs.push(Program {
                command: command.clone(),
                answers: Vec::new(),
                knowledge: Knowledge::default(),
            });
            self.programs.len() - 1
        });
        if seed.varies(InputPart::Argv) {
            self.programs[program].read_help(&seed, executor)?;
        }
        self.programs[program].learn_from_seed(&seed.input);
        let other_success = has_result(&comparison).then(|| comparison.endings[Which::Legacy].clone());
        self.all.push(ActiveSeed { seed, program, turns: [Some(0); EDITS.len()], other_success });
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

fn reason(trial: Trial) -> String {
    match trial {
        Trial::Unusable(reason) => reason,
        Trial::LegacyFailed(how, _) => format!("legacy {how} on it"),
        _ => String::new(),
    }
}

impl Program {
    /// Asks the program, the subcommands that the seed names, and those that stand beside them.
    fn read_help(&mut self, seed: &Seed<'_>, executor: &mut dyn Executor) -> Option<()> {
        let mut command = std::mem::take(&mut self.knowledge.command);
        let outcome = self.read_command(&mut command, &[], seed, executor);
        self.knowledge.command = command;
        outcome
    }

    fn read_command(
        &mut self,
        command: &mut Command,
        words: &[String],
        seed: &Seed<'_>,
        executor: &mut dyn Executor,
    ) -> Option<()> {
        if let Some(help) = self.ask(words, seed, executor)? {
            command.help = help;
        }
        let rest = seed.input.argv.strip_prefix(words).unwrap_or_default();
        let is_name = |word: &&String| {
            word.starts_with(char::is_alphabetic)
                && word.chars().all(|it| it.is_alphanumeric() || "-_".contains(it))
        };
        let own =
            rest.iter().find(|word| command.help.subcommands.contains(word)).or(rest.first().filter(is_name));
        let listed =
            if words.is_empty() && !command.is_launcher { &command.help.subcommands[..] } else { &[] };
        for name in Vec::from_iter(own.into_iter().chain(listed.iter().take(MAX_SUBCOMMANDS)).cloned()) {
            let (words, is_listed) =
                ([words, std::slice::from_ref(&name)].concat(), command.help.subcommands.contains(&name));
            let mut subcommand = command.subcommands.remove(&name);
            let is_known = subcommand.is_some();
            if words.len() <= MAX_DEPTH && (!is_known || own == Some(&name)) {
                self.read_command(subcommand.get_or_insert_default(), &words, seed, executor)?;
            }
            let has_help =
                subcommand.as_ref().is_some_and(|it| !it.help.flags.is_empty() || !it.help.words.is_empty());
            command.is_launcher |= has_help && !is_listed && words.len() == 1;
            if is_known || is_listed || has_help || command.is_launcher {
                command.subcommands.insert(name, subcommand.unwrap_or_default());
            }
        }
        Some(())
    }

    /// The inner `None` is for words that were asked already, or that have no help of their own.
    fn ask(
        &mut self,
        words: &[String],
        seed: &Seed<'_>,
        executor: &mut dyn Executor,
    ) -> Option<Option<Help>> {
        if self.answers.iter().any(|(asked, _)| asked == words) {
            return Some(None);
        }
        let (mut help, mut text) = (None, String::new());
        for flag in if words.is_empty() { &["--help", "-h"][..] } else { &["--help"] } {
            let mut case =
                seed.case_of(&Input { argv: [words, &[(*flag).to_owned()]].concat(), ..seed.input.clone() });
            let run = case.runs.last_mut()?;
            (run.pipeline, run.terminal, run.cues, run.stdin) =
                (None, None, Vec::new(), InputContent::default());
            if let Trial::Answer(answer) = executor.run(case, Task::AskLegacy)? {
                (help, text) = (Help::parse(&answer), answer);
            }
            if help.is_some() {
                break;
            }
        }
        // A program that takes a word for an operand gives its usual help, at times after a complaint.
        let is_usual =
            self.answers.iter().any(|(_, known)| !known.is_empty() && text.contains(known.as_str()));
        let help = help.filter(|_| !is_usual);
        self.answers
            .push((words.to_vec(), if help.is_some() { text.trim().to_owned() } else { String::new() }));
        Some(help)
    }

    /// A flag that only a case shows is taken to have no value, unless it has one after `=`.
    fn learn_from_seed(&mut self, input: &Input) {
        let line = CommandLine::read(&self.knowledge.command, &input.argv);
        let unknown =
            line.options.iter().filter(|used| used.flag.is_none()).map(|used| &input.argv[used.words.start]);
        let flags: Vec<_> = (unknown.filter(|word| is_flag(word)))
            .map(|word| match word.split_once('=') {
                Some((name, _)) => Flag {
                    names: vec![name.to_owned()],
                    value: Some(name.to_uppercase()),
                    is_value_optional: true,
                    choices: Vec::new(),
                },
                None => Flag { names: vec![word.clone()], ..Flag::default() },
            })
            .collect();
        let path = line.prefix.clone();
        let command = path
            .split_whitespace()
            .try_fold(&mut self.knowledge.command, |it, name| it.subcommands.get_mut(name));
        command.into_iter().for_each(|command| command.help.flags.extend(flags.iter().cloned()));

        let line = CommandLine::read(&self.knowledge.command, &input.argv);
        let names: Vec<_> = line.options.iter().filter_map(|used| Some(line.name_of(used.flag?))).collect();
        let values = line.values(&input.argv);
        self.knowledge.seed_flags.extend(names);
        values.into_iter().for_each(|(index, start)| self.learn_word(&input.argv[index][start..]));
    }

    /// From an input that showed something new.
    pub(super) fn learn_from_output(&mut self, comparison: &Comparison) {
        let output = &comparison.legacy;
        let words =
            output.stdout.split_whitespace().take(20).chain(output.stderr.split_whitespace().take(20));
        let words = words
            .filter(|word| !word.contains('<'))
            .map(|word| word.trim_matches(|it| "\"'`‘’,:;.()[]{}".contains(it)));
        words.for_each(|word| self.learn_word(word));
        for name in &output.created {
            if self.knowledge.outputs.len() < MAX_OUTPUTS && !self.knowledge.outputs.contains(name) {
                self.knowledge.outputs.push(name.clone());
            }
        }
    }

    fn learn_word(&mut self, word: &str) {
        let words = &mut self.knowledge.words;
        let is_fit = (1..=MAX_WORD_BYTES).contains(&word.len()) && !word.contains('\0') && !is_flag(word);
        if is_fit && words.len() < MAX_WORDS && !words.iter().any(|known| known == word) {
            words.push(word.to_owned());
        }
    }

    /// From an input that legacy accepted.
    pub(super) fn learn_flags(&mut self, input: &Input) {
        let line = CommandLine::read(&self.knowledge.command, &input.argv);
        for used in &line.options {
            let Some(flag) = used.flag else { continue };
            let values = self.knowledge.accepted.entry(line.name_of(flag)).or_default();
            let value = used.value.map(|(index, start)| input.argv[index][start..].to_owned());
            let value = value
                .filter(|it| values.len() < MAX_VALUES && it.len() <= MAX_WORD_BYTES && !values.contains(it));
            values.extend(value);
        }
    }
}
