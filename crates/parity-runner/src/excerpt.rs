//! A script's output, as the terminal shows it and a report keeps its end.

use std::collections::VecDeque;

use crate::secrets::{Scrubber, without_colours};

const MAX_LINE_BYTES: usize = 16 << 10;
/// A line that ends in this many characters of Base64 may go on in the next.
const MIN_WRAPPED_BYTES: usize = 16;
const TAIL_LINES: usize = 60;
const TAIL_LINE_BYTES: usize = 400;

/// Splits a script's output into scrubbed lines, and remembers the last ones.
pub(crate) struct Log<'a> {
    scrubber: &'a Scrubber,
    unfinished: Vec<u8>,
    /// Whole lines that wait for the next, since a wrapped secret may begin in them.
    held: Vec<u8>,
    tail: VecDeque<String>,
}

impl<'a> Log<'a> {
    pub(crate) fn new(scrubber: &'a Scrubber) -> Self {
        Self { scrubber, unfinished: Vec::new(), held: Vec::new(), tail: VecDeque::new() }
    }

    pub(crate) fn take(&mut self, bytes: &[u8], print: &mut dyn FnMut(&str)) {
        // The rest of an endless line is dropped, but never in the middle of a secret that is shown.
        let room = MAX_LINE_BYTES + self.scrubber.holdback();
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            let length = piece.len().min(room.saturating_sub(self.unfinished.len()));
            self.unfinished.extend_from_slice(&piece[..length]);
            if piece.ends_with(b"\n") {
                self.end_line(print);
            }
        }
    }

    /// The last lines.
    pub(crate) fn finish(mut self, print: &mut dyn FnMut(&str)) -> String {
        if !self.unfinished.is_empty() {
            self.end_line(print);
        }
        self.release(0, print);
        Vec::from(self.tail).join("\n")
    }

    fn end_line(&mut self, print: &mut dyn FnMut(&str)) {
        let mut line = without_colours(self.unfinished.trim_ascii_end());
        if self.unfinished.len() >= MAX_LINE_BYTES + self.scrubber.holdback() {
            line = self.scrubber.log(&line);
            line.truncate(line.len().saturating_sub(self.scrubber.holdback()));
            line.extend_from_slice("…".as_bytes());
        }
        self.unfinished.clear();
        let encoded = line.iter().rev().take_while(|it| it.is_ascii_alphanumeric() || b"+/-_".contains(it));
        let may_go_on = encoded.count() >= MIN_WRAPPED_BYTES;
        self.held.extend(line.into_iter().chain([b'\n']));
        if !may_go_on {
            self.release(0, print);
        } else if self.held.len() > 2 * self.scrubber.holdback() {
            self.release(self.scrubber.holdback(), print);
        }
    }

    /// Prints the held lines, but for those that reach into the last `kept` bytes.
    fn release(&mut self, kept: usize, print: &mut dyn FnMut(&str)) {
        let mut lines = self.scrubber.log(&self.held);
        let end = memchr::memrchr(b'\n', &lines[..lines.len().saturating_sub(kept)]).map_or(0, |at| at + 1);
        self.held = lines.split_off(end);
        for line in lines.split_inclusive(|byte| *byte == b'\n') {
            // A progress bar redraws its line after each carriage return; the last drawing is what shows.
            let line = line[..line.len() - 1].rsplit(|byte| *byte == b'\r').next().unwrap_or_default();
            print(&parity_diff::shown::text(line));
            if self.tail.len() == TAIL_LINES {
                self.tail.pop_front();
            }
            self.tail.push_back(parity_diff::shown::start(line, TAIL_LINE_BYTES));
        }
    }
}
