//! The monitor's findings and the cutover's decision. Each is laid out once, as a `Document`, which
//! the terminal, Markdown and the book then show alike.

mod book;
mod charts;
mod cutover;
mod markdown;
mod monitor;
mod prometheus;
mod text;

pub use book::write_book;
pub use cutover::{cutover, undecided};
pub use monitor::monitor;
pub use prometheus::prometheus;

/// In all its texts, only `code` is markup.
pub struct Document {
    pub title: &'static str,
    /// The one word that it comes to.
    pub word: &'static str,
    /// The verdict whose colour that word takes.
    pub tone: parity_report::Verdict,
    pub headline: String,
    /// Of its chapter's file.
    name: &'static str,
    sections: Vec<Section>,
    /// As HTML, for the book alone.
    charts: Vec<String>,
}

struct Section {
    title: &'static str,
    body: Body,
}

enum Body {
    Items(Vec<Item>),
    Table(&'static [&'static str], Vec<Vec<String>>),
}

struct Item {
    status: &'static str,
    text: String,
    details: Vec<String>,
}

impl Section {
    fn is_empty(&self) -> bool {
        match &self.body {
            Body::Items(items) => items.is_empty(),
            Body::Table(_, rows) => rows.is_empty(),
        }
    }
}

impl Document {
    fn sections(&self) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(|section| !section.is_empty())
    }
}

fn table(
    title: &'static str,
    columns: &'static [&'static str],
    rows: impl Iterator<Item = Vec<String>>,
) -> Section {
    Section { title, body: Body::Table(columns, rows.collect()) }
}
