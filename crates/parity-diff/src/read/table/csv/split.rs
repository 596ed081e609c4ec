//! Cuts CSV into records and cells. The usual reader takes all that follows an unclosed quote for one cell, and
//! passes over blank lines, and says nothing of either.

use std::borrow::Cow;
use std::ops::Range;

use crate::read::Unreadable;
use crate::rule::replace_all;

/// One record after another.
pub(crate) struct Records<'t> {
    text: &'t [u8],
    delimiter: u8,
    /// Where the next record begins.
    pub(crate) at: usize,
    /// Those of the latest record, with their quotes.
    pub(crate) cells: Vec<&'t [u8]>,
}

impl<'t> Records<'t> {
    pub(crate) fn new(text: &'t [u8], delimiter: u8) -> Self {
        Self { text, delimiter, at: 0, cells: Vec::new() }
    }

    /// The place of the next record, without its line end. A blank line has one empty cell.
    pub(crate) fn next(&mut self) -> Result<Option<Range<usize>>, Unreadable> {
        let (text, start) = (self.text, self.at);
        let mut at = start;
        self.cells.clear();
        while start < text.len() {
            let length = match text.get(at) {
                Some(b'"') => quoted_length(&text[at..])
                    .filter(|length| plain_length(&text[at + length..], self.delimiter) == 0)
                    .ok_or_else(|| {
                        Unreadable::at(
                            text,
                            at,
                            "a quoted cell that is not closed, or that goes on after its quotes",
                        )
                    })?,
                _ => plain_length(&text[at..], self.delimiter),
            };
            self.cells.push(&text[at..at + length]);
            at += length;
            if text.get(at) != Some(&self.delimiter) {
                self.at = at + line_end_length(&text[at..]);
                return Ok(Some(start..at));
            }
            at += 1;
        }
        Ok(None)
    }

    /// Passes over the next line, whatever its quotes.
    pub(super) fn skip_line(&mut self) -> Range<usize> {
        let end = self.at + plain_length(&self.text[self.at..], b'\n');
        std::mem::replace(&mut self.at, end + line_end_length(&self.text[end..]))..end
    }
}

/// A cell without its quotes.
pub(crate) fn unquoted(cell: &[u8]) -> Cow<'_, [u8]> {
    match cell {
        [b'"', inner @ .., b'"'] if inner.contains(&b'"') => {
            replace_all(inner, b"\"\"", b"\"").unwrap_or_default().into()
        }
        [b'"', inner @ .., b'"'] => inner.into(),
        _ => cell.into(),
    }
}

/// The length of the records that are surely whole, whatever follows this text.
pub(crate) fn whole_length(text: &[u8], delimiter: u8) -> usize {
    let (mut quoted, mut at) = (Vec::new(), 0);
    while let Some(quote) = memchr::memchr(b'"', &text[at..]).map(|found| at + found) {
        at = quote + 1;
        if quote == 0 || [delimiter, b'\n', b'\r'].contains(&text[quote - 1]) {
            at = quoted_length(&text[quote..]).map_or(text.len(), |length| quote + length);
            quoted.push(quote..at);
        }
    }
    // A CR may be the start of a longer line end.
    let is_last =
        |end: &usize| text[*end] == b'\n' || text.get(end + 1).is_some_and(|next| !b"\r\n".contains(next));
    let is_outside = |end: &usize| {
        quoted.get(quoted.partition_point(|it| it.end <= *end)).is_none_or(|it| it.start > *end)
    };
    memchr::memrchr2_iter(b'\n', b'\r', text)
        .find(|end| is_last(end) && is_outside(end))
        .map_or(0, |end| end + 1)
}

/// Python on Windows makes CRLF into CR CR LF.
fn line_end_length(rest: &[u8]) -> usize {
    match rest {
        [] => 0,
        [b'\r', b'\r', b'\n', ..] => 3,
        [b'\r', b'\n', ..] => 2,
        _ => 1,
    }
}

/// With both its quotes.
fn quoted_length(rest: &[u8]) -> Option<usize> {
    let mut end = 0;
    while rest.get(end) == Some(&b'"') {
        end += memchr::memchr(b'"', &rest[end + 1..])? + 2;
    }
    Some(end)
}

/// How many bytes come before the delimiter or a line end.
#[inline]
fn plain_length(bytes: &[u8], delimiter: u8) -> usize {
    const ONES: u64 = u64::MAX / 0xFF;
    // Eight bytes at a time: the top bit of the first byte that equals `wanted` is set.
    let find = |word: u64, wanted: u8| {
        let word = word ^ (ONES * u64::from(wanted));
        word.wrapping_sub(ONES) & !word & (ONES << 7)
    };
    let (words, rest) = bytes.as_chunks();
    for (index, word) in words.iter().map(|word| u64::from_le_bytes(*word)).enumerate() {
        let found = find(word, delimiter) | find(word, b'\n') | find(word, b'\r');
        if found != 0 {
            return index * 8 + found.trailing_zeros() as usize / 8;
        }
    }
    words.len() * 8 + rest.iter().take_while(|byte| ![delimiter, b'\n', b'\r'].contains(byte)).count()
}
