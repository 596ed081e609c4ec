//! What one side produced, in a run or saved on disk, by the names that cases use for it.

use std::path::Path;

use parity_config::scenario::{Files, Holder, Source};
use parity_diff::{Input, Listing, Tree};

use super::{Artifacts, Capture, RunResult};

#[derive(Clone, Copy)]
pub struct Produced<'a> {
    /// `None` for saved files, which have no streams and no measurements.
    pub run: Option<&'a RunResult>,
    pub whole: Option<&'a Capture>,
    pub files: &'a Tree,
}

/// Anything that is not a file in the sandbox.
pub enum Artifact<'a> {
    Lent(Input<'a>),
    Made(Vec<u8>),
}

impl Artifact<'_> {
    pub fn input(&self) -> Input<'_> {
        match self {
            Self::Lent(input) => *input,
            Self::Made(bytes) => Input::Bytes(bytes),
        }
    }
}

impl Capture {
    /// Where an artifact of that source is kept.
    pub fn holder_mut(&mut self, source: &Source, run: usize) -> &mut Artifacts {
        match source.kind().map(|kind| kind.holder) {
            Some(Holder::Run) => &mut self.runs[run].artifacts,
            Some(Holder::Services) => &mut self.traffic.artifacts,
            Some(Holder::Case) | None => &mut self.artifacts,
        }
    }
}

impl<'a> Produced<'a> {
    /// A measurement comes as a number. What no service was asked is there, and empty.
    pub fn artifact(self, source: &Source) -> Option<Artifact<'a>> {
        let (run, whole) = self.run.zip(self.whole)?;
        let held = match source.kind()?.holder {
            Holder::Run => return run.artifacts.get(source).map(|spool| Artifact::Lent(spool.input())),
            Holder::Case => &whole.artifacts,
            Holder::Services => &whole.traffic.artifacts,
        };
        let parts = held.iter().filter(|(part, _)| source.includes(part)).map(|(_, spool)| spool);
        Some(match parts.collect::<Vec<_>>()[..] {
            [only] => Artifact::Lent(only.input()),
            ref parts => Artifact::Made(parts.iter().flat_map(|part| part.head()).copied().collect()),
        })
    }

    /// The same, but with each request as it was sent, which is what an assertion is about.
    pub fn asserted(self, source: &Source) -> Option<Artifact<'a>> {
        let traffic = &self.whole?.traffic;
        if !traffic.sent.iter().any(|(part, _)| source.includes(part)) {
            return self.artifact(source);
        }
        let others = traffic.artifacts.iter().filter(|(part, _)| traffic.sent.get(part).is_none());
        let parts = others.chain(traffic.sent.iter()).filter(|(part, _)| source.includes(part));
        Some(Artifact::Made(parts.flat_map(|(_, spool)| spool.head()).copied().collect()))
    }

    pub fn named(self, files: &Files) -> Listing<'a> {
        self.files.under(Path::new("")).filter(|(name, _)| files.names(name)).collect()
    }
}
