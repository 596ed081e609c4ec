//! Opens a saved `report.json`.

use std::path::Path;

use parity_files::{Diagnostic, files};
use serde_json::Value;

use super::{LayerStatus, Problem, Report, Subject, Verdict};

const MAX_REPORT_BYTES: u64 = 512 << 20;
const MAX_UNKNOWN: usize = 1000;

impl Report {
    /// Reads a report of this or any other format version, since later ones only add to it.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::parse(&files::read_limited(path, MAX_REPORT_BYTES)?).map_err(|error| error.in_file(path))
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, Diagnostic> {
        let (mut json, mut unknown) = (serde_json::Deserializer::from_slice(bytes), Vec::new());
        let note = |path: serde_ignored::Path<'_>| {
            unknown.extend((unknown.len() < MAX_UNKNOWN).then(|| pointer(&path)))
        };
        let parsed =
            serde_ignored::deserialize(&mut json, note).and_then(|report| json.end().map(|()| report));
        let mut report: Self = parsed.map_err(|error| {
            Diagnostic::new(format!("this is not a whole parity report: {error}"))
                .help("write it again with `parity run`")
        })?;
        (report.checksum, report.may_be_altered) = (None, !super::checksum::holds(bytes));
        if !unknown.is_empty() {
            let whole: Value = serde_json::from_slice(bytes).unwrap_or_default();
            let with_value = |path: String| whole.pointer(&path).map(|value| (path, format!("{value:#}")));
            report.unknown_fields = unknown.into_iter().filter_map(with_value).collect();
        }
        // A status from a later version reads as `error`, and nothing unknown may pass.
        if report.verdict == Verdict::Pass && !report.supports_a_pass() {
            report.verdict = Verdict::Unproven;
            report.problems.push(Problem {
                verdict: Verdict::Unproven,
                about: Subject::Run,
                name: String::new(),
                message: "the saved report says `pass`, but its results are not all passing ones \
                          that this version of parity knows"
                    .to_owned(),
                source: None,
            });
        }
        Ok(report)
    }

    fn supports_a_pass(&self) -> bool {
        let tally = self.tally();
        self.layers.iter().any(|layer| layer.status == LayerStatus::Passed)
            && !self.layers.iter().any(|layer| layer.status.stops_the_run())
            && tally.unproven + tally.diverged == 0
            && self.problems.is_empty()
            && !self.cancelled
    }
}

/// As RFC 6901 writes it.
fn pointer(path: &serde_ignored::Path<'_>) -> String {
    use serde_ignored::Path::{Map, NewtypeStruct, NewtypeVariant, Root, Seq, Some};
    match path {
        Root => String::new(),
        Seq { parent, index } => format!("{}/{index}", pointer(parent)),
        Map { parent, key } => format!("{}/{}", pointer(parent), key.replace('~', "~0").replace('/', "~1")),
        Some { parent } | NewtypeStruct { parent } | NewtypeVariant { parent } => pointer(parent),
    }
}
