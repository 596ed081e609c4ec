//! One start of a side's program, and the calls that it answers until it ends.

use std::time::{Duration, Instant};

use parity_config::scenario::{Ending, Source};
use parity_evaluate::capture::RunResult;
use parity_report::Which;

use crate::driver::CaseRun;
use crate::process::{Answer, Conversation, Finished, Job, Sink, Stopped, Stream, Supervisor};

/// How long a driver that has never answered gets to show that it only failed to flush.
const FLUSH_PATIENCE: Duration = Duration::from_millis(500);
const QUOTED_BYTES: usize = 400;

/// What one start of the program came to, besides the result of its last call.
#[derive(Default)]
pub(super) struct Transcript {
    /// Whether the calls after the first may be sent without waiting for each reply.
    pub(super) may_pipeline: bool,
    /// Whether they were, and led to something that cannot be put down to one of them.
    pub(super) is_unclear: bool,
    /// Of the calls that it lived through.
    pub(super) answers: Vec<RunResult>,
    pub(super) has_read_nothing: bool,
    has_not_flushed: bool,
    has_surplus: bool,
}

impl Transcript {
    /// Makes calls until one ends the program. What belongs to that last call goes to `sink`.
    /// `after_call` is told the index of each that is over, and says whether files were written.
    pub(super) fn converse(
        &mut self,
        case_run: &CaseRun<'_>,
        (lines, has_answered): (&[String], bool),
        room: &mut u64,
        after_call: &mut dyn FnMut(usize) -> bool,
        (supervisor, job, sink): (&mut Supervisor, Job<'_>, &mut Sink<'_>),
    ) -> Result<Finished, Stopped> {
        let (cancel, timeout, started) = (case_run.session.context.cancel, job.timeout, Instant::now());
        // Docker does not keep the order between the two streams.
        let splits_stderr = case_run.session.sides.iter().all(|side| side.side.image.is_none());
        let mut conversation = Conversation::start(supervisor, job, cancel)?;
        let (mut last, mut counted, mut is_unanswered) = (None::<Answer>, Duration::ZERO, false);
        let mut ahead = Vec::new().into_iter();
        for (index, line) in lines.iter().enumerate() {
            if index == 1 && self.may_pipeline {
                // The last call is made alone, since the program may end at it.
                let rest = (&lines[1..lines.len() - 1], timeout);
                let answers = conversation.ask_all(supervisor, rest, cancel)?.filter(|_| !after_call(index));
                let Some(answers) = answers else {
                    self.is_unclear = true;
                    return conversation.finish(supervisor, (&mut Answer::default(), Duration::ZERO), cancel);
                };
                ahead = answers.into_iter();
            }
            let mut answer = match ahead.next() {
                Some(answer) => answer,
                None => {
                    let answer = conversation.ask(supervisor, (line.as_bytes(), timeout), cancel)?;
                    self.may_pipeline &= !after_call(index) && answer.stderr.is_empty();
                    answer
                }
            };
            *room = room.saturating_sub((answer.stdout.len() + answer.stderr.len()) as u64);
            if conversation.has_ended_before(line.len()) {
                self.has_read_nothing =
                    conversation.has_ended_before(lines[..=index].iter().map(String::len).sum());
                let last = last.get_or_insert_default();
                last.stdout.extend(answer.stdout);
                last.stderr.extend(answer.stderr);
                break;
            }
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
    pub(super) fn check_protocol(
        &self,
        case_run: &CaseRun<'_>,
        which: Which,
        last: &RunResult,
    ) -> Result<(), String> {
        if self.has_surplus {
            let outputs = self.answers.iter().chain([last]).map(|result| result.stdout().head());
            let mut lines = outputs.flat_map(|output| output.split_inclusive(|byte| *byte == b'\n'));
            let stray = lines.find(|line| parity_diff::json::compact(line).is_none());
            let example =
                stray.map(|line| format!(", such as `{}`", quote(case_run, line))).unwrap_or_default();
            Err(format!(
                "{which} printed more lines than it was given calls{example}, so parity cannot tell which \
                 reply belongs to which call; its driver must print one line for each call, and everything \
                 else on stderr"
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

pub(super) fn quote(case_run: &CaseRun<'_>, output: &[u8]) -> String {
    parity_diff::shown::start(case_run.replacements.apply(output).trim_ascii(), QUOTED_BYTES)
}
