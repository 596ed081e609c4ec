//! A record reduced to what pairing needs, as bytes that can lie on disk.

use crate::canonical::{self, Digest};
use crate::compare::list::{Item, Reduced};
use crate::hidden::{self, Trace, Usage};

/// Where each part begins. The traces are followed by the values under `tolerance` and `fuzzy`.
const LENGTH: usize = 0;
const INDEX: usize = 4;
const KEY: usize = 8;
const DIGEST: usize = 16;
const TRACE_COUNT: usize = 32;
const TRACES: usize = 36;

#[derive(Clone, Copy)]
pub(super) struct Row<'r>(pub(super) &'r [u8]);

/// The parts of the next row.
#[derive(Default)]
pub(super) struct RowWriter {
    /// All that must be the same in an equal record.
    pub(super) form: Vec<u8>,
    pub(super) traces: Vec<Trace>,
    pub(super) loose: Vec<u8>,
}

impl RowWriter {
    pub(super) fn finish(&mut self, index: u32, key: u64, out: &mut Vec<u8>) {
        let mut head = [0; TRACES];
        let length = TRACES + 8 * self.traces.len() + self.loose.len();
        head[LENGTH..INDEX].copy_from_slice(&(length as u32).to_le_bytes());
        head[INDEX..KEY].copy_from_slice(&index.to_le_bytes());
        head[KEY..DIGEST].copy_from_slice(&key.to_le_bytes());
        head[DIGEST..TRACE_COUNT]
            .copy_from_slice(canonical::digest(&self.form).map(u64::to_le_bytes).as_flattened());
        head[TRACE_COUNT..].copy_from_slice(&(self.traces.len() as u32).to_le_bytes());
        out.extend_from_slice(&head);
        self.traces.drain(..).for_each(|trace| out.extend_from_slice(&trace.to_bytes()));
        out.append(&mut self.loose);
        self.form.clear();
    }
}

/// For rows that were numbered within their block.
pub(super) fn add_to_indexes(mut rows: &mut [u8], first: u32) {
    while !rows.is_empty() {
        let (index, length) = (Row(rows).index() + first, Row(rows).number(LENGTH));
        rows[INDEX..KEY].copy_from_slice(&index.to_le_bytes());
        rows = &mut rows[length as usize..];
    }
}

impl<'r> Row<'r> {
    /// The whole rows at the start of these bytes.
    pub(super) fn all(mut bytes: &'r [u8]) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let row;
            (row, bytes) = bytes.split_at_checked(u32::from_le_bytes(*bytes.first_chunk()?) as usize)?;
            Some(Self(row))
        })
    }

    /// Its record's place in the table as written.
    pub(super) fn index(self) -> u32 {
        self.number(INDEX)
    }

    pub(super) fn key(self) -> u64 {
        u64::from_le_bytes(self.bytes(KEY))
    }

    pub(super) fn digest(self) -> Digest {
        [DIGEST, DIGEST + 8].map(|at| u64::from_le_bytes(self.bytes(at)))
    }

    pub(super) fn loose(self) -> &'r [u8] {
        &self.0[self.traces_end()..]
    }

    /// Under `rename`, a row has this flag and its identifiers in place of its loose values. It is plain if all
    /// that is left to compare of it is its identifiers, in their order.
    pub(super) fn is_plain(self) -> bool {
        self.loose().last() == Some(&1)
    }

    pub(super) fn ids(self) -> &'r [[u8; 16]] {
        self.loose().as_chunks().0
    }

    /// What the table's SHA-256 takes of it.
    pub(super) fn write_normalised(self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.0[DIGEST..TRACE_COUNT]);
        out.extend_from_slice(self.loose());
    }

    /// Counts what the rules hid between it and an equal row.
    pub(super) fn count_hidden(self, other: Self, usage: &mut [Usage]) {
        let pairs = || self.traces().zip(other.traces());
        if self.traces_end() == other.traces_end() && pairs().all(|(old, new)| old.rule() == new.rule()) {
            pairs().for_each(|(old, new)| usage[old.rule()].hidden += usize::from(old != new));
        } else {
            hidden::tally(&Vec::from_iter(self.traces()), &Vec::from_iter(other.traces()), usage);
        }
    }

    /// `place` does not count the ignored records.
    pub(super) fn reduced(self, place: u32) -> Reduced<'r, impl Iterator<Item = Trace>> {
        let item = Item::new(self.digest(), self.key(), (self.index(), place), !self.loose().is_empty());
        Reduced { item, traces: self.traces(), loose: self.loose() }
    }

    fn traces(self) -> impl Iterator<Item = Trace> {
        self.0[TRACES..self.traces_end()].as_chunks().0.iter().map(|bytes| Trace::from_bytes(*bytes))
    }

    fn traces_end(self) -> usize {
        TRACES + 8 * self.number(TRACE_COUNT) as usize
    }

    fn number(self, at: usize) -> u32 {
        u32::from_le_bytes(self.bytes(at))
    }

    fn bytes<const N: usize>(self, at: usize) -> [u8; N] {
        self.0[at..].first_chunk().copied().unwrap_or([0; N])
    }
}
