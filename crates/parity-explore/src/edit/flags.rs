//! Edits of flags: those of legacy's help, their values, their combinations and their spellings.

use parity_config::scenario::InputPart;

use super::values::Slots;
use super::{Context, Scope, files};
use crate::help::Flag;
use crate::input::{Input, Item};
use crate::options::CommandLine;
use crate::values::{DATES, DELIMITERS, NUMBERS, SMALL_NUMBERS, TEXTS, fill, is_number};

/// How often each flag is added in turn. Its value is another each time.
const PASSES: usize = 3;
const SPELLINGS: usize = 7;
const NUMERIC: &[&str] = &[
    "N", "NUM", "COUNT", "SIZE", "WIDTH", "INT", "LEN", "LIMIT", "MAX", "MIN", "LEVEL", "DEPTH", "LINES",
    "BYTES", "DIGITS", "DAYS", "SECONDS", "INDENT", "COLS",
];

/// Those that the line lacks. Those that no case uses come first.
fn unused<'a>(line: &CommandLine<'a>, context: &Context<'_, '_>) -> Vec<&'a Flag> {
    let mut flags: Vec<_> =
        line.flags().filter(|flag| line.options.iter().all(|used| used.flag != Some(flag))).collect();
    flags.sort_by_key(|flag| context.knowledge.seed_flags.contains(&line.name_of(flag)));
    flags
}

pub(super) fn add(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    context.require(InputPart::Argv)?;
    let line = context.line(input);
    let flags = unused(&line, context);
    let flag = flags[context.choices.index_in_turn(flags.len() * PASSES)? % flags.len()];
    insert(input, context, flag)
}

pub(super) fn add_two(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    for _ in 0..2 {
        context.require(InputPart::Argv)?;
        let flags = unused(&context.line(input), context);
        let flag = *context.choices.any(&flags)?;
        insert(input, context, flag)?;
    }
    Some(())
}

/// Many flags rule one another out.
pub(super) fn replace(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    context.require(InputPart::Argv)?;
    let line = context.line(input);
    let flags = unused(&line, context);
    let (flag, used) = context.choices.pair_in_turn(&flags, &line.options)?;
    input.argv.drain(used.words.clone());
    insert(input, context, flag)
}

fn insert(input: &mut Input, context: &mut Context<'_, '_>, flag: &Flag) -> Option<()> {
    let line = context.line(input);
    let name = context.choices.any(&flag.names)?.clone();
    let words = match &flag.value {
        None => vec![name],
        Some(_) if flag.is_value_optional && context.choices.one_in(3) => vec![name],
        Some(_) => with_value(name, value(input, context, flag, &line)?, flag.is_value_optional),
    };
    // A flag of the program's own stands before its subcommand, or after it.
    let depth = line.commands.iter().rposition(|command| command.help.flags.contains(flag)).unwrap_or(0);
    let before = line.command_words.get(depth).copied().filter(|_| context.choices.one_in(2));
    let at = before.unwrap_or(line.start());
    input.argv.splice(at..at, words);
    Some(())
}

fn with_value(name: String, value: String, is_joined: bool) -> Vec<String> {
    match name.len() {
        _ if !is_joined => vec![name, value],
        2 => vec![name + &value],
        _ => vec![format!("{name}={value}")],
    }
}

fn value(
    input: &mut Input,
    context: &mut Context<'_, '_>,
    flag: &Flag,
    line: &CommandLine<'_>,
) -> Option<String> {
    let knowledge = context.knowledge;
    // Flags whose values have one name take the same values.
    let alike = line.flags().filter(|other| other.value == flag.value);
    let known: Vec<_> =
        alike.filter_map(|other| knowledge.accepted.get(&line.name_of(other))).flatten().collect();
    let choices = &mut context.choices;
    let example = choices.any(&known).map(|it| it.as_str());
    let pool = match example {
        _ if !flag.choices.is_empty() && choices.one_in(2) => return choices.any(&flag.choices).cloned(),
        _ if flag.takes(&["FILE", "PATH", "OUTPUT", "INPUT"]) => return files::name(input, context, None),
        _ if flag.takes(&["DIR", "FOLDER"]) => return files::name(input, context, Some(Item::Folder)),
        Some(example) if choices.one_in(4) => return Some(example.to_owned()),
        _ if flag.takes(NUMERIC) || example.is_some_and(is_number) => {
            if choices.one_in(4) {
                NUMBERS
            } else {
                SMALL_NUMBERS
            }
        }
        _ if flag.takes(&["DATE"]) => DATES,
        _ if flag.takes(&["C", "CHAR", "SEP", "DELIM"]) => DELIMITERS,
        _ => match choices.index(8)? {
            0 => SMALL_NUMBERS,
            1 => TEXTS,
            2 if !knowledge.words.is_empty() => return choices.any(&knowledge.words).cloned(),
            3 if !flag.choices.is_empty() => return choices.any(&flag.choices).cloned(),
            _ => return Some(word_of_content(input, context).unwrap_or_else(|| "a".to_owned())),
        },
    };
    Some(fill(choices.any(pool)?, example.unwrap_or("1")))
}

/// A flag often names a column or a key.
fn word_of_content(input: &Input, context: &mut Context<'_, '_>) -> Option<String> {
    let mut slots = Slots::of(input, context, Scope::Content).slots;
    if slots.iter().any(|slot| slot.value.is_key) && !context.choices.one_in(4) {
        slots.retain(|slot| slot.value.is_key);
    }
    context.choices.any(&slots).map(|slot| slot.text.replace('\0', ""))
}

pub(super) fn respell(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    context.require(InputPart::Argv)?;
    let line = context.line(input);
    let turn = context.choices.index_in_turn(line.options.len() * SPELLINGS)?;
    let used = &line.options[turn / SPELLINGS];
    let (flag, mut at) = (used.flag?, used.words.start);
    let given = used.value.map(|(index, start)| input.argv[index][start..].to_owned());
    let spell = |name: &str, is_joined: bool| match &given {
        Some(value) => with_value(name.to_owned(), value.clone(), is_joined || flag.is_value_optional),
        None => vec![name.to_owned()],
    };
    let old: Vec<_> = input.argv.drain(used.words.clone()).collect();
    let (long, short) = (flag.name(), flag.names.last()?.as_str());
    let new = match turn % SPELLINGS {
        0 => spell(long, true),
        1 => spell(short, true),
        2 => spell(if old[0].starts_with(long) { short } else { long }, false),
        // Where a flag is given twice, the first or the last may count.
        3 if given.is_some() => {
            [old, with_value(long.to_owned(), value(input, context, flag, &line)?, flag.is_value_optional)]
                .concat()
        }
        3 => [old.clone(), old].concat(),
        4 => {
            at = input.argv.len();
            old
        }
        5 => spell(long.get(..long.len() - 1).filter(|name| name.len() > 3)?, false),
        _ => {
            let is_bare =
                |other: &&Flag| other.value.is_none() && other.names.last().is_some_and(|it| it.len() == 2);
            let bare: Vec<_> = line.flags().filter(is_bare).collect();
            let letter = short.strip_prefix('-').filter(|letter| letter.len() == 1)?;
            spell(&format!("{}{letter}", context.choices.any(&bare)?.names.last()?), false)
        }
    };
    input.argv.splice(at..at, new);
    Some(())
}
