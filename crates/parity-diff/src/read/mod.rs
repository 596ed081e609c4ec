//! Reads each structured format into nodes.

pub(crate) mod archive;
mod format;
pub(crate) mod image;
pub(crate) mod json;
mod lines;
mod markdown;
pub(crate) mod markup;
mod responses;
mod rows;
mod settings;
pub(crate) mod table;
mod toml;
mod xlsx;
mod yaml;
mod yaml_scalar;

use std::fmt;

use bumpalo::Bump;

pub use self::format::Format;
pub use self::settings::{Conversion, MemberFormat};
use crate::difference::excerpt;
use crate::node::{Node, Value};

const MAX_DEPTH: usize = 256;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const EXCERPT_BYTES: usize = 200;

/// Why a text is not in its format.
#[derive(Debug, Clone)]
pub(crate) struct Unreadable {
    cause: String,
    /// The line and the column, counted from 1.
    place: Option<(usize, usize)>,
    /// The text around the fault.
    pub(crate) excerpt: Vec<u8>,
    /// The file, when the artifact is made of several.
    file: Option<String>,
}

impl Unreadable {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), place: None, excerpt: Vec::new(), file: None }
    }

    fn too_deep(limit: usize) -> Self {
        Self::new(format!("nesting deeper than the limit of {limit}"))
    }

    fn at(text: &[u8], offset: usize, cause: impl Into<String>) -> Self {
        let before = &text[..offset.min(text.len())];
        let start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let line = text[start..].split(|byte| *byte == b'\n').next().unwrap_or_default();
        let column = String::from_utf8_lossy(&before[start..]).chars().count() + 1;
        Self {
            place: Some((memchr::memchr_iter(b'\n', before).count() + 1, column)),
            excerpt: excerpt(line, (before.len() - start).saturating_sub(EXCERPT_BYTES / 2), EXCERPT_BYTES)
                .to_vec(),
            ..Self::new(cause)
        }
    }

    pub(crate) fn in_file(self, file: Option<&str>) -> Self {
        Self { file: file.map(str::to_owned).or(self.file), ..self }
    }

    /// For a fault in a text that itself begins after `lines` lines.
    pub(crate) fn after_lines(self, lines: usize) -> Self {
        Self { place: self.place.map(|(line, column)| (line + lines, column)), ..self }
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)?;
        self.place.iter().try_for_each(|(line, column)| write!(f, " at line {line}, column {column}"))?;
        self.file.iter().try_for_each(|file| write!(f, " of `{file}`"))
    }
}

/// A format that is not structured gives one string.
pub(crate) fn parse<'a>(text: &'a [u8], format: Format, arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    if let Format::Csv(settings) = format {
        let dialect = table::csv::Dialect::of(text, settings, None, &crate::rule::NO_REPLACEMENTS)?;
        return table::csv::read(text, &dialect, arena);
    }
    match format.reader() {
        Some(read) => read(without_mark(text), arena),
        None => Ok(Node::new(Value::String(text))),
    }
}

pub(crate) fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text)
}

/// Without their line ends. The last need not have one.
pub(crate) fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let end = memchr::memchr(b'\n', text).or((!text.is_empty()).then_some(text.len()))?;
        let line = &text[..end];
        text = text.get(end + 1..).unwrap_or_default();
        Some(line)
    })
}

pub(crate) fn is_blank(line: &[u8]) -> bool {
    line.iter().all(u8::is_ascii_whitespace)
}

fn utf8(text: &[u8]) -> Result<&str, Unreadable> {
    str::from_utf8(text).map_err(|error| {
        let is_utf16 = text.starts_with(b"\xFF\xFE") || text.starts_with(b"\xFE\xFF");
        Unreadable::at(
            text,
            error.valid_up_to(),
            if is_utf16 { "UTF-16 instead of UTF-8" } else { "a byte that is not UTF-8" },
        )
    })
}
