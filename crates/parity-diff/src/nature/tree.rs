//! JSON values with what the comparison's own reader leaves out: the order of keys, the spelling of
//! strings, and the lines on which each value stands.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::quality::FixedState;

use crate::number;
use crate::read::json::unescape;

const MAX_DEPTH: usize = 256;

pub(super) struct Spelled<'a> {
    /// As it was written, with its quotes. Empty outside an object.
    pub(super) key: &'a [u8],
    /// A scalar as it was written, or an opening bracket.
    pub(super) text: &'a [u8],
    pub(super) children: Vec<Self>,
    /// Counted from 0.
    pub(super) lines: Range<usize>,
    /// The same for all ways to write the value.
    pub(super) hash: u64,
}

/// `None` unless the text is JSON values and nothing else.
pub(super) fn documents(text: &[u8]) -> Option<Vec<Spelled<'_>>> {
    let (mut reader, mut documents) = (Reader { rest: text, line: 0 }, Vec::new());
    while reader.peek().is_some() {
        documents.push(reader.value(b"", 0)?);
    }
    Some(documents)
}

/// What a string or a key says.
pub(super) fn unquoted(literal: &[u8]) -> Cow<'_, [u8]> {
    let mut rest = literal.get(1..literal.len().saturating_sub(1)).unwrap_or_default();
    let mut text = Vec::new();
    while let Some(at) = memchr::memchr(b'\\', rest) {
        text.extend_from_slice(&rest[..at]);
        let length = unescape(&rest[at + 1..], &mut text).unwrap_or(0);
        rest = &rest[at + 1 + length..];
    }
    if text.is_empty() { Cow::Borrowed(rest) } else { Cow::Owned([&text, rest].concat()) }
}

struct Reader<'a> {
    rest: &'a [u8],
    line: usize,
}

impl<'a> Reader<'a> {
    fn value(&mut self, key: &'a [u8], depth: usize) -> Option<Spelled<'a>> {
        let (first, line) = (self.peek().filter(|_| depth < MAX_DEPTH)?, self.line);
        let text = if matches!(first, b'{' | b'[') { self.take(1) } else { self.scalar()? };
        let children = match first {
            b'{' => self.children(b'}', depth)?,
            b'[' => self.children(b']', depth)?,
            _ => Vec::new(),
        };
        let hasher = FixedState::default();
        let hash = match first {
            b'{' => children.iter().fold(1, |sum: u64, child| {
                sum.wrapping_add(hasher.hash_one((unquoted(child.key), child.hash)))
            }),
            b'[' => children.iter().fold(2, |sum, child| hasher.hash_one((sum, child.hash))),
            b'"' => hasher.hash_one((first, unquoted(text))),
            _ => {
                let mut canonical = Vec::new();
                number::write_canonical(str::from_utf8(text).ok()?, &mut canonical);
                hasher.hash_one(canonical)
            }
        };
        Some(Spelled { key, text, children, lines: line..self.line + 1, hash })
    }

    fn children(&mut self, close: u8, depth: usize) -> Option<Vec<Spelled<'a>>> {
        let mut children = Vec::new();
        while self.eat(close).is_none() {
            if !children.is_empty() {
                self.eat(b',')?;
            }
            let mut key = &b""[..];
            if close == b'}' {
                self.peek().filter(|first| *first == b'"')?;
                key = self.scalar()?;
                self.eat(b':')?;
            }
            children.push(self.value(key, depth + 1)?);
        }
        Some(children)
    }

    fn scalar(&mut self) -> Option<&'a [u8]> {
        if self.rest.starts_with(b"\"") {
            let mut end = 1;
            while *self.rest.get(end).filter(|byte| **byte != b'\n')? != b'"' {
                end += if self.rest[end] == b'\\' { 2 } else { 1 };
            }
            return Some(self.take(end + 1));
        }
        let is_end = |byte: &u8| byte.is_ascii_whitespace() || b",]}".contains(byte);
        let text = self.take(self.rest.iter().take_while(|byte| !is_end(byte)).count());
        let word = str::from_utf8(text).ok()?;
        (["null", "true", "false"].contains(&word) || number::is_number(word)).then_some(text)
    }

    fn peek(&mut self) -> Option<u8> {
        let blanks = self.take(self.rest.len() - self.rest.trim_ascii_start().len());
        self.line += blanks.iter().filter(|byte| **byte == b'\n').count();
        self.rest.first().copied()
    }

    fn eat(&mut self, mark: u8) -> Option<()> {
        (self.peek()? == mark).then(|| _ = self.take(1))
    }

    fn take(&mut self, length: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }
}
