//! What stands for an item's index in the identity of a difference.
//!
//! An index varies with the order of a list, and with every other difference before it. A place is
//! told by legacy's side alone, so mending one difference leaves the others what they were.

use foldhash::HashMap;

use super::list::List;
use super::plan::Entry;
use crate::Identity;
use crate::identity::Identifier;
use crate::node::Mode;

/// It must be given a list's unequal entries in order.
#[derive(Default)]
pub(super) struct Places {
    lanes: HashMap<u64, Lane>,
    /// For each side's items, how many of the same lane come before. Empty until it is needed.
    in_lane: [Vec<usize>; 2],
}

/// The items among which order counts.
#[derive(Default)]
struct Lane {
    /// How many more items legacy has had so far than the candidate.
    lead: isize,
    /// Before which of legacy's items the latest extra stood, and how many stood there before it.
    last_extra: Option<(isize, usize)>,
}

impl Places {
    pub(super) fn of<'c>(
        &mut self,
        entry: &Entry,
        lists: &[List<'_>; 2],
        identifier: impl FnOnce() -> Identifier<'c>,
    ) -> Identity {
        let (side, at) = match *entry {
            Entry::Changed(old, _) | Entry::Missing(old) => (0, old),
            Entry::Extra(new) => (1, new),
        };
        let list = &lists[side];
        let item = || Identifier { is_exact: false, ..identifier() }.of(list.node(at));
        let key = list.items[at].key;
        let (position, item) = match list.mode {
            Mode::Unordered(_) => return item(),
            Mode::Interleaved(_) => {
                if self.in_lane[side].is_empty() {
                    self.in_lane[side] = places_in_lanes(list);
                }
                (self.in_lane[side][at], Some(item()))
            }
            _ => (lists[0].first() + at, None),
        };
        let (lane, mut position, mut among_extras) =
            (self.lanes.entry(key).or_default(), position.cast_signed(), 0);
        match entry {
            Entry::Changed(..) => {}
            Entry::Missing(_) => lane.lead += 1,
            Entry::Extra(_) => {
                position += lane.lead;
                among_extras = lane
                    .last_extra
                    .filter(|(before, _)| *before == position)
                    .map_or(0, |(_, count)| count + 1);
                (lane.lead, lane.last_extra) = (lane.lead - 1, Some((position, among_extras)));
            }
        }
        Identity::of(item).and(format!("{position}.{among_extras}"))
    }
}

fn places_in_lanes(list: &List<'_>) -> Vec<usize> {
    let mut counts: HashMap<u64, usize> = HashMap::default();
    let next = |key| {
        let count = counts.entry(key).or_default();
        std::mem::replace(count, *count + 1)
    };
    list.items.iter().map(|item| item.key).map(next).collect()
}
