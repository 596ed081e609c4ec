//! Works out which of a report's differences `parity accept` waives, and which it takes out of the waivers.

use std::collections::{HashMap, HashSet};

use parity_config::waivers::Waivers;
use parity_report::{CaseReport, CaseStatus, Difference, Report, WaiverReport, WaiverStatus};

/// A case's id as the waivers file has it, and the digest of a difference.
pub type Listed<'a> = (&'a str, &'a str);

#[derive(Default)]
pub struct Plan<'a> {
    /// Those of one case come together.
    pub accepted: Vec<Accepted<'a>>,
    /// Those that an accepted difference renews or takes the place of.
    pub replaced: HashSet<Listed<'a>>,
    /// The picked differences that no waiver can excuse.
    pub refused: Vec<(&'a CaseReport, &'a Difference)>,
}

pub struct Accepted<'a> {
    pub case: &'a CaseReport,
    pub digest: &'a str,
    pub group: Option<&'a str>,
    /// The expired waiver that it has.
    pub renews: Option<&'a WaiverReport>,
}

/// A difference that already has a waiver in force is passed over, so accepting twice changes nothing.
pub fn plan<'a>(
    cases: impl Iterator<Item = &'a CaseReport>,
    waivers: &'a Waivers,
    today: &str,
    picks_group: impl Fn(Option<&str>) -> bool,
) -> Plan<'a> {
    let mut plan = Plan::default();
    for case in cases.filter(|case| case.status == CaseStatus::Diverged) {
        let ids: HashSet<_> =
            case.waivers.iter().map(WaiverReport::written_case).chain([&*case.id]).collect();
        let own = ids.into_iter().flat_map(|id| waivers.of_case(id));
        let mut written: HashMap<_, _> =
            own.flat_map(|waiver| waiver.digests().map(move |digest| (&**digest, waiver))).collect();
        let (mut open, mut takes_all) = (Vec::new(), true);
        for (digest, group) in differences(case) {
            match written.remove(digest) {
                Some(waiver) if !waiver.has_expired(today) => {}
                renews if picks_group(group) => open.push(Accepted { case, digest, group, renews }),
                _ => takes_all = false,
            }
        }
        // What a crashed candidate printed is no result to hold it to.
        let mut inexcusable = case.blocking().filter(|difference| difference.digest.is_none()).peekable();
        if let Some(&first) = inexcusable.peek() {
            let is_picked = !open.is_empty() || inexcusable.any(|it| picks_group(it.group.as_deref()));
            plan.refused.extend(is_picked.then_some((case, first)));
        } else if !open.is_empty() {
            plan.replaced.extend(open.iter().filter_map(|it| Some((&*it.renews?.case, it.digest))));
            plan.replaced.extend(earlier_forms(case, &open, takes_all, written));
            plan.accepted.extend(open);
        }
    }
    plan
}

/// The digest and the group of each, whether the report lists it in full or not.
fn differences(case: &CaseReport) -> impl Iterator<Item = (&str, Option<&str>)> {
    let listed = case.blocking().filter_map(|it| Some((it.digest.as_deref()?, it.group.as_deref())));
    let omitted =
        case.omitted.iter().flat_map(|it| it.digests.iter().map(|digest| (&**digest, it.group.as_deref())));
    listed.chain(omitted)
}

/// Those among a case's `stale` digests that may be what the `accepted` differences were before they changed.
fn earlier_forms<'a>(
    case: &CaseReport,
    accepted: &[Accepted<'_>],
    takes_all: bool,
    mut stale: HashMap<&'a str, &'a WaiverReport>,
) -> impl Iterator<Item = Listed<'a>> + use<'a> {
    let digests: HashSet<_> = accepted.iter().map(|it| it.digest).collect();
    let groups: HashSet<_> = accepted.iter().filter_map(|it| it.group).collect();
    let listed = case.blocking().filter(|it| it.digest.as_deref().is_some_and(|it| digests.contains(it)));
    let places: HashSet<_> = listed.map(|it| (&it.target, &it.path)).collect();
    let rest = Difference::unlisted().target;
    stale.retain(|_, waiver| match &waiver.cause {
        Some(cause) => takes_all || groups.contains(&**cause),
        None => places.contains(&(&waiver.target, &waiver.path)) || (takes_all && waiver.target == rest),
    });
    stale.into_iter().map(|(digest, waiver)| (&*waiver.case, digest))
}

/// What the file lists and the report found to apply no longer.
pub fn stale<'a>(report: &Report, waivers: &'a Waivers) -> HashSet<Listed<'a>> {
    let mut stale = HashSet::new();
    for waiver in report.waivers().filter(|waiver| waiver.status == WaiverStatus::Stale) {
        // An `accept` since the run may have written the case's new id.
        for id in [&*waiver.case, waiver.written_case()] {
            stale.extend(waiver.digests().map(|digest| (id, &**digest)));
        }
    }
    let written = waivers.all().iter().flat_map(|it| it.digests().map(|digest| (&*it.case, &**digest)));
    written.filter(|listed| stale.contains(listed)).collect()
}
