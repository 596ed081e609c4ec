//! The driver for a call that was served already: it does to the sandbox what that did to the caller's files.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use parity_config::scenario::{Ending, Source};
use parity_diff::Tree;
use parity_evaluate::capture::{Origin, RunResult, Traffic};
use parity_report::Which;
use parity_runner::driver::{Abort, Driver, Worker};
use parity_runner::sandbox::Snapshot;

use super::effects;
use super::sample::{Job, WRITTEN};
use super::streams::OUTPUTS;
use crate::samples::Measured;

pub(super) struct ServedDriver<'a> {
    pub(super) side: Which,
    pub(super) job: &'a Job,
    /// The slot's, which holds its streams and the files that it wrote.
    pub(super) folder: &'a Path,
    pub(super) measured: &'a Measured,
}

impl Driver for ServedDriver<'_> {
    const ORIGIN: Origin = Origin::Served;

    fn side(&self) -> Which {
        self.side
    }

    fn invoke(&mut self, _: usize, worker: &mut Worker<'_>) -> Result<RunResult, Abort> {
        let (job, writer) = (self.job, worker.sandbox.writer());
        job.removed.iter().try_for_each(|path| writer.remove(path))?;
        writer.copy(&self.folder.join(WRITTEN), Path::new(""))?;
        writer.make_like(&job.written)?;
        let mut result = RunResult {
            duration: duration(self.measured),
            peak_memory: self.measured.memory,
            ..RunResult::ended(Ending::parse(&self.measured.ended).unwrap_or(Ending::TimedOut))
        };
        let streams = OUTPUTS.into_iter().zip([Source::STDOUT, Source::STDERR]);
        for (name, source) in streams.take(if job.joins_streams { 1 } else { 2 }) {
            let (mut file, mut chunk) = (File::open(self.folder.join(name))?, vec![0; 1 << 16]);
            while let length @ 1.. = file.read(&mut chunk)? {
                result.artifacts.entry(&source).push(&chunk[..length], || worker.scratch().stream_path())?;
            }
        }
        Ok(result)
    }

    fn stop(&mut self) -> Traffic {
        Traffic::from_frozen(&self.job.traffic)
    }

    fn restore_attributes(&self, _: &Snapshot, after: &mut Tree) {
        effects::forget_unknown_attributes(self.job, after);
    }
}

pub(super) fn duration(served: &Measured) -> Duration {
    Duration::from_micros((served.ms * 1000.0).round() as u64)
}
