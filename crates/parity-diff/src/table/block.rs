//! The rows that one block of records gives.

use std::ops::Range;

use super::row::RowWriter;
use crate::Remainder;
use crate::canonical::{self, Canon, View};
use crate::compare::loose;
use crate::hash::quick;
use crate::hidden::{self, Trace, Usage};
use crate::node::{Mode, Node};

#[derive(Default)]
pub(super) struct Tally {
    /// The indexes of the records that a rule leaves out, and their traces.
    pub(super) ignored: Vec<u32>,
    pub(super) of_ignored: Vec<Trace>,
    pub(super) usage: Vec<Usage>,
    pub(super) remainder: Remainder,
}

/// What one block gave. Its records are numbered from 0.
#[derive(Default)]
pub(super) struct Block {
    pub(super) rows: Vec<u8>,
    pub(super) places: Vec<Range<usize>>,
    pub(super) tally: Tally,
    pub(super) writer: RowWriter,
}

impl Block {
    /// Under `rename`, `canon` has one label, which every identifier gets.
    pub(super) fn add<'a>(&mut self, record: &'a Node<'a>, list: Mode, canon: Canon<'_>) {
        let (index, writer, tally) = (self.places.len() as u32, &mut self.writer, &mut self.tally);
        if tally.remainder != Remainder::Compared {
            tally.remainder = if record.has_content() { Remainder::Compared } else { Remainder::Erased };
        }
        if !record.is_kept() {
            tally.ignored.push(index);
            return hidden::collect(record, canon, &mut tally.of_ignored);
        }
        let has_ids = !canon.labels.is_empty();
        let is_in_order = has_ids && blank_ids(record, &mut writer.loose);
        let (key_length, is_loose) =
            canon.write_item(record, canon.key_fields(list), View::Skeleton, &mut writer.form);
        if !canon.rules.is_empty() {
            hidden::collect(record, canon, &mut writer.traces);
        }
        if has_ids {
            writer.loose.push((is_in_order && !is_loose).into());
        } else if is_loose {
            loose::write(record, canon, &mut writer.loose);
        }
        let key = match (&writer.form[..key_length], list) {
            ([], _) => 0,
            // The order of the lanes, which follows from this, is part of an identity.
            (key, Mode::Interleaved(_)) => canonical::digest(key)[0],
            (key, _) => quick(key),
        };
        writer.finish(index, key, &mut self.rows);
    }
}

/// Gives each identifier the first label, and adds its digest to `out`. Returns whether the record's order fixes theirs.
fn blank_ids(node: &Node<'_>, out: &mut Vec<u8>) -> bool {
    if let Mode::Renamed(rule) = node.mode.get() {
        node.id.set(Some(0));
        let mut form = node.plain_form();
        form.extend(rule.to_le_bytes());
        out.extend_from_slice(canonical::digest(&form).map(u64::to_le_bytes).as_flattened());
        return true;
    }
    let before = out.len();
    let unfixed = node.kept_children().filter(|child| !blank_ids(child, out)).count();
    unfixed == 0 && (node.mode.get() == Mode::Exact || out.len() == before)
}
