//! Opens a saved `report.json`.

use std::path::Path;

use super::{LayerStatus, Problem, Report, Subject, Verdict};
use crate::{Diagnostic, files};

const MAX_REPORT_BYTES: u64 = 512 << 20;

impl Report {
    /// Reads a report of this or any other format version, since later ones only add to it.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let bytes = files::read_limited(path, MAX_REPORT_BYTES)?;
        let mut report: Self = serde_json::from_slice(&bytes).map_err(|error| {
            Diagnostic::new(format!("this is not a whole parity report: {error}"))
                .in_file(path)
                .help("write it again with `parity run`")
        })?;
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
