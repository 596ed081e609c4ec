//! The driver that runs a side's own program, on this machine or in a container.

use std::borrow::Cow;
use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc;

use parity_diff::Replacements;
use parity_model::scenario::{Content, Ending, Run, Source};
use parity_model::{Which, files};

use super::container::Container;
use super::cues::{Performance, Performer};
use super::services::Servings;
use super::{Abort, Bench, Driver, Turn};
use crate::process::{Job, Role, Stopped, Stream};
use parity_evaluate::capture::{Attempt, Defect, MAX_STREAM_BYTES, Origin, RunResult, Spool, Traffic};

pub(super) struct ProgramDriver<'t, 'a> {
    turn: &'t Turn<'a>,
    which: Which,
    servings: Servings<'a>,
    /// The first of legacy's files that it was kept from using.
    forbidden: Option<PathBuf>,
}

impl<'t, 'a> ProgramDriver<'t, 'a> {
    pub(super) fn start(turn: &'t Turn<'a>, which: Which) -> Result<Self, Abort> {
        Ok(Self { turn, which, servings: turn.serve(which)?, forbidden: None })
    }
}

impl Driver for ProgramDriver<'_, '_> {
    const ORIGIN: Origin = Origin::Live;

    fn side(&self) -> Which {
        self.which
    }

    fn invoke(&mut self, index: usize, bench: &mut Bench<'_>) -> Result<RunResult, Abort> {
        let (turn, run) = (self.turn, &self.turn.case.runs[index]);
        if let Some(script) = &run.setup {
            turn.hook(("setup", script), self.which, bench, turn.stage.context.cancel)?;
        }
        let (result, forbidden) = turn.run_program(self.which, run, bench, &self.servings)?;
        self.forbidden = self.forbidden.take().or(forbidden);
        Ok(result)
    }

    fn stop(&mut self) -> Traffic {
        self.turn.stop_serving(std::mem::take(&mut self.servings))
    }

    fn defect(&self, traffic: &Traffic, role: super::Role, of_a_run: Option<Defect>) -> Option<Defect> {
        let (turn, is_baseline) = (self.turn, role == super::Role::Baseline);
        let used_legacy = self.forbidden.as_ref().map(|file| {
            Defect::UsedLegacy(format!(
                "the candidate tried to use legacy's file `{}`, so a match would prove nothing. If both sides share that file, name it in the candidate's command or the case. For a port that is half done, write `allow: {{legacy: true}}`",
                turn.stage.name_of(file)
            ))
        });
        used_legacy
            .or_else(|| turn.traffic_defect(self.which, traffic, is_baseline))
            .or(of_a_run)
            .or_else(|| turn.unused_cassette(self.which, traffic, is_baseline).map(Defect::Service))
    }
}

impl Turn<'_> {
    /// Also gives the first of legacy's files that the program was kept from using.
    fn run_program(
        &self,
        which: Which,
        run: &Run,
        bench: &mut Bench<'_>,
        servings: &Servings<'_>,
    ) -> Result<(RunResult, Option<PathBuf>), Abort> {
        let ports: Vec<_> = servings.iter().map(|(_, port, _)| *port).collect();
        let (launch, container, jvm) = self.launch(which, run, bench, &ports)?;
        let stdin: Cow<'_, [u8]> = match &run.stdin {
            Content::Text(text) => text.as_bytes().into(),
            Content::Bytes(bytes) => bytes.into(),
            Content::File(file) => {
                files::read_limited(&file.path, MAX_STREAM_BYTES).map_err(|error| error.to_string())?.into()
            }
        };
        let (audience, happenings) = (!run.cues.is_empty()).then(mpsc::channel).unzip();
        let job = Job {
            stdin: &stdin,
            // For a container it would be that of Docker's client.
            measures_memory: container.is_none()
                && Which::BOTH.iter().any(|side| self.case.measures(&Source::PEAK_MEMORY, *side)),
            terminal: run.terminal,
            audience,
            umask: self.umask,
            ..Job::new(launch, Role::Program, self.case.timeout)
        };
        let (mut stdout, mut stderr, mut unstored) = (Spool::default(), Spool::default(), None);
        bench.has_run_scripts |= happenings.is_some();
        let Bench { scratch, sandbox, scripts, program, .. } = bench;
        let (outcome, performance) = std::thread::scope(|scope| {
            let performer =
                Performer { turn: self, which, run, container: container.as_ref(), sandbox, scripts };
            let cues = happenings
                .map(|happenings| {
                    std::thread::Builder::new().spawn_scoped(scope, move || performer.perform(happenings))
                })
                .transpose()?;
            let hatch =
                container.as_ref().and_then(|container| container.hatch.as_ref()).map(|(hatch, _)| hatch);
            let serve = |port, listener| {
                servings
                    .iter()
                    .find(|(_, own, _)| *own == port)
                    .map_or(Ok(()), |(.., serving)| serving.accept_on(listener))
            };
            // If this fails, the program's connections are refused, which no case passes with.
            hatch
                .map(|hatch| std::thread::Builder::new().spawn_scoped(scope, move || hatch.receive(serve)))
                .transpose()?;
            let outcome = program.run(job, self.stage.context.cancel, &mut |stream, bytes| {
                unstored = if stream == Stream::Stdout { &mut stdout } else { &mut stderr }
                    .push(bytes, || scratch.stream_path())
                    .err();
                if unstored.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            hatch.iter().for_each(|hatch| hatch.give_up());
            let performance =
                cues.map(|cues| cues.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            io::Result::Ok((outcome, performance))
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
            // It refuses them unseen. Whatever it did, a write that only the other side was refused fails the case.
            finished.refused_writes = Some(Vec::new());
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
            !self.services.ports().any(|port| connection.address == format!("127.0.0.1:{port}"))
        });
        // A side's probe has no id, and need not start the program.
        let has_timed_out = finished.ending == Ending::TimedOut;
        if run.pipeline.is_some() && !self.case.id.is_empty() && !has_timed_out && !self.has_started(bench) {
            let said = parity_diff::shown::start(&self.replacements.apply(stderr.head()), 400);
            return Err(format!("the pipeline ended without ever starting {which}\n{said}")
                .trim_end()
                .to_owned()
                .into());
        }
        let Performance { transcript, missed } = performance.transpose()?.unwrap_or_default();
        let attempts =
            finished.connections.iter().map(|it| Attempt { target: it.to_string(), refused: it.refused });
        let streams =
            [(Source::STDOUT, stdout), (Source::STDERR, stderr), (Source::DURING, transcript.into())];
        let result = RunResult {
            ending: finished.ending,
            duration: finished.duration,
            peak_memory: finished.peak_memory,
            leftovers: finished.leftovers,
            connections: attempts.collect(),
            refused_writes: finished.refused_writes,
            missed_cue: missed,
            artifacts: streams.into_iter().collect(),
        };
        Ok((result, finished.forbidden))
    }
}
