//! The driver that runs a side's own program, on this machine or in a container.

use std::borrow::Cow;
use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc;

use parity_config::scenario::{Ending, InputContent, Run, Source};
use parity_diff::Replacements;
use parity_evaluate::capture::{
    Attempt, Defect, MAX_STREAM_BYTES, Origin, Resource, RunResult, Spool, Traffic,
};
use parity_files::files;
use parity_report::Which;

use super::container::{Container, KILLED};
use super::cues::{CueLog, CueRunner};
use super::services::Servings;
use super::{Abort, CaseRun, Driver, Role, Worker};
use crate::process::{Finished, Job, JobKind, Sink, Stopped, Stream, Supervisor};

pub(super) struct ProgramDriver<'t, 'a> {
    case_run: &'t CaseRun<'a>,
    which: Which,
    pub(super) servings: Servings<'a>,
    /// The first of legacy's files that it was kept from using.
    pub(super) forbidden: Option<PathBuf>,
}

impl<'t, 'a> ProgramDriver<'t, 'a> {
    pub(super) fn start(case_run: &'t CaseRun<'a>, which: Which) -> Result<Self, Abort> {
        Ok(Self { case_run, which, servings: case_run.serve(which)?, forbidden: None })
    }

    pub(super) fn set_up(&self, index: usize, worker: &mut Worker<'_>) -> Result<(), Abort> {
        let (case_run, cancel) = (self.case_run, self.case_run.session.context.cancel);
        let script = case_run.case.runs[index].setup.as_ref();
        script.map_or(Ok(()), |script| case_run.hook(("setup", script), self.which, worker, cancel))
    }

    /// Starts the program once. `supervise` sees it to its end.
    pub(super) fn run(
        &mut self,
        index: usize,
        worker: &mut Worker<'_>,
        supervise: impl FnOnce(&mut Supervisor, Job<'_>, &mut Sink<'_>) -> Result<Finished, Stopped>,
    ) -> Result<RunResult, Abort> {
        let (case_run, run) = (self.case_run, &self.case_run.case.runs[index]);
        let (result, forbidden) =
            case_run.run_program(run.program_of(self.which), run, worker, &self.servings, supervise)?;
        self.forbidden = self.forbidden.take().or(forbidden);
        Ok(result)
    }
}

impl Driver for ProgramDriver<'_, '_> {
    const ORIGIN: Origin = Origin::Live;

    fn side(&self) -> Which {
        self.which
    }

    fn invoke(&mut self, index: usize, worker: &mut Worker<'_>) -> Result<RunResult, Abort> {
        let cancel = self.case_run.session.context.cancel;
        self.set_up(index, worker)?;
        self.run(index, worker, |supervisor, job, sink| supervisor.run(job, cancel, sink))
    }

    fn stop(&mut self) -> Traffic {
        self.case_run.stop_serving(std::mem::take(&mut self.servings))
    }

    fn defect(&self, traffic: &Traffic, role: Role, of_a_run: Option<Defect>) -> Option<Defect> {
        let (case_run, is_baseline) = (self.case_run, role == Role::Baseline);
        let used_legacy = self.forbidden.as_ref().map(|file| {
            Defect::UsedLegacy(format!(
                "the candidate tried to use legacy's file `{}`, so a match would prove nothing. If both sides share that file, name it in the candidate's command or the case. For a port that is half done, write `allow: {{legacy: true}}`",
                case_run.session.name_of(file)
            ))
        });
        used_legacy
            .or_else(|| case_run.traffic_defect(self.which, traffic, is_baseline))
            .or(of_a_run)
            .or_else(|| case_run.unused_cassette(self.which, traffic, is_baseline).map(Defect::Service))
            .or_else(|| case_run.unlaid_fault(self.which, traffic, is_baseline).map(Defect::Service))
    }
}

impl CaseRun<'_> {
    /// Also gives the first of legacy's files that the program was kept from using.
    fn run_program(
        &self,
        which: Which,
        run: &Run,
        worker: &mut Worker<'_>,
        servings: &Servings<'_>,
        supervise: impl FnOnce(&mut Supervisor, Job<'_>, &mut Sink<'_>) -> Result<Finished, Stopped>,
    ) -> Result<(RunResult, Option<PathBuf>), Abort> {
        let ports: Vec<_> = servings.iter().map(|(_, port, _)| *port).collect();
        let (launch, container, jvm) = self.launch(which, run, worker, &ports)?;
        let stdin: Cow<'_, [u8]> = match &run.stdin {
            InputContent::Text(text) => text.as_bytes().into(),
            InputContent::Bytes(bytes) => bytes.into(),
            InputContent::File(file) => {
                files::read_limited(&file.path, MAX_STREAM_BYTES).map_err(|error| error.to_string())?.into()
            }
        };
        let (audience, events) = (!run.cues.is_empty()).then(mpsc::channel).unzip();
        let job = Job {
            stdin: &stdin,
            terminal: run.terminal,
            audience,
            umask: self.umask,
            limits: self.limits.map(|limits| (limits, self.root.clone().into())),
            ..Job::new(launch, JobKind::Program, self.case.timeout)
        };
        let (mut stdout, mut stderr, mut unstored) = (Spool::default(), Spool::default(), None);
        worker.has_run_scripts |= events.is_some();
        let Worker { scratch, sandbox, scripts, program, .. } = worker;
        let (outcome, cue_log) = std::thread::scope(|scope| {
            let cue_runner =
                CueRunner { case_run: self, which, run, container: container.as_ref(), sandbox, scripts };
            let cues = events
                .map(|events| {
                    std::thread::Builder::new().spawn_scoped(scope, move || cue_runner.perform(events))
                })
                .transpose()?;
            let handover = container
                .as_ref()
                .and_then(|container| container.handover.as_ref())
                .map(|(handover, _)| handover);
            let serve = move |port, listener| {
                let Some(listener) = self.databases.accept_on(which, port, listener)? else { return Ok(()) };
                servings
                    .iter()
                    .find(|(_, own, _)| *own == port)
                    .map_or(Ok(()), |(.., serving)| serving.accept_on(listener))
            };
            // If this fails, the program's connections are refused, which no case passes with.
            handover
                .map(|handover| {
                    std::thread::Builder::new().spawn_scoped(scope, move || handover.receive(serve))
                })
                .transpose()?;
            let outcome = supervise(program, job, &mut |stream, bytes| {
                unstored = if stream == Stream::Stdout { &mut stdout } else { &mut stderr }
                    .push(bytes, || scratch.stream_path())
                    .err();
                if unstored.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            handover.iter().for_each(|handover| handover.give_up());
            let cue_log =
                cues.map(|cues| cues.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            io::Result::Ok((outcome, cue_log))
        })?;
        let has_exited = matches!(&outcome, Ok(finished) if matches!(finished.ending, Ending::Exited(_)));
        container.iter().filter(|_| !has_exited).for_each(Container::remove);
        let name = which.key();
        let mut finished = outcome.map_err(|stopped| match (stopped, unstored) {
            (Stopped::Cancelled, _) => Abort::Cancelled,
            (Stopped::NotStarted(cause), _) => self.not_started(which, run, &cause),
            (_, Some(error)) if error.kind() == io::ErrorKind::FileTooLarge => Abort::Error(format!(
                "{name} printed more than the limit of {} MiB on one stream, and was stopped; have it write a file instead",
                MAX_STREAM_BYTES >> 20
            )),
            (_, Some(error)) => Abort::Error(format!("{name}'s output could not be stored: {}", files::describe(&error))),
            (stopped, None) => Abort::Error(format!("{name} {stopped}")),
        })?;
        if container.is_some() {
            // That would be the memory of Docker's client.
            (finished.peak_memory, finished.memory_is_upper_bound) = (None, false);
            // It refuses them unseen. Whatever it did, a write that only the other side was refused fails the case.
            finished.refused_writes = Some(Vec::new());
            // This is how the kernel ends what has used up the container's memory.
            if self.limits.is_some() && finished.ending == Ending::Exited(KILLED) {
                finished.exceeded = Some(Resource::Memory);
            }
        }
        let mut notices = Replacements::default();
        jvm.hide_in(&mut notices);
        [&mut stdout, &mut stderr].into_iter().for_each(|stream| stream.replace(&notices));
        if let Some(complaint) =
            container.and_then(|_| Container::complaint(&finished.ending, [&stdout, &stderr]))
        {
            return Err(format!("{name}'s container could not start: {complaint}").into());
        }
        // The ledger has what was asked of a service, and not the port that it happened to get.
        finished.connections.retain(|connection| {
            !self
                .services
                .ports()
                .chain(self.databases.ports(which))
                .any(|port| connection.address == format!("127.0.0.1:{port}"))
        });
        // A side's probe has no id, and need not start the program.
        let was_stopped = finished.ending == Ending::TimedOut || finished.exceeded.is_some();
        if run.pipeline.is_some() && !self.case.id.is_empty() && !was_stopped && !self.has_started(worker) {
            let said = parity_diff::shown::start(&self.replacements.apply(stderr.head()), 400);
            return Err(format!("the pipeline ended without ever starting {which}\n{said}")
                .trim_end()
                .to_owned()
                .into());
        }
        let CueLog { transcript, missed } = cue_log.transpose()?.unwrap_or_default();
        let attempts =
            finished.connections.iter().map(|it| Attempt { target: it.to_string(), refused: it.refused });
        let streams =
            [(Source::STDOUT, stdout), (Source::STDERR, stderr), (Source::DURING, transcript.into())];
        let result = RunResult {
            ending: finished.ending,
            duration: finished.duration,
            peak_memory: finished.peak_memory,
            memory_is_upper_bound: finished.memory_is_upper_bound,
            leftovers: finished.leftovers,
            connections: attempts.collect(),
            refused_writes: finished.refused_writes,
            missed_cue: missed,
            fault: None,
            exceeded: finished.exceeded,
            artifacts: streams.into_iter().collect(),
        };
        Ok((result, finished.forbidden))
    }
}
