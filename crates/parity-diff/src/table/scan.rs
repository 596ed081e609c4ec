//! The first pass over a table, which reduces each record to a row.

use std::cell::Cell;
use std::ops::Range;

use bumpalo::Bump;

use super::block::{Block, Tally};
use super::columns::Columns;
use super::row::{self, Row};
use super::source::Source;
use crate::Error;
use crate::canonical::Canon;
use crate::side::Fault;
use crate::store::{Buckets, Store};

const MAX_RECORDS: u32 = 4_000_000_000;
/// A record's offset and its length.
const PLACE_BYTES: usize = 12;

/// What is known of a table besides its rows.
#[derive(Default)]
pub(super) struct Scanned {
    /// Where each record is in the text.
    places: Store<'static>,
    pub(super) written: u32,
    pub(super) tally: Tally,
}

/// The rows go into `buckets` by their digests. With `columns`, most records need no nodes.
pub(super) fn scan(
    source: &Source<'_>,
    columns: Option<&Columns<'_>>,
    buckets: &mut Buckets,
) -> Result<Scanned, Fault> {
    // What a rule does to the table itself is the same for every block, and counts once.
    let mut of_table = source.no_usage();
    source.marked(Vec::new(), &Bump::new(), &mut of_table)?;
    let mut side =
        Scanned { tally: Tally { usage: of_table.clone(), ..Tally::default() }, ..Scanned::default() };
    let reduce = |text: &[u8], arena: &Bump| {
        let mut block =
            Block { tally: Tally { usage: source.no_usage(), ..Tally::default() }, ..Block::default() };
        block.rows.reserve(text.len());
        let labels =
            Vec::from_iter(source.options.rules.iter().any(|rule| rule.renames()).then(|| Cell::new(0)));
        let mut add_nodes = |block: &mut Block, text, start: usize| {
            let (records, places) = source.records(text, arena)?;
            let list = source.marked(records, arena, &mut block.tally.usage)?;
            block
                .tally
                .usage
                .iter_mut()
                .zip(&of_table)
                .for_each(|(usage, again)| usage.matched -= again.matched);
            for (record, place) in list.items().iter().zip(places) {
                block.add(record, list.mode.get(), Canon { rules: source.options.rules, labels: &labels });
                block.places.push(start + place.start..start + place.end);
            }
            Ok::<_, Fault>(())
        };
        match columns {
            Some(columns) => columns.reduce(source, text, arena, &mut block, &mut add_nodes)?,
            None => add_nodes(&mut block, text, 0)?,
        }
        Ok(block)
    };
    source.each_block(reduce, |offset, block| side.take(offset, block, buckets))?;
    Ok(side)
}

impl Scanned {
    fn take(&mut self, offset: u64, mut block: Block, buckets: &mut Buckets) -> Result<(), Error> {
        let first = self.written;
        if first > MAX_RECORDS {
            return Err(Error::Limit(format!("the table has more than the limit of {MAX_RECORDS} records")));
        }
        self.written += block.places.len() as u32;
        row::add_to_indexes(&mut block.rows, first);
        Row::all(&block.rows).try_for_each(|row| buckets.push(buckets.for_hash(row.digest()[0]), row.0))?;
        let mut places = Vec::with_capacity(PLACE_BYTES * block.places.len());
        for place in block.places {
            places.extend((offset + place.start as u64).to_le_bytes());
            places.extend((place.len() as u32).to_le_bytes());
        }
        self.places.push(&places)?;
        let (own, more) = (&mut self.tally, block.tally);
        own.ignored.extend(more.ignored.iter().map(|index| first + index));
        own.of_ignored.extend(more.of_ignored);
        own.usage.iter_mut().zip(more.usage).for_each(|(own, more)| own.matched += more.matched);
        own.remainder = own.remainder.max(more.remainder);
        Ok(())
    }

    /// How many records the rules left.
    pub(super) fn kept(&self) -> usize {
        self.written as usize - self.tally.ignored.len()
    }

    /// How many kept records come before the one with this index.
    pub(super) fn place_of(&self, index: u32) -> u32 {
        index - self.tally.ignored.partition_point(|ignored| *ignored < index) as u32
    }

    /// The index of the kept record at this place.
    pub(super) fn index_of(&self, place: usize) -> usize {
        let ignored = &self.tally.ignored;
        let (mut low, mut high) = (0, ignored.len());
        while low < high {
            let middle = low.midpoint(high);
            (low, high) =
                if ignored[middle] as usize - middle <= place { (middle + 1, high) } else { (low, middle) };
        }
        place + low
    }

    /// Where the record with this index is in the text.
    pub(super) fn range_of(&self, index: usize) -> std::io::Result<Range<u64>> {
        let mut bytes = [0; 16];
        self.places.read_at((index * PLACE_BYTES) as u64, &mut bytes[..PLACE_BYTES])?;
        let both = u128::from_le_bytes(bytes);
        Ok(both as u64..both as u64 + (both >> 64) as u64)
    }
}
