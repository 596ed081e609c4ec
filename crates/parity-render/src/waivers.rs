//! A report's waivers as their file has them: one for each decision, however many cases it is for.

use std::collections::HashMap;

use parity_report::{Report, WaiverReport};
use serde::Serialize;

/// The part of one entry that has one status.
#[derive(Serialize)]
pub(crate) struct WaiverEntry<'a> {
    /// As it concerns its first case.
    pub(crate) waiver: &'a WaiverReport,
    pub(crate) cases: Vec<&'a str>,
    pub(crate) differences: usize,
}

/// Those that fail the gate come first.
pub(crate) fn entries(report: &Report) -> Vec<WaiverEntry<'_>> {
    let (mut entries, mut places) = (Vec::new(), HashMap::new());
    for waiver in report.waivers() {
        // Entries in flow style may share a line.
        let terms = (&waiver.reason, waiver.class, &waiver.owner, &waiver.expires);
        let place = *places.entry((&waiver.source, terms, waiver.status.as_str())).or_insert_with(|| {
            entries.push(WaiverEntry { waiver, cases: Vec::new(), differences: 0 });
            entries.len() - 1
        });
        entries[place].cases.push(&waiver.case);
        entries[place].differences += waiver.differences();
    }
    entries.sort_by_key(|entry| !entry.waiver.status.fails());
    entries
}
