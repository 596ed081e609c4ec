//! Compares two unordered tables under `rename` without loading the records whose identifiers plainly correspond.
//!
//! Two records that alone look alike but for their identifiers must pair, and so must those identifiers. Such a pair
//! is taken out, unless one of its identifiers has another partner too, or stands in a record that has no sure pair.

use foldhash::{HashMap, HashSet};
use sha2::{Digest as _, Sha256};

use super::explain::Explainer;
use super::row::Row;
use super::scan::{self, Scanned};
use super::source::Source;
use crate::canonical::Digest;
use crate::node::{Mode, RuleIndex};
use crate::store::Buckets;
use crate::{Diff, TraceSummary, hidden};

/// `rule` is the one that frees the order. `None` if the tables are better loaded, which also says what is wrong with them.
pub(super) fn compare(sources: &[Source<'_>; 2], rule: RuleIndex, mut outcome: Diff) -> Option<Diff> {
    let read = |source| {
        let mut rows = Buckets::new(1);
        let scanned = scan::scan(source, None, &mut rows).ok()?;
        let mut bytes = Vec::new();
        rows.read(0, &mut bytes).ok().map(|()| (scanned, bytes))
    };
    let [(legacy, old), (candidate, new)] = [read(&sources[0])?, read(&sources[1])?];
    let (scanned, rows) = ([legacy, candidate], [&old, &new].map(|bytes| Vec::from_iter(Row::all(bytes))));
    let settled = settled_pairs(&rows);
    (settled.len() * 2 >= rows[0].len()).then_some(())?;
    let mut is_settled = rows.each_ref().map(|rows| vec![false; rows.len()]);
    for [old, new] in settled.iter().copied() {
        (is_settled[0][old], is_settled[1][new]) = (true, true);
        rows[0][old].count_hidden(rows[1][new], &mut outcome.usage);
    }
    outcome.usage[usize::from(rule)].hidden +=
        settled.windows(2).filter(|pairs| pairs[1][1] < pairs[0][1]).count();
    scanned.iter().for_each(|side| outcome.add_usage(&side.tally.usage));
    outcome.add_remainder(scanned.each_ref().map(|side| side.tally.remainder));
    hidden::tally(&scanned[0].tally.of_ignored, &scanned[1].tally.of_ignored, &mut outcome.usage);
    let others = [0, 1].map(|side| {
        Vec::from_iter(rows[side].iter().zip(&is_settled[side]).filter(|(_, is)| !**is).map(|(row, _)| *row))
    });
    let explainer = Explainer::new(sources, &scanned, Mode::Unordered(rule), false);
    let of_others = explainer.renamed([&others[0], &others[1]], &mut outcome).ok()??;
    let mut digests = Vec::from_iter(settled.iter().map(|[old, _]| rows[0][*old].digest()));
    digests.sort_unstable();
    let of_settled =
        Sha256::new_with_prefix(Vec::from_iter(digests.iter().flatten().flat_map(|half| half.to_le_bytes())));
    outcome.trace = Some(TraceSummary {
        records: scanned.each_ref().map(Scanned::kept),
        sha256: of_others.map(|more| hex::encode(of_settled.clone().chain_update(more).finalize())),
        first_divergence: outcome.first_blocking().map(|difference| difference.path.clone()),
        context: explainer.context(&outcome).ok()?,
    });
    // The identity of the differences that are not listed needs every record.
    (outcome.unlisted_count() == 0).then_some(outcome)
}

/// The places of the rows that can be taken out, in legacy's order.
fn settled_pairs(rows: &[Vec<Row<'_>>; 2]) -> Vec<[usize; 2]> {
    // For each digest and each side, how many rows have it, and the place of one.
    let mut alike: HashMap<Digest, [(u32, u32); 2]> = HashMap::default();
    alike.reserve(rows[0].len());
    for (side, rows) in rows.iter().enumerate() {
        for (row, place) in rows.iter().zip(0..) {
            let (count, latest) = &mut alike.entry(row.digest()).or_default()[side];
            (*count, *latest) = (*count + 1, place);
        }
    }
    let ids = |side: usize, place: usize| rows[side][place].ids();
    let mut pairs: Vec<_> = alike
        .into_values()
        .filter(|sides| sides.iter().all(|(count, _)| *count == 1))
        .map(|it| it.map(|(_, place)| place as usize))
        .collect();
    pairs.retain(|[old, new]| rows[0][*old].is_plain() && rows[1][*new].is_plain());
    pairs.sort_unstable();
    let mut is_doubtful = rows.each_ref().map(|rows| vec![true; rows.len()]);
    for (own, other) in [(0, 1), (1, 0)] {
        let mut partners = HashMap::default();
        partners.reserve(pairs.len());
        for pair in &pairs {
            let mut both = ids(own, pair[own]).iter().zip(ids(other, pair[other]));
            is_doubtful[own][pair[own]] =
                !both.all(|(own, other)| *partners.entry(own).or_insert(other) == other);
        }
    }
    for [old, new] in pairs.iter().copied() {
        let either = is_doubtful[0][old] || is_doubtful[1][new];
        (is_doubtful[0][old], is_doubtful[1][new]) = (either, either);
    }
    for (side, is_doubtful) in is_doubtful.iter().enumerate() {
        let doubtful: HashSet<_> =
            (0..is_doubtful.len()).filter(|at| is_doubtful[*at]).flat_map(|at| ids(side, at)).collect();
        pairs.retain(|pair| ids(side, pair[side]).iter().all(|id| !doubtful.contains(id)));
    }
    pairs
}
