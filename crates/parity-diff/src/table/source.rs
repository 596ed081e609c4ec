//! One side's table as blocks of whole records, and those records as nodes under the rules.

use std::borrow::Cow;
use std::ops::Range;

use bumpalo::Bump;

use crate::hidden::Usage;
use crate::node::Node;
use crate::path::Document;
use crate::read::table::csv::{Dialect, split};
use crate::read::{self, Unreadable, json};
use crate::rule::replace_all;
use crate::side::Fault;
use crate::store::Store;
use crate::{CompareOptions, Error, parallel};

/// Small enough that a block's nodes stay in the processor's cache.
const BLOCK_BYTES: usize = if cfg!(test) { 100 } else { 64 << 10 };
const MAX_RECORD_BYTES: usize = 64 << 20;

#[derive(Clone)]
pub(super) struct Source<'s> {
    pub(super) text: &'s Store<'s>,
    /// Of the records in the text.
    pub(super) range: Range<u64>,
    /// Its name, if it is in a database.
    pub(super) name: Option<&'s str>,
    /// Without one, the text is lines of JSON.
    pub(super) dialect: Option<&'s Dialect>,
    pub(super) options: &'s CompareOptions<'s>,
}

impl Source<'_> {
    pub(super) fn bytes(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// Has `work` read the blocks, several at once. `take` gets the results in order, each with its block's offset.
    pub(super) fn each_block<R: Send>(
        &self,
        work: impl Fn(&[u8], &Bump) -> Result<R, Fault> + Sync,
        mut take: impl FnMut(u64, R) -> Result<(), Error> + Send,
    ) -> Result<(), Fault> {
        let mut offset = self.range.start;
        parallel::in_order(
            self.bytes(),
            |(block, _): &mut (Vec<u8>, Bump)| {
                let start = Some(offset).filter(|start| *start < self.range.end)?;
                let length = self.read_block(start, block);
                offset = length.as_ref().map_or(self.range.end, |length| start + *length as u64);
                Some((start, length))
            },
            |(block, arena), (start, length)| {
                arena.reset();
                match work(&block[..length?], arena) {
                    Err(Fault::Unreadable(cause)) => Err(cause.after_lines(self.lines_before(start)?).into()),
                    result => Ok((start, result?)),
                }
            },
            |(start, result)| Ok(take(start, result)?),
        )
    }

    pub(super) fn first_block(&self) -> Result<Vec<u8>, Error> {
        let mut block = Vec::new();
        let length = if self.range.is_empty() { 0 } else { self.read_block(self.range.start, &mut block)? };
        block.truncate(length);
        Ok(block)
    }

    /// Returns the length of its whole records.
    fn read_block(&self, start: u64, block: &mut Vec<u8>) -> Result<usize, Error> {
        let rest = usize::try_from(self.range.end - start).unwrap_or(usize::MAX);
        for size in
            std::iter::successors(Some(BLOCK_BYTES), |size| (*size < MAX_RECORD_BYTES).then_some(size * 2))
        {
            block.resize(size.min(rest), 0);
            self.text.read_at(start, block)?;
            let whole = match self.dialect {
                _ if size >= rest => rest,
                Some(dialect) => split::whole_length(block, dialect.delimiter),
                None => memchr::memrchr(b'\n', block).map_or(0, |newline| newline + 1),
            };
            if whole > 0 {
                return Ok(whole);
            }
        }
        Err(Error::Limit(format!(
            "a table is read up to the limit of {} MiB a line, and line {} is longer{}",
            MAX_RECORD_BYTES >> 20,
            self.lines_before(start)? + 1,
            if self.dialect.is_some() { ", or has a quoted cell that is not closed" } else { "" }
        )))
    }

    fn lines_before(&self, offset: u64) -> Result<usize, Error> {
        self.text.pieces(offset).map(|piece| Ok(memchr::memchr_iter(b'\n', &piece?).count())).sum()
    }

    /// The records of a block, and the place of each.
    pub(super) fn records<'a>(
        &self,
        block: &'a [u8],
        arena: &'a Bump,
    ) -> Result<(Vec<Node<'a>>, Vec<Range<usize>>), Unreadable> {
        let (mut all, mut places, is_clean) = (Vec::new(), Vec::new(), self.is_clean(block));
        if let Some(dialect) = self.dialect {
            let (mut records, names) =
                (split::Records::new(block, dialect.delimiter), dialect.names_in(arena));
            while let Some(place) = records.next()? {
                self.clean_cells(&block[place.clone()], is_clean, &mut records.cells, arena)?;
                all.push(dialect.record(&records.cells, names, arena));
                places.push(place);
            }
            return Ok((all, places));
        }
        let (mut parser, mut start) = (json::Parser::new(arena), 0);
        for (count, line) in read::lines(block).enumerate() {
            if !read::is_blank(line) {
                let text = if is_clean {
                    line
                } else {
                    arena.alloc_slice_copy(&self.options.replacements.apply(line))
                };
                all.push(parser.parse(text).map_err(|fault| fault.after_lines(count))?);
                places.push(start..start + line.len());
            }
            start += line.len() + 1;
        }
        Ok((all, places))
    }

    /// Whether its records surely need no placeholder, and have no CRLF in a cell.
    pub(super) fn is_clean(&self, block: &[u8]) -> bool {
        let has = |byte| memchr::memchr(byte, block).is_some();
        !(self.dialect.is_some() && has(b'"') && has(b'\r'))
            && matches!(self.options.replacements.apply(block), Cow::Borrowed(_))
    }

    /// Gives a CSV record's `cells` their placeholders, and LF for CRLF.
    pub(super) fn clean_cells<'a>(
        &self,
        record: &[u8],
        is_clean: bool,
        cells: &mut Vec<&'a [u8]>,
        arena: &'a Bump,
    ) -> Result<(), Unreadable> {
        let Some(dialect) = self.dialect.filter(|_| !is_clean) else { return Ok(()) };
        let replaced = self.options.replacements.apply(record);
        let has_return = memchr::memchr(b'\r', &replaced).is_some();
        let cleaned =
            has_return.then(|| replace_all(&replaced, b"\r\n", b"\n")).flatten().map_or(replaced, Cow::Owned);
        if let Cow::Owned(cleaned) = cleaned {
            let mut again = split::Records::new(arena.alloc_slice_copy(&cleaned), dialect.delimiter);
            again.next()?;
            *cells = again.cells;
        }
        Ok(())
    }

    /// A list of some of the records, with the rules applied as if it were the whole table.
    pub(super) fn marked<'a>(
        &self,
        records: Vec<Node<'a>>,
        arena: &'a Bump,
        usage: &mut [Usage],
    ) -> Result<&'a Node<'a>, Error> {
        let list = Node::array(records, arena);
        let root: &Node<'_> = arena.alloc(match self.name {
            Some(name) => Node::object(vec![(arena.alloc_slice_copy(name.as_bytes()), list)], arena),
            None => list,
        });
        crate::apply::apply(
            Document { root, untyped: self.options.format.is_untyped() },
            self.options,
            arena,
            usage,
        )?;
        Ok(root.members().first().map_or(root, |(_, list)| list))
    }

    /// Reads again the record at this place in the text.
    pub(super) fn reread<'a>(&self, place: Range<u64>, arena: &'a Bump) -> Result<&'a Node<'a>, Error> {
        // The line end makes a blank line of CSV a record.
        let line = arena.alloc_slice_fill_copy((place.end - place.start) as usize + 1, b'\n');
        self.text.read_at(place.start, &mut line[..(place.end - place.start) as usize])?;
        let changed = || std::io::Error::other("the file changed while it was being compared");
        let (records, _) = self.records(line, arena).map_err(|_| changed())?;
        Ok(self.marked(records, arena, &mut self.no_usage())?.items().first().ok_or_else(changed)?)
    }

    pub(super) fn no_usage(&self) -> Vec<Usage> {
        vec![Usage::default(); self.options.rules.len()]
    }
}
