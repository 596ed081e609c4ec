//! Changes made to both sides' text before it is compared: literal replacements and patterns.

use std::borrow::Cow;

use fancy_regex::{BytesMode, Regex, RegexBuilder};
use memchr::memmem;

use crate::Error;

/// For each match of a pattern with look-around or back-references. Others never backtrack.
const MAX_BACKTRACKS: usize = 100_000_000;

/// Literal texts, such as the sandbox's path, and the placeholders that stand for them.
#[derive(Debug, Clone, Default)]
pub struct Replacements(Vec<(Vec<u8>, String)>);

impl Replacements {
    pub fn add(&mut self, text: &[u8], placeholder: impl Into<String>) {
        if !text.is_empty() {
            self.0.push((text.to_vec(), placeholder.into()));
            // Longest first, because one text may contain another.
            self.0.sort_by_key(|(text, _)| std::cmp::Reverse(text.len()));
        }
    }

    pub fn apply<'a>(&self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        self.0.iter().fold(Cow::Borrowed(bytes), |bytes, (text, placeholder)| {
            replace_all(&bytes, text, placeholder.as_bytes()).map_or(bytes, Cow::Owned)
        })
    }

    /// The replaced bytes as text for people to read.
    pub fn show(&self, bytes: &[u8]) -> String {
        String::from_utf8_lossy(&self.apply(bytes)).into_owned()
    }
}

/// `None` when `from` does not occur.
pub(crate) fn replace_all(bytes: &[u8], from: &[u8], to: &[u8]) -> Option<Vec<u8>> {
    let mut replaced = Vec::new();
    let mut done = 0;
    for start in memmem::find_iter(bytes, from) {
        replaced.extend_from_slice(&bytes[done..start]);
        replaced.extend_from_slice(to);
        done = start + from.len();
    }
    (done > 0).then(|| {
        replaced.extend_from_slice(&bytes[done..]);
        replaced
    })
}

/// A pattern and what replaces each of its matches.
#[derive(Debug, Clone)]
pub struct Rewrite {
    pattern: Regex,
    replacement: Vec<Piece>,
}

#[derive(Debug, Clone)]
enum Piece {
    Text(String),
    Group(usize),
}

impl Rewrite {
    /// A group is written `$1`, `${name}`, `\1` or `\g<name>`. Reading either dialect's group as
    /// plain text would silently erase what the pattern meant to keep.
    pub fn new(pattern: &str, replacement: &str) -> Result<Self, String> {
        let pattern = RegexBuilder::new(pattern)
            .multi_line(true)
            .backtrack_limit(MAX_BACKTRACKS)
            .bytes_mode(BytesMode::UnicodeBytes)
            .build()
            .map_err(|error| error.to_string())?;
        let replacement = pieces(replacement, &pattern)?;
        Ok(Self { pattern, replacement })
    }

    /// `None` when the pattern does not match.
    pub(crate) fn apply(&self, bytes: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        let mut rewritten = Vec::new();
        let mut done = None;
        for captures in self.pattern.captures_iter(bytes) {
            let captures = captures.map_err(|error| Error::Pattern {
                pattern: self.pattern.as_str().to_owned(),
                cause: error.to_string(),
            })?;
            let Some(whole) = captures.get(0) else { continue };
            rewritten.extend_from_slice(&bytes[done.unwrap_or(0)..whole.start()]);
            for piece in &self.replacement {
                rewritten.extend_from_slice(match piece {
                    Piece::Text(text) => text.as_bytes(),
                    Piece::Group(index) => captures.get(*index).map_or(&[], |group| &bytes[group.range()]),
                });
            }
            done = Some(whole.end());
        }
        Ok(done.map(|done| {
            rewritten.extend_from_slice(&bytes[done..]);
            rewritten
        }))
    }
}

fn pieces(replacement: &str, pattern: &Regex) -> Result<Vec<Piece>, String> {
    let group = |name: &str| match name.parse::<usize>() {
        Ok(index) => (index < pattern.captures_len()).then_some(index),
        Err(_) => pattern.capture_names().position(|known| known == Some(name)),
    };
    let mut pieces = Vec::new();
    let mut rest = replacement;
    while let Some(first) = rest.chars().next() {
        let escaped = [("$$", "$"), ("\\\\", "\\"), ("\\n", "\n"), ("\\t", "\t")];
        let (piece, length) = if let Some((_, text)) = escaped.iter().find(|(code, _)| rest.starts_with(code))
        {
            (Piece::Text((*text).to_owned()), 2)
        } else {
            match reference(rest).map(|(name, length)| (name, group(name), length)) {
                Some((_, Some(index), length)) => (Piece::Group(index), length),
                // `$HOME` is likelier to be text than a slip, unless the pattern has groups.
                Some((name, None, _)) if first == '\\' || pattern.captures_len() > 1 => {
                    return Err(format!("the replacement names group `{name}`, which the pattern lacks"));
                }
                _ => (Piece::Text(first.to_string()), first.len_utf8()),
            }
        };
        pieces.push(piece);
        rest = &rest[length..];
    }
    Ok(pieces)
}

/// The group that `text` begins by naming, and the length of that reference.
fn reference(text: &str) -> Option<(&str, usize)> {
    for (open, close) in [("${", '}'), ("\\g<", '>')] {
        if let Some((name, _)) = text.strip_prefix(open).and_then(|rest| rest.split_once(close)) {
            return Some((name, open.len() + name.len() + 1));
        }
    }
    let rest = text.strip_prefix(['$', '\\'])?;
    let mut length = rest.bytes().take_while(u8::is_ascii_digit).count();
    if length == 0 && text.starts_with('$') {
        length = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    }
    (length > 0).then(|| (&rest[..length], length + 1))
}
