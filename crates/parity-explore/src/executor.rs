//! What a search needs of the code that runs programs.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use parity_config::openapi::Operation;
use parity_config::scenario::{Case, Ending, Target};
use parity_gate::groups::Cause;
use parity_report::{CaseInput, CaseReport, Exploration};

pub type Ticket = u64;

pub trait Executor {
    /// Why this case may not be varied here and now.
    fn objection(&self, case: &Case) -> Option<String>;

    /// Tasks run side by side. An urgent one goes before those that wait.
    fn start(&mut self, case: Case, task: Task, is_urgent: bool) -> Ticket;

    /// Waits for the task. `None` once the search is cancelled.
    fn finish(&mut self, ticket: Ticket) -> Option<Trial>;

    /// What a user's script prints for this `$SEED`.
    fn generate(&mut self, script: &str, number: u32) -> Result<Vec<u8>, String>;

    fn show_progress(&mut self, so_far: &Exploration, finds: usize);

    fn run(&mut self, case: Case, task: Task) -> Option<Trial> {
        let ticket = self.start(case, task, true);
        self.finish(ticket)
    }
}

/// What inputs depend on, besides the cases.
#[derive(Default)]
pub struct Machine {
    /// The names in `/`. A word such as `/x/d` is a path only if it begins with one.
    pub root_entries: HashSet<String>,
    /// Programs warn of one that is not installed, each in its own way.
    pub locales: Vec<String>,
    /// Whether the config's `defaults` give files, which no case can take away.
    pub has_default_files: bool,
    /// The ids of the causes that have a waiver.
    pub waived_causes: HashSet<String>,
    /// From the sides' API descriptions.
    pub operations: Vec<Operation>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Task {
    /// Only sets the sandbox up, for its files.
    ListFiles,
    /// Runs legacy alone, for what it prints.
    AskLegacy,
    /// Compares the case as it is written, where its waivers hold in full.
    CompareSeed,
    Compare,
    /// Runs the candidate this often, each time between two runs of legacy.
    Confirm(usize),
}

pub enum Trial {
    Files(SeedContent),
    Answer(String),
    /// Nothing can be concluded from this input, for this reason.
    Unusable(String),
    /// Legacy crashed, hung or went over a limit. The text completes "legacy …".
    LegacyFailed(String, Box<CaseInput>),
    Compared(Box<Comparison>),
    /// With the targets in which legacy differed from itself.
    Repeated {
        rounds: Vec<Comparison>,
        varying: HashSet<String>,
    },
}

/// What may be varied: nothing large, and nothing with a secret.
pub struct SeedContent {
    pub stdin: Option<Vec<u8>>,
    /// By their paths from the case's `cwd`.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The arguments and the values of variables that hold a secret.
    pub secrets: Vec<String>,
}

#[derive(Clone)]
pub struct Comparison {
    pub behaviours: [u64; 2],
    pub endings: [Ending; 2],
    pub legacy: LegacyOutput,
    /// Of both sides, with their scripts.
    pub duration: Duration,
    /// Of the differences that are not waived.
    pub causes: Vec<Cause>,
    /// Of the others.
    pub waived: Vec<Cause>,
    /// Present when there are causes. Each difference has its cause's id as its `group`.
    pub report: Option<CaseReport>,
    /// Present where legacy's output did not fit the seed's own targets.
    pub targets: Option<Vec<Target>>,
    /// Whether both sides exited 0 and did nothing.
    pub is_silent: bool,
}

#[derive(Clone)]
pub struct LegacyOutput {
    /// The start of each, without secrets.
    pub stdout: String,
    pub stderr: String,
    /// The files that it created, by their paths from the case's `cwd`.
    pub created: Vec<String>,
    /// Whether it answered a call with an error.
    pub is_error_reply: bool,
    /// Of its responses, if it is a server.
    pub statuses: Vec<u16>,
    pub duration: Duration,
}

impl Comparison {
    pub(crate) fn has_cause(&self, id: &str) -> bool {
        self.causes.iter().any(|cause| cause.id == id)
    }
}
