//! Sums up the sides' time and memory. This never bears on a verdict.

use std::cmp::Reverse;

use parity_config::scenario::Ending;
use parity_report::{CaseReport, Cost, Performance, SideRun, SlowCase, Which};

/// Both must hold, since a busy machine can make a quick case many times slower, or a slow one a second.
const SLOW_FACTOR: u64 = 10;
const SLOW_MARGIN_MS: u64 = 1000;

/// `None` if there is nothing to say. A frozen result has no time that compares with today's.
pub(crate) fn of(cases: &[CaseReport]) -> Option<Performance> {
    let live = cases.iter().filter(|case| case.frozen_from.is_none());
    let pairs = live.filter_map(|case| Some((case, [case.legacy.as_ref()?, case.candidate.as_ref()?])));
    let alike: Vec<_> = pairs.clone().map(|(_, runs)| runs).filter(|runs| did_the_same_work(*runs)).collect();
    let measured = alike.iter().filter(|runs| runs.iter().all(|run| run.peak_memory_bytes.is_some()));
    let [legacy, candidate] = Which::BOTH.map(|which| Cost {
        duration_ms: alike.iter().map(|runs| runs[which].duration_ms).fold(0, u64::saturating_add),
        peak_memory_bytes: measured.clone().filter_map(|runs| runs[which].peak_memory_bytes).max(),
        memory_is_upper_bound: measured.clone().map(|runs| runs[which].memory_is_upper_bound).min()
            == Some(true),
    });
    let mut slow_cases: Vec<_> = pairs.filter_map(|(case, runs)| slow(case, runs)).collect();
    slow_cases.sort_by_key(|it| Reverse(it.candidate_ms - it.legacy_ms));
    (!alike.is_empty() || !slow_cases.is_empty()).then_some(Performance {
        cases: alike.len(),
        legacy,
        candidate,
        slow_cases,
    })
}

/// A candidate that gives up at once is not faster.
fn did_the_same_work([legacy, candidate]: [&SideRun; 2]) -> bool {
    (&legacy.ended, &legacy.ended_earlier) == (&candidate.ended, &candidate.ended_earlier)
        && legacy.ended != Ending::TimedOut.to_string()
}

fn slow(case: &CaseReport, runs: [&SideRun; 2]) -> Option<SlowCase> {
    let [legacy_ms, candidate_ms] = runs.map(|run| run.duration_ms);
    let is_slow =
        candidate_ms / SLOW_FACTOR >= legacy_ms && candidate_ms.saturating_sub(legacy_ms) >= SLOW_MARGIN_MS;
    is_slow.then(|| SlowCase { case: case.id.clone(), legacy_ms, candidate_ms })
}
