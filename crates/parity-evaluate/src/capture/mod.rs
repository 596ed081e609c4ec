//! All that one side produced in one case.

mod collect;
mod databases;
mod effects;
mod produced;
mod spool;
mod traffic;

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

pub use databases::{DatabaseChanges, DatabaseTable};
use parity_config::scenario::{Ending, Source};
use parity_diff::Tree;
use parity_report::{Ledger, Which};
pub use produced::{Artifact, Produced};
use serde::{Deserialize, Serialize};
pub use spool::{Artifacts, MAX_STREAM_BYTES, Spool};
pub use traffic::{Miss, Traffic};

pub struct Capture {
    pub side: Which,
    pub origin: Origin,
    /// At least one. There are fewer than the case has if one made the rest pointless.
    pub runs: Vec<RunResult>,
    pub files: SandboxFiles,
    pub traffic: Traffic,
    /// Those of which the whole case has one.
    pub artifacts: Artifacts,
    /// Each with its database.
    pub tables: Vec<(Source, DatabaseTable)>,
    /// What a report shows of the artifact `effects`.
    pub effects: Ledger,
    /// Those that its server seems to have made up. Of a frozen result, only those that it gave in every run.
    pub tokens: Tokens,
    pub defect: Option<Defect>,
}

/// The digest of each token, by the label that stands for it in the artifacts.
pub type Tokens = BTreeMap<String, String>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// parity ran the side just now.
    Live,
    Frozen,
    /// The side served a real caller, and nothing watched what else it did.
    Served,
    /// The audit has changed a live one.
    Mutated,
}

/// What one start of the program gave.
pub struct RunResult {
    pub ending: Ending,
    pub duration: Duration,
    /// The most bytes that any one of its processes held, when that was measured.
    pub peak_memory: Option<u64>,
    /// Whether it held too little to measure, so that it may have held much less than that.
    pub memory_is_upper_bound: bool,
    /// The command lines of what outlived the program and was ended.
    pub leftovers: Vec<String>,
    /// What it tried to reach, if it was confined.
    pub connections: Vec<Attempt>,
    /// The paths outside its sandbox that it was kept from changing. `None` when nothing watched for that.
    pub refused_writes: Option<Vec<String>>,
    /// What went wrong with the first cue that did not go as written.
    pub missed_cue: Option<String>,
    /// Why a server or a driver of calls did not get all that it was to be given. It completes "the side …".
    pub fault: Option<String>,
    /// What it used more of than its limits allow. It was then killed, which is no crash of its own.
    pub exceeded: Option<Resource>,
    pub artifacts: Artifacts,
}

/// What a run with limits may use only so much of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Resource {
    Memory,
    Processes,
    Output,
    FileSize,
    /// The size or the number of all its files.
    Disk,
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Memory => "memory",
            Self::Processes => "processes",
            Self::Output => "output",
            Self::FileSize => "file size",
            Self::Disk => "disk space",
        })
    }
}

/// An attempt to reach something.
pub struct Attempt {
    /// The protocol, a space and the address.
    pub target: String,
    pub refused: bool,
}

#[derive(Default)]
pub struct SandboxFiles {
    /// The names that `setup` left.
    pub before: BTreeSet<PathBuf>,
    pub after: Tree,
    /// Outside `tmp/`.
    pub changes: BTreeMap<PathBuf, Change>,
    /// Where the sandbox's root can be found after the run.
    pub lasting_root: Option<PathBuf>,
    /// Keeps the files on disk until it is dropped.
    pub guard: Option<Box<dyn Any>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Created,
    Changed,
    Removed,
    /// Only its mode, owner, time or hard links are other ones.
    Attributes,
}

/// Why a capture cannot be compared, or cannot serve as the baseline if it was asked to. Each holds the message.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Defect {
    /// It timed out, crashed, or ended as a shell does that cannot start a command.
    BadEnding(String),
    /// A program or a library that it needs is not there.
    NotStarted(String),
    /// Confinement or a full disk may have decided what it did.
    Refused(String),
    MissedCue(String),
    /// A call got no reply, or the one that every call gets.
    NoReply(String),
    /// The candidate tried to use one of legacy's files.
    UsedLegacy(String),
    /// A request had no recorded or scripted reply.
    Unanswered(String),
    /// A service failed, or its recording went unused.
    Service(String),
}

impl fmt::Display for Defect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::BadEnding(message)
        | Self::NotStarted(message)
        | Self::Refused(message)
        | Self::MissedCue(message)
        | Self::NoReply(message)
        | Self::UsedLegacy(message)
        | Self::Unanswered(message)
        | Self::Service(message)) = self;
        f.write_str(message)
    }
}

impl RunResult {
    /// Of a program that did nothing else.
    pub fn ended(ending: Ending) -> Self {
        Self {
            ending,
            duration: Duration::ZERO,
            peak_memory: None,
            memory_is_upper_bound: false,
            leftovers: Vec::new(),
            connections: Vec::new(),
            refused_writes: None,
            missed_cue: None,
            fault: None,
            exceeded: None,
            artifacts: Artifacts::from_iter(
                [Source::STDOUT, Source::STDERR, Source::DURING].map(|it| (it, Spool::default())),
            ),
        }
    }

    pub fn stdout(&self) -> &Spool {
        self.artifacts.or_empty(&Source::STDOUT)
    }

    pub fn stderr(&self) -> &Spool {
        self.artifacts.or_empty(&Source::STDERR)
    }

    pub fn responses(&self) -> &Spool {
        self.artifacts.or_empty(&Source::RESPONSES)
    }

    /// The targets of the attempts that were refused.
    pub fn refused(&self) -> impl Iterator<Item = &String> {
        self.connections.iter().filter(|attempt| attempt.refused).map(|attempt| &attempt.target)
    }
}

impl Capture {
    /// Call [`Self::collect`] on it once it is whole.
    pub fn new(
        side: Which,
        origin: Origin,
        runs: Vec<RunResult>,
        files: SandboxFiles,
        traffic: Traffic,
    ) -> Self {
        let (artifacts, tables, effects, tokens) = Default::default();
        Self { side, origin, runs, files, traffic, artifacts, tables, effects, tokens, defect: None }
    }

    /// In each artifact that is held in memory.
    pub fn replace(&mut self, replacements: &parity_diff::Replacements) {
        let of_runs = self.runs.iter_mut().map(|run| &mut run.artifacts);
        of_runs
            .chain([&mut self.artifacts, &mut self.traffic.artifacts, &mut self.traffic.sent])
            .for_each(|it| it.replace(replacements));
    }

    pub fn last(&self) -> &RunResult {
        &self.runs[self.runs.len() - 1]
    }

    /// The limit at which it was stopped, if it was.
    pub fn exceeded(&self) -> Option<Resource> {
        self.last().exceeded
    }

    pub fn endings(&self) -> Vec<&Ending> {
        self.runs.iter().map(|run| &run.ending).collect()
    }

    /// With the streams of this run, and the files as the last one left them.
    pub fn produced(&self, run: usize) -> Produced<'_> {
        Produced { run: self.runs.get(run), whole: Some(self), files: &self.files.after }
    }

    /// Whether it changed no file, made no request and left no process.
    pub(crate) fn has_no_effects(&self) -> bool {
        let Ledger { files, requests, processes, .. } = &self.effects;
        files.is_empty() && requests.is_empty() && processes.is_empty()
    }

    /// How much a comparison of it may have to load.
    pub(crate) fn bulk(&self) -> u64 {
        let streams =
            self.runs.iter().flat_map(|run| [run.stdout(), run.stderr(), run.responses()].map(Spool::size));
        let files = self.files.after.under("".as_ref()).filter_map(|(_, entry)| match entry {
            parity_diff::Entry::File { size, .. } => Some(*size),
            _ => None,
        });
        streams.chain(files).chain(self.databases().map(|(_, json)| json.size())).max().unwrap_or(0)
    }
}
