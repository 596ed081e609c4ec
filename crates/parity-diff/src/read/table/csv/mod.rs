//! CSV as a list of records, named by its header. Every cell stays text, so `007` is not `7`.

mod decimal;
mod dialect;
mod header;
pub(crate) mod split;

use std::borrow::Cow;
use std::fmt;

use bumpalo::Bump;
use encoding_rs::{Encoding, UTF_8};

pub(crate) use self::dialect::{Dialect, HEAD_BYTES};
use self::split::{Records, unquoted};
use super::{Failure, Opened, Property, Subject, damaged, plain, unpacked};
use crate::node::{Node, Value};
use crate::read::Unreadable;
use crate::{Input, exported};

/// What a person has said of a table. The rest is read from its start.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct CsvSettings {
    pub delimiter: Option<u8>,
    pub header: Option<bool>,
    /// How many lines stand above the header.
    pub skip: Option<usize>,
    pub decimal: Option<u8>,
    pub encoding: Option<&'static Encoding>,
}

impl CsvSettings {
    pub(crate) const NONE: Self =
        Self { delimiter: None, header: None, skip: None, decimal: None, encoding: None };
}

/// As YAML.
impl fmt::Display for CsvSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark =
            |name: &str, mark: Option<u8>| Some(format!("{name}: {:?}", char::from(mark?).to_string()));
        let given = [
            mark("delimiter", self.delimiter),
            self.header.map(|header| format!("header: {header}")),
            self.skip.map(|skip| format!("skip: {skip}")),
            mark("decimal", self.decimal),
            self.encoding.map(|encoding| format!("encoding: {}", encoding.name())),
        ];
        write!(f, "{{ {} }}", Vec::from_iter(given.into_iter().flatten()).join(", "))
    }
}

/// Its text is UTF-8, unless nothing names an encoding. It is then compared byte by byte.
pub(super) fn open<'a>(input: Input<'a>, settings: &CsvSettings) -> Result<Opened<'a>, Failure> {
    let mut opened = plain(input)?;
    let marked = Encoding::for_bom(&opened.text.read(0..3)?).map(|(encoding, _)| encoding);
    let encoding = marked.or(settings.encoding).unwrap_or(UTF_8);
    if encoding != UTF_8 {
        let mut lines = 1;
        opened = Opened::default();
        let fault = exported::decode(unpacked(input)?, encoding, &mut |text| {
            lines += memchr::memchr_iter(b'\n', text.as_bytes()).count();
            opened.text.push(text.as_bytes())
        })?;
        if fault.is_some() {
            return Err(damaged(format!("a byte that is not valid {} at line {lines}", encoding.name())));
        }
    }
    let start = opened.text.read(0..4)?;
    if matches!(start[..], [0, _, 0, _] | [_, 0, _, 0]) {
        return Err(damaged(
            "it looks like UTF-16, but has no byte order mark; name its encoding, as in `{ csv: { encoding: utf-16le } }`",
        ));
    }
    opened.properties.extend((!start.is_empty()).then(|| Property::new(Subject::Encoding, encoding.name())));
    Ok(opened)
}

pub(crate) fn read<'a>(text: &'a [u8], dialect: &Dialect, arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    let names = dialect.names_in(arena);
    let text = &text[..text.len() - dialect.padding(&text[dialect.rows_start..])];
    let (mut records, mut all) = (Records::new(text, dialect.delimiter), Vec::new());
    records.at = dialect.rows_start;
    while records.next()?.is_some() {
        all.push(dialect.record(&records.cells, names, arena));
    }
    Ok(Node::array(all, arena))
}

impl Dialect {
    /// How many bytes at the end of the rows hold none. A blank line there is a row only in a table of one column.
    pub(crate) fn padding(&self, end: &[u8]) -> usize {
        end.iter().rev().take_while(|byte| self.columns.len() != 1 && b"\r\n".contains(byte)).count()
    }

    pub(crate) fn names_in<'a>(&self, arena: &'a Bump) -> &'a [&'a [u8]] {
        arena.alloc_slice_fill_iter(self.columns.iter().map(|name| &*arena.alloc_slice_copy(name)))
    }

    /// A cell past the header's end is kept under its column's number, and one that a short row lacks is null.
    pub(crate) fn record<'a>(&self, cells: &[&'a [u8]], names: &[&'a [u8]], arena: &'a Bump) -> Node<'a> {
        let member = |column: usize| {
            let name = names
                .get(column)
                .copied()
                .unwrap_or_else(|| arena.alloc_slice_copy(&dialect::numbered(column)));
            let value = match cells.get(column).map(|cell| unquoted(cell)) {
                Some(Cow::Borrowed(text)) => Value::String(text),
                Some(Cow::Owned(text)) => Value::String(arena.alloc_slice_copy(&text)),
                None => Value::Null,
            };
            (name, Node::cell(value, self.has_decimal_comma(column)))
        };
        let width = if self.has_header { cells.len().max(names.len()) } else { cells.len() };
        Node::object((0..width).map(member).collect(), arena)
    }
}
