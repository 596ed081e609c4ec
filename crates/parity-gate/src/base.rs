//! Labels a report's differences by how they stand to those of an earlier report.

use std::collections::{HashMap, HashSet};

use parity_report::{Base, CaseDifference, CaseReport, Change, Difference, Report};

/// `unreported` are the ids of the cases that are defined but are not in `report`; `None` when those are unknown.
pub fn label(report: &mut Report, base: &Report, unreported: Option<HashSet<&str>>) {
    let mut earlier: HashMap<&str, &CaseReport> =
        base.cases.iter().map(|case| (case.id.as_str(), case)).collect();
    let mut summary = Base {
        commit: base.commit.clone(),
        parity_rate: base.parity_rate,
        inventory_coverage: base.coverage_rate(),
        code_coverage: base.code_coverage_rate(),
        ..Base::default()
    };
    for case in &mut report.cases {
        let before = earlier.remove(case.id.as_str()).filter(|before| before.was_compared());
        if case.was_compared() {
            label_case(case, before.unwrap_or(&CaseReport::default()), &mut summary);
        }
    }
    let is_deleted = |id: &&str| {
        earlier.contains_key(id) && unreported.as_ref().is_some_and(|defined| !defined.contains(id))
    };
    summary.deleted_cases =
        base.cases.iter().map(|case| case.id.as_str()).filter(is_deleted).map(str::to_owned).collect();
    report.base = Some(summary);
    crate::inventory::changes::label(report, base);
}

fn label_case(case: &mut CaseReport, base: &CaseReport, summary: &mut Base) {
    // Those that either report does not list are known by their digests alone.
    let mut unseen: HashSet<_> = base.omitted.iter().flat_map(|omitted| &omitted.digests).collect();
    for difference in case.blocking_mut() {
        let is_known = difference.digest.as_ref().is_some_and(|digest| unseen.remove(digest));
        difference.change = is_known.then_some(Change::Known);
        summary.known += usize::from(is_known);
    }
    let mut omitted: HashSet<_> = case.omitted.iter().flat_map(|omitted| &omitted.digests).collect();
    let count = omitted.len();
    unseen.retain(|digest| !omitted.remove(digest));
    let mut before: Vec<_> = base.blocking().collect();
    before.retain(|old| old.digest.as_ref().is_none_or(|digest| !omitted.remove(digest)));
    let unknown = omitted.len();
    summary.known += count - unknown;
    let was_crowded = base.unlisted.is_some() || !unseen.is_empty();
    *(if was_crowded { &mut summary.changed } else { &mut summary.new }) += unknown;
    let mut unexplained = unknown;
    // All that are known are paired first, so that none is taken for a changed one's earlier form.
    for (change, pairs, count) in [
        (Change::Known, is_same as fn(&Difference, &Difference) -> bool, &mut summary.known),
        (Change::Changed, is_at_same_place, &mut summary.changed),
    ] {
        for difference in case.blocking_mut().filter(|difference| difference.change.is_none()) {
            if let Some(at) = before.iter().position(|old| pairs(old, difference)) {
                before.remove(at);
                difference.change = Some(change);
                *count += 1;
            }
        }
    }
    for difference in case.blocking_mut().filter(|difference| difference.change.is_none()) {
        // It may have been among those that the base did not list.
        let (change, count) = if was_crowded {
            (Change::Changed, &mut summary.changed)
        } else {
            (Change::New, &mut summary.new)
        };
        difference.change = Some(change);
        *count += 1;
        unexplained += 1;
    }
    // One that is no longer listed may only have been crowded out, and a crash hides what came after it.
    if case.unlisted.is_none()
        && unknown == 0
        && case.blocking().all(|difference| difference.digest.is_some())
    {
        let gone = unseen.len().saturating_sub(unexplained);
        let note = Some(format!(
            "{} for which the base's report has only digests",
            parity_report::count(gone, "difference")
        ));
        let rest = Difference { note, ..Difference::unlisted() };
        before.extend((gone > 0).then_some(&rest));
        summary.fixed.extend(before.into_iter().map(|old| CaseDifference {
            case: case.id.clone(),
            difference: Difference { change: Some(Change::Fixed), group: None, ..old.clone() },
        }));
    }
}

/// A report from before there were digests, and a difference that no waiver can excuse, go by their values.
fn is_same(old: &Difference, new: &Difference) -> bool {
    match (&old.digest, &new.digest) {
        (Some(old), Some(new)) => old == new,
        _ => {
            is_at_same_place(old, new)
                && (&old.legacy, &old.candidate, &old.note) == (&new.legacy, &new.candidate, &new.note)
        }
    }
}

/// In text, their lines of legacy overlap. In a list whose order varies, legacy's value is the same.
fn is_at_same_place(old: &Difference, new: &Difference) -> bool {
    let lines = |it: &Difference| {
        it.lines.as_ref().map(|lines| {
            lines.legacy..lines.legacy + it.legacy.as_ref().map_or(0, |text| text.lines().count()).max(1)
        })
    };
    let shape = |it: &Difference| it.path.replace(|it: char| it.is_ascii_digit(), "");
    old.target == new.target
        && match lines(old).zip(lines(new)) {
            Some((old, new)) => old.start < new.end && new.start < old.end,
            None => {
                old.path == new.path
                    || (old.legacy.is_some() && old.legacy == new.legacy && shape(old) == shape(new))
            }
        }
}
