//! CSV, with any of the usual delimiters.

use super::{Format, Layout, records, split};

const DELIMITERS: [u8; 4] = *b",;\t|";

/// A text is a table if most of its records have as many fields as the first, and that has several.
pub(super) fn read(bytes: &[u8], name: &str) -> Option<Layout> {
    let rows = records(bytes, unquoted(b'\n'));
    if rows.len() < 2 && !name.ends_with(".csv") && !name.ends_with(".tsv") {
        return None;
    }
    DELIMITERS.into_iter().find_map(|delimiter| {
        let width = split(bytes, rows.first()?.clone(), unquoted(delimiter)).len();
        let fields = rows.iter().map(|row| split(bytes, row.clone(), unquoted(delimiter)));
        if width < 2 || fields.clone().filter(|row| row.len() == width).count() * 2 <= rows.len() {
            return None;
        }
        let mut layout = Layout { format: Format::Table(delimiter), ..Layout::default() };
        layout.add_list(rows.clone(), b"\n");
        for (index, row) in fields.enumerate() {
            for (column, field) in row.iter().enumerate() {
                layout.add_value(field.clone(), index == 0, column);
            }
            layout.add_list(row, &[delimiter]);
        }
        Some(layout)
    })
}

fn unquoted(boundary: u8) -> impl FnMut(u8) -> bool {
    let mut is_quoted = false;
    move |byte| {
        is_quoted ^= byte == b'"';
        byte == boundary && !is_quoted
    }
}
