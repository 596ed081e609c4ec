//! What one side produced, in a run or saved on disk, by the names that cases use for it.

use std::path::Path;

use parity_diff::{Input, Listing, Tree};
use parity_model::scenario::{Files, Source};

use super::{Capture, Ran};

#[derive(Clone, Copy)]
pub(crate) struct Produced<'a> {
    /// `None` for saved files, which have no streams and no measurements.
    pub(crate) run: Option<&'a Ran>,
    pub(crate) whole: Option<&'a Capture>,
    pub(crate) files: &'a Tree,
}

/// Anything that is not a file in the sandbox.
pub(crate) enum Artifact<'a> {
    Lent(Input<'a>),
    Made(String),
}

impl Artifact<'_> {
    pub(crate) fn input(&self) -> Input<'_> {
        match self {
            Self::Lent(input) => *input,
            Self::Made(text) => Input::Bytes(text.as_bytes()),
        }
    }
}

impl<'a> Produced<'a> {
    /// A measurement comes as a number.
    pub(crate) fn artifact(self, source: &Source) -> Option<Artifact<'a>> {
        let (ran, whole) = self.run.zip(self.whole)?;
        Some(match source {
            Source::Stdout => Artifact::Lent(ran.stdout.input()),
            Source::Stderr => Artifact::Lent(ran.stderr.input()),
            Source::During => Artifact::Lent(Input::Bytes(&ran.transcript)),
            Source::Effects => Artifact::Lent(Input::Bytes(whole.ledger.json.as_bytes())),
            Source::Requests(name) => Artifact::Made(
                whole
                    .traffic
                    .requests
                    .iter()
                    .filter(|(service, _)| name.is_empty() || name == *service)
                    .map(|(_, lines)| lines.as_str())
                    .collect(),
            ),
            Source::ToolCalls => Artifact::Lent(Input::Bytes(whole.traffic.tool_calls.as_bytes())),
            Source::Usage => {
                Artifact::Made(serde_json::to_string(&whole.traffic.usage.unwrap_or_default()).ok()?)
            }
            Source::Leftovers => {
                Artifact::Made(ran.finished.leftovers.iter().flat_map(|line| [line, "\n"]).collect())
            }
            Source::WallTime => Artifact::Made(format!("{:.6}", ran.finished.duration.as_secs_f64())),
            Source::PeakMemory => Artifact::Made(ran.finished.peak_memory?.to_string()),
            Source::ExitCode | Source::Path { .. } | Source::OtherFiles => return None,
        })
    }

    pub(crate) fn named(self, files: &Files) -> Listing<'a> {
        self.files.under(Path::new("")).filter(|(name, _)| files.names(name)).collect()
    }
}
