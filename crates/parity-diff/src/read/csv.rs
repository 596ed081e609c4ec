//! CSV as a list of records, named by its header. Every cell stays text, so `007` is not `7`.

use bumpalo::Bump;

use super::Unreadable;
use crate::node::{Node, Value};

/// The commonest of the usual delimiters in the first line. A comma wins a tie.
pub(crate) fn delimiter_of(text: &[u8]) -> u8 {
    let header = super::lines(text).find(|line| !super::is_blank(line)).unwrap_or_default();
    let unquoted = || header.split(|byte| *byte == b'"').step_by(2).flatten();
    b"\t;,"
        .iter()
        .copied()
        .max_by_key(|delimiter| unquoted().filter(|byte| *byte == delimiter).count())
        .unwrap_or(b',')
}

pub(super) fn parse<'a>(text: &[u8], delimiter: u8, arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    check_quotes(text, delimiter)?;
    let mut rows = rows(text, delimiter);
    let header: Vec<&'a [u8]> =
        rows.next().iter().flatten().map(|name| &*arena.alloc_slice_copy(name)).collect();
    let records = rows.map(|row| {
        // A cell past the header's end is kept under its column's number, and one that a short row lacks is null.
        let name = |column: usize| {
            header
                .get(column)
                .copied()
                .unwrap_or_else(|| arena.alloc_str(&format!("#{}", column + 1)).as_bytes())
        };
        let cell =
            |column: usize| row.get(column).map_or(Node::new(Value::Null), |cell| Node::text(cell, arena));
        Node::object(
            (0..row.len().max(header.len())).map(|column| (name(column), cell(column))).collect(),
            arena,
        )
    });
    Ok(Node::array(records.collect(), arena))
}

pub(crate) struct Header {
    /// Sorted.
    pub(crate) columns: Vec<Vec<u8>>,
    pub(crate) has_rows: bool,
}

pub(crate) fn header(text: &[u8], delimiter: u8) -> Option<Header> {
    let mut rows = rows(super::without_mark(text), delimiter);
    let mut columns: Vec<_> = rows.next()?.iter().map(<[u8]>::to_vec).collect();
    columns.sort();
    Some(Header { columns, has_rows: rows.next().is_some() })
}

/// The header, and then the rows. The reader passes over blank lines, but in a table of one column
/// such a line is a row whose cell is empty.
fn rows(text: &[u8], delimiter: u8) -> impl Iterator<Item = csv::ByteRecord> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text);
    let (mut width, mut is_over) = (None, false);
    let steps = std::iter::from_fn(move || {
        (!is_over).then_some(())?;
        let blanks =
            if width == Some(1) { blank_lines_at(text, reader.position().byte() as usize) } else { 0 };
        let mut row = csv::ByteRecord::new();
        // Bytes in memory, read with no fixed width, cannot fail.
        is_over = !reader.read_byte_record(&mut row).unwrap_or(false);
        width.get_or_insert(row.len());
        Some((0..blanks).map(|_| csv::ByteRecord::from(vec![""])).chain((!is_over).then_some(row)))
    });
    steps.flatten()
}

/// `at` is just after the first byte of a row's line end.
fn blank_lines_at(text: &[u8], at: usize) -> usize {
    let line_ends = (at..text.len()).take_while(|at| matches!(text[*at], b'\r' | b'\n'));
    line_ends.filter(|at| !text[..=*at].ends_with(b"\r\n")).count()
}

/// The reader takes all that follows an unclosed quote for one cell, and says nothing.
fn check_quotes(text: &[u8], delimiter: u8) -> Result<(), Unreadable> {
    let is_boundary = |byte: &u8| [delimiter, b'\n', b'\r'].contains(byte);
    let mut quotes = memchr::memchr_iter(b'"', text).peekable();
    while let Some(open) = quotes.next() {
        if open > 0 && !is_boundary(&text[open - 1]) {
            continue;
        }
        let close = loop {
            match quotes.next() {
                Some(quote) if quotes.next_if_eq(&(quote + 1)).is_some() => {}
                close => break close,
            }
        };
        if !close.is_some_and(|close| text.get(close + 1).is_none_or(is_boundary)) {
            return Err(Unreadable::at(text, open, "a quoted cell that is not closed"));
        }
    }
    Ok(())
}
