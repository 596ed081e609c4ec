//! Compares JSONL a block at a time, keeping only a digest of each record.
//!
//! The few records that have no equal on the other side are then read again and explained by the
//! same code as any other list.

use std::cell::RefCell;
use std::io::Read;

use bumpalo::Bump;

use crate::canonical::{Canon, View};
use crate::compare::list::{Digests, List};
use crate::hidden::Usage;
use crate::node::{Mode, Node, Value};
use crate::path::Document;
use crate::read::{self, json};
use crate::side::{Fault, both_readable};
use crate::{CompareOptions, Diff, Error, Identity, Input, Remainder};

/// Small enough that a block's nodes stay in the processor's cache.
const BLOCK_BYTES: u64 = 64 << 10;
const MAX_LINE_BYTES: usize = 64 << 20;
const MAX_RECORDS: usize = 20_000_000;
/// From this size, the two sides are read at the same time.
const PARALLEL_BYTES: u64 = 1 << 20;
const STACK_BYTES: usize = 8 << 20;

pub(crate) fn compare(inputs: [Input<'_>; 2], options: &CompareOptions<'_>) -> Result<Diff, Error> {
    let [legacy, candidate] = if inputs[1].size()? < PARALLEL_BYTES {
        inputs.map(|input| digest(input, options))
    } else {
        std::thread::scope(|scope| {
            let candidate = std::thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, || digest(inputs[1], options))?;
            let legacy = digest(inputs[0], options);
            Ok::<_, Error>([
                legacy,
                candidate.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            ])
        })?
    };
    let mut outcome = Diff::new(options);
    let identify = |_: &Digested| {
        Ok(Identity::of_artifact(inputs[0], options)?.and(Identity::of_artifact(inputs[1], options)?))
    };
    let Some(sides) = both_readable([legacy, candidate], options.format, &mut outcome, identify)? else {
        return Ok(outcome);
    };
    outcome.add_remainder(sides.each_ref().map(|side| side.remainder));
    let (arena, failure) = (Bump::new(), RefCell::new(None));
    let mut inputs = inputs.into_iter();
    let lists = sides.map(|Digested { mode, digests, lines, usage, .. }| {
        outcome.add_usage(&usage);
        let (input, arena, failure) = (inputs.next().unwrap_or(Input::Bytes(&[])), &arena, &failure);
        let fetch = move |index: usize| {
            reread(input, lines[index], options, arena).unwrap_or_else(|error| {
                failure.replace(Some(error));
                arena.alloc(Node::new(Value::Null))
            })
        };
        List::streamed(mode, digests, Box::new(fetch), options.reviews_extras)
    });
    crate::compare::streams(&lists, options, &mut outcome);
    failure.take().map_or(Ok(outcome), Err)
}

/// A record's offset and length.
type Line = (u64, u32);

struct Digested {
    mode: Mode,
    digests: Digests,
    lines: Vec<Line>,
    usage: Vec<Usage>,
    remainder: Remainder,
}

fn digest(input: Input<'_>, options: &CompareOptions<'_>) -> Result<Digested, Fault> {
    let mut arena = Bump::new();
    // What a rule on `$` itself does is the same for every block, and counts once.
    let mut of_root = vec![Usage::default(); options.rules.len()];
    let mode = marked(Vec::new(), options, &arena, &mut of_root)?.mode.get();
    let mut side = Digested {
        mode,
        digests: Digests::default(),
        lines: Vec::new(),
        usage: of_root.clone(),
        remainder: Remainder::Absent,
    };
    let mut reader = input.open().map_err(Error::from)?;
    let (mut block, mut offset, mut lines_before) = (Vec::new(), 0, 0);
    loop {
        let searched = block.len();
        let is_last = reader.by_ref().take(BLOCK_BYTES).read_to_end(&mut block).map_err(Error::from)? == 0;
        let whole = if is_last {
            block.len()
        } else {
            memchr::memrchr(b'\n', &block[searched..]).map_or(0, |newline| searched + newline + 1)
        };
        if block.len() - whole > MAX_LINE_BYTES || side.lines.len() > MAX_RECORDS {
            return Err(Error::Limit(format!(
                "JSONL is read up to the limits of {} MiB a line and {MAX_RECORDS} records",
                MAX_LINE_BYTES >> 20
            ))
            .into());
        }
        arena.reset();
        lines_before += side.take(&block[..whole], (offset, lines_before), options, &arena)?;
        side.usage.iter_mut().zip(&of_root).for_each(|(usage, again)| usage.matched -= again.matched);
        block.drain(..whole);
        offset += whole as u64;
        if is_last {
            if matches!(mode, Mode::Unordered(_)) {
                side.digests.sorted();
            }
            return Ok(side);
        }
    }
}

impl Digested {
    /// Digests the whole lines of a block, and returns how many there were.
    fn take<'a>(
        &mut self,
        block: &'a [u8],
        (offset, lines_before): (u64, usize),
        options: &CompareOptions<'_>,
        arena: &'a Bump,
    ) -> Result<usize, Fault> {
        let has_replacements = matches!(options.replacements.apply(block), std::borrow::Cow::Owned(_));
        let mut start = if offset == 0 { block.len() - read::without_mark(block).len() } else { 0 };
        let mut parser = json::Parser::new(arena);
        let (mut records, mut count) = (Vec::new(), 0);
        for line in read::lines(&block[start..]) {
            if !read::is_blank(line) {
                let text = if has_replacements {
                    arena.alloc_slice_copy(&options.replacements.apply(line))
                } else {
                    line
                };
                records.push(parser.parse(text).map_err(|fault| fault.after_lines(lines_before + count))?);
                self.lines.push((offset + start as u64, line.len() as u32));
            }
            (start, count) = (start + line.len() + 1, count + 1);
        }
        for record in marked(records, options, arena, &mut self.usage)?.items() {
            self.digests.push(record, self.mode, Canon { rules: options.rules, labels: &[] }, View::Skeleton);
            if self.remainder != Remainder::Compared {
                self.remainder = if record.has_content() { Remainder::Compared } else { Remainder::Erased };
            }
        }
        Ok(count)
    }
}

/// A list of some of the records, with the rules applied as if it were the whole.
fn marked<'a>(
    records: Vec<Node<'a>>,
    options: &CompareOptions<'_>,
    arena: &'a Bump,
    usage: &mut [Usage],
) -> Result<&'a Node<'a>, Error> {
    let root = arena.alloc(Node::array(records, arena));
    crate::apply::apply(Document { root, untyped: false }, options, arena, usage)?;
    Ok(root)
}

fn reread<'a>(
    input: Input<'_>,
    (offset, length): Line,
    options: &CompareOptions<'_>,
    arena: &'a Bump,
) -> Result<&'a Node<'a>, Error> {
    let mut line = vec![0; length as usize];
    input.read_at(offset, &mut line)?;
    let changed = |_| std::io::Error::other("the file changed while it was being compared");
    let record = json::Parser::new(arena)
        .parse(arena.alloc_slice_copy(&options.replacements.apply(&line)))
        .map_err(changed)?;
    Ok(&marked(vec![record], options, arena, &mut vec![Usage::default(); options.rules.len()])?.items()[0])
}
