//! A document as GitHub's Markdown.

use std::fmt::Write;

use super::{Body, Document};
use crate::inline;

/// Under the 65,535 characters that a check's summary may have.
const MAX_BYTES: usize = 60_000;

impl Document {
    pub fn to_markdown(&self) -> String {
        let prose = |text: &str| inline::to_markdown(&inline::prose(text));
        let mut text = format!("## {}: {}\n\n{}\n", self.title, self.word, prose(&self.headline));
        for section in self.sections() {
            let _ = write!(text, "\n### {}\n\n", section.title);
            match &section.body {
                Body::Items(items) => {
                    for item in items {
                        let mark = if item.status == "closed" { 'x' } else { ' ' };
                        let _ = writeln!(text, "- [{mark}] **{}** {}", item.status, prose(&item.text));
                        item.details.iter().for_each(|line| _ = writeln!(text, "  - {}", prose(line)));
                    }
                }
                Body::Table(columns, rows) => {
                    let _ = writeln!(text, "| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
                    for row in rows {
                        let cells: Vec<_> = row.iter().map(|cell| inline::markdown(cell)).collect();
                        let _ = writeln!(text, "| {} |", cells.join(" | "));
                    }
                }
            }
        }
        if text.len() > MAX_BYTES {
            text.truncate(text[..text.floor_char_boundary(MAX_BYTES)].rfind('\n').unwrap_or(0));
            text.push_str("\n\nThe HTML report has the rest.\n");
        }
        text
    }
}
