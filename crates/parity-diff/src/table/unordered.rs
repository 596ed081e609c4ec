//! Pairs the rows of two tables whose order does not count, a bucket at a time.
//!
//! Equal records have one digest, and so lie in one bucket. This only takes out the pairs that are surely
//! equal. What remains is judged as any list is.

use foldhash::HashMap;
use sha2::{Digest as _, Sha256};

use super::explain::Explainer;
use super::row::Row;
use crate::canonical::Canon;
use crate::compare::loose;
use crate::hidden::Usage;
use crate::input::MAX_LOADED_BYTES;
use crate::node::RuleIndex;
use crate::rule::Rule;
use crate::store::Buckets;
use crate::{Diff, Error, parallel};

/// What one bucket gave.
#[derive(Default)]
struct Paired {
    normalised: [Vec<u8>; 2],
    /// The indexes of equal records.
    pairs: Vec<[u32; 2]>,
    usage: Vec<Usage>,
    leftovers: [Vec<u8>; 2],
}

/// `rule` is the one that frees the order. Returns the SHA-256 of each side.
pub(super) fn compare(
    rows: [Buckets; 2],
    rule: RuleIndex,
    explainer: &Explainer<'_>,
    outcome: &mut Diff,
) -> Result<[Sha256; 2], Error> {
    let (rules, count) = (explainer.sources[0].options.rules, rows[0].len());
    let has_key = !Canon { rules, labels: &[] }.key_fields(explainer.mode).is_empty();
    // The rows that may pair with each other have this in common.
    let group = |row: Row<'_>| if has_key { row.key() } else { row.digest()[0] };
    let (mut hashers, mut leftovers) =
        ([Sha256::new(), Sha256::new()], [Buckets::new(count), Buckets::new(count)]);
    // For each of legacy's records, one more than its partner's index.
    let mut partners = vec![0u32; explainer.scanned[0].written as usize];
    let mut buckets = 0..count;
    parallel::in_order(
        explainer.sources[0].bytes(),
        |_: &mut [Vec<u8>; 2]| buckets.next(),
        |bytes, bucket| {
            bytes.iter_mut().for_each(Vec::clear);
            rows.iter().zip(&mut *bytes).try_for_each(|(rows, bytes)| rows.read(bucket, bytes))?;
            Ok::<_, Error>(pair(bytes, rules))
        },
        |paired| {
            paired.pairs.iter().for_each(|[old, new]| partners[*old as usize] = new + 1);
            outcome.add_usage(&paired.usage);
            for (side, leftovers) in leftovers.iter_mut().enumerate() {
                hashers[side].update(&paired.normalised[side]);
                Row::all(&paired.leftovers[side])
                    .try_for_each(|row| leftovers.push(leftovers.for_hash(group(row)), row.0))?;
            }
            Ok(())
        },
    )?;
    partners.retain(|partner| *partner > 0);
    outcome.usage[usize::from(rule)].hidden += partners.windows(2).filter(|pair| pair[1] < pair[0]).count();
    drop((partners, rows));
    explain(&by_place(leftovers, group, explainer)?, explainer, outcome)?;
    Ok(hashers)
}

fn pair(bytes: &[Vec<u8>; 2], rules: &[&Rule]) -> Paired {
    let mut paired = Paired { usage: vec![Usage::default(); rules.len()], ..Paired::default() };
    let mut sorted = [0, 1].map(|side| sorted(&bytes[side], &mut paired.normalised[side]));
    let mut rest = sorted.each_mut().map(|rows| &mut rows[..]);
    while let Some(least) = rest.iter().filter_map(|rest| rest.first()).map(|row| row.digest()).min() {
        let [old, new] = rest.each_mut().map(|rest| {
            let length = rest.iter().take_while(|row| row.digest() == least).count();
            rest.split_off_mut(..length).unwrap_or_default()
        });
        let count = match old.first() {
            Some(first) if !first.loose().is_empty() => {
                if are_all_close(old, new, rules) {
                    old.len()
                } else {
                    0
                }
            }
            _ => old.len().min(new.len()),
        };
        for (old, new) in old.iter().zip(&*new).take(count) {
            paired.pairs.push([old.index(), new.index()]);
            old.count_hidden(*new, &mut paired.usage);
        }
        for (rows, leftovers) in [old, new].into_iter().zip(&mut paired.leftovers) {
            rows[count..].iter().for_each(|row| leftovers.extend_from_slice(row.0));
        }
    }
    paired
}

/// By digest, and then by what else `normalised` is given of each.
fn sorted<'r>(bytes: &'r [u8], normalised: &mut Vec<u8>) -> Vec<Row<'r>> {
    let rows: Vec<_> = Row::all(bytes).collect();
    // Plain numbers sort fastest, so the low bits of each digest give way to the row's place.
    let bits = u64::BITS - (rows.len() as u64).leading_zeros();
    let mut keys: Vec<u64> =
        rows.iter().zip(0..).map(|(row, at)| row.digest()[0] >> bits << bits | at).collect();
    keys.sort_unstable();
    let mut sorted = Vec::with_capacity(rows.len());
    for alike in keys.chunk_by(|left, right| left >> bits == right >> bits) {
        let start = sorted.len();
        sorted.extend(alike.iter().map(|key| rows[(key & ((1 << bits) - 1)) as usize]));
        if alike.len() > 1 {
            sorted[start..].sort_by_key(|row| (row.digest(), row.loose()));
        }
    }
    sorted.iter().for_each(|row| row.write_normalised(normalised));
    sorted
}

/// Whether they pair off in the order of their values. Taking out only some could spoil a pairing of the others.
fn are_all_close<'r>(old: &mut [Row<'r>], new: &mut [Row<'r>], rules: &[&Rule]) -> bool {
    if old.len() > 1 && old.len() == new.len() {
        [&mut *old, &mut *new]
            .into_iter()
            .for_each(|rows| rows.sort_by_cached_key(|row| loose::rank(row.loose())));
    }
    old.len() == new.len()
        && old.iter().zip(new).all(|(old, new)| loose::are_surely_close(old.loose(), new.loose(), rules))
}

/// Moves each group, whole, to the bucket for the place at which it first stands. So differences are found in order.
fn by_place(
    leftovers: [Buckets; 2],
    group: impl Fn(Row<'_>) -> u64,
    explainer: &Explainer<'_>,
) -> Result<[Buckets; 2], Error> {
    let step = explainer.batch_rows().div_ceil(2);
    let count = explainer.scanned[0].kept().max(explainer.scanned[1].kept()) / step + 1;
    let mut placed = [Buckets::new(count), Buckets::new(count)];
    for bucket in 0..leftovers[0].len() {
        let mut firsts: HashMap<u64, (usize, u32)> = HashMap::default();
        for (side, placed) in placed.iter_mut().enumerate() {
            let mut bytes = Vec::new();
            leftovers[side].read(bucket, &mut bytes)?;
            for row in Row::all(&bytes) {
                let own = (side, explainer.scanned[side].place_of(row.index()));
                firsts.entry(group(row)).and_modify(|first| *first = own.min(*first)).or_insert(own);
            }
            Row::all(&bytes).try_for_each(|row| placed.push(firsts[&group(row)].1 as usize / step, row.0))?;
        }
    }
    Ok(placed)
}

fn explain(leftovers: &[Buckets; 2], explainer: &Explainer<'_>, outcome: &mut Diff) -> Result<(), Error> {
    let (mut bytes, mut count) = ([Vec::new(), Vec::new()], 0);
    for bucket in 0..leftovers[0].len() {
        for (leftovers, bytes) in leftovers.iter().zip(&mut bytes) {
            let start = bytes.len();
            leftovers.read(bucket, bytes)?;
            count += Row::all(&bytes[start..]).count();
        }
        if count == 0 || (count < 2 * explainer.batch_rows() && bucket + 1 < leftovers[0].len()) {
            continue;
        }
        let mut rows = bytes.each_ref().map(|bytes| Vec::from_iter(Row::all(bytes)));
        rows.iter_mut().for_each(|rows| rows.sort_unstable_by_key(|row| row.index()));
        let loose = rows[0].iter().filter(|row| !row.loose().is_empty()).count() as u64;
        if loose * explainer.record_bytes() > MAX_LOADED_BYTES {
            return Err(Error::Limit(format!(
                "too many rows share a key, or differ only under `tolerance` or `fuzzy` (the limit is {} MiB); \
                 give `unordered` a `key:` that tells them apart",
                MAX_LOADED_BYTES >> 20
            )));
        }
        explainer.batch([&rows[0], &rows[1]], 0, outcome)?;
        bytes.iter_mut().for_each(Vec::clear);
        count = 0;
    }
    Ok(())
}
