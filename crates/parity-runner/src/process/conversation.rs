//! Gives a running program one line at a time, and waits for one line back.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::{Finished, Job, Running, Stopped, Stream, Supervisor};
use crate::Cancel;

/// What a program may print for one line, on both streams together.
const MAX_ANSWER_BYTES: usize = 16 << 20;

/// Its methods take the supervisor that started it.
pub(crate) struct Conversation<'a> {
    running: Running<'a>,
}

/// All that a program printed after it was given a line.
#[derive(Default)]
pub(crate) struct Answer {
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: Vec<u8>,
    /// When the wait for it ended.
    pub(crate) received: Option<Instant>,
}

impl Answer {
    pub(crate) fn has_line(&self) -> bool {
        self.stdout.contains(&b'\n')
    }

    /// Whether anything follows its first line.
    pub(crate) fn has_surplus(&self) -> bool {
        memchr::memchr(b'\n', &self.stdout).is_some_and(|end| end + 1 < self.stdout.len())
    }

    fn take(&mut self, stream: Stream, bytes: &[u8]) -> ControlFlow<()> {
        if stream == Stream::Stdout { &mut self.stdout } else { &mut self.stderr }.extend_from_slice(bytes);
        ControlFlow::Continue(())
    }
}

impl<'a> Conversation<'a> {
    pub(crate) fn start(supervisor: &mut Supervisor, job: Job<'a>, cancel: &Cancel) -> Result<Self, Stopped> {
        Ok(Self { running: supervisor.start(Job { stdin: &[], keeps_stdin_open: true, ..job }, cancel)? })
    }

    /// The answer has no line if the program ended first, or ran past the `timeout`.
    pub(crate) fn ask(
        &mut self,
        supervisor: &mut Supervisor,
        (line, timeout): (&[u8], Duration),
        cancel: &Cancel,
    ) -> Result<Answer, Stopped> {
        let (mut answer, mut has_line, mut may_have_more) = (Answer::default(), false, false);
        self.running.allow(timeout);
        self.running.allow_output(MAX_ANSWER_BYTES);
        self.running.pipes.send(line);
        // What it logged before its reply may take more than one read.
        while (!has_line || may_have_more) && !self.running.is_over() {
            let patience = if has_line { Duration::ZERO } else { Duration::MAX };
            may_have_more = false;
            supervisor.attend(&mut self.running, patience, cancel, &mut |stream, bytes| {
                has_line |= stream == Stream::Stdout && bytes.contains(&b'\n');
                may_have_more |= stream == Stream::Stderr && !bytes.is_empty();
                answer.take(stream, bytes)
            })?;
        }
        Ok(Answer { received: Some(Instant::now()), ..answer })
    }

    /// Gives it all the lines at once, which saves waking it for each. `None` unless it prints one line for each, none
    /// later than `timeout` after the one before, and nothing on stderr.
    pub(crate) fn ask_all(
        &mut self,
        supervisor: &mut Supervisor,
        (lines, timeout): (&[String], Duration),
        cancel: &Cancel,
    ) -> Result<Option<Vec<Answer>>, Stopped> {
        let (mut answers, mut unfinished, mut has_logged) = (Vec::new(), Vec::new(), false);
        self.running.allow(timeout);
        self.running.allow_output(MAX_ANSWER_BYTES);
        self.running.pipes.send(lines.concat().as_bytes());
        // Once all have come, one more look shows what it logged before the last.
        while !has_logged && !self.running.is_over() {
            let before = answers.len();
            let patience = if before < lines.len() { Duration::MAX } else { Duration::ZERO };
            supervisor.attend(&mut self.running, patience, cancel, &mut |stream, bytes| {
                has_logged |= stream == Stream::Stderr && !bytes.is_empty();
                let received = Some(Instant::now());
                for part in bytes.split_inclusive(|byte| *byte == b'\n') {
                    unfinished.extend_from_slice(part);
                    if part.ends_with(b"\n") {
                        answers.push(Answer {
                            stdout: std::mem::take(&mut unfinished),
                            stderr: Vec::new(),
                            received,
                        });
                    }
                }
                ControlFlow::Continue(())
            })?;
            if before >= lines.len() {
                break;
            } else if answers.len() > before {
                self.running.allow(timeout);
            }
        }
        let is_plain = answers.len() == lines.len() && unfinished.is_empty() && !has_logged;
        Ok((is_plain && !self.running.is_over()).then_some(answers))
    }

    /// Whether it has ended by itself, and left the last `length` bytes of its input unread.
    pub(crate) fn has_ended_before(&self, length: usize) -> bool {
        self.running.has_ended() && self.running.pipes.unread() >= length
    }

    pub(crate) fn has_hung(&self) -> bool {
        self.running.has_hung()
    }

    /// Closes its input, and gives it the time to end. What it prints meanwhile is added to its `last` answer.
    pub(crate) fn finish(
        mut self,
        supervisor: &mut Supervisor,
        (last, time): (&mut Answer, Duration),
        cancel: &Cancel,
    ) -> Result<Finished, Stopped> {
        let sink = &mut |stream, bytes: &[u8]| last.take(stream, bytes);
        self.running.pipes.close_input();
        self.running.allow(time);
        while !self.running.is_over() {
            supervisor.attend(&mut self.running, Duration::MAX, cancel, sink)?;
        }
        supervisor.finish(self.running, cancel, sink)
    }
}
