//! How the rows of two tables differ, in words.

use parity_report::Table;

use crate::words::count;

/// Such as `fs:out.csv: 3 rows changed; the candidate lacks 1 row`.
pub fn title(table: &Table) -> String {
    let parts = [
        (table.changed > 0).then(|| format!("{} changed", count(table.changed, "row"))),
        (table.missing > 0).then(|| format!("the candidate lacks {}", count(table.missing, "row"))),
        (table.extra > 0).then(|| format!("legacy lacks {}", count(table.extra, "row"))),
    ];
    let path = if table.path == "$" { String::new() } else { format!(" {}", table.path) };
    format!("{}{path}: {}", table.target, Vec::from_iter(parts.into_iter().flatten()).join("; "))
}

/// Such as `amount differs in 3 rows, by up to 0.5`.
pub fn columns(table: &Table) -> Vec<String> {
    let lines = table.columns.iter().map(|column| {
        let bound = if column.rows > 1 { "up to " } else { "" };
        let by = column.largest_difference.as_ref().filter(|it| *it != "0");
        let by = by.map(|it| format!(", by {bound}{it}")).unwrap_or_default();
        format!("{} differs in {}{by}", column.name, count(column.rows, "row"))
    });
    lines.collect()
}
