//! Tells which columns have decimal commas.

use super::header::Line;
use crate::number;

/// For each column, the mark that its numbers show beyond doubt, unless they show both.
pub(super) fn marks(rows: &[Line<'_>], width: usize) -> Vec<Option<u8>> {
    let of_column = |column: usize| {
        let mut marks = rows.iter().filter_map(|row| mark(row.cells.get(column)?.trim_ascii()));
        marks.next().filter(|first| marks.all(|mark| mark == *first))
    };
    (0..width).map(of_column).collect()
}

fn mark(cell: &[u8]) -> Option<u8> {
    let at = memchr::memrchr2(b'.', b',', cell)?;
    let whole = cell[..at].strip_prefix(b"-").unwrap_or(&cell[..at]);
    // `1,234` and `1.234` may each be a thousand or so.
    let may_be_grouped =
        cell.len() - at == 4 && whole.len() <= 3 && whole.first().is_some_and(|it| *it != b'0');
    let is_number =
        if cell[at] == b',' { number::with_point(cell).is_some() } else { number::is_decimal(cell) };
    (is_number && !may_be_grouped).then_some(cell[at])
}
