//! Explains how two texts differ by lines, and two binaries by offset.

use std::ops::Range;

use crate::compare::unequal_runs;
use crate::difference::{excerpt, shared_prefix};
use crate::{Diff, Difference, Hunk, Identity, Kind, Lines, nature, shown};

const CONTEXT_LINES: usize = 2;
const MAX_CONTEXT_LINE_BYTES: usize = 200;
/// Past this many lines between the first and last difference, they are reported as one.
const MAX_ALIGNED_LINES: usize = 4_000_000;
/// Of a text that makes one difference as a whole.
const MAX_HUNKS: usize = 10;
const BINARY_EXCERPT_BYTES: usize = 32;

pub(crate) fn compare(legacy: &[u8], candidate: &[u8], outcome: &mut Diff) {
    if legacy == candidate {
        return;
    }
    if is_binary(legacy) || is_binary(candidate) {
        return compare_bytes(legacy, candidate, outcome);
    }
    let (legacy, candidate) = (Text::new(legacy), Text::new(candidate));
    let hunks = hunks(&legacy, &candidate);
    let span = |side: usize, lines| [&legacy, &candidate][side].span(&lines).unwrap_or_default();
    let natures = nature::of_hunks([legacy.bytes, candidate.bytes], &hunks, span);
    for ((old, new), nature) in hunks.into_iter().zip(natures) {
        outcome.push(Kind::of(!old.is_empty(), !new.is_empty()), || {
            let lines = place([&legacy, &candidate], &old, &new);
            let difference = Difference::new("$", legacy.span(&old), candidate.span(&new));
            // Only legacy's line counts, so that mending one hunk leaves the others what they were.
            let identity = difference.identity.and(lines.legacy.to_string());
            Difference { lines: Some(lines), identity, ..difference.of_nature(nature) }
        });
    }
    outcome.identify_unlisted(|| [&legacy, &candidate].map(|text| Identity::of([text.bytes])));
}

/// Makes one difference, whose values begin at the first byte that differs.
pub(crate) fn compare_bytes(legacy: &[u8], candidate: &[u8], outcome: &mut Diff) {
    if legacy == candidate {
        return;
    }
    let identity = Identity::of([legacy, candidate]);
    let nature = Some(nature::of_artifacts(legacy, candidate));
    let offset = shared_prefix(legacy, candidate);
    let [old, new] =
        [legacy, candidate].map(|bytes| &bytes[offset..bytes.len().min(offset + BINARY_EXCERPT_BYTES)]);
    let difference = with_hunks(Difference::new("$", Some(old), Some(new)), [legacy, candidate]);
    let excerpts = if difference.hunks.is_empty() { ", where these excerpts begin" } else { "" };
    let note = format!("the bytes first differ at offset {offset}{excerpts}");
    outcome.add(Difference { identity, nature, ..difference.with_note(note) });
}

/// Explains by lines a difference that is of two whole values, if both are text.
pub(crate) fn with_hunks(difference: Difference, values: [&[u8]; 2]) -> Difference {
    if values.iter().any(|value| is_binary(value) || str::from_utf8(value).is_err()) {
        return difference;
    }
    let [legacy, candidate] = values.map(Text::new);
    let all = hunks(&legacy, &candidate);
    let hunk = |(old, new): &(Range<usize>, Range<usize>)| {
        let cut = Difference::new("$", legacy.span(old), candidate.span(new));
        let [old_text, new_text] = [cut.legacy, cut.candidate].map(|it| Some(shown::text(&it?).into_owned()));
        let lines = place([&legacy, &candidate], old, new);
        Hunk { legacy: old_text, candidate: new_text, truncated: cut.truncated, lines }
    };
    let hunks = all.iter().take(MAX_HUNKS).map(hunk).collect();
    Difference { hunks, hunks_omitted: all.len().saturating_sub(MAX_HUNKS), ..difference }
}

fn place([legacy, candidate]: [&Text<'_>; 2], old: &Range<usize>, new: &Range<usize>) -> Lines {
    Lines {
        legacy: old.start + 1,
        candidate: new.start + 1,
        before: shared_context(legacy, candidate, old.start, new.start, Direction::Before),
        after: shared_context(legacy, candidate, old.end, new.end, Direction::After),
    }
}

fn is_binary(bytes: &[u8]) -> bool {
    memchr::memchr(0, bytes).is_some()
}

/// A text and where each of its lines starts.
struct Text<'a> {
    bytes: &'a [u8],
    starts: Vec<usize>,
}

impl<'a> Text<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let mut starts = vec![0];
        starts.extend(memchr::memchr_iter(b'\n', bytes).map(|newline| newline + 1));
        if starts.last() != Some(&bytes.len()) {
            starts.push(bytes.len());
        }
        Self { bytes, starts }
    }

    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    fn line(&self, index: usize) -> Option<&'a [u8]> {
        (index < self.len()).then(|| &self.bytes[self.starts[index]..self.starts[index + 1]])
    }

    fn lines(&self, range: Range<usize>) -> Vec<&'a [u8]> {
        range.filter_map(|index| self.line(index)).collect()
    }

    fn span(&self, lines: &Range<usize>) -> Option<&'a [u8]> {
        (!lines.is_empty()).then(|| &self.bytes[self.starts[lines.start]..self.starts[lines.end]])
    }
}

/// The runs of lines that differ, as ranges of legacy's and of the candidate's lines.
fn hunks(legacy: &Text<'_>, candidate: &Text<'_>) -> Vec<(Range<usize>, Range<usize>)> {
    let shorter = legacy.len().min(candidate.len());
    let head = (0..shorter).take_while(|&at| legacy.line(at) == candidate.line(at)).count();
    let tail = (1..=shorter - head)
        .take_while(|back| legacy.line(legacy.len() - back) == candidate.line(candidate.len() - back))
        .count();
    let (old, new) = (head..legacy.len() - tail, head..candidate.len() - tail);
    if old.len() + new.len() > MAX_ALIGNED_LINES {
        return vec![(old, new)];
    }
    let shift = |range: Range<usize>| range.start + head..range.end + head;
    unequal_runs(&legacy.lines(old), &candidate.lines(new))
        .into_iter()
        .map(|(old, new)| (shift(old), shift(new)))
        .collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Before,
    After,
}

fn shared_context(
    legacy: &Text<'_>,
    candidate: &Text<'_>,
    old: usize,
    new: usize,
    direction: Direction,
) -> String {
    let step = |from: usize, by: usize| match direction {
        Direction::Before => from.checked_sub(by + 1),
        Direction::After => Some(from + by),
    };
    let mut lines: Vec<_> = (0..CONTEXT_LINES)
        .map_while(|by| {
            legacy
                .line(step(old, by)?)
                .filter(|line| step(new, by).and_then(|at| candidate.line(at)) == Some(line))
        })
        .map(|line| {
            let kept = shown::text(excerpt(line, 0, MAX_CONTEXT_LINE_BYTES));
            if line.len() > MAX_CONTEXT_LINE_BYTES { format!("{kept}…\n") } else { kept.into_owned() }
        })
        .collect();
    if direction == Direction::Before {
        lines.reverse();
    }
    lines.concat()
}
