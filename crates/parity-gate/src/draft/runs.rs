//! The event types and the files that legacy produced in a run.

use std::collections::BTreeSet;

use parity_config::inventory::NewRow;
use parity_report::Report;
use serde::Deserialize;

use super::row;

const MAX_TYPE_BYTES: usize = 100;
/// A run of this many digits is taken for a time or a random id.
const MIN_VARYING: usize = 6;

/// The fields in which logs name an event's type.
#[derive(Deserialize)]
struct Record {
    r#type: Option<String>,
    event: Option<String>,
    event_type: Option<String>,
    kind: Option<String>,
}

/// The types of the lines that are JSON objects.
pub fn event_types(log: &[u8]) -> impl Iterator<Item = String> {
    let objects = log.split(|byte| *byte == b'\n').filter(|line| line.starts_with(b"{"));
    let records = objects.filter_map(|line| serde_json::from_slice::<Record>(line).ok());
    let types = records.filter_map(|it| it.r#type.or(it.event).or(it.event_type).or(it.kind));
    types.filter(|name| (1..=MAX_TYPE_BYTES).contains(&name.len()))
}

pub fn from_run(report: &Report) -> Vec<NewRow> {
    let ledgers = || report.cases.iter().filter_map(|case| case.legacy.as_ref()?.effects.as_ref());
    let events: BTreeSet<_> = ledgers().flat_map(|ledger| &ledger.events).collect();
    let files: BTreeSet<_> = ledgers().flat_map(|ledger| &ledger.outputs).map(|file| steady(file)).collect();
    let events =
        events.into_iter().map(|name| row("event", name, "events", format!("Emits the event `{name}`")));
    let files =
        files.into_iter().map(|name| row("file", &name, "files", format!("Writes the file `{name}`")));
    events.chain(files).collect()
}

/// A path with `*` for the parts that differ from run to run.
fn steady(path: &str) -> String {
    let is_part = |it: char| it.is_ascii_alphanumeric() || it == '-';
    let mut steady = String::new();
    for piece in path.split_inclusive(|it| !is_part(it)) {
        let word = piece.trim_end_matches(|it| !is_part(it));
        let is_stamp = |part: &str| part.chars().all(|it| it.is_ascii_hexdigit() || "TZ".contains(it));
        let parts: Vec<_> = word.split('-').collect();
        let named = parts.iter().rposition(|part| !is_stamp(part)).map_or(0, |last| last + 1);
        let stamp = parts[named..].concat();
        if stamp.len() >= MIN_VARYING && stamp.contains(|it: char| it.is_ascii_digit()) {
            steady += &[&parts[..named], &["*"]].concat().join("-");
            steady += &piece[word.len()..];
        } else {
            steady += piece;
        }
    }
    steady
}
