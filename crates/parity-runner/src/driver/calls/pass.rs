//! One side's pass over a file of calls. The program is started again only after a call that ended it or hung.

use parity_config::scenario::{Ending, Expect, Source};
use parity_evaluate::capture::{Capture, Defect, MAX_STREAM_BYTES, Origin, RunResult, Traffic};
use parity_evaluate::replies;
use parity_report::Which;

use super::transcript::{Transcript, quote};
use super::versions::Versions;
use crate::driver::program::ProgramDriver;
use crate::driver::{Abort, CaseRun, Driver, Role, Worker};

/// Each costs a whole timeout, and so many in a row say that the driver is at fault.
const MAX_HANGS_IN_A_ROW: usize = 10;
/// With fewer, waiting for each reply costs too little to risk a second pass.
const MIN_PIPELINED_CALLS: usize = 200;

#[derive(Default)]
pub(super) struct Pass {
    /// For the first calls, or for all. Each is taken once.
    pub(super) results: Vec<Option<RunResult>>,
    /// Why the other calls have none.
    pub(super) fault: Option<String>,
    /// What is wrong with every result.
    pub(super) defect: Option<Defect>,
    /// For its files and its traffic.
    pub(super) whole: Option<Capture>,
    pub(super) versions: Versions,
    /// Whether it must be made again, one call at a time.
    is_unclear: bool,
}

impl Pass {
    /// It fails only when the run is cancelled.
    pub(super) fn make(
        case_run: &CaseRun<'_>,
        which: Which,
        lines: &[String],
        worker: &mut Worker<'_>,
        role: Role,
    ) -> Result<Self, Abort> {
        let pass = Self::attempt(case_run, (which, role), lines, worker, lines.len() >= MIN_PIPELINED_CALLS)?;
        if pass.is_unclear { Self::attempt(case_run, (which, role), lines, worker, false) } else { Ok(pass) }
    }

    fn attempt(
        case_run: &CaseRun<'_>,
        (which, role): (Which, Role),
        lines: &[String],
        worker: &mut Worker<'_>,
        may_pipeline: bool,
    ) -> Result<Self, Abort> {
        let mut pass = Self::default();
        let driven = ProgramDriver::start(case_run, which).and_then(|program| {
            let driver = CallDriver { case_run, program, role, lines, may_pipeline, pass: &mut pass };
            // Each call's result is checked when it is taken.
            case_run.drive(driver, worker, Role::Compared)
        });
        pass.versions.stop();
        let mut whole = match driven {
            Ok(whole) => whole,
            Err(Abort::Error(reason)) => return Ok(Self { fault: Some(reason), ..Self::default() }),
            Err(Abort::Cancelled) => return Err(Abort::Cancelled),
        };
        let is_whole_file =
            case_run.case.call.as_ref().is_some_and(|it| it.lines.len() == pass.results.len());
        let must_vary = is_whole_file
            && role == Role::Baseline
            && case_run.case.expectations(which).all(Expect::is_empty);
        let outputs = pass.results.iter().flatten().map(|result| result.stdout().head());
        let only_reply = must_vary.then(|| replies::only_reply(lines.iter().map(|it| &**it).zip(outputs)));
        let shows_nothing = only_reply.flatten().map(|reply| {
            Defect::NoReply(format!(
                "{which} gave every call the same reply, `{}`, so a match would prove nothing; fix its \
                 driver or the calls, or give the case an `expect` if that is intended",
                quote(case_run, reply)
            ))
        });
        Ok(Self { defect: whole.defect.take().or(shows_nothing), whole: Some(whole), ..pass })
    }
}

struct CallDriver<'t, 'a> {
    case_run: &'t CaseRun<'a>,
    program: ProgramDriver<'t, 'a>,
    role: Role,
    lines: &'t [String],
    may_pipeline: bool,
    pass: &'t mut Pass,
}

impl Driver for CallDriver<'_, '_> {
    const ORIGIN: Origin = Origin::Live;

    fn side(&self) -> Which {
        self.program.side()
    }

    fn invoke(&mut self, _: usize, worker: &mut Worker<'_>) -> Result<RunResult, Abort> {
        let (case_run, which) = (self.case_run, self.side());
        self.program.set_up(0, worker)?;
        if case_run.case.sources().any(|source| *source == Source::OtherFiles) {
            self.pass.versions = Versions::watch(worker.sandbox.root(), case_run.database_files())?;
        }
        let (mut hangs, mut room) = (0, MAX_STREAM_BYTES);
        while self.pass.results.len() < self.lines.len() && self.pass.fault.is_none() {
            let (lines, mut transcript) = (&self.lines[self.pass.results.len()..], Transcript::default());
            transcript.may_pipeline = std::mem::take(&mut self.may_pipeline);
            let has_answered = self.pass.results.len() > hangs;
            let (first, mut noted) = (self.pass.results.len(), Ok(false));
            let mut note_files = |index| {
                if noted.is_ok() {
                    noted = self.pass.versions.note_after(first + index);
                }
                !matches!(noted, Ok(false))
            };
            let mut last = self.program.run(0, worker, |supervisor, job, sink| {
                let calls = (lines, has_answered);
                transcript.converse(case_run, calls, &mut room, &mut note_files, (supervisor, job, sink))
            })?;
            if transcript.is_unclear {
                self.pass.is_unclear = true;
                break;
            }
            noted?;
            transcript.check_protocol(case_run, which, &last)?;
            let is_hang = last.ending == Ending::TimedOut;
            hangs = if transcript.answers.is_empty() && is_hang { hangs + 1 } else { usize::from(is_hang) };
            if transcript.has_read_nothing {
                let said = quote(case_run, last.stderr().head());
                let fault = format!("{which} ended with {} before it read a call\n{said}", last.ending);
                self.pass.fault = Some(fault.trim_end().to_owned());
                break;
            }
            // The exit code of a call after which the driver went on is 0 too.
            let has_more = transcript.answers.len() + 1 < lines.len() && room > 0;
            if has_more && last.ending == Ending::Exited(0) && !last.stdout().head().is_empty() {
                last.fault =
                    Some("ended after this call; its driver must go on until its input is closed".to_owned());
            }
            self.pass.results.extend(transcript.answers.into_iter().chain([last]).map(Some));
            self.pass.fault = match () {
                () if hangs == MAX_HANGS_IN_A_ROW => Some(format!(
                    "this call was not made, since {which} ran past the timeout on {hangs} calls in a row; its driver must print and flush one line for each call"
                )),
                () if room == 0 => Some(format!(
                    "this call was not made, since {which} had printed the limit of {} MiB; split the file of calls",
                    MAX_STREAM_BYTES >> 20
                )),
                () => None,
            };
        }
        Ok(RunResult::ended(Ending::Exited(0)))
    }

    fn stop(&mut self) -> Traffic {
        self.program.stop()
    }

    fn defect(&self, traffic: &Traffic, _: Role, _: Option<Defect>) -> Option<Defect> {
        self.program.defect(traffic, self.role, None)
    }
}
