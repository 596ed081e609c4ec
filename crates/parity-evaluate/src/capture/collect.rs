//! One collector for each artifact that follows from what a driver saw. A driver adds the streams itself.

use std::io;

use parity_config::scenario::Source;
use parity_diff::Replacements;

use super::{Capture, RunResult, effects};

/// `None` when the run has no such artifact.
type OfRun = fn(&RunResult) -> Option<String>;
type OfCase = fn(&mut Capture, &Replacements) -> io::Result<String>;

const OF_A_RUN: [(Source, OfRun); 3] = [
    (Source::LEFTOVERS, |run| Some(run.leftovers.iter().flat_map(|line| [line, "\n"]).collect())),
    (Source::WALL_TIME, |run| Some(format!("{:.6}", run.duration.as_secs_f64()))),
    (Source::PEAK_MEMORY, |run| Some(run.peak_memory?.to_string())),
];

const OF_THE_CASE: [(Source, OfCase); 2] = [
    (Source::USAGE, |capture, _| Ok(serde_json::to_string(&capture.traffic.usage.unwrap_or_default())?)),
    (Source::EFFECTS, effects::collect),
];

impl Capture {
    /// Makes those artifacts, or makes them anew.
    pub fn collect(&mut self, replacements: &Replacements) -> io::Result<()> {
        for run in &mut self.runs {
            for (source, collect) in OF_A_RUN {
                collect(run).into_iter().for_each(|text| *run.artifacts.entry(&source) = text.into());
            }
        }
        for (source, collect) in OF_THE_CASE {
            let text = collect(self, replacements)?;
            *self.holder_mut(&source, 0).entry(&source) = text.into();
        }
        Ok(())
    }
}
