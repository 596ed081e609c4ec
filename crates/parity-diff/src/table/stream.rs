//! Compares one table of each side without loading either.

use bumpalo::Bump;
use sha2::Digest as _;

use super::columns::Columns;
use super::explain::Explainer;
use super::source::Source;
use super::{ordered, scan, unordered, whole};
use crate::node::Mode;
use crate::rule::{Action, Rule};
use crate::side::Fault;
use crate::store::Buckets;
use crate::{CompareOptions, Diff, Error, Format, Identity, Remainder, TraceSummary, hidden};

/// How much text gives one bucket its rows, so that those fit in the processor's cache.
const BUCKET_BYTES: u64 = if cfg!(test) { 200 } else { 256 << 10 };
const MAX_BUCKETS: u64 = 1024;

/// How the table's order counts, or `None` if the rules need all of it at once.
pub(super) fn mode(source: &Source<'_>) -> Option<Mode> {
    let (rules, arena, mut usage) = (source.options.rules, Bump::new(), source.no_usage());
    let is_streamable = |rule: &&Rule| rule.is_streamable(source.name.is_some().into());
    rules.iter().all(is_streamable).then_some(())?;
    let mode = source.marked(Vec::new(), &arena, &mut usage).ok()?.mode.get();
    let may_take_the_table = |rule: &Rule| {
        matches!(
            rule.action(),
            Some(Action::Ignore | Action::Exact | Action::Unordered { .. } | Action::Interleaved { .. })
        )
    };
    let fits = rules.iter().zip(usage).all(|(rule, usage)| usage.matched == 0 || may_take_the_table(rule));
    (fits && (!matches!(mode, Mode::Interleaved(_)) || is_plain_jsonl(source.options))).then_some(mode)
}

/// Such records have their own identities for what is not listed, and for what cannot be read.
pub(super) fn is_plain_jsonl(options: &CompareOptions<'_>) -> bool {
    let is_loose = |rule: &&Rule| matches!(rule.action(), Some(Action::Tolerance(_) | Action::Fuzzy(_)));
    options.format == Format::Jsonl && !options.rules.iter().any(is_loose)
}

/// The error has the side that it is of.
pub(super) fn compare(
    sources: &[Source<'_>; 2],
    mode: Mode,
    outcome: &mut Diff,
) -> Result<(), (usize, Fault)> {
    let mut usage = sources[0].no_usage();
    if !sources[0].marked(Vec::new(), &Bump::new(), &mut usage).map_err(|error| (0, error.into()))?.is_kept()
    {
        (0..2).for_each(|_| outcome.add_usage(&usage));
        outcome.add_remainder([Remainder::Erased; 2]);
        return Ok(());
    }
    let columns = Columns::of_both(sources);
    let mut rows = [buckets(sources, mode), buckets(sources, mode)];
    let mut scan = |side: usize| {
        scan::scan(&sources[side], columns.as_ref().map(|both| &both[side]), &mut rows[side])
            .map_err(|fault| (side, fault))
    };
    let scanned = [scan(0)?, scan(1)?];
    pair(sources, &scanned, rows, mode, outcome).map_err(|fault| (0, fault))
}

/// Enough of them to sort the rows of the larger side.
pub(super) fn buckets(sources: &[Source<'_>], mode: Mode) -> Buckets {
    let bytes = sources.iter().map(Source::bytes).max().filter(|_| matches!(mode, Mode::Unordered(_)));
    Buckets::new((bytes.unwrap_or(0) / BUCKET_BYTES).clamp(1, MAX_BUCKETS) as usize)
}

fn pair(
    sources: &[Source<'_>; 2],
    scanned: &[scan::Scanned; 2],
    rows: [Buckets; 2],
    mode: Mode,
    outcome: &mut Diff,
) -> Result<(), Fault> {
    let (options, unlisted_before) = (sources[0].options, outcome.unlisted_count());
    scanned.iter().for_each(|side| outcome.add_usage(&side.tally.usage));
    outcome.add_remainder(scanned.each_ref().map(|side| side.tally.remainder));
    hidden::tally(&scanned[0].tally.of_ignored, &scanned[1].tally.of_ignored, &mut outcome.usage);
    let explainer = Explainer::new(sources, scanned, mode, options.pairs_few && is_plain_jsonl(options));
    let hashers = match mode {
        Mode::Unordered(rule) => unordered::compare(rows, rule, &explainer, outcome)?,
        _ => ordered::compare(rows, &explainer, outcome)?,
    };
    if explainer.is_undecided.get() && outcome.blocking() == 0 {
        return Err(Error::Budget.into());
    }
    let sha256 = hashers.map(|hasher| hex::encode(hasher.finalize()));
    if outcome.unlisted_count() > unlisted_before {
        let of_side = |side: usize| match is_plain_jsonl(options) {
            true => Ok(Identity::of([&sha256[side]])),
            false => whole::identity(&sources[side], mode, buckets(sources, mode)),
        };
        let both = [of_side(0)?, of_side(1)?];
        outcome.identify_unlisted(|| both);
    }
    if sources[0].name.is_none() {
        outcome.trace = Some(TraceSummary {
            records: scanned.each_ref().map(scan::Scanned::kept),
            sha256,
            first_divergence: outcome.first_blocking().map(|difference| difference.path.clone()),
            context: explainer.context(outcome)?,
        });
    }
    Ok(())
}
