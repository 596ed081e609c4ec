//! Edits of the list of arguments.

use parity_config::scenario::InputPart;

use super::{Context, Scope, files};
use crate::input::Input;
use crate::layout;
use crate::options::CommandLine;

const ADDITIONS: usize = 6;
/// What follows another subcommand. `None` is what followed the old one.
const RESTS: [Option<&[&str]>; 4] = [None, Some(&[]), Some(&["1"]), Some(&["a"])];

/// Leaves out each flag and each operand, and then adds and reorders operands.
pub(super) fn list(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    context.require(InputPart::Argv)?;
    let line = context.line(input);
    let operands = line.operands(&input.argv);
    let mut parts: Vec<_> = line.options.iter().map(|used| used.words.clone()).collect();
    parts.extend(operands.iter().map(|index| *index..index + 1));
    let turn = context.choices.index_in_turn(parts.len() + ADDITIONS)?;
    let Some(addition) = turn.checked_sub(parts.len()) else {
        input.argv.drain(parts[turn].clone());
        return Some(());
    };
    match addition {
        0 => input.argv.push(input.argv[*operands.last()?].clone()),
        1 => {
            let file = files::another(input, context)?;
            input.argv.push(file);
        }
        2 => input.argv.swap(*operands.iter().nth_back(1)?, *operands.last()?),
        3 => input.argv.insert(*operands.first()?, "--".to_owned()),
        4 => input.argv.push("-".to_owned()),
        _ => input.argv.push(context.choices.any(&context.knowledge.words)?.clone()),
    }
    Some(())
}

/// Gives the same arguments, or none, to another of the subcommands in legacy's help.
pub(super) fn subcommand(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    context.require(InputPart::Argv)?;
    let line = context.line(input);
    let goes_deeper = !line.command().help.subcommands.is_empty();
    let parent = if goes_deeper { line.command() } else { *line.commands.iter().nth_back(1)? };
    let names = if parent.is_launcher { &[][..] } else { &parent.help.subcommands };
    let (name, rest) = context.choices.pair_in_turn(names, &RESTS)?;
    let at = line.start() - usize::from(!goes_deeper);
    input.argv.splice(at..line.start(), [name.clone()]);
    if let Some(rest) = rest {
        input.argv.splice(at + 1.., rest.iter().map(|word| (*word).to_owned()));
    }
    Some(())
}

/// Puts a word that legacy's help lists, such as `%j` or `[:alpha:]`, into an argument.
pub(super) fn listed_word(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    let places = context.places(input, Scope::Arguments);
    let (word, (place, start)) =
        context.choices.pair_in_turn(&context.line(input).command().help.words, &places)?;
    let text = input.get(place);
    // A directive joins those that are there.
    let is_alike = word
        .bytes()
        .next()
        .is_some_and(|first| !first.is_ascii_alphanumeric() && text[*start..].contains(&first));
    let from = if is_alike || context.choices.one_in(4) { text.len() } else { *start };
    input.set(place, layout::splice(text, from..text.len(), word.as_bytes()))
}

/// Takes a flag of another input, with its value.
pub(super) fn splice(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    context.require(InputPart::Argv)?;
    let (line, donor) = (context.line(input), context.donor);
    let other = CommandLine::read(&context.knowledge.command, &donor.argv);
    let used = context.choices.any(&other.options).filter(|_| other.prefix == line.prefix)?;
    input.argv.splice(line.start()..line.start(), donor.argv[used.words.clone()].iter().cloned());
    Some(())
}
