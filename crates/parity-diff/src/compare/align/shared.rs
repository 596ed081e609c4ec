//! Finds the items that two sequences share. Only their content decides how hard it searches, and never a clock.

use std::hash::Hash;

use similar::{Algorithm, DiffTag};

/// The work that a search may take, besides a few steps for each item. It is enough for 300,000 shuffled items.
const MAX_STEPS: usize = 200_000_000;
const STEPS_PER_ITEM: usize = 4;
/// The library tries at least this many edits before it settles for the furthest point that they reach.
const MIN_EDITS: usize = 256;

/// The places of equal items in each sequence, in order. Past the budget, only those at the start and at the end.
pub(super) fn pairs<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<(usize, usize)> {
    pairs_within(old, new, MAX_STEPS)
}

fn pairs_within<T: Eq + Hash>(old: &[T], new: &[T], steps: usize) -> Vec<(usize, usize)> {
    let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let middles = [&old[head..], &new[head..]];
    if !can_be_aligned(middles, steps + STEPS_PER_ITEM * (old.len() + new.len())) {
        let tail = equal_tail(middles);
        return (0..head).zip(0..).chain((old.len() - tail..old.len()).zip(new.len() - tail..)).collect();
    }
    let ops = similar::capture_diff_slices(Algorithm::Myers, old, new);
    let shared = ops.iter().filter(|op| op.tag() == DiffTag::Equal);
    shared.flat_map(|op| op.old_range().zip(op.new_range())).collect()
}

fn equal_tail<T: Eq>([old, new]: [&[T]; 2]) -> usize {
    old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count()
}

/// Only a clock can stop the library, so this counts the steps of a search like its own: Myers' from the end, which
/// after `√n` edits goes on from the furthest point.
fn can_be_aligned<T: Eq>(mut sides: [&[T]; 2], mut steps: usize) -> bool {
    while sides.iter().all(|side| !side.is_empty()) {
        let [old, new] = sides;
        // How many of `old`'s items the edits so far can pass, by how many of those edits are removals.
        let mut passed: Vec<usize> = Vec::new();
        for edits in 0..=(old.len() + new.len()).isqrt().max(MIN_EDITS) {
            passed.push(0);
            for removals in (0..=edits).rev() {
                let start =
                    passed[removals].max(removals.checked_sub(1).map_or(0, |fewer| passed[fewer] + 1));
                let rest = [(old, start), (new, start + edits - 2 * removals)]
                    .map(|(side, passed)| &side[..side.len().saturating_sub(passed)]);
                let equal = equal_tail(rest);
                let rest = rest.map(|side| &side[..side.len() - equal]);
                if rest[0].len() + rest[1].len() < sides[0].len() + sides[1].len() {
                    sides = rest;
                }
                let Some(left) = steps.checked_sub(equal + 1) else { return false };
                (passed[removals], steps) = (start + equal, left);
            }
            if sides.iter().all(|side| side.is_empty()) {
                break;
            }
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::pairs_within;

    #[test]
    fn a_few_edits_need_only_the_steps_that_each_item_brings() {
        let old: Vec<_> = (0..1000).collect();
        let mut new = old.clone();
        new[10..900].rotate_left(5);
        new.swap(950, 951);
        assert_eq!(pairs_within(&old, &new, 0).len(), 994);
    }

    #[test]
    fn past_the_budget_only_the_common_ends_are_paired() {
        let old: Vec<_> = (0..1000).collect();
        let mut new = old.clone();
        new[2..999].rotate_left(100);
        assert_eq!(pairs_within(&old, &new, 0), [(0, 0), (1, 1), (999, 999)]);
        assert_eq!(pairs_within(&old, &new, 1_000_000).len(), 900);
    }
}
