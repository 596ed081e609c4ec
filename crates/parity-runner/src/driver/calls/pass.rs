//! One side's pass over a file of calls. The program is started again only after a call that ended it or hung.

use std::time::{Duration, Instant};

use parity_config::scenario::{Ending, Expect, Source};
use parity_evaluate::capture::{Capture, Defect, MAX_STREAM_BYTES, Origin, RunResult, Traffic};
use parity_evaluate::replies;
use parity_report::Which;

use super::versions::Versions;
use crate::driver::program::ProgramDriver;
use crate::driver::{Abort, CaseRun, Driver, Role, Worker};
use crate::process::{Answer, Conversation, Finished, Job, Sink, Stopped, Stream, Supervisor};

/// Each costs a whole timeout, and so many in a row say that the driver is at fault.
const MAX_HANGS_IN_A_ROW: usize = 10;
/// How long a driver that has never answered gets to show that it only failed to flush.
const FLUSH_PATIENCE: Duration = Duration::from_millis(500);
const QUOTED_BYTES: usize = 400;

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
        let mut pass = Self::default();
        let driven = ProgramDriver::start(case_run, which).and_then(|program| {
            let driver = CallDriver { case_run, program, role, lines, pass: &mut pass };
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
                "{which} gave every call the same reply, `{}`, so a match would prove nothing; mend its driver or the calls, or give the case an `expect` if that is meant",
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
    pass: &'t mut Pass,
}

/// What one start of the program came to, besides the result of its last call.
#[derive(Default)]
struct Transcript {
    /// Of the calls that it lived through.
    answers: Vec<RunResult>,
    has_read_nothing: bool,
    has_not_flushed: bool,
    has_surplus: bool,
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
            let has_answered = self.pass.results.len() > hangs;
            let (first, mut noted) = (self.pass.results.len(), Ok(()));
            let mut note_files = |index| {
                if noted.is_ok() {
                    noted = self.pass.versions.note_after(first + index);
                }
            };
            let last = self.program.run(0, worker, |supervisor, job, sink| {
                let calls = (lines, has_answered);
                transcript.converse(case_run, calls, &mut room, &mut note_files, (supervisor, job, sink))
            })?;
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

impl Transcript {
    /// Makes calls until one ends the program. What belongs to that last call goes to `sink`.
    fn converse(
        &mut self,
        case_run: &CaseRun<'_>,
        (lines, has_answered): (&[String], bool),
        room: &mut u64,
        after_call: &mut dyn FnMut(usize),
        (supervisor, job, sink): (&mut Supervisor, Job<'_>, &mut Sink<'_>),
    ) -> Result<Finished, Stopped> {
        let (cancel, timeout, started) = (case_run.session.context.cancel, job.timeout, Instant::now());
        // Docker does not keep the order between the two streams.
        let splits_stderr = case_run.session.sides.iter().all(|side| side.side.image.is_none());
        let mut conversation = Conversation::start(supervisor, job, cancel)?;
        let (mut last, mut counted, mut is_unanswered) = (None::<Answer>, Duration::ZERO, false);
        for (index, line) in lines.iter().enumerate() {
            let mut answer = conversation.ask(supervisor, (line.as_bytes(), timeout), cancel)?;
            *room = room.saturating_sub((answer.stdout.len() + answer.stderr.len()) as u64);
            if conversation.has_ended_before(line.len()) {
                self.has_read_nothing =
                    conversation.has_ended_before(lines[..=index].iter().map(String::len).sum());
                let last = last.get_or_insert_default();
                last.stdout.extend(answer.stdout);
                last.stderr.extend(answer.stderr);
                break;
            }
            after_call(index);
            if let Some(mut earlier) = last.take() {
                if !splits_stderr {
                    earlier.stderr.append(&mut answer.stderr);
                    answer.stderr = std::mem::take(&mut earlier.stderr);
                }
                // A report has whole milliseconds, and these add up to the true time.
                let total = earlier.received.map_or(counted, |then| then - started);
                let duration = Duration::from_millis(crate::milliseconds(total.saturating_sub(counted)));
                counted += duration;
                self.answers.push(RunResult { duration, ..result_of(earlier) });
            }
            is_unanswered = !answer.has_line();
            if last.insert(answer).has_surplus() || is_unanswered || *room == 0 {
                break;
            }
        }
        let (mut last, has_hung) = (last.unwrap_or_default(), is_unanswered && conversation.has_hung());
        let may_not_flush = has_hung && !has_answered && self.answers.is_empty();
        let time = match (may_not_flush, has_hung) {
            (true, _) => FLUSH_PATIENCE,
            (_, true) => Duration::ZERO,
            _ => timeout,
        };
        let mut finished = conversation.finish(supervisor, (&mut last, time), cancel)?;
        self.has_not_flushed =
            may_not_flush && !last.stdout.is_empty() && finished.ending != Ending::TimedOut;
        // A runtime may report its crash on stdout.
        self.has_surplus = last.has_surplus() && !finished.ending.is_crash();
        finished.duration = finished.duration.saturating_sub(counted);
        if has_hung {
            (finished.ending, finished.duration) = (Ending::TimedOut, timeout);
        }
        let streams = [(Stream::Stdout, last.stdout), (Stream::Stderr, last.stderr)];
        let is_refused = streams.iter().any(|(stream, bytes)| sink(*stream, bytes).is_break());
        if is_refused { Err(Stopped::Refused) } else { Ok(finished) }
    }

    /// After either fault, no reply is known to belong to its call.
    fn check_protocol(&self, case_run: &CaseRun<'_>, which: Which, last: &RunResult) -> Result<(), String> {
        if self.has_surplus {
            let outputs = self.answers.iter().chain([last]).map(|result| result.stdout().head());
            let mut lines = outputs.flat_map(|output| output.split_inclusive(|byte| *byte == b'\n'));
            let stray = lines.find(|line| parity_diff::json::compact(line).is_none());
            let example =
                stray.map(|line| format!(", such as `{}`", quote(case_run, line))).unwrap_or_default();
            Err(format!(
                "{which} printed more lines than it was given calls{example}, so no reply is known to be that of its call; its driver must print one line for each call, and all else on stderr"
            ))
        } else if self.has_not_flushed {
            Err(format!(
                "{which} answered only once its input was closed; its driver must read one line at a time, and end each reply with a line break and a flush"
            ))
        } else {
            Ok(())
        }
    }
}

/// Of a call after which the program went on.
pub(super) fn result_of(Answer { stdout, stderr, .. }: Answer) -> RunResult {
    let mut result = RunResult { refused_writes: Some(Vec::new()), ..RunResult::ended(Ending::Exited(0)) };
    *result.artifacts.entry(&Source::STDOUT) = stdout.into();
    *result.artifacts.entry(&Source::STDERR) = stderr.into();
    result
}

fn quote(case_run: &CaseRun<'_>, output: &[u8]) -> String {
    parity_diff::shown::start(case_run.replacements.apply(output).trim_ascii(), QUOTED_BYTES)
}
