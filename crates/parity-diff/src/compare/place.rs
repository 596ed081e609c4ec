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
pub(super) struct Places(HashMap<u64, Lane>);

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
        let (list, at) = match *entry {
            Entry::Changed(old, _) | Entry::Missing(old) => (&lists[0], old),
            Entry::Extra(new) => (&lists[1], new),
        };
        let item = || Identifier { is_exact: false, ..identifier() }.of(list.node(at));
        let key = list.items[at].key;
        let (position, item) = match list.mode {
            Mode::Unordered(_) => return item(),
            Mode::Interleaved(_) => {
                (list.items[..at].iter().filter(|earlier| earlier.key == key).count(), Some(item()))
            }
            _ => (at, None),
        };
        let (lane, mut position, mut among_extras) =
            (self.0.entry(key).or_default(), position.cast_signed(), 0);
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
