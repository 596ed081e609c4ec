//! Runs a project's layers: steps, containers, and each case in twin sandboxes.
//!
//! Progress leaves this crate only as [`Event`]s. The calling program must begin with [`serve_if_helper`].

pub mod artifact;
mod case;
mod command;
mod context;
mod converter;
mod coverage;
mod docker;
pub mod driver;
pub mod environment;
mod excerpt;
mod layers;
mod noise;
mod ownership;
mod pool;
pub mod process;
mod program_names;
pub mod sandbox;
mod saved_reports;
pub mod secrets;
pub mod side;
mod steady;
mod step;
mod tool;

use std::collections::HashMap;
use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use artifact::BuildArtifact;
pub use command::{run_command, scrubbed};
pub use converter::CommandConverter;
pub use layers::{draft_from_help, with_legacy};
pub use noise::find_noise;
pub use ownership::give_back;
use parity_config::project::Project;
use parity_gate::RunPlan;
use parity_report::{CaseReport, Recording, Report, StepReport};
pub use process::serve_if_helper;
pub use saved_reports::judge_saved_reports;

pub use crate::context::Context;

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// How many cases run at once.
    pub jobs: usize,
    /// Whether later steps and layers run after one has not passed.
    pub keep_going: bool,
    /// After this many cases that did not pass, nothing more starts.
    pub fail_fast: Option<NonZeroUsize>,
    /// Whether legacy runs again even in a case whose cause has proved steady.
    pub reruns_every_case: bool,
    /// Whether the sandboxes stay when the run ends.
    pub keeps_sandboxes: bool,
    pub allows_side_effects: bool,
    /// Whether it runs in the action's container.
    pub is_in_action: bool,
    /// The words of the `parity run` that starts this run, without its filters.
    pub invocation: Vec<String>,
    /// The day by which waivers expire.
    pub today: String,
    /// Why the candidate may ask differently, when alternatives are recorded.
    pub reason: Option<String>,
    /// Whether new alternatives get their replies from the upstream, and not from legacy's exchanges.
    pub asks_upstream: bool,
    /// What was recorded just before this run, by the case's id.
    pub recordings: HashMap<String, Recording>,
    /// Where a search writes its finds.
    pub found_file: PathBuf,
    /// Whether the cases that are in that file stay.
    pub adds_to_found_file: bool,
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
    /// What a layer's search has come to so far.
    SearchProgress {
        tries: u64,
        behaviours: usize,
        finds: usize,
    },
    /// Sent in the order of the scenario files, however the cases were scheduled.
    CaseFinished(&'a CaseReport),
    LayerFinished,
    /// Every program has ended. A run that was cancelled may not return for long after this, since it still waits
    /// for the comparisons that it abandoned.
    Concluded(&'a Report),
}

/// Asks a run to stop. A signal handler may set the flag.
#[derive(Debug, Clone, Default)]
pub struct Cancel(pub Arc<AtomicBool>);

impl Cancel {
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Lets a clean-up run although the run is cancelled. Only a further signal stops it.
    fn overruled<T>(&self, clean_up: impl FnOnce() -> T) -> T {
        let was_set = self.0.swap(false, Ordering::Relaxed);
        let outcome = clean_up();
        self.0.fetch_or(was_set, Ordering::Relaxed);
        outcome
    }
}

/// Runs the project. The caller adds what only it knows to the report: the commit and the time.
///
/// When the project's purpose is to freeze or to record, a case that is `covered` has been stored, and the verdict means nothing.
pub fn run(
    project: &Project,
    options: &Options,
    cancel: &Cancel,
    observe: &mut dyn FnMut(Event<'_>),
) -> io::Result<Report> {
    run_in(&Context::new(project, options, cancel), observe)
}

fn run_in(context: &Context<'_>, observe: &mut dyn FnMut(Event<'_>)) -> io::Result<Report> {
    let _orphanage = process::adopt_orphans().map_err(|error| {
        io::Error::other(format!("this system cannot supervise processes: {error}; run parity on Linux"))
    })?;
    let Context { project, options, cancel, .. } = context;
    std::thread::scope(|scope| {
        let (layers, cases, sides) = layers::run(context, scope, observe);
        let mut reasons = layers.iter().map(|it| &it.reason).chain(cases.iter().map(|it| &it.reason));
        let plan = RunPlan::of(project, sides, options.keep_going, context)
            .on(&options.today)
            .partial_if(reasons.any(|reason| reason.as_deref() == Some(STOPPED_EARLY)));
        let report = parity_gate::conclude(plan, layers, cases, cancel.is_set());
        let report = context.scrubber.scrub_owned(report)?;
        observe(Event::Concluded(&report));
        Ok(report)
    })
}

/// The reason given for all that a cancelled run left undone.
pub const CANCELLED: &str = "the run was cancelled";
/// The reason given for all that `--fail-fast` left undone.
pub const STOPPED_EARLY: &str = "`--fail-fast` stopped the run";

fn milliseconds(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}
