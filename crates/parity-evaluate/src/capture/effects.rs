//! What a side did besides printing: files changed, requests made and processes left.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;

use parity_diff::{Entry, Identity, Replacements};
use parity_gate::draft::event_types;
use parity_report as report;
use serde_json::{Map, Value, json};

use super::{Capture, Change, SandboxFiles};

/// A larger file is digested as it is, without the roots replaced.
const MAX_REPLACED_BYTES: u64 = 16 << 20;
const MAX_LISTED: usize = 20;
/// Of the outputs and the event types, from which the inventory is drafted.
const MAX_SEEN: usize = 200;
const LOG_EXTENSIONS: [&str; 3] = ["jsonl", "ndjson", "log"];

/// Also leaves the report's summary of it in the capture.
pub(super) fn collect(capture: &mut Capture, replacements: &Replacements) -> io::Result<String> {
    let (runs, routes) = (&capture.runs, &capture.traffic.routes);
    let SandboxFiles { changes, after, .. } = &capture.files;
    let mut files = Map::new();
    let mut listed = Vec::new();
    let mut outputs = Vec::new();
    let streams = runs.iter().flat_map(|run_result| [run_result.stdout().head(), run_result.stderr().head()]);
    let mut events: BTreeSet<_> = streams.flat_map(event_types).collect();
    for (name, change) in changes.iter().filter(|(_, change)| **change != Change::Attributes) {
        if let Some(Entry::File { location, size, .. }) = after.get(name) {
            outputs.extend(
                (outputs.len() < MAX_SEEN).then(|| text(name.as_os_str().as_encoded_bytes(), replacements)),
            );
            if *size <= MAX_REPLACED_BYTES
                && name.extension().is_some_and(|it| LOG_EXTENSIONS.iter().any(|log| it == *log))
            {
                events.extend(event_types(&fs::read(location)?));
            }
        }
        let state = after.get(name).map(|entry| describe(entry, replacements)).transpose()?;
        let name = text(name.as_os_str().as_encoded_bytes(), replacements);
        listed.extend((listed.len() < MAX_LISTED).then(|| format!("{} {name}", word(*change))));
        files.insert(name, json!({ "change": word(*change), "now": state }));
    }
    let connections = || runs.iter().flat_map(|run_result| &run_result.connections);
    let show = |line: &String| text(line.as_bytes(), replacements);
    let requests: BTreeSet<_> =
        connections().map(|connection| show(&connection.target)).chain(routes.iter().cloned()).collect();
    let refused: BTreeSet<_> =
        connections().filter(|it| it.refused).map(|connection| show(&connection.target)).collect();
    let processes: Vec<_> = runs.iter().flat_map(|run_result| &run_result.leftovers).map(show).collect();
    let json =
        json!({ "files": Value::Object(files), "processes": processes, "requests": requests }).to_string();
    let first = |lines: &mut dyn Iterator<Item = String>| {
        lines.take(MAX_LISTED).map(|line| format!("{line:.200}")).collect()
    };
    capture.effects = report::Ledger {
        sha256: Identity::of_content(json.as_bytes())?.0.to_hex(),
        files: listed,
        outputs,
        events: events.iter().take(MAX_SEEN).map(show).collect(),
        requests: first(&mut requests.into_iter()),
        refused: first(&mut refused.into_iter()),
        processes: first(&mut processes.into_iter()),
    };
    Ok(json)
}

fn word(change: Change) -> &'static str {
    match change {
        Change::Created => "created",
        Change::Changed | Change::Attributes => "changed",
        Change::Removed => "removed",
    }
}

/// Two names that are not UTF-8 stay two names.
fn text(bytes: &[u8], replacements: &Replacements) -> String {
    let bytes = replacements.apply(bytes);
    bytes
        .utf8_chunks()
        .flat_map(|chunk| [chunk.valid().to_owned(), chunk.invalid().escape_ascii().to_string()])
        .collect()
}

fn describe(entry: &Entry, replacements: &Replacements) -> io::Result<String> {
    Ok(match entry {
        Entry::File { location, size, executable, .. } => {
            let (digest, _) = match size {
                ..=MAX_REPLACED_BYTES => Identity::of_content(&*replacements.apply(&fs::read(location)?))?,
                _ => Identity::of_content(File::open(location)?)?,
            };
            format!(
                "{} file with SHA-256 {}",
                if *executable { "an executable" } else { "a" },
                digest.to_hex()
            )
        }
        Entry::Folder(_) => "a folder".to_owned(),
        Entry::Link(target) => {
            format!("a link to {}", text(target.as_os_str().as_encoded_bytes(), replacements))
        }
        Entry::Special(kind, _) => (*kind).to_owned(),
    })
}
