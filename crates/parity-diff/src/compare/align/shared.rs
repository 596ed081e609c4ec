//! Finds the items that two sequences share. Only their content decides how hard it searches, and never a clock.

use std::hash::Hash;

use similar::{Algorithm, DiffTag};

/// The usual search limits its own work to about `n × √n` steps for `n` items, which is affordable up to here.
const MAX_ITEMS: usize = 4_000_000;
/// Longer sequences are aligned only if an exact search takes at most this many steps, and four for each item.
const MAX_STEPS: usize = 200_000_000;

/// The places of equal items in each sequence, in order.
pub(super) fn pairs<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<(usize, usize)> {
    pairs_within(old, new, MAX_ITEMS, MAX_STEPS)
}

fn pairs_within<T: Eq + Hash>(old: &[T], new: &[T], items: usize, steps: usize) -> Vec<(usize, usize)> {
    let head = equal_length(old.iter(), new.iter());
    let tail = equal_length(old[head..].iter().rev(), new[head..].iter().rev());
    let middles = [old, new].map(|side| &side[head..side.len() - tail]);
    let length = middles[0].len() + middles[1].len();
    let algorithm = if length <= items {
        Algorithm::Myers
    } else if can_be_aligned(middles, steps + 4 * length) {
        Algorithm::RawMyers
    } else {
        let ends = (old.len() - tail..old.len()).zip(new.len() - tail..);
        return (0..head).zip(0..).chain(ends).collect();
    };
    let ops = similar::capture_diff_slices(algorithm, old, new);
    let shared = ops.iter().filter(|op| op.tag() == DiffTag::Equal);
    shared.flat_map(|op| op.old_range().zip(op.new_range())).collect()
}

fn equal_length<T: Eq>(old: impl Iterator<Item = T>, new: impl Iterator<Item = T>) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).count()
}

/// Whether Myers' search reaches both ends in so many steps. The library can be stopped only by a clock.
fn can_be_aligned<T: Eq>([old, new]: [&[T]; 2], mut steps: usize) -> bool {
    // How far into `old` the edits so far can reach, by how many of them are removals.
    let mut reach: Vec<usize> = Vec::new();
    for edits in 0_usize.. {
        reach.push(0);
        for removals in (0..=edits).rev() {
            let after_removal = removals.checked_sub(1).map_or(0, |fewer| reach[fewer] + 1);
            let left = reach[removals].max(after_removal);
            let right = left + edits - 2 * removals;
            let equal = equal_length(old.iter().skip(left), new.iter().skip(right));
            if left + equal >= old.len() && right + equal >= new.len() {
                return true;
            }
            let Some(rest) = steps.checked_sub(equal + 1) else { return false };
            (reach[removals], steps) = (left + equal, rest);
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::pairs_within;

    #[test]
    fn long_sequences_with_few_edits_are_aligned_as_short_ones_are() {
        let old: Vec<_> = (0..1000).collect();
        let mut new = old.clone();
        new[10..900].rotate_left(5);
        new.swap(950, 951);
        let pairs = pairs_within(&old, &new, 0, 0);
        assert_eq!(pairs.len(), 994);
        assert_eq!(pairs, pairs_within(&old, &new, usize::MAX, 0));
    }

    #[test]
    fn past_the_steps_only_the_common_ends_are_paired() {
        let old: Vec<_> = (0..1000).collect();
        let mut new = old.clone();
        new[2..999].rotate_left(400);
        assert_eq!(pairs_within(&old, &new, 0, 0), [(0, 0), (1, 1), (999, 999)]);
        assert_eq!(pairs_within(&old, &new, 0, 1_000_000).len(), 600);
    }
}
