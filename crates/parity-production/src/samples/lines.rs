//! Parses the lines of a long file on several threads, in order and in little memory.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::ops::Range;
use std::sync::mpsc;

const MAX_LINE_BYTES: u64 = 1 << 20;
const PARSERS: usize = 2;
const BATCHES: usize = 4 * PARSERS;
const BATCH_BYTES: usize = 1 << 16;
const BATCH_LINES: usize = 256;

/// Other threads parse the batches in turn, while the caller's reads and visits.
pub(super) fn read<T: Send>(
    mut log: impl BufRead,
    parse: fn(&[u8]) -> T,
    visit: &mut dyn FnMut(usize, &T),
) -> io::Result<()> {
    std::thread::scope(|scope| {
        let parser = |_| {
            let ((to_parser, unparsed), (to_visitor, parsed)) =
                (mpsc::channel::<Batch<T>>(), mpsc::channel());
            let work = move || unparsed.into_iter().try_for_each(|it| to_visitor.send(it.parsed(parse)).ok());
            std::thread::Builder::new().spawn_scoped(scope, work).map(|_| (to_parser, parsed))
        };
        let parsers = (0..PARSERS).map(parser).collect::<io::Result<Vec<_>>>()?;
        let mut spare: Vec<_> = parsers.iter().cycle().take(BATCHES).map(|it| (it, Batch::new())).collect();
        let (mut pending, mut number, mut has_more) = (VecDeque::new(), 0, Ok(true));
        loop {
            while let (Ok(true), Some((parser, mut batch))) = (&has_more, spare.pop()) {
                // What came before a fault is still visited, since it may show a rollback.
                has_more = batch.fill(&mut log, &mut number);
                let _ = parser.0.send(batch);
                pending.push_back(parser);
            }
            // Only a parser's panic closes its channel, and the scope passes that on.
            let next = pending.pop_front().and_then(|parser| Some((parser, parser.1.recv().ok()?)));
            let Some((parser, batch)) = next else { return has_more.map(drop) };
            batch.lines.iter().for_each(|(number, line)| visit(*number, line));
            spare.push((parser, batch));
        }
    })
}

/// It always goes to the same parser, since memory is quickest to free on the thread that took it.
struct Batch<T> {
    text: Vec<u8>,
    /// Each line's number, and where it is in the text.
    spans: Vec<(usize, Range<usize>)>,
    lines: Vec<(usize, T)>,
}

impl<T> Batch<T> {
    fn new() -> Self {
        Self { text: Vec::new(), spans: Vec::new(), lines: Vec::new() }
    }

    /// False at the log's end. `number` is that of the last line read.
    fn fill(&mut self, log: &mut impl BufRead, number: &mut usize) -> io::Result<bool> {
        self.text.clear();
        self.spans.clear();
        while self.text.len() < BATCH_BYTES && self.spans.len() < BATCH_LINES {
            let start = self.text.len();
            let length = log.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut self.text)?;
            if length == 0 {
                return Ok(false);
            }
            if length as u64 == MAX_LINE_BYTES && self.text.last() != Some(&b'\n') {
                log.skip_until(b'\n')?;
            }
            *number += 1;
            self.spans.push((*number, start..self.text.len()));
        }
        Ok(true)
    }

    fn parsed(mut self, parse: fn(&[u8]) -> T) -> Self {
        self.lines.clear();
        for (number, span) in &self.spans {
            let line = &self.text[span.clone()];
            let line = line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line).trim_ascii();
            if !line.is_empty() {
                self.lines.push((*number, parse(line)));
            }
        }
        self
    }
}
