//! Mutations of JSON and of JSON lines, which leave them readable.

use std::ops::Range;

use fastrand::Rng;
use parity_diff::push_key;

use super::{Kind, LETTER, MUTATED_BYTES, Mutation, change_characters, quoted, swap, text};

/// Deeper values are only dropped or retyped whole.
const MAX_DEPTH: usize = 32;

/// `None` unless the content is one JSON object or list, or has one on each line.
pub(super) fn mutations(content: &[u8], random: &mut Rng) -> Option<Vec<Mutation>> {
    let is_json = |range: &Range<usize>| {
        let text = content[range.clone()].trim_ascii();
        matches!(text.first(), Some(b'{' | b'[')) && parity_diff::json::compact(text).is_some()
    };
    let mut walk = Walk { content, random, path: "$".to_owned(), family: String::new(), all: Vec::new() };
    if is_json(&(0..content.len())) {
        walk.value(trimmed(content, 0..content.len()), 0);
    } else {
        let lines: Vec<_> = text::lines(content).into_iter().map(|(_, range)| range).collect();
        (!lines.is_empty() && lines.iter().all(is_json)).then_some(())?;
        walk.items(&lines, ("event", b"\n"), 0, |index| text::whole(content, &lines[index]));
    }
    Some(walk.all)
}

struct Walk<'a> {
    content: &'a [u8],
    random: &'a mut Rng,
    path: String,
    /// The path without its indexes.
    family: String,
    all: Vec<Mutation>,
}

impl Walk<'_> {
    fn value(&mut self, range: Range<usize>, depth: usize) {
        let (content, text) = (self.content, &self.content[range.clone()]);
        match text[0] {
            b'{' | b'[' if depth < MAX_DEPTH => {
                let parts = split(content, range.start + 1..range.end - 1, b',');
                let with_comma = |index: usize| match (parts.get(index + 1), index.checked_sub(1)) {
                    (Some(next), _) => parts[index].start..next.start,
                    (None, Some(previous)) => parts[previous].end..parts[index].end,
                    (None, None) => parts[index].clone(),
                };
                if text[0] == b'[' {
                    self.items(&parts, ("item", b","), depth, with_comma)
                } else {
                    let field =
                        format!(r#""added_by_the_audit":1{}"#, if parts.is_empty() { "" } else { "," });
                    let start = range.start + 1;
                    self.add(
                        Kind::Add,
                        (start..start, field.into()),
                        format!("adds a field to `{}`", self.path),
                    );
                    self.fields(&parts, depth, with_comma)
                }
            }
            b't' | b'f' => {
                let other = if text[0] == b't' { "false" } else { "true" };
                self.add(
                    Kind::ChangeValue,
                    (range.clone(), other.into()),
                    format!("changes `{}` to `{other}`", self.path),
                );
            }
            b'"' | b'-' | b'0'..=b'9' => {
                // A number's only letter is its exponent's.
                let changes = change_characters(text, self.random).into_iter();
                for (changed, what) in changes.filter(|(_, what)| text[0] == b'"' || *what != LETTER) {
                    let description = format!("changes {what} of `{}`, to {}", self.path, quoted(&changed));
                    self.add(Kind::ChangeValue, (range.clone(), changed), description);
                }
            }
            _ => {}
        }
        let other = match text[0] {
            b'"' => b"0".to_vec(),
            b'{' | b'[' => b"null".to_vec(),
            _ => [b"\"", text, b"\""].concat(),
        };
        let description = format!("changes the type of `{}`, to {}", self.path, quoted(&other));
        self.add(Kind::ChangeType, (range, other), description);
    }

    /// `dropped` gives what must go for the one at an index to go.
    fn items(
        &mut self,
        items: &[Range<usize>],
        (noun, separator): (&str, &[u8]),
        depth: usize,
        dropped: impl Fn(usize) -> Range<usize>,
    ) {
        let (content, parent) = (self.content, self.path.len());
        for (index, item) in items.iter().enumerate().take_while(|(_, item)| item.start < MUTATED_BYTES) {
            self.path += &format!("[{index}]");
            let text = &content[item.clone()];
            self.add(
                Kind::DropItem,
                (dropped(index), Vec::new()),
                format!("drops the {noun} `{}`, {}", self.path, quoted(text)),
            );
            self.add(
                Kind::Add,
                (item.start..item.start, [text, separator].concat()),
                format!("repeats the {noun} `{}`", self.path),
            );
            if let Some(next) = items.get(index + 1).filter(|next| content[(*next).clone()] != *text) {
                self.add(
                    Kind::Swap,
                    swap(content, item, next),
                    format!("swaps the {noun} `{}` with the next", self.path),
                );
            }
            self.value(trimmed(content, item.clone()), depth + 1);
            self.path.truncate(parent);
        }
    }

    fn fields(&mut self, fields: &[Range<usize>], depth: usize, dropped: impl Fn(usize) -> Range<usize>) {
        let parents = (self.path.len(), self.family.len());
        for (index, field) in fields.iter().enumerate().take_while(|(_, field)| field.start < MUTATED_BYTES) {
            let [key, value] = &split(self.content, field.clone(), b':')[..] else { continue };
            let key: String = serde_json::from_slice(&self.content[key.clone()]).unwrap_or_default();
            [&mut self.path, &mut self.family].into_iter().for_each(|path| push_key(path, key.as_bytes()));
            self.add(
                Kind::DropField,
                (dropped(index), Vec::new()),
                format!("drops the field `{}`", self.path),
            );
            self.value(value.clone(), depth + 1);
            self.path.truncate(parents.0);
            self.family.truncate(parents.1);
        }
    }

    fn add(&mut self, kind: Kind, (range, replacement): (Range<usize>, Vec<u8>), description: String) {
        self.all.push(Mutation { kind, family: self.family.clone(), range, replacement, description });
    }
}

/// Splits part of a valid document at each `separator` that is in no string and no brackets.
fn split(content: &[u8], range: Range<usize>, separator: u8) -> Vec<Range<usize>> {
    let (mut parts, mut start, mut at) = (Vec::new(), range.start, range.start);
    let (mut depth, mut is_quoted) = (0, false);
    while at < range.end {
        match content[at] {
            b'\\' => at += 1,
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            byte if byte == separator && depth == 0 => parts.push(std::mem::replace(&mut start, at + 1)..at),
            _ => {}
        }
        at += 1;
    }
    parts.push(start..range.end);
    parts.into_iter().map(|part| trimmed(content, part)).filter(|part| !part.is_empty()).collect()
}

fn trimmed(content: &[u8], range: Range<usize>) -> Range<usize> {
    let text = &content[range.clone()];
    let start = range.end - text.trim_ascii_start().len();
    start..start + text.trim_ascii().len()
}
