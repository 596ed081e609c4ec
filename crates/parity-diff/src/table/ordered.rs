//! Compares the rows of two tables whose order counts, a stretch at a time.
//!
//! No cut between two stretches can hide a difference: two tables that are equal are equal row by row.

use foldhash::HashMap;
use sha2::{Digest as _, Sha256};

use super::explain::Explainer;
use super::row::Row;
use crate::canonical::Digest;
use crate::compare::loose;
use crate::node::Mode;
use crate::store::{Buckets, Store};
use crate::{Diff, Error};

/// How many rows of a side are held at once. Lanes may run through a whole table, so they need all of it.
const MAX_HELD: usize = 20_000_000;
/// How many equal rows, one after another, show that the sides are in step again.
const IN_STEP: usize = 8;

/// Returns the SHA-256 of each side.
pub(super) fn compare(
    rows: [Buckets; 2],
    explainer: &Explainer<'_>,
    outcome: &mut Diff,
) -> Result<[Sha256; 2], Error> {
    let [legacy, candidate] = rows.map(Buckets::into_store);
    let (stores, rules) = ([legacy?, candidate?], explainer.sources[0].options.rules);
    let totals = explainer.scanned.each_ref().map(|side| side.kept());
    let is_interleaved = matches!(explainer.mode, Mode::Interleaved(_));
    if is_interleaved && totals[0].max(totals[1]) > MAX_HELD {
        return Err(Error::Limit(format!(
            "the table has more than the limit of {MAX_HELD} records for `interleaved`"
        )));
    }
    let mut window = if is_interleaved { MAX_HELD } else { explainer.batch_rows() };
    let (mut hashers, mut offsets, mut done) = ([Sha256::new(), Sha256::new()], [0; 2], [0; 2]);
    while done != totals {
        let wanted = [0, 1].map(|side| window.min(totals[side] - done[side]));
        let read = |side: usize| read_rows(&stores[side], offsets[side], wanted[side], totals[side]);
        let bytes = [read(0)?, read(1)?];
        let mut rows = [0, 1].map(|side| Vec::from_iter(Row::all(&bytes[side]).take(wanted[side])));
        let is_equal = |(old, new): &(&Row<'_>, &Row<'_>)| {
            old.digest() == new.digest() && loose::are_surely_close(old.loose(), new.loose(), rules)
        };
        let equal = rows[0].iter().zip(&rows[1]).take_while(is_equal).count();
        let is_last = [0, 1].iter().all(|side| done[*side] + wanted[*side] == totals[*side]);
        if !is_interleaved && wanted == [equal; 2] {
            rows[0].iter().zip(&rows[1]).for_each(|(old, new)| old.count_hidden(*new, &mut outcome.usage));
        } else {
            let ends = if is_last { Some(wanted) } else { cut(&rows, window) };
            // A cut out of step would make rows seem lost that the candidate has, after those that it gained.
            if ends.is_none() && outcome.reviews_extras() && window < MAX_HELD {
                window *= 2;
                continue;
            }
            let ends = ends.unwrap_or(wanted);
            rows.iter_mut().zip(ends).for_each(|(rows, end)| rows.truncate(end));
            explainer.batch([&rows[0], &rows[1]], done[0], outcome)?;
        }
        for (side, rows) in rows.iter_mut().enumerate() {
            if is_interleaved {
                rows.sort_by_key(|row| row.key());
            }
            let mut normalised = Vec::new();
            rows.iter().for_each(|row| row.write_normalised(&mut normalised));
            hashers[side].update(normalised);
            offsets[side] += rows.iter().map(|row| row.0.len() as u64).sum::<u64>();
            done[side] += rows.len();
        }
    }
    Ok(hashers)
}

/// At least `wanted` rows from this offset on, of the `total` in the store.
fn read_rows(store: &Store<'_>, offset: u64, wanted: usize, total: usize) -> Result<Vec<u8>, Error> {
    let mut length = (store.len() / total.max(1) as u64 + 2) * wanted as u64;
    loop {
        let bytes = store.read(offset..offset + length)?;
        if Row::all(&bytes).count() >= wanted {
            return Ok(bytes);
        }
        length *= 2;
    }
}

/// The last place at which the sides are in step, unless that is too early to get on.
fn cut([old, new]: &[Vec<Row<'_>>; 2], window: usize) -> Option<[usize; 2]> {
    let mut places: HashMap<Digest, Option<usize>> = HashMap::default();
    for (at, row) in new.iter().enumerate() {
        places.entry(row.digest()).and_modify(|place| *place = None).or_insert(Some(at));
    }
    let in_step = (IN_STEP..=old.len()).rev().find_map(|end| {
        let other_end = (*places.get(&old[end - 1].digest())?)? + 1;
        let mut pairs = old[end - IN_STEP..end].iter().zip(&new[other_end.checked_sub(IN_STEP)?..]);
        pairs.all(|(old, new)| old.digest() == new.digest()).then_some([end, other_end])
    });
    in_step.filter(|[old, new]| 4 * old.max(new) >= window)
}
