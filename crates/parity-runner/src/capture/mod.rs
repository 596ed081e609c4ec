//! All that one side produced in one case.

mod ledger;
mod produced;
mod spool;
mod traffic;

use std::collections::BTreeMap;
use std::path::PathBuf;

use parity_model::scenario::Ending;

use crate::process::Finished;
use crate::sandbox::{Change, Kept, Snapshot};

pub(crate) use ledger::Ledger;
pub(crate) use produced::Produced;
pub(crate) use spool::{MAX_STREAM_BYTES, Spool};
pub(crate) use traffic::Traffic;

pub(crate) struct Capture {
    /// At least one. There are fewer than the case has if one made the rest pointless.
    pub(crate) runs: Vec<Ran>,
    pub(crate) before: Snapshot,
    pub(crate) after: Kept,
    pub(crate) changes: BTreeMap<PathBuf, Change>,
    pub(crate) ledger: Ledger,
    pub(crate) traffic: Traffic,
    /// Why it cannot be compared, or cannot serve as the truth if it was asked to.
    pub(crate) defect: Option<String>,
}

/// What one start of the program gave.
pub(crate) struct Ran {
    pub(crate) finished: Finished,
    pub(crate) stdout: Spool,
    pub(crate) stderr: Spool,
    /// How each cue went.
    pub(crate) transcript: Vec<u8>,
    /// What went wrong with the first cue that did not go as written.
    pub(crate) missed_cue: Option<String>,
}

impl Capture {
    pub(crate) fn last(&self) -> &Ran {
        &self.runs[self.runs.len() - 1]
    }

    pub(crate) fn endings(&self) -> Vec<&Ending> {
        self.runs.iter().map(|ran| &ran.finished.ending).collect()
    }

    /// With the streams of this run, and the files as the last one left them.
    pub(crate) fn produced(&self, run: usize) -> Produced<'_> {
        Produced { run: self.runs.get(run), whole: Some(self), files: &self.after.files }
    }

    /// How much a comparison of it may have to load.
    pub(crate) fn bulk(&self) -> u64 {
        let streams = self.runs.iter().flat_map(|ran| [ran.stdout.len(), ran.stderr.len()]);
        let files = self.after.files.under("".as_ref()).filter_map(|(_, entry)| match entry {
            parity_diff::Entry::File { size, .. } => Some(*size),
            _ => None,
        });
        streams.chain(files).max().unwrap_or(0)
    }
}
