//! A document for the terminal.

use std::fmt::Write;

use super::{Body, Document};
use crate::visible;

/// How many rows of a table are shown.
const MAX_ROWS: usize = 20;

impl Document {
    /// All but the word and the headline, with which the caller ends.
    pub fn to_text(&self) -> String {
        let mut text = String::new();
        // The terminal is read from its end, so what matters most comes last.
        for section in self.sections().collect::<Vec<_>>().into_iter().rev() {
            let _ = writeln!(text, "{}", section.title);
            match &section.body {
                Body::Items(items) => {
                    for item in items {
                        let _ = writeln!(text, "{:>10} {}", item.status, visible::line(&item.text));
                        item.details
                            .iter()
                            .for_each(|line| _ = writeln!(text, "{:10}   {}", "", visible::line(line)));
                    }
                }
                Body::Table(columns, rows) => text.push_str(&aligned(columns, rows)),
            }
            text.push('\n');
        }
        text
    }
}

fn aligned(columns: &[&str], rows: &[Vec<String>]) -> String {
    let head = columns.iter().map(ToString::to_string).collect();
    let shown = rows.iter().take(MAX_ROWS).map(|row| row.iter().map(|cell| visible::line(cell)).collect());
    let lines: Vec<Vec<String>> = [head].into_iter().chain(shown).collect();
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
    let mut text = String::new();
    for line in &lines {
        let cells = line.iter().enumerate().map(|(column, cell)| format!("  {cell:0$}", width(column)));
        let _ = writeln!(text, "{}", cells.collect::<String>().trim_end());
    }
    if rows.len() > MAX_ROWS {
        let _ = writeln!(text, "  and {} more", rows.len() - MAX_ROWS);
    }
    text
}
