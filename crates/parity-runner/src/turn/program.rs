//! Runs the tested program once.

use std::borrow::Cow;
use std::io;
use std::ops::ControlFlow;
use std::sync::mpsc;

use parity_diff::Replacements;
use parity_model::scenario::{Content, Ending, Run, Source};
use parity_model::{Which, files};

use super::container::Container;
use super::cues::{Performance, Performer};
use super::services::Servings;
use super::{Abort, Bench, Turn};
use crate::capture::{MAX_STREAM_BYTES, Ran, Spool};
use crate::process::{Job, Role, Stopped, Stream};

impl Turn<'_> {
    pub(super) fn run_program(
        &self,
        which: Which,
        run: &Run,
        bench: &mut Bench<'_>,
        servings: &Servings<'_>,
    ) -> Result<Ran, Abort> {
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
                && Which::BOTH.iter().any(|side| self.case.measures(&Source::PeakMemory, *side)),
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
                    .push(bytes, scratch)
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
            let said = crate::excerpt::start(&self.replacements.apply(stderr.head()), 400);
            return Err(format!("the pipeline ended without ever starting {which}\n{said}")
                .trim_end()
                .to_owned()
                .into());
        }
        let Performance { transcript, missed } = performance.transpose()?.unwrap_or_default();
        Ok(Ran { finished, stdout, stderr, transcript, missed_cue: missed })
    }
}
