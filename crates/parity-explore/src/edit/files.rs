//! Edits of the file system: what is at a name, and the names themselves.

use parity_config::scenario::InputPart;

use super::Context;
use crate::input::{Input, Item, Place};

#[derive(Clone, Copy)]
enum FileChange {
    Remove,
    MakeFolder,
    MakeLink,
    MakeBrokenLink,
    MakeReadOnly,
    GiveAsStdin,
    /// From the last part of its name.
    Rename(fn(&str) -> String),
}

const CHANGES: [FileChange; 12] = [
    FileChange::Remove,
    FileChange::Rename(|name| format!("my {name}")),
    FileChange::MakeFolder,
    FileChange::MakeLink,
    FileChange::MakeReadOnly,
    FileChange::GiveAsStdin,
    FileChange::Rename(|name| format!("sub.d/{name}")),
    FileChange::Rename(|name| format!("é{name}")),
    FileChange::MakeBrokenLink,
    FileChange::Rename(|name| name.split('.').next().unwrap_or_default().to_owned()),
    FileChange::Rename(|name| format!("it's[1]{name}")),
    FileChange::Rename(|name| format!(".{}", name.to_uppercase())),
];
/// Longer than most outputs, so that it shows if a program does not cut the file.
const OLD_OUTPUT: &str =
    "This file was here before, and its text is longer than most that a program writes.\n";

pub(super) fn change(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    context.require(InputPart::Files)?;
    let mut names: Vec<_> = input.files.keys().cloned().collect();
    let is_named = |name: &String| input.argv.iter().any(|word| word.ends_with(name));
    if names.iter().any(is_named) && !context.choices.one_in(4) {
        names.retain(is_named);
    }
    let (change, name) = context.choices.pair_in_turn(&CHANGES, &names)?;
    let content = input.get(&Place::File(name.clone())).to_vec();
    let old = input.files.remove(name)?;
    let (folder, file) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
    let new = match change {
        FileChange::Remove => return Some(()),
        FileChange::MakeFolder => Item::Folder,
        FileChange::MakeLink => {
            input.files.insert(format!("{folder}real-{file}"), old);
            Item::Link(format!("real-{file}"))
        }
        FileChange::MakeReadOnly => Item::ReadOnly(content),
        FileChange::MakeBrokenLink => Item::Link("nowhere".to_owned()),
        FileChange::GiveAsStdin => {
            context.require(InputPart::Argv).and(context.require(InputPart::Stdin))?;
            *input.argv.iter_mut().find(|word| *word == name)? = "-".to_owned();
            input.stdin = content;
            return Some(());
        }
        FileChange::Rename(new) => {
            return rename(input, context, name, format!("{folder}{}", new(file)), old);
        }
    };
    input.files.insert(name.clone(), new);
    Some(())
}

/// A file that no argument names keeps its place too, as a program may look for it there.
fn rename(input: &mut Input, context: &Context<'_, '_>, old: &str, new: String, item: Item) -> Option<()> {
    if new.is_empty() || new.ends_with('/') {
        return None;
    }
    let is_mention = |word: &&mut String| {
        word.strip_suffix(old).is_some_and(|rest| rest.is_empty() || rest.ends_with(['=', '/']))
    };
    let mut mentions = input.argv.iter_mut().filter(is_mention).peekable();
    match mentions.peek() {
        Some(_) => context.require(InputPart::Argv)?,
        None => _ = input.files.insert(old.to_owned(), item.clone()),
    }
    mentions.for_each(|word| word.replace_range(word.len() - old.len().., &new));
    input.files.insert(new, item);
    Some(())
}

/// Puts something where legacy has been seen to write.
pub(super) fn existing_output(input: &mut Input, context: &mut Context<'_, '_>) -> Option<()> {
    context.require(InputPart::Files)?;
    let old = || OLD_OUTPUT.repeat(3).into_bytes();
    let items = [Item::File(old()), Item::Folder, Item::ReadOnly(old()), Item::Link("linked".to_owned())];
    let (item, name) = context.choices.pair_in_turn(&items, &context.knowledge.outputs)?;
    let is_below_a_file = input.files.keys().any(|file| name.starts_with(&format!("{file}/")));
    (!is_below_a_file && input.files.insert(name.clone(), item.clone()).is_none()).then_some(())
}

/// A name for a flag to take: of a file that is there, of a new one, or of none. `item` is what a new one must be.
pub(super) fn name(input: &mut Input, context: &mut Context<'_, '_>, item: Option<Item>) -> Option<String> {
    let present: Vec<_> = input.files.keys().cloned().collect();
    match (context.choices.index(4)?, item) {
        (0, _) => Some("new".to_owned()),
        (_, Some(item)) if context.seed.varies(InputPart::Files) => {
            input.files.insert("folder".to_owned(), item);
            Some("folder".to_owned())
        }
        (1, None) if !present.is_empty() => context.choices.any(&present).cloned(),
        _ => another(input, context).or(Some("new".to_owned())),
    }
}

/// Adds a file with a content like the input's own, and gives its name.
pub(super) fn another(input: &mut Input, context: &mut Context<'_, '_>) -> Option<String> {
    context.require(InputPart::Files)?;
    let places: Vec<_> = input.contents().filter(|place| !input.get(place).is_empty()).collect();
    let (name, content) = match context.choices.any(&places) {
        Some(place @ Place::File(own)) => {
            (format!("other-{}", own.rsplit('/').next()?), input.get(place).to_vec())
        }
        place => ("other".to_owned(), place.map_or(&b"a\n"[..], |place| input.get(place)).to_vec()),
    };
    input.files.insert(name.clone(), Item::File(content));
    Some(name)
}
