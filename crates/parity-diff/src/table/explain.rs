//! Hands batches of rows to the comparison that any two lists get, which reads their records again.

use std::cell::{Cell, RefCell};

use bumpalo::Bump;
use foldhash::HashMap;

use super::row::Row;
use super::scan::Scanned;
use super::source::Source;
use crate::compare::list::{self, List, Whole};
use crate::node::{Mode, Node, Value};
use crate::{Diff, Error, FEW_PAIRED, Neighbour, compare, push_key};

/// How much of one side is explained at once, as text and as rows.
const BATCH_BYTES: u64 = 8 << 20;
const BATCH_ROWS: u64 = if cfg!(test) { 50 } else { 50_000 };

pub(super) struct Explainer<'e> {
    pub(super) sources: &'e [Source<'e>; 2],
    pub(super) scanned: &'e [Scanned; 2],
    pub(super) mode: Mode,
    /// How many more of each side's records may be read in search of their counterparts.
    allowance: [Cell<usize>; 2],
    /// Whether some rows were left unpaired only because the work budget ran out.
    pub(super) is_undecided: Cell<bool>,
}

impl<'e> Explainer<'e> {
    pub(super) fn new(
        sources: &'e [Source<'e>; 2],
        scanned: &'e [Scanned; 2],
        mode: Mode,
        pairs_few: bool,
    ) -> Self {
        let allowance = [(); 2].map(|()| Cell::new(if pairs_few { FEW_PAIRED } else { usize::MAX }));
        Self { sources, scanned, mode, allowance, is_undecided: Cell::new(false) }
    }

    /// How many of one side's rows make a batch.
    pub(super) fn batch_rows(&self) -> usize {
        (BATCH_BYTES / self.record_bytes()).clamp(1, BATCH_ROWS) as usize
    }

    /// On average.
    pub(super) fn record_bytes(&self) -> u64 {
        let each = self
            .sources
            .iter()
            .zip(self.scanned)
            .map(|(source, it)| source.bytes() / u64::from(it.written.max(1)));
        each.max().unwrap_or(0).max(1)
    }

    /// Each side's rows are in the order of its table. `first` says how many of legacy's come before a stretch of them.
    pub(super) fn batch(&self, rows: [&[Row<'_>]; 2], first: usize, outcome: &mut Diff) -> Result<(), Error> {
        let (options, count) = (self.sources[0].options, rows[0].len() + rows[1].len());
        // How they pair bears on the verdict only where what the candidate gained is excused.
        let is_bounded = !options.reviews_extras;
        let most = if count > 8 * self.batch_rows() { FEW_PAIRED.max(self.batch_rows()) } else { usize::MAX };
        let mut path = "$".to_owned();
        self.sources[0].name.iter().for_each(|name| push_key(&mut path, name.as_bytes()));
        self.with_lists(rows, first, |lists, _| {
            for (list, allowance) in lists.iter().zip(&self.allowance).filter(|_| is_bounded) {
                list.allowance.set(allowance.get().min(most));
            }
            let before = lists.each_ref().map(|list| list.allowance.get());
            let bytes = count * self.record_bytes() as usize;
            let is_undecided = compare::batch(lists, path, bytes, options, outcome);
            self.is_undecided.set(self.is_undecided.get() || is_undecided);
            for ((list, allowance), before) in lists.iter().zip(&self.allowance).zip(before) {
                allowance.set(allowance.get().saturating_sub(before - list.allowance.get()));
            }
        })
    }

    /// For all the rows whose identifiers are not settled. Returns what [`compare::renamed`] does.
    pub(super) fn renamed(
        &self,
        rows: [&[Row<'_>]; 2],
        outcome: &mut Diff,
    ) -> Result<Option<[String; 2]>, Error> {
        let (options, bytes) = (self.sources[0].options, self.sources.iter().map(Source::bytes).sum::<u64>());
        self.with_lists(rows, 0, |lists, arena| {
            compare::renamed(lists, arena, bytes as usize, options, outcome)
        })
    }

    /// The records around the first difference.
    pub(super) fn context(&self, outcome: &Diff) -> Result<Vec<Neighbour>, Error> {
        self.with_lists([&[], &[]], 0, |lists, _| list::context(lists, outcome))
    }

    fn with_lists<T>(
        &self,
        rows: [&[Row<'_>]; 2],
        first: usize,
        work: impl for<'a> FnOnce(&mut [List<'a>; 2], &'a Bump) -> T,
    ) -> Result<T, Error> {
        let (arena, failure) = (Bump::new(), RefCell::new(None));
        let mut lists = [0, 1].map(|side| {
            let (source, scanned, arena, failure) =
                (&self.sources[side], &self.scanned[side], &arena, &failure);
            let read = move |index: usize| {
                let record = scanned
                    .range_of(index)
                    .map_err(Error::from)
                    .and_then(|range| source.reread(range, arena));
                record.unwrap_or_else(|error| {
                    failure.replace(Some(error));
                    arena.alloc(Node::new(Value::Null))
                })
            };
            let known = RefCell::new(HashMap::default());
            let fetch =
                Box::new(move |index| *known.borrow_mut().entry(index).or_insert_with(|| read(index)));
            let whole =
                Whole { count: scanned.kept(), first, index_of: Box::new(|place| scanned.index_of(place)) };
            List::streamed(
                self.mode,
                rows[side].iter().map(|row| row.reduced(scanned.place_of(row.index()))),
                whole,
                fetch,
            )
        });
        let result = work(&mut lists, &arena);
        failure.take().map_or(Ok(result), Err)
    }
}
