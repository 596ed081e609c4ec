//! Runs a project's layers: steps, containers, and each case in twin sandboxes.
//!
//! Progress leaves this crate only as [`Event`]s.

mod case;
mod environment;
mod excerpt;
mod expect;
mod layers;
mod ownership;
mod process;
mod produced;
mod program_names;
mod secrets;
mod step;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parity_model::project::{Layer, Project};
use parity_model::report::{CaseReport, StepReport};

use crate::environment::Environment;
use crate::secrets::Scrubber;

pub use expect::{Saved, check_saved};
pub use layers::run;
pub use ownership::give_back;
pub use process::{WARDEN_ARGUMENT, serve_as_warden};

#[derive(Debug, Clone)]
pub struct Options {
    /// How many cases run at once.
    pub jobs: usize,
    /// Whether later steps and layers run after one has not passed.
    pub keep_going: bool,
    /// The words of the command that starts this run, without its filters.
    pub invocation: Vec<String>,
}

/// Progress, with secrets already scrubbed.
#[derive(Debug, Clone, Copy)]
pub enum Event<'a> {
    /// The layer's name and property.
    LayerStarted(&'a str, Option<&'a str>),
    StepStarted(&'a str),
    /// One line that the running step printed.
    StepOutput(&'a str),
    StepFinished(&'a StepReport),
    /// How many of the layer's cases have ended so far, in whatever order.
    CaseProgress {
        done: usize,
        total: usize,
    },
    /// Sent in the order of the scenario files, however the cases were scheduled.
    CaseFinished(&'a CaseReport),
    LayerFinished,
}

/// Asks a run to stop. A signal handler may set the flag.
#[derive(Debug, Clone, Default)]
pub struct Cancel(pub Arc<AtomicBool>);

impl Cancel {
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// What every part of one run shares.
struct Context<'a> {
    project: &'a Project,
    options: &'a Options,
    cancel: &'a Cancel,
    environment: Environment,
    scrubber: Scrubber,
    program_names: Vec<parity_diff::rule::Rewrite>,
}

impl Context<'_> {
    /// The command that runs `layer` again, or one case of it.
    fn reproduce(&self, layer: &Layer, case: Option<&str>) -> String {
        let layer = (self.project.layers.len() > 1).then_some(["--layer", &layer.name]);
        let filters = layer.into_iter().chain(case.map(|id| ["--case", id])).flatten();
        let words = self.options.invocation.iter().map(String::as_str).chain(filters);
        shlex::Quoter::new().allow_nul(true).join(words).unwrap_or_default()
    }
}

/// The reason given for all that a cancelled run left undone.
const CANCELLED: &str = "the run was cancelled";

fn milliseconds(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}
