//! Changes made to both sides' text before it is compared: literal replacements and patterns.

mod escapes;
pub(crate) mod marks;
mod secrets;

use std::borrow::Cow;
use std::sync::Arc;

use fancy_regex::{BytesMode, Captures, Regex, RegexBuilder};
use foldhash::HashMap;
use memchr::memmem;

use self::secrets::Secrets;
use super::Rewriting;
use crate::hash::quick;
use crate::hidden::Trace;
use crate::node::RuleIndex;
use crate::{CompareOptions, Error, Invalid};

/// For each match of a pattern with look-around or back-references. Others never backtrack.
const MAX_BACKTRACKS: usize = 100_000_000;

/// Literal texts, such as the sandbox's path, and the placeholders that stand for them.
#[derive(Debug, Clone, Default)]
pub struct Replacements {
    literals: Vec<(Vec<u8>, String)>,
    secrets: Option<Arc<Secrets>>,
}

pub(crate) static NO_REPLACEMENTS: Replacements = Replacements { literals: Vec::new(), secrets: None };

impl Replacements {
    /// How the placeholder of a secret begins.
    pub const SECRET: &str = secrets::OPENING;

    pub fn add(&mut self, text: &[u8], placeholder: impl Into<String>) {
        if !text.is_empty() {
            self.literals.push((text.to_vec(), placeholder.into()));
            // Longest first, because one text may contain another.
            self.literals.sort_by_key(|(text, _)| std::cmp::Reverse(text.len()));
        }
    }

    /// A text that becomes `<secret:LABEL>`, even where it is escaped, coloured or wrapped.
    pub fn add_secret(&mut self, text: &[u8], label: String) {
        Arc::make_mut(self.secrets.get_or_insert_default()).add(text, label);
    }

    /// Says which label a variable's value has. A label is one name, or several with `=` between them.
    pub fn add_secret_name(&mut self, name: &str, label: &str) {
        Arc::make_mut(self.secrets.get_or_insert_default()).add_name(name, label);
    }

    pub fn apply<'a>(&self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        let bytes = self.literals.iter().fold(Cow::Borrowed(bytes), |bytes, (text, placeholder)| {
            replace_all(&bytes, text, placeholder.as_bytes()).map_or(bytes, Cow::Owned)
        });
        self.secrets.as_ref().and_then(|secrets| secrets.replace(&bytes)).map_or(bytes, Cow::Owned)
    }

    /// The replaced bytes as text for people to read.
    pub fn show(&self, bytes: &[u8]) -> String {
        crate::shown::text(&self.apply(bytes)).into_owned()
    }
}

/// `None` when `from` does not occur.
pub(crate) fn replace_all(bytes: &[u8], from: &[u8], to: &[u8]) -> Option<Vec<u8>> {
    // Preparing the search costs more than most outputs take to compare.
    if bytes.len() < from.len() {
        return None;
    }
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

/// A regular expression, in which `^` and `$` match at each line.
#[derive(Debug, Clone)]
pub struct Pattern(Regex);

impl Pattern {
    pub fn new(text: &str) -> Result<Self, Invalid> {
        let mut builder = RegexBuilder::new(text);
        builder.multi_line(true).backtrack_limit(MAX_BACKTRACKS).bytes_mode(BytesMode::UnicodeBytes);
        builder.build().map(Self).map_err(|error| match error {
            fancy_regex::Error::ParseError(at, cause) => Invalid {
                cause: cause.to_string(),
                offset: Some(text[..text.floor_char_boundary(at)].chars().count()),
            },
            other => Invalid { cause: other.to_string(), offset: None },
        })
    }

    /// A pattern that must match all of a text.
    pub fn whole(text: &str) -> Result<Self, Invalid> {
        Self::new(text)?;
        Self::new(&format!(r"\A(?:{text})\z"))
    }

    /// A search that exceeds its limit has not found it.
    pub fn is_in(&self, text: &[u8]) -> bool {
        self.0.is_match(text).unwrap_or(false)
    }

    pub(crate) fn group_names(&self) -> impl Iterator<Item = (usize, &str)> {
        self.0.capture_names().enumerate().filter_map(|(index, name)| Some((index, name?)))
    }

    /// Each match, as the ranges of its groups.
    pub(crate) fn each<'t>(&self, text: &'t [u8], mut visit: impl FnMut(&Match<'t>)) -> Result<(), Error> {
        for captures in self.0.captures_iter(text) {
            let failed = |error: fancy_regex::Error| Error::Pattern {
                pattern: self.0.as_str().to_owned(),
                cause: error.to_string(),
            };
            visit(&Match { text, captures: captures.map_err(failed)? });
        }
        Ok(())
    }
}

pub(crate) struct Match<'t> {
    text: &'t [u8],
    captures: Captures<'t, [u8]>,
}

impl<'t> Match<'t> {
    pub(crate) fn range(&self) -> std::ops::Range<usize> {
        self.captures.get(0).map_or(0..0, |whole| whole.range())
    }

    pub(crate) fn group(&self, index: usize) -> Option<&'t [u8]> {
        self.captures.get(index).map(|group| &self.text[group.range()])
    }
}

/// A pattern and what replaces each of its matches.
#[derive(Debug, Clone)]
pub struct Rewrite {
    pattern: Pattern,
    replacement: Vec<Piece>,
}

#[derive(Debug, Clone)]
enum Piece {
    Text(String),
    Group(usize),
    /// The match's number among the distinct matches, so that equal ones stay equal.
    Ordinal,
    /// The identifiers that the pieces before it replaced, as [`marks`] of this rule. They may be these groups.
    Marks(RuleIndex, Vec<usize>),
}

impl Rewrite {
    /// A group is written `$1`, `${name}`, `\1` or `\g<name>`. Reading either dialect's group as
    /// plain text would silently erase what the pattern meant to keep.
    pub fn new(pattern: Pattern, replacement: &str) -> Result<Self, Invalid> {
        let replacement = pieces(replacement, &pattern.0).map_err(|cause| Invalid { cause, offset: None })?;
        Ok(Self { pattern, replacement })
    }

    /// `None` when the pattern does not match. `note` is given each text that is replaced.
    fn apply(&self, bytes: &[u8], note: &mut dyn FnMut(&[u8])) -> Result<Option<Vec<u8>>, Error> {
        let mut rewritten = Vec::new();
        let mut ordinals = HashMap::default();
        let mut done = None;
        self.pattern.each(bytes, |found| {
            let whole = &bytes[found.range()];
            note(whole);
            rewritten.extend_from_slice(&bytes[done.unwrap_or(0)..found.range().start]);
            let start = rewritten.len();
            for piece in &self.replacement {
                match piece {
                    Piece::Marks(rule, groups) => marks::insert(&mut rewritten, start, found, *rule, groups),
                    Piece::Text(text) => rewritten.extend_from_slice(text.as_bytes()),
                    Piece::Group(index) => {
                        rewritten.extend_from_slice(found.group(*index).unwrap_or_default())
                    }
                    Piece::Ordinal => {
                        let next = ordinals.len() + 1;
                        rewritten.extend(ordinals.entry(whole).or_insert(next).to_string().bytes());
                    }
                }
            }
            done = Some(found.range().end);
        })?;
        Ok(done.map(|done| {
            rewritten.extend_from_slice(&bytes[done..]);
            rewritten
        }))
    }
}

/// Applies one rule's rewrites in order, and leaves a trace of each text that they replace.
pub(crate) fn rewrite<'t>(
    mut text: Cow<'t, [u8]>,
    (rule, rewriting): (RuleIndex, &Rewriting),
    options: &CompareOptions<'_>,
    traces: &mut Vec<Trace>,
) -> Result<Cow<'t, [u8]>, Error> {
    let rewrites = match rewriting {
        Rewriting::Patterns(rewrites) => rewrites,
        Rewriting::ProgramNames => options.program_names,
    };
    for rewrite in rewrites {
        if let Some(rewritten) =
            rewrite.apply(&text, &mut |replaced| traces.push(Trace::new(rule, quick(replaced))))?
        {
            text = Cow::Owned(rewritten);
        }
    }
    Ok(text)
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
                Some(("#", _, length)) => (Piece::Ordinal, length),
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
