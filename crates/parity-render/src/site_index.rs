//! The page that lists the reports in the Pages folder.

use std::cmp::Reverse;

use minijinja::context;
use minijinja::value::Serde;
use parity_model::report::Verdict;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::templates::{self, Markup};

/// What the index knows of one report. This is a stored format: later versions may only add to it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct IndexEntry {
    pub format: u32,
    /// The action's `name` input.
    pub name: String,
    pub pull_request: u64,
    pub title: String,
    /// The pull request's head.
    pub commit: String,
    pub run_id: Option<u64>,
    pub verdict: Verdict,
    pub parity_rate: Option<f64>,
    pub inventory_coverage: Option<f64>,
    /// RFC 3339, in UTC.
    pub published_at: String,
}

impl IndexEntry {
    pub const FORMAT: u32 = 1;
}

#[derive(Debug, Clone, Serialize)]
pub struct IndexRow {
    /// The report's folder, relative to the index.
    pub folder: String,
    pub entry: IndexEntry,
}

/// One self-contained HTML page, with the newest pull request first.
pub fn site_index(repository: &str, mut rows: Vec<IndexRow>) -> Result<String, Error> {
    rows.sort_by_cached_key(|row| (Reverse(row.entry.pull_request), row.entry.name.clone()));
    let template = include_str!("../templates/site-index.html.jinja");
    Ok(templates::environment(Markup::Html)?
        .render_str(template, context! { repository, rows => Serde(&rows) })?)
}
