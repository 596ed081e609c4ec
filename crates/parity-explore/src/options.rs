//! Reads a command line by what legacy's help says: which words are its command, its flags and their values.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::help::{Flag, Help};
use crate::values::is_number;

/// A program, or one of its subcommands.
#[derive(Debug, Default)]
pub(crate) struct Command {
    /// With the flags that only the cases show.
    pub(crate) help: Help,
    pub(crate) subcommands: BTreeMap<String, Command>,
    /// Whether it only starts the program that its first word names, as `env` and `busybox` do.
    pub(crate) is_launcher: bool,
}

pub(crate) struct CommandLine<'a> {
    /// The program's command, and each subcommand that the line names.
    pub(crate) commands: Vec<&'a Command>,
    /// The indices of the words that name subcommands.
    pub(crate) command_words: Vec<usize>,
    /// The names of the subcommands, with a space after each.
    pub(crate) prefix: String,
    pub(crate) options: Vec<UsedFlag<'a>>,
}

pub(crate) struct UsedFlag<'a> {
    /// `None` for one that legacy is not known to have.
    pub(crate) flag: Option<&'a Flag>,
    /// Its word, and that of its value. The flags of `-ab` share one.
    pub(crate) words: Range<usize>,
    /// The index of the word with its value, and where in that the value begins.
    pub(crate) value: Option<(usize, usize)>,
}

impl<'a> CommandLine<'a> {
    pub(crate) fn read(program: &'a Command, argv: &[String]) -> Self {
        let mut line = Self {
            commands: vec![program],
            command_words: Vec::new(),
            prefix: String::new(),
            options: Vec::new(),
        };
        let (mut index, mut has_operand) = (0, false);
        while let Some(word) = argv.get(index).filter(|word| *word != "--") {
            if is_flag(word) {
                line.read_flags(word, index, index + 1 < argv.len());
                index = line.options.last().map_or(index + 1, |used| used.words.end);
                continue;
            }
            match line.command().subcommands.get(word).filter(|_| !has_operand) {
                Some(subcommand) => {
                    line.commands.push(subcommand);
                    line.command_words.push(index);
                    line.prefix += &format!("{word} ");
                }
                None => has_operand = true,
            }
            index += 1;
        }
        line
    }

    fn read_flags(&mut self, word: &str, index: usize, has_next: bool) {
        let flags: Vec<_> = self.flags().collect();
        let named = |name: &str| flags.iter().copied().find(|flag| flag.names.iter().any(|own| own == name));
        // `joined` is where a value in the same word begins.
        let used = |flag: Option<&'a Flag>, joined: Option<usize>| {
            let takes_next = joined.is_none()
                && has_next
                && flag.is_some_and(|it| it.value.is_some() && !it.is_value_optional);
            let value = joined.map(|start| (index, start)).or(takes_next.then_some((index + 1, 0)));
            UsedFlag { flag, words: index..index + 1 + usize::from(takes_next), value }
        };
        let (name, joined) =
            word.split_once('=').map_or((word, None), |(name, _)| (name, Some(name.len() + 1)));
        if word.starts_with("--") || named(name).is_some() {
            let begun = || flags.iter().copied().find(|flag| flag.name().starts_with(name));
            return self.options.push(used(named(name).or_else(begun), joined));
        }
        for (at, letter) in word.char_indices().skip(1) {
            let (flag, rest) = (named(&format!("-{letter}")), at + letter.len_utf8());
            let ends_word = flag.is_none_or(|flag| flag.value.is_some());
            self.options.push(used(flag, (ends_word && rest < word.len()).then_some(rest)));
            if ends_word {
                break;
            }
        }
    }

    pub(crate) fn command(&self) -> &'a Command {
        self.commands[self.commands.len() - 1]
    }

    /// Those of the innermost command come first.
    pub(crate) fn flags(&self) -> impl Iterator<Item = &'a Flag> + use<'a> {
        let commands: Vec<_> = self.commands.iter().rev().copied().filter(|it| !it.is_launcher).collect();
        commands.into_iter().flat_map(|command| &command.help.flags)
    }

    /// The index of the first word after the commands.
    pub(crate) fn start(&self) -> usize {
        self.command_words.last().map_or(0, |index| index + 1)
    }

    /// As a report names it.
    pub(crate) fn name_of(&self, flag: &Flag) -> String {
        let is_own = |command: &&Command| {
            !command.is_launcher && command.help.flags.iter().any(|own| own.name() == flag.name())
        };
        let depth = self.commands.iter().position(is_own).unwrap_or(0);
        self.prefix.split_inclusive(' ').take(depth).chain([flag.name()]).collect()
    }

    /// The indices of the words that are neither commands, flags nor their values.
    pub(crate) fn operands(&self, argv: &[String]) -> Vec<usize> {
        let is_operand = |index: &usize| {
            !self.command_words.contains(index)
                && argv[*index] != "--"
                && self.options.iter().all(|used| !used.words.contains(index))
        };
        (0..argv.len()).filter(is_operand).collect()
    }

    /// The index of each word that is or holds a value, and where in it that begins.
    pub(crate) fn values(&self, argv: &[String]) -> Vec<(usize, usize)> {
        let of_flags = self.options.iter().filter_map(|used| used.value);
        self.operands(argv).into_iter().map(|index| (index, 0)).chain(of_flags).collect()
    }
}

pub(crate) fn is_flag(word: &str) -> bool {
    let name = word.strip_prefix("--").or(word.strip_prefix('-'));
    name.is_some_and(|name| name.starts_with(char::is_alphanumeric)) && !is_number(word)
}
