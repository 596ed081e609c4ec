//! What holds under every combination of rules.

use std::cell::Cell;

use parity_diff::{Diff, Format, Kind};
use proptest::prelude::*;

use crate::logs::{Event, Relaxed, log, pair, relaxed};
use crate::{check, reference};

fn kinds(outcome: &Diff) -> [usize; 3] {
    [Kind::Missing, Kind::Extra, Kind::Changed]
        .map(|kind| outcome.listed().filter(|difference| difference.kind == kind).count())
}

#[test]
fn anything_equals_itself_and_no_rule_claims_to_hide_a_thing() {
    check(500, (log(), relaxed()), |(log, relaxed)| {
        let outcome = relaxed.compare(&log, &log);
        prop_assert_eq!(outcome.total(), 0);
        prop_assert!(outcome.usage.iter().all(|usage| usage.hidden == 0));
        Ok(())
    });
}

#[test]
fn the_verdict_is_that_of_trying_every_pairing() {
    let verdicts = [Cell::new(0), Cell::new(0)];
    check(6000, (pair(), relaxed()), |((legacy, candidate), relaxed)| {
        let expected = reference::is_equal(&legacy, &candidate, relaxed);
        let outcome = relaxed.compare(&legacy, &candidate);
        prop_assert_eq!(outcome.total() == 0, expected, "{:?}", outcome);
        prop_assert_eq!(relaxed.compare(&candidate, &legacy).total() == 0, expected);
        let [old, new] = outcome.trace.unwrap().sha256;
        prop_assert!(old != new || expected);
        prop_assert!(old == new || !expected || relaxed.sizes || relaxed.words);
        verdicts[usize::from(expected)].update(|count| count + 1);
        Ok(())
    });
    assert!(verdicts.iter().all(|count| count.get() > 1500), "{verdicts:?}");
}

#[test]
fn the_stream_finds_and_counts_what_the_whole_document_does() {
    check(1500, (pair(), relaxed()), |((legacy, candidate), relaxed)| {
        let streamable = Relaxed { ids: false, sizes: false, words: false, ..relaxed };
        let [stream, whole] = [Format::Jsonl, Format::Json]
            .map(|format| streamable.compare_as(format, false, [&legacy, &candidate]));
        prop_assert!(stream.listed().eq(whole.listed()), "{:?}\n{:?}", stream, whole);
        prop_assert_eq!(stream.usage, whole.usage);
        Ok(())
    });
}

#[test]
fn swapping_the_sides_swaps_missing_and_extra() {
    check(1500, (log(), relaxed(), any::<usize>()), |(log, relaxed, place)| {
        let mut longer = log.clone();
        longer.insert(place % (log.len() + 1), Event { kind: 9, id: 9, parent: 9, ..log[0].clone() });
        prop_assert_eq!(kinds(&relaxed.compare(&longer, &log)), [1, 0, 0]);
        prop_assert_eq!(kinds(&relaxed.compare(&log, &longer)), [0, 1, 0]);
        Ok(())
    });
}

#[test]
fn a_change_outside_every_rule_is_always_found() {
    check(
        1500,
        (pair(), relaxed(), any::<(usize, bool)>()),
        |((legacy, mut candidate), relaxed, (place, reviews))| {
            candidate.truncate(legacy.len());
            let place = place % candidate.len();
            candidate[place].kind = 9;
            prop_assert!(relaxed.compare_as(Format::Jsonl, reviews, [&legacy, &candidate]).blocking() > 0);
            Ok(())
        },
    );
}

#[test]
fn reviewing_extras_never_excuses_what_legacy_has() {
    check(3000, (pair(), relaxed()), |((mut legacy, mut candidate), relaxed)| {
        // A tag that only the candidate has is an extra too, which the reference does not model.
        legacy.iter_mut().chain(&mut candidate).for_each(|event| event.tags.clear());
        let passes = relaxed.compare_as(Format::Jsonl, true, [&legacy, &candidate]).blocking() == 0;
        let is_covered = reference::is_covered(&legacy, &candidate, relaxed);
        // Identifiers in the extra events can mislead their pairing, which only ever blocks.
        prop_assert!(passes == is_covered || (relaxed.ids && is_covered));
        Ok(())
    });
}
