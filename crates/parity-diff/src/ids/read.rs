//! Reads one side of a target so that the identifiers which its rules speak of can be seen.

use std::borrow::Cow;
use std::path::Path;

use bumpalo::Bump;

use super::{Content, Part};
use crate::node::{Mode, Node, RuleIndex, Value};
use crate::path::Document;
use crate::rule::{Action, Rewrite, Rewriting, Rule, marks};
use crate::side::{Side, Texts};
use crate::{CompareOptions, Format, Input, folder, table};

/// A stream, a file, or the files that are merged.
pub(super) struct Artifact<'n, 'a> {
    /// Its path, and that path as the rules rewrite it, if it pairs by name.
    pub(super) name: Option<(&'n Path, &'n [u8])>,
    /// `None` for what is no file, and for what cannot be read. The target's own comparison reports that.
    pub(super) document: Option<Document<'a>>,
}

impl Rule {
    /// Whether what it finds is an identifier even without `ids`.
    pub fn finds_ids(&self) -> bool {
        matches!(self.action(), Some(Action::Rename))
            || patterns(self).is_some_and(|all| all.iter().any(Rewrite::numbers_its_matches))
    }
}

impl Part<'_> {
    pub(super) fn has_ids(&self) -> bool {
        (0..self.options.rules.len()).any(|index| self.finds_ids(index))
    }

    fn finds_ids(&self, index: usize) -> bool {
        self.names[index].is_some() || self.options.rules[index].finds_ids()
    }

    /// The rule under which all of this value is an identifier, and that identifier.
    pub(super) fn id_of<'a>(&self, node: &Node<'a>) -> Option<(RuleIndex, &'a [u8])> {
        let rule = match (node.ignored_by.get(), node.mode.get()) {
            (Some(rule), _) | (None, Mode::Masked(rule, _) | Mode::Renamed(rule)) => rule,
            _ => return None,
        };
        let id = match node.value() {
            Value::Number(number) if number.contains('.') && !number.contains(['e', 'E']) => {
                number.trim_end_matches('0').trim_end_matches('.').as_bytes()
            }
            _ => node.scalar_text().filter(|text| !text.is_empty())?,
        };
        self.finds_ids(usize::from(rule)).then_some((rule, id))
    }

    /// The rule, changed to leave a mark for each identifier that it replaces.
    fn marking(&self, index: RuleIndex) -> Option<Rule> {
        let (rule, is_named) =
            (self.options.rules[usize::from(index)], self.names[usize::from(index)].is_some());
        let all = patterns(rule).filter(|_| self.finds_ids(usize::from(index)))?.iter();
        let all = all.map(|it| {
            if is_named || it.numbers_its_matches() { it.marking(index, is_named) } else { it.clone() }
        });
        let rewriting = Rewriting::Patterns(all.collect());
        Some(match rule {
            Rule::RewriteNames(_) => Rule::RewriteNames(rewriting),
            Rule::At(paths, _) => Rule::At(paths.clone(), Action::Rewrite(rewriting)),
            _ => Rule::Rewrite(rewriting),
        })
    }
}

/// Whether one `rename`, on one artifact, is all that finds identifiers.
pub(super) fn is_one_rename(parts: &[Part<'_>]) -> bool {
    only_rename(parts).is_some_and(|part| !matches!(part.sides[0], Content::Files(_)))
}

/// Whether one `rename`, on one large table, is all that finds identifiers, and none of them stands in other text.
/// That table's own comparison then checks all there is, and it need not be loaded.
pub(super) fn is_one_table_that_quotes_none<'a>(parts: &[Part<'a>]) -> bool {
    let Some(part) = only_rename(parts) else { return false };
    let only_file = |content: &Content<'a>| match content {
        Content::Single(input) => Some((None, *input)),
        Content::Files(files) | Content::Merged(files) => match files[..] {
            [(name, entry)] => Some((Some(name), Input::File(entry.file()?))),
            _ => None,
        },
    };
    let [Some((name, legacy)), Some((other_name, candidate))] = part.sides.each_ref().map(only_file) else {
        return false;
    };
    let by_name = name.filter(|_| matches!(part.sides[0], Content::Files(_))).and_then(part.format_of);
    let options = CompareOptions { format: by_name.unwrap_or(part.options.format), ..part.options };
    let names = Vec::from_iter(name.and_then(|name| self::name(name, &options)));
    name == other_name
        && table::quote_no_ids(
            [legacy, candidate],
            &Vec::from_iter(names.iter().map(Vec::as_slice)),
            &options,
        )
}

/// The part with the only rule that finds identifiers, if that is a `rename` without `ids`.
fn only_rename<'p, 'a>(parts: &'p [Part<'a>]) -> Option<&'p Part<'a>> {
    let rules = parts.iter().flat_map(|part| (0..part.options.rules.len()).map(move |index| (part, index)));
    let [(part, index)] = Vec::from_iter(rules.filter(|(part, index)| part.finds_ids(*index)))[..] else {
        return None;
    };
    (part.names[index].is_none() && part.options.rules[index].renames()).then_some(part)
}

fn patterns(rule: &Rule) -> Option<&[Rewrite]> {
    match rule {
        Rule::Rewrite(Rewriting::Patterns(all))
        | Rule::RewriteNames(Rewriting::Patterns(all))
        | Rule::At(_, Action::Rewrite(Rewriting::Patterns(all))) => Some(all),
        _ => None,
    }
}

/// Returns whether the marks of a rule with `ids` made something unreadable, as they do a bare number of JSON.
pub(super) fn each_artifact(part: &Part<'_>, side: usize, visit: &mut dyn FnMut(Artifact<'_, '_>)) -> bool {
    if !part.has_ids() {
        return false;
    }
    let plain = CompareOptions { identifiers: &super::NO_IDENTIFIERS, ..part.options };
    let marking: Vec<_> = (0..).zip(plain.rules).map(|(index, _)| part.marking(index)).collect();
    let rules: Vec<_> =
        marking.iter().zip(plain.rules).map(|(new, old)| new.as_ref().unwrap_or(old)).collect();
    let marked = CompareOptions { rules: &rules, ..plain };
    let reads_content =
        (0..rules.len()).any(|at| part.finds_ids(at) && !matches!(rules[at], Rule::RewriteNames(_)));
    let mut has_lost_marks = false;
    let mut read_as = |format, name: Option<(&Path, &[u8])>, content: Option<Side<'_>>| {
        let mut visit = |document: Option<Document<'_>>| visit(Artifact { name, document });
        let attempts = [marked, plain].map(|options| CompareOptions { format, ..options });
        let attempt = content
            .and_then(|it| attempts.iter().position(|options| parse(&it, options, &mut visit).is_some()));
        has_lost_marks |= attempt == Some(1);
        if attempt.is_none() {
            visit(None);
        }
    };
    let mut read = |name: Option<(&Path, &[u8])>, content: Option<Side<'_>>| {
        let format = name.and_then(|(path, _)| (part.format_of)(path)).unwrap_or(plain.format);
        let Some(Side::Single(input)) = content else { return read_as(format, name, content) };
        crate::each_document(input, &CompareOptions { format, ..plain }, &mut |member, input, options| {
            // A member pairs by its name, as a file does.
            let own = self::name(crate::archive::path(member), &marked).unwrap_or_default();
            let whole = [name.map_or(&[][..], |it| it.1), &own].concat();
            let path = name.map(|it| it.0).or((!member.is_empty()).then_some(Path::new("")));
            read_as(options.format, path.map(|path| (path, &whole[..])), Some(Side::Single(input)));
        });
    };
    match &part.sides[side] {
        Content::Single(input) => read(None, reads_content.then_some(Side::Single(*input))),
        Content::Merged(files) => {
            let files =
                files.iter().filter_map(|(_, entry)| Some((String::new(), Input::File(entry.file()?))));
            read(None, reads_content.then(|| Side::Merged(files.collect())));
        }
        Content::Files(files) => {
            let names: Vec<_> =
                files.iter().map(|(path, _)| name(path, &marked).unwrap_or_default()).collect();
            for ((path, entry), name) in files.iter().zip(&names) {
                // Where only names hold identifiers, the content tells apart the files that are named after one.
                let content =
                    if reads_content || !marks::find(name).is_empty() { entry.file() } else { None };
                read(Some((*path, name.as_slice())), content.map(|file| Side::Single(Input::File(file))));
            }
        }
    }
    has_lost_marks
        && rules
            .iter()
            .zip(&part.names)
            .any(|(rule, name)| name.is_some() && matches!(rule, Rule::Rewrite(_)))
}

fn parse(
    side: &Side<'_>,
    options: &CompareOptions<'_>,
    visit: &mut dyn FnMut(Option<Document<'_>>),
) -> Option<()> {
    if let (Side::Merged(files), Format::Command(conversion)) = (side, options.format) {
        let options = CompareOptions { format: conversion.format, ..*options };
        return conversion
            .with_all([files], &options, |[side]| Ok(parse(&Side::Merged(side), &options, visit)))
            .ok()?;
    }
    let (texts, arena) = (Texts::load(side, options).ok()?, Bump::new());
    let read = |format| {
        let root = texts.prepare(format, options, &arena).ok()?.root;
        Some(Document { root, untyped: format.is_untyped() })
    };
    let document = if options.format == Format::Auto {
        read(Format::Json).or_else(|| read(Format::Text))
    } else {
        read(options.format)
    };
    document.map(|document| visit(Some(document)))
}

/// The name by which a file pairs.
pub(super) fn name(path: &Path, options: &CompareOptions<'_>) -> Option<Vec<u8>> {
    folder::rewritten(path, options, &mut Vec::new()).ok().map(Cow::into_owned)
}

/// Returns what [`each_artifact`] does.
pub(super) fn each_id(part: &Part<'_>, side: usize, visit: &mut dyn FnMut(RuleIndex, &[u8])) -> bool {
    each_artifact(part, side, &mut |Artifact { name, document }| {
        name.iter().for_each(|(_, name)| _ = in_text(part, name, visit));
        document.iter().for_each(|document| in_node(part, document.root, visit));
    })
}

fn in_node(part: &Part<'_>, node: &Node<'_>, visit: &mut dyn FnMut(RuleIndex, &[u8])) {
    match (part.id_of(node), node.value()) {
        (Some((rule, id)), _) => {
            if !in_text(part, id, visit) {
                visit(rule, id);
            }
        }
        _ if !node.is_kept() || matches!(node.mode.get(), Mode::Masked(..)) => {}
        (_, Value::String(text)) => _ = in_text(part, text, visit),
        _ => {
            node.members().iter().for_each(|(key, _)| _ = in_text(part, key, visit));
            node.children().for_each(|child| in_node(part, child, visit));
        }
    }
}

/// Returns whether it has any.
fn in_text(part: &Part<'_>, text: &[u8], visit: &mut dyn FnMut(RuleIndex, &[u8])) -> bool {
    let all = marks_of(part, text);
    all.iter().for_each(|mark| visit(mark.rule, &mark.id));
    !all.is_empty()
}

/// A program may print what reads as a mark, of a rule that the target lacks.
pub(super) fn marks_of(part: &Part<'_>, text: &[u8]) -> Vec<marks::Mark> {
    let mut all = marks::find(text);
    all.retain(|mark| usize::from(mark.rule) < part.options.rules.len());
    all
}
