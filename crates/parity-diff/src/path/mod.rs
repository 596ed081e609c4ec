//! JSONPath (RFC 9535) over our own nodes, so that filters compare numbers exactly and a large
//! trace need not be converted first.

mod advice;
mod filter;
mod parse;
mod parse_filter;
mod regexp;

use std::fmt;

use self::filter::{Condition, Scope};
use self::parse::Cursor;
use crate::node::{Node, write_quoted};

/// A fault in a path or a pattern.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Invalid {
    pub cause: String,
    /// How many characters into the text it lies, where that is known.
    pub offset: Option<usize>,
}

#[derive(Debug, Clone)]
pub struct JsonPath {
    segments: Vec<Segment>,
    /// Whether a filter in it refers to `$`.
    looks_at_root: bool,
    text: String,
}

#[derive(Debug, Clone)]
struct Segment {
    descends: bool,
    selectors: Vec<Selector>,
}

#[derive(Debug, Clone)]
enum Selector {
    Name(Vec<u8>),
    Wildcard,
    Index(i64),
    Slice { start: Option<i64>, end: Option<i64>, step: i64 },
    Filter(Condition),
}

impl Selector {
    fn is_filter(&self) -> bool {
        matches!(self, Self::Filter(_))
    }
}

/// The document that a path is applied to.
#[derive(Clone, Copy)]
pub(crate) struct Document<'a> {
    pub(crate) root: &'a Node<'a>,
    /// Whether the format has no numbers of its own, so that text which reads as one counts as one.
    pub(crate) untyped: bool,
}

impl JsonPath {
    pub fn parse(text: &str) -> Result<Self, Invalid> {
        Cursor::whole(text, |cursor| {
            cursor.expect("$", "a path begins with `$`")?;
            Ok(Self { segments: cursor.segments()?, looks_at_root: cursor.saw_root, text: text.to_owned() })
        })
    }

    pub(crate) fn is_written_as(&self, other: &Self) -> bool {
        self.text == other.text
    }

    /// False only when no node can be selected by both.
    pub(crate) fn may_meet(&self, other: &Self) -> bool {
        let may_agree = |pair: (&Selector, &Selector)| match pair {
            (Selector::Name(own), Selector::Name(other)) => own == other,
            _ => true,
        };
        for (own, other) in self.segments.iter().rev().zip(other.segments.iter().rev()) {
            if !own.selectors.iter().any(|own| other.selectors.iter().any(|other| may_agree((own, other)))) {
                return false;
            }
            if own.descends || other.descends {
                return true;
            }
        }
        self.segments.len() == other.segments.len()
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn is_root(&self) -> bool {
        self.segments.is_empty()
    }

    /// Whether it selects the same in each record of a list, whatever records stand around it. The list lies
    /// `depth` keys below the root.
    pub(crate) fn is_local_to_records(&self, depth: usize) -> bool {
        let counts = |selector: &Selector| matches!(selector, Selector::Index(_) | Selector::Slice { .. });
        let selectors = |levels| self.segments.iter().take(levels).flat_map(|segment| &segment.selectors);
        !self.looks_at_root
            && !self.is_root()
            && !selectors(depth + 1).any(counts)
            && !selectors(depth).any(Selector::is_filter)
    }

    pub(crate) fn has_filter(&self) -> bool {
        self.segments.iter().flat_map(|segment| &segment.selectors).any(Selector::is_filter)
    }

    pub(crate) fn each<'a>(&self, document: Document<'a>, visit: &mut dyn FnMut(&'a Node<'a>)) {
        walk(&self.segments, document.root, Scope { document, strict: false }, visit);
    }
}

/// What any of `paths` selects, in their order.
pub(crate) fn select<'a>(paths: &[JsonPath], document: Document<'a>) -> Vec<&'a Node<'a>> {
    let mut selected = Vec::new();
    paths.iter().for_each(|path| path.each(document, &mut |node| selected.push(node)));
    selected
}

fn walk<'a>(segments: &[Segment], node: &'a Node<'a>, scope: Scope<'a>, visit: &mut dyn FnMut(&'a Node<'a>)) {
    let Some((segment, rest)) = segments.split_first() else { return visit(node) };
    let items = node.items();
    if items.is_empty() && node.members().is_empty() {
        return;
    }
    let mut enter = |child: &'a Node<'a>| walk(rest, child, scope, visit);
    for selector in &segment.selectors {
        match selector {
            Selector::Name(name) => node
                .members()
                .iter()
                .filter(|(key, _)| key.len() == name.len() && key.first() == name.first() && key == name)
                .for_each(|(_, child)| enter(child)),
            Selector::Wildcard => node.children().for_each(&mut enter),
            Selector::Filter(condition) => {
                node.children().filter(|child| condition.holds(child, scope)).for_each(&mut enter)
            }
            Selector::Index(index) => {
                let index = if *index < 0 { items.len() as i64 + index } else { *index };
                usize::try_from(index)
                    .ok()
                    .and_then(|index| items.get(index))
                    .into_iter()
                    .for_each(&mut enter);
            }
            Selector::Slice { start, end, step } => {
                slice(items.len(), *start, *end, *step).for_each(|index| enter(&items[index]))
            }
        }
    }
    if segment.descends {
        node.children()
            .filter(|child| child.children().next().is_some())
            .for_each(|child| walk(segments, child, scope, visit));
    }
}

fn slice(length: usize, start: Option<i64>, end: Option<i64>, step: i64) -> impl Iterator<Item = usize> {
    let length = length as i64;
    let (lowest, highest) = if step < 0 { (-1, length - 1) } else { (0, length) };
    let place = |index: i64| (if index < 0 { index + length } else { index }).clamp(lowest, highest);
    let first = start.map_or(if step < 0 { highest } else { lowest }, place);
    let stop = end.map_or(if step < 0 { lowest } else { highest }, place);
    std::iter::successors(Some(first), move |index| Some(index + step))
        .take_while(move |index| (stop - index).signum() * step.signum() > 0)
        .map(|index| index as usize)
}

/// A field of a record: a name, names with dots between them, or a path from `@`.
#[derive(Debug, Clone)]
pub struct Field {
    written: String,
    segments: Vec<Segment>,
}

impl Field {
    pub fn parse(text: &str) -> Result<Self, Invalid> {
        let segments = if is_path(text) {
            Cursor::whole(text, |cursor| {
                cursor.at += 1;
                cursor.segments()
            })?
        } else {
            text.split('.')
                .map(|name| Segment { descends: false, selectors: vec![Selector::Name(name.into())] })
                .collect()
        };
        Ok(Self { written: text.to_owned(), segments })
    }

    /// A key that is spelled like the whole field, dots and all, comes first.
    pub(crate) fn of<'a>(&self, record: &'a Node<'a>) -> Option<&'a Node<'a>> {
        let mut found = record.get(self.written.as_bytes());
        if found.is_none() {
            let scope = Scope { document: Document { root: record, untyped: false }, strict: false };
            walk(&self.segments, record, scope, &mut |node| _ = found.get_or_insert(node));
        }
        found
    }

    /// As a filter spells what [`Self::of`] finds in that record.
    pub(crate) fn in_filter(&self, record: &Node<'_>) -> String {
        let mut path = "@".to_owned();
        if record.get(self.written.as_bytes()).is_some() {
            push_key(&mut path, self.written.as_bytes());
        } else if is_path(&self.written) {
            path += &self.written[1..];
        } else {
            self.written.split('.').for_each(|name| push_key(&mut path, name.as_bytes()));
        }
        path
    }
}

fn is_path(field: &str) -> bool {
    matches!(field.as_bytes(), [b'@' | b'$'] | [b'@' | b'$', b'.' | b'[', ..])
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

/// A filter's condition on its own, such as `@.end >= @.start`.
#[derive(Debug, Clone)]
pub struct Predicate {
    written: String,
    condition: Condition,
}

impl Predicate {
    pub fn parse(text: &str) -> Result<Self, Invalid> {
        Ok(Self { written: text.to_owned(), condition: Cursor::whole(text.trim_end(), Cursor::condition)? })
    }

    /// Unlike in a filter, a comparison with an absent field never holds, so a typo cannot pass.
    pub(crate) fn holds<'a>(&self, node: &'a Node<'a>, document: Document<'a>) -> bool {
        self.condition.holds(node, Scope { document, strict: true })
    }
}

impl fmt::Display for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

/// Extends a path by an object's key.
pub fn push_key(path: &mut String, key: &[u8]) {
    let is_name = key.first().is_some_and(|first| !first.is_ascii_digit())
        && key.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    if is_name {
        path.push('.');
        path.extend(key.iter().copied().map(char::from));
    } else {
        path.push('[');
        write_quoted(key, '\'', path);
        path.push(']');
    }
}
