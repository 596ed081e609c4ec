//! The bounded parts of a program's output that a report keeps for people to read.

use std::collections::VecDeque;

use crate::secrets::Scrubber;

const MAX_LINE_BYTES: usize = 16 << 10;
const TAIL_LINES: usize = 60;
const TAIL_LINE_BYTES: usize = 400;

/// At most about `limit` bytes, with an ellipsis where there is more. Scrub before cutting.
pub(crate) fn start(bytes: &[u8], limit: usize) -> String {
    let text = parity_diff::shown::text(&bytes[..bytes.len().min(limit + 4)]);
    if bytes.len() <= limit {
        text.into_owned()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(limit)])
    }
}

/// Splits a script's output into scrubbed lines, and remembers the last ones.
pub(crate) struct Log<'a> {
    scrubber: &'a Scrubber,
    unfinished: Vec<u8>,
    tail: VecDeque<String>,
}

impl<'a> Log<'a> {
    pub(crate) fn new(scrubber: &'a Scrubber) -> Self {
        Self { scrubber, unfinished: Vec::new(), tail: VecDeque::new() }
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
        Vec::from(self.tail).join("\n")
    }

    fn end_line(&mut self, print: &mut dyn FnMut(&str)) {
        let mut line = self.scrubber.log(self.unfinished.trim_ascii_end());
        if self.unfinished.len() >= MAX_LINE_BYTES + self.scrubber.holdback() {
            line.truncate(line.len().saturating_sub(self.scrubber.holdback()));
            line.extend_from_slice("…".as_bytes());
        }
        self.unfinished.clear();
        // A progress bar redraws its line after each carriage return; the last drawing is what shows.
        let line = line.rsplit(|byte| *byte == b'\r').next().unwrap_or_default();
        print(&parity_diff::shown::text(line));
        if self.tail.len() == TAIL_LINES {
            self.tail.pop_front();
        }
        self.tail.push_back(start(line, TAIL_LINE_BYTES));
    }
}
