//! Keeps a process of each side running for the tries of a search, so that a varied call costs no start.
//!
//! Only plain replies are taken from them. After anything else they are ended, and the call runs as any case does.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parity_config::scenario::InputContent;
use parity_diff::Tree;
use parity_evaluate::capture::{Capture, Origin, RunResult};
use parity_evaluate::defect;
use parity_report::Which;

use super::transcript::result_of;
use crate::docker::Docker;
use crate::driver::{CaseRun, Worker};
use crate::process::{Conversation, Job, JobKind, Supervisor};
use crate::sandbox::Snapshot;

/// For how many files of calls a worker keeps processes.
const MAX_PAIRS: usize = 4;

/// Both sides' processes for one file of calls. They share a sandbox, which neither may change.
pub(crate) struct StandingPair<'a> {
    lines: Arc<[String]>,
    sides: Vec<StandingSide>,
    worker: Worker<'a>,
    before: Snapshot,
    /// How long the first call took, with both starts.
    first_call: Option<Duration>,
}

struct StandingSide {
    conversation: Conversation<'static>,
    supervisor: Supervisor,
    /// With its name.
    container: Option<(Docker, String)>,
}

impl Drop for StandingSide {
    fn drop(&mut self) {
        self.container.iter().for_each(|(docker, name)| docker.remove(name));
    }
}

impl CaseRun<'_> {
    /// Both captures of a call, and about how long it would take in new processes. `None` when it must run in those.
    pub(crate) fn ask_standing(&self, worker: &mut Worker<'_>) -> Option<([Capture; 2], Duration)> {
        let (case, run, lines) = (self.case, &self.case.runs[0], &self.case.call.as_ref()?.lines);
        let InputContent::Text(line) = &run.stdin else { return None };
        let has_scripts =
            [&case.setup, &case.teardown, &run.setup, &run.pipeline].iter().any(|it| it.is_some());
        let has_surroundings = self.services.ports().next().is_some() || !case.databases.is_empty();
        if has_scripts || has_surroundings || line.find('\n')? + 1 < line.len() {
            return None;
        }
        let mut pair = match worker.standing.iter().position(|pair| Arc::ptr_eq(&pair.lines, lines)) {
            Some(at) => worker.standing.remove(at),
            None => StandingPair::start(self, Worker::in_scratch(worker.scratch, worker.context))?,
        };
        let started = Instant::now();
        let [legacy, candidate] = pair.ask(self, line)?;
        let duration = *pair.first_call.get_or_insert(started.elapsed());
        worker.standing.insert(0, pair);
        worker.standing.truncate(MAX_PAIRS);
        let is_sound = defect::of_baseline(&self.context(), Which::Legacy, run, &legacy).ok()?.is_none();
        let capture = |which, result| {
            self.capture_of((which, Origin::Live), result, Default::default(), Default::default()).ok()
        };
        is_sound
            .then_some(([capture(Which::Legacy, legacy)?, capture(Which::Candidate, candidate)?], duration))
    }
}

impl<'a> StandingPair<'a> {
    fn start(of_try: &CaseRun<'_>, mut worker: Worker<'a>) -> Option<Self> {
        let (case, context) = (of_try.case, of_try.session.context);
        let case_run =
            CaseRun { limits: of_try.limits, ..CaseRun::new(of_try.session, case, &worker, None).ok()? };
        worker.sandbox.reset().ok()?;
        case_run.lay_files(Which::Legacy, &mut worker.sandbox).ok()?;
        case_run.set_up(Which::Legacy, &mut worker).ok()?;
        let before = worker.sandbox.snapshot().ok()?;
        let start = |which| {
            let (launch, container, _) = case_run.launch(which, &case.runs[0], &worker, &[]).ok()?;
            let job = Job {
                umask: case_run.umask,
                limits: case_run.limits.map(|limits| (limits, case_run.root.clone().into())),
                ..Job::new(launch, JobKind::Program, case.timeout)
            };
            let mut supervisor = context.supervisor();
            let conversation = Conversation::start(&mut supervisor, job, context.cancel).ok()?;
            Some(StandingSide {
                conversation,
                supervisor,
                container: container.map(|it| (it.docker.clone(), it.name)),
            })
        };
        let sides = Which::BOTH.into_iter().map(start).collect::<Option<_>>()?;
        Some(Self { lines: Arc::clone(&case.call.as_ref()?.lines), sides, worker, before, first_call: None })
    }

    fn ask(&mut self, case_run: &CaseRun<'_>, line: &str) -> Option<[RunResult; 2]> {
        let (cancel, mut results) = (case_run.session.context.cancel, Vec::new());
        for StandingSide { conversation, supervisor, container } in &mut self.sides {
            let started = Instant::now();
            let answer =
                conversation.ask(supervisor, (line.as_bytes(), case_run.case.timeout), cancel).ok()?;
            // Docker may deliver an earlier call's stderr only now.
            if !answer.has_line()
                || answer.has_surplus()
                || (container.is_some() && !answer.stderr.is_empty())
            {
                return None;
            }
            results.push(RunResult { duration: started.elapsed(), ..result_of(answer) });
        }
        let sandbox = &self.worker.sandbox;
        let has_changes = || Some(!self.before.changes(&Tree::read(sandbox.root()).ok()?).ok()?.is_empty());
        if sandbox.is_untouched() || !has_changes()? { results.try_into().ok() } else { None }
    }
}
