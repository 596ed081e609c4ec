//! Carries out a run's cues, one after another, while the program runs.

use std::fs::File;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use parity_config::scenario::{Action, Cue, Ending, Run, signal_number};
use parity_report::Which;
use rustix::process::{self, Pid, Signal};

use super::container::Container;
use super::{Abort, CaseRun};
use crate::process::{ProcessEvent, Supervisor};
use crate::sandbox::Sandbox;

/// A program may turn echo off only just after it has printed its prompt.
const BEFORE_TYPING: Duration = Duration::from_millis(50);
const KEYBOARD_RECHECK: Duration = Duration::from_millis(5);
const MAX_COMMAND_OUTPUT_BYTES: usize = 1 << 20;
/// How much output is kept for a later cue to wait for.
const MAX_UNREAD_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct CueLog {
    /// A line for each cue, and what its command printed.
    pub(super) transcript: Vec<u8>,
    /// What went wrong with the first cue that did not go as written.
    pub(super) missed: Option<String>,
}

pub(super) struct CueRunner<'a, 's> {
    pub(super) case_run: &'a CaseRun<'a>,
    pub(super) which: Which,
    pub(super) run: &'a Run,
    pub(super) container: Option<&'a Container<'a>>,
    pub(super) sandbox: &'a Sandbox<'s>,
    pub(super) scripts: &'a mut Supervisor,
}

impl CueRunner<'_, '_> {
    pub(super) fn perform(mut self, events: Receiver<ProcessEvent>) -> Result<CueLog, Abort> {
        let mut program = Program { events, pid: None, keyboard: None, unread: Vec::new() };
        let mut cue_log = CueLog::default();
        for (cue, number) in self.run.cues.iter().zip(1..) {
            let outcome =
                if self.wait(cue, &mut program).is_some() { self.act(cue, &mut program)? } else { None };
            let (line, output, fault) = match outcome {
                Some((Ending::Exited(0), output)) => ("done".to_owned(), output, None),
                Some((ending, output)) => {
                    let fault = format!(
                        "ended with {ending}\n{}",
                        parity_diff::shown::start(&self.case_run.replacements.apply(&output), 400)
                    );
                    (format!("ended with {ending}"), output, Some(fault))
                }
                None => (
                    "never came".to_owned(),
                    Vec::new(),
                    Some("never came, since the program ended first or did not print that".to_owned()),
                ),
            };
            cue_log.transcript.extend([format!("cue {number}: {line}\n").as_bytes(), &output].concat());
            if output.last().is_some_and(|last| *last != b'\n') {
                cue_log.transcript.extend(b"\n\\ no line end\n");
            }
            cue_log.missed =
                cue_log.missed.or(fault.map(|fault| format!("cue {number} ({cue}) {}", fault.trim_end())));
        }
        Ok(cue_log)
    }

    /// `None` when the program ends before the cue's moment.
    fn wait(&self, cue: &Cue, program: &mut Program) -> Option<()> {
        while program.pid.is_none() {
            program.listen(Duration::MAX)?;
        }
        if let Some(text) = &cue.output {
            program.wait_for(self.case_run.roots(self.which).expand(text).as_encoded_bytes())?;
        }
        let settling = if matches!(cue.action, Action::Keys(_)) { BEFORE_TYPING } else { Duration::ZERO };
        program.wait(cue.delay.unwrap_or(settling))
    }

    /// How the action ended and what it printed; `None` when the program was no longer there for it.
    fn act(&mut self, cue: &Cue, program: &mut Program) -> Result<Option<(Ending, Vec<u8>)>, Abort> {
        let was_done = match &cue.action {
            Action::Keys(keys) => {
                program.type_keys(self.case_run.roots(self.which).expand(keys).as_encoded_bytes()).is_some()
            }
            Action::Signal(name) => match self.container {
                Some(container) => container.signal(name),
                // The shell that runs a pipeline would not pass it on.
                None => program.signal(name, self.run.pipeline.is_some()).is_some(),
            },
            Action::Run(script) => return self.command(script, program.pid).map(Some),
        };
        Ok(was_done.then_some((Ending::Exited(0), Vec::new())))
    }

    fn command(&mut self, script: &str, pid: Option<i32>) -> Result<(Ending, Vec<u8>), Abort> {
        let mut env = self.case_run.script_env(self.which);
        env.insert(
            "PROGRAM_PID".to_owned(),
            pid.filter(|_| self.container.is_none()).map(|pid| pid.to_string().into()),
        );
        let mut output = Vec::new();
        let cancel = self.case_run.session.context.cancel;
        let outcome = self.case_run.run_script(
            ("during", script),
            self.which,
            env,
            (self.sandbox, self.scripts),
            cancel,
            &mut |bytes| {
                output.extend_from_slice(bytes);
                if output.len() > MAX_COMMAND_OUTPUT_BYTES {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        )?;
        Ok((
            outcome
                .map_err(|stopped| format!("the `run` script under `during` for {} {stopped}", self.which))?,
            output,
        ))
    }
}

/// The running program, as a cue sees it. Each method gives `None` once it has ended.
struct Program {
    events: Receiver<ProcessEvent>,
    pid: Option<i32>,
    keyboard: Option<File>,
    /// What it has printed since the text that was last waited for, without carriage returns.
    unread: Vec<u8>,
}

impl Program {
    /// Says whether anything happened within `patience`.
    fn listen(&mut self, patience: Duration) -> Option<bool> {
        match self.events.recv_timeout(patience) {
            Ok(ProcessEvent::Started { pid, keyboard }) => (self.pid, self.keyboard) = (Some(pid), keyboard),
            Ok(ProcessEvent::Printed(bytes)) => {
                if self.unread.len() > MAX_UNREAD_BYTES {
                    self.unread.drain(..MAX_UNREAD_BYTES / 2);
                }
                self.unread.extend(bytes.into_iter().filter(|byte| *byte != b'\r'));
            }
            Err(RecvTimeoutError::Timeout) => return Some(false),
            Err(RecvTimeoutError::Disconnected) => return None,
        }
        Some(true)
    }

    fn wait_for(&mut self, text: &[u8]) -> Option<()> {
        let text: Vec<u8> = text.iter().copied().filter(|byte| *byte != b'\r').collect();
        loop {
            if let Some(at) = memchr::memmem::find(&self.unread, &text) {
                self.unread.drain(..at + text.len());
                return Some(());
            }
            self.unread.drain(..self.unread.len().saturating_sub(text.len()));
            self.listen(Duration::MAX)?;
        }
    }

    fn wait(&mut self, delay: Duration) -> Option<()> {
        let deadline = Instant::now() + delay;
        while self.listen(deadline.saturating_duration_since(Instant::now()))? && Instant::now() < deadline {}
        Some(())
    }

    fn type_keys(&mut self, mut keys: &[u8]) -> Option<()> {
        while !keys.is_empty() {
            match self.keyboard.as_ref()?.write(keys) {
                Ok(written) => keys = &keys[written..],
                Err(error)
                    if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) =>
                {
                    self.wait(KEYBOARD_RECHECK)?
                }
                Err(_) => return None,
            }
        }
        Some(())
    }

    fn signal(&self, name: &str, to_its_group: bool) -> Option<()> {
        let (pid, signal) = (Pid::from_raw(self.pid?)?, Signal::from_named_raw(signal_number(name)?)?);
        if to_its_group {
            process::kill_process_group(pid, signal)
        } else {
            process::kill_process(pid, signal)
        }
        .ok()
    }
}
