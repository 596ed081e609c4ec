//! Works out which of a report's differences `parity accept` waives, and which waivers it removes.

use std::collections::HashSet;

use parity_config::waivers::Waivers;
use parity_report::{CaseReport, CaseStatus, Difference, Report, WaiverReport, WaiverStatus};

#[derive(Default)]
pub struct Plan<'a> {
    pub accepted: Vec<(&'a CaseReport, &'a Difference)>,
    /// Those that an accepted difference renews or takes the place of.
    pub replaced: Vec<&'a WaiverReport>,
    /// The picked differences that no waiver can excuse.
    pub refused: Vec<(&'a CaseReport, &'a Difference)>,
}

/// A difference that already has a waiver in force is passed over, so accepting twice changes nothing.
pub fn plan<'a>(
    report: &'a Report,
    waivers: &'a Waivers,
    today: &str,
    picks: impl Fn(&CaseReport, &Difference) -> bool,
) -> Plan<'a> {
    let mut plan = Plan::default();
    for case in report.cases.iter().filter(|case| case.status == CaseStatus::Diverged) {
        let has_expired = |waiver: &WaiverReport| waiver.on(today).status == WaiverStatus::Expired;
        let covers = |waiver: &WaiverReport, difference: &Difference| {
            difference.digest.as_ref() == Some(&waiver.digest)
        };
        let is_covered = |difference| {
            waivers.of_case(&case.id).any(|waiver| covers(waiver, difference) && !has_expired(waiver))
        };
        let open: Vec<_> =
            case.blocking().filter(|difference| picks(case, difference) && !is_covered(difference)).collect();
        // What a crashed candidate printed is no result to hold it to.
        if let Some(inexcusable) = case.blocking().find(|difference| difference.digest.is_none())
            && !open.is_empty()
        {
            plan.refused.push((case, inexcusable));
            continue;
        }
        let is_replaced = |waiver: &&WaiverReport| {
            let is_stale = !case.blocking().any(|difference| covers(waiver, difference));
            open.iter().any(|new| {
                covers(waiver, new)
                    || (is_stale && (&waiver.target, &waiver.path) == (&new.target, &new.path))
            })
        };
        plan.replaced.extend(waivers.of_case(&case.id).filter(is_replaced));
        plan.accepted.extend(open.into_iter().map(|difference| (case, difference)));
    }
    plan
}

/// The waivers in the file that the report found to apply no longer.
pub fn stale<'a>(report: &Report, waivers: &'a Waivers) -> Vec<&'a WaiverReport> {
    let stale = report.waivers().filter(|waiver| waiver.status == WaiverStatus::Stale);
    let stale: HashSet<_> = stale.map(|waiver| (&waiver.case, &waiver.digest)).collect();
    waivers.all().iter().filter(|waiver| stale.contains(&(&waiver.case, &waiver.digest))).collect()
}
