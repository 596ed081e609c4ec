//! Finds the values and the lists in a text, by its format, so that an edit can keep the rest of it valid.

mod json;
mod lines;
mod markup;
mod table;

use std::ops::Range;

use crate::input::{Input, Place};
use crate::requests::Field;
use crate::values::is_number;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
    Yaml,
    Xml,
    /// With its delimiter.
    Table(u8),
}

#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub(crate) format: Format,
    pub(crate) values: Vec<Value>,
    /// An outer one comes before those in it.
    pub(crate) lists: Vec<List>,
}

/// A word, a field, a scalar or a key, with its quotes.
#[derive(Debug, Clone)]
pub(crate) struct Value {
    pub(crate) span: Range<usize>,
    /// Whether it names a member or a column.
    pub(crate) is_key: bool,
    /// Its position in its record, which the values that mean the same in other records share.
    pub(crate) column: usize,
}

/// Lines, records, fields, members or elements. It has at least one.
#[derive(Debug, Clone)]
pub(crate) struct List {
    pub(crate) items: Vec<Range<usize>>,
    /// For a list of one.
    separator: Vec<u8>,
}

impl Layout {
    pub(crate) fn of(input: &Input, place: &Place) -> Self {
        let bytes = input.get(place);
        if let Place::Request(_, Field::Path) = place {
            let segments = split(bytes, 0..bytes.len(), |byte| b"/?&=".contains(&byte)).into_iter();
            let values = segments.enumerate().filter(|(_, span)| !span.is_empty());
            let values = values.map(|(column, span)| Value { span, is_key: false, column }).collect();
            return Self { values, ..Self::default() };
        }
        let name = if let Place::File(name) = place { name.to_ascii_lowercase() } else { String::new() };
        let structured = json::read(bytes).or_else(|| markup::read(bytes));
        let by_lines = || lines::read_yaml(bytes, &name).or_else(|| table::read(bytes, &name));
        let mut layout = structured.or_else(by_lines).unwrap_or_else(|| lines::read_text(bytes));
        layout.lists.retain(|list| !list.items.is_empty());
        layout.lists.sort_by_key(|list| (list.span().start, std::cmp::Reverse(list.span().end)));
        layout
    }

    fn add_value(&mut self, span: Range<usize>, is_key: bool, column: usize) {
        self.values.push(Value { span, is_key, column });
    }

    fn add_list(&mut self, items: Vec<Range<usize>>, separator: &[u8]) {
        self.lists.push(List { items, separator: separator.to_vec() });
    }

    /// What a program would read there.
    pub(crate) fn decode(&self, bytes: &[u8], value: &Value) -> String {
        let written = String::from_utf8_lossy(&bytes[value.span.clone()]);
        let inside = written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        match (self.format, inside) {
            (Format::Json | Format::Yaml, Some(_)) => {
                serde_json::from_str(&written).unwrap_or_else(|_| written.into())
            }
            (Format::Table(_), Some(inside)) => inside.replace("\"\"", "\""),
            _ => written.into(),
        }
    }

    /// How `text` is written in the place of this value. In JSON a string stays one.
    pub(crate) fn encode(&self, bytes: &[u8], value: &Value, text: &str) -> Vec<u8> {
        let was_quoted = bytes[value.span.clone()].starts_with(b"\"");
        let string = || serde_json::Value::from(text).to_string();
        let is_json_number = is_number(text) && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
        let is_special = |it: char| it.is_control() || ":#\"'[]{},&*!|>%@`".contains(it);
        let written = match self.format {
            Format::Json if was_quoted || !is_json_number => string(),
            Format::Yaml if was_quoted || text.trim() != text || text.contains(is_special) => string(),
            Format::Xml => {
                text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;").replace('\'', "&apos;")
            }
            Format::Table(delimiter)
                if was_quoted || text.contains(['"', '\n', '\r', char::from(delimiter)]) =>
            {
                format!("\"{}\"", text.replace('"', "\"\""))
            }
            _ => text.to_owned(),
        };
        written.into_bytes()
    }
}

impl List {
    pub(crate) fn span(&self) -> Range<usize> {
        self.items[0].start..self.items[self.items.len() - 1].end
    }

    pub(crate) fn texts<'a>(&self, bytes: &'a [u8]) -> Vec<&'a [u8]> {
        self.items.iter().map(|item| &bytes[item.clone()]).collect()
    }

    /// The whole text, with these items in place of its own. What stood between two places stays between them.
    pub(crate) fn rebuilt(&self, bytes: &[u8], items: &[&[u8]]) -> Vec<u8> {
        let gaps: Vec<_> = self.items.windows(2).map(|pair| &bytes[pair[0].end..pair[1].start]).collect();
        let gaps =
            gaps.iter().copied().chain(std::iter::repeat(gaps.last().copied().unwrap_or(&self.separator)));
        let joined =
            items.iter().zip([&b""[..]].into_iter().chain(gaps)).flat_map(|(item, gap)| [gap, *item]);
        splice(bytes, self.span(), &joined.collect::<Vec<_>>().concat())
    }
}

pub(crate) fn splice(bytes: &[u8], span: Range<usize>, new: &[u8]) -> Vec<u8> {
    [&bytes[..span.start], new, &bytes[span.end..]].concat()
}

/// The parts of `span` between the bytes at which `is_boundary` holds.
fn split(bytes: &[u8], span: Range<usize>, mut is_boundary: impl FnMut(u8) -> bool) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), span.start);
    for at in span.clone().filter(|at| is_boundary(bytes[*at])) {
        parts.push(start..at);
        start = at + 1;
    }
    parts.push(start..span.end);
    parts
}

fn trimmed(bytes: &[u8], span: Range<usize>) -> Range<usize> {
    let start = span.end - bytes[span.clone()].trim_ascii_start().len();
    start..start + bytes[span].trim_ascii().len()
}

/// Without the empty one after a last line break, and without carriage returns.
fn records(bytes: &[u8], is_end: impl FnMut(u8) -> bool) -> Vec<Range<usize>> {
    let mut records = split(bytes, 0..bytes.len(), is_end);
    records.pop_if(|last| last.start == last.end);
    let bare =
        |record: Range<usize>| record.start..record.end - usize::from(bytes[record.clone()].ends_with(b"\r"));
    records.into_iter().map(bare).collect()
}

#[cfg(test)]
mod tests;
