//! Learns what legacy takes: from its help, from the cases, and from how it answers.

use parity_config::scenario::InputContent;

use crate::edit::Knowledge;
use crate::executor::{Comparison, Executor, Task, Trial};
use crate::help::{Flag, Help};
use crate::input::Input;
use crate::options::{Command, CommandLine, is_flag};
use crate::seed::Seed;

const MAX_SUBCOMMANDS: usize = 30;
const MAX_DEPTH: usize = 3;
const MAX_WORDS: usize = 300;
const MAX_WORD_BYTES: usize = 30;
const MAX_VALUES: usize = 8;
const MAX_OUTPUTS: usize = 8;

pub(super) struct Program {
    /// A case's own command for legacy.
    pub(super) command: Option<Vec<String>>,
    pub(super) is_server: bool,
    /// What each subcommand answered, by its words.
    answers: Vec<(Vec<String>, String)>,
    pub(super) knowledge: Knowledge,
}

impl Program {
    pub(super) fn new(command: Option<Vec<String>>, is_server: bool) -> Self {
        Self { command, is_server, answers: Vec::new(), knowledge: Knowledge::default() }
    }

    /// Asks the program, the subcommands that the seed names, and those that stand beside them.
    pub(super) fn read_help(&mut self, seed: &Seed<'_>, executor: &mut dyn Executor) -> Option<()> {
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
    pub(super) fn learn_from_seed(&mut self, input: &Input) {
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
