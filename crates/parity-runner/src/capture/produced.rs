//! What one side produced, in a run or saved on disk, by the names that cases use for it.

use std::borrow::Cow;
use std::path::Path;

use parity_diff::{Listing, Tree};
use parity_model::scenario::{Files, Source};

use crate::process::Finished;

#[derive(Clone, Copy)]
pub(crate) struct Produced<'a> {
    /// `None` for saved files, which have no streams and no measurements.
    pub(crate) run: Option<(&'a Finished, [&'a [u8]; 2])>,
    pub(crate) files: &'a Tree,
}

impl<'a> Produced<'a> {
    /// A stream, or a measurement as a number.
    pub(crate) fn bytes(self, source: &Source) -> Option<Cow<'a, [u8]>> {
        let (finished, [stdout, stderr]) = self.run?;
        match source {
            Source::Stdout => Some(stdout.into()),
            Source::Stderr => Some(stderr.into()),
            Source::WallTime => Some(format!("{:.6}", finished.duration.as_secs_f64()).into_bytes().into()),
            Source::PeakMemory => finished.peak_memory.map(|bytes| bytes.to_string().into_bytes().into()),
            Source::ExitCode | Source::Path { .. } | Source::OtherFiles => None,
        }
    }

    pub(crate) fn named(self, files: &Files) -> Listing<'a> {
        self.files.under(Path::new("")).filter(|(name, _)| files.names(name)).collect()
    }
}
