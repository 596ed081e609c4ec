//! Aligns two sequences, so that one lost item is one difference and not a cascade.

mod shared;

use std::hash::Hash;
use std::ops::Range;

use foldhash::HashSet;

use super::judge::Judge;
use super::list::List;

/// How many items are passed over, on both sides together, in search of the next equal pair.
const LOOK_AHEAD: usize = 64;

/// What lies between the parts that two sequences share, as ranges of each.
pub(crate) type Runs = Vec<(Range<usize>, Range<usize>)>;

pub(crate) fn unequal_runs<T: Eq + Hash>(old: &[T], new: &[T]) -> Runs {
    if old == new {
        return Vec::new();
    }
    // Items that the other side lacks altogether cannot be shared, and only slow the search.
    let [old_places, new_places] = [(old, new), (new, old)].map(|(own, other)| {
        let other: HashSet<&T> = other.iter().collect();
        (0..own.len()).filter(|place| other.contains(&own[*place])).collect::<Vec<_>>()
    });
    let [old_items, new_items] = [(old, &old_places), (new, &new_places)]
        .map(|(items, places)| places.iter().map(|place| &items[*place]).collect::<Vec<_>>());
    let shared = shared::pairs(&old_items, &new_items).into_iter();
    let mut pairs: Vec<_> = shared.map(|(old, new)| (old_places[old], new_places[new])).collect();
    if pairs.len() < old.len() {
        pairs = as_subsequence(old.len(), new.len(), |left, right| old[left] == new[right]).unwrap_or(pairs);
    }
    between(pairs, old.len(), new.len())
}

/// Aligns the items at `places`. The runs index into `places`.
pub(super) fn items(lists: &[List<'_>; 2], places: &[Vec<usize>; 2], judge: &Judge<'_>) -> Runs {
    let item = |side: usize, at: usize| &lists[side].items[places[side][at]];
    let [old, new] =
        [0, 1].map(|side| (0..places[side].len()).map(|at| item(side, at).digest).collect::<Vec<_>>());
    if !(0..old.len()).any(|at| item(0, at).is_loose) {
        return unequal_runs(&old, &new);
    }
    // Closeness is not transitive, so it has no hash, and the usual algorithms do not apply.
    let is_equal = |left: usize, right: usize| {
        judge.spend(1);
        old[left] == new[right] && lists[0].is_close(places[0][left], &lists[1], places[1][right], judge)
    };
    let pairs = as_subsequence(old.len(), new.len(), is_equal).unwrap_or_else(|| {
        // Searching ahead can wander off among values that are all alike, where staying in step would not.
        let in_step: Vec<_> =
            (0..old.len().min(new.len())).filter(|at| is_equal(*at, *at)).map(|at| (at, at)).collect();
        let searched = resynchronise(old.len(), new.len(), is_equal, judge);
        if searched.len() > in_step.len() && !judge.is_exhausted() { searched } else { in_step }
    });
    between(pairs, old.len(), new.len())
}

/// The pairs, if the candidate only added items. `extra: review` depends on that being found.
pub(super) fn as_subsequence(
    old: usize,
    new: usize,
    is_equal: impl Fn(usize, usize) -> bool,
) -> Option<Vec<(usize, usize)>> {
    let mut next = 0;
    let pairs = (0..old).map(|left| {
        let right = (next..(new + left + 1).checked_sub(old)?).find(|right| is_equal(left, *right))?;
        next = right + 1;
        Some((left, right))
    });
    pairs.collect()
}

/// Goes on from each mismatch at the nearest equal pair.
fn resynchronise(
    old: usize,
    new: usize,
    is_equal: impl Fn(usize, usize) -> bool,
    judge: &Judge<'_>,
) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    let (mut left, mut right) = (0, 0);
    while left < old && right < new {
        let reach = if judge.is_exhausted() { 0 } else { LOOK_AHEAD };
        let mut ahead = (0..=reach).flat_map(|distance| {
            (0..=distance).map(move |skipped| (left + skipped, right + distance - skipped))
        });
        let found = ahead.find(|(left, right)| *left < old && *right < new && is_equal(*left, *right));
        pairs.extend(found);
        (left, right) = found.map_or((left + 1, right + 1), |(left, right)| (left + 1, right + 1));
    }
    pairs
}

fn between(pairs: Vec<(usize, usize)>, old: usize, new: usize) -> Runs {
    let mut runs = Vec::new();
    let mut next = (0, 0);
    for (left, right) in pairs.into_iter().chain([(old, new)]) {
        if (left, right) != next {
            runs.push((next.0..left, next.1..right));
        }
        next = (left + 1, right + 1);
    }
    runs
}
