//! Finds the header among the first lines of a table.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use super::split::{Records, unquoted};
use crate::exported::MAX_TITLE_ROWS;
use crate::number;

pub(super) struct Line<'t> {
    pub(super) place: Range<usize>,
    /// Where the next begins.
    pub(super) next: usize,
    /// None if its quotes are broken, as a title's may be.
    pub(super) cells: Vec<Cow<'t, [u8]>>,
}

/// The first records from `start` on that are not blank lines.
pub(super) fn lines(text: &[u8], start: usize, delimiter: u8, count: usize) -> Vec<Line<'_>> {
    let mut records = Records::new(text, delimiter);
    records.at = start;
    let all = std::iter::from_fn(|| {
        let (place, cells) = match records.next() {
            Ok(place) => (place?, records.cells.iter().map(|cell| unquoted(cell)).collect()),
            Err(_) => (records.skip_line(), Vec::new()),
        };
        Some(Line { place, next: records.at, cells })
    });
    all.filter(|line| !line.place.is_empty()).take(count).collect()
}

/// The index of the header. A title is narrow, or stands apart, and the line under it must look like a header.
pub(super) fn find(lines: &[Line<'_>]) -> usize {
    let with_width =
        |lines: &[Line<'_>], width| lines.iter().filter(|line| line.cells.len() == width).count();
    let widths = lines.iter().map(|line| line.cells.len()).filter(|width| *width > 1);
    let Some(width) = widths.max_by_key(|width| (with_width(lines, *width), *width)) else { return 0 };
    let is_title = |(line, next): &(&Line<'_>, &Line<'_>)| {
        let stands_apart = line.cells.len() < width && next.place.start > line.next;
        line.filled() * 2 <= width || stands_apart
    };
    let at = lines.iter().zip(&lines[1..]).take(MAX_TITLE_ROWS).take_while(is_title).count();
    let header = &lines[at];
    let is_header = header.cells.len() == width
        && header.filled() * 2 > width
        && !is_number(&header.cells[0])
        && header.cells.iter().filter(|cell| is_number(cell)).count() * 2 < width
        && with_width(&lines[at..], width) * 2 >= lines.len() - at;
    if is_header { at } else { 0 }
}

/// How well a delimiter reads the table whose header is `lines[at]`. A header that it cuts, and cuts early, is
/// better than rows that it cuts alike, as commas do those with decimal commas.
pub(super) fn score(lines: &[Line<'_>], at: usize) -> impl Ord + use<> {
    let width = lines.get(at).map_or(0, |header| header.cells.len());
    let alike = lines[at..].iter().filter(|line| line.cells.len() == width).count();
    (width > 1).then_some((alike * 2 > lines.len() - at, Reverse(at), width))
}

/// Whether the first line has a number above a number, as a row has and a header seldom does.
pub(super) fn looks_like_a_row(lines: &[Line<'_>]) -> bool {
    let [first, second, ..] = lines else {
        return lines.iter().flat_map(|line| &line.cells).any(|it| is_number(it));
    };
    first.cells.iter().zip(&second.cells).any(|(upper, lower)| is_number(upper) && is_number(lower))
}

fn is_number(cell: &[u8]) -> bool {
    number::is_decimal(cell) || number::with_point(cell).is_some()
}

impl Line<'_> {
    /// Without the empty cells with which a spreadsheet pads it.
    fn filled(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.trim_ascii().is_empty()).map_or(0, |last| last + 1)
    }
}
