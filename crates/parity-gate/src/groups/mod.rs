//! Gathers the blocking differences by what seems to cause them. This never bears on a verdict.

mod cause;
mod shape;

use std::collections::BTreeMap;

use parity_diff::Identity;
use parity_report::{CaseDifference, CaseReport, CaseStatus, Difference, Group};

/// Marks each difference that is not waived with its group, and returns the groups.
pub(crate) fn assign(cases: &mut [CaseReport]) -> Vec<Group> {
    // With the case that was counted last, since a case's differences come together.
    let mut groups: BTreeMap<String, (Group, usize)> = BTreeMap::new();
    for (index, case) in cases.iter_mut().enumerate() {
        let is_open = |difference: &Difference| case.status == CaseStatus::Diverged && !difference.waived;
        let mut ids = Vec::new();
        for difference in case.blocking() {
            ids.push(is_open(difference).then(|| {
                let (symptom, title) = cause::of(case, difference);
                let id = format!(
                    "{:.8}",
                    Identity::of([symptom as u8].iter().map(u8::to_string).chain([title.clone()])).to_hex()
                );
                let example = || CaseDifference {
                    case: case.id.clone(),
                    difference: Difference { group: Some(id.clone()), change: None, ..difference.clone() },
                };
                let (group, last_case) = groups.entry(id.clone()).or_insert_with(|| {
                    (
                        Group {
                            id: id.clone(),
                            title,
                            symptom,
                            differences: 0,
                            cases: 1,
                            example: example(),
                        },
                        index,
                    )
                });
                group.differences += 1;
                if std::mem::replace(last_case, index) != index {
                    group.cases += 1;
                }
                if size(difference) < size(&group.example.difference) {
                    group.example = example();
                }
                id
            }));
        }
        case.blocking_mut().zip(ids).for_each(|(difference, id)| difference.group = id);
    }
    let mut groups: Vec<_> = groups.into_values().map(|(group, _)| group).collect();
    groups.sort_by(|a, b| (a.symptom, b.differences, &a.title).cmp(&(b.symptom, a.differences, &b.title)));
    groups
}

/// One whose values were left out shows nothing, however small it is.
fn size(difference: &Difference) -> usize {
    let sizes = [&difference.legacy, &difference.candidate].into_iter().flatten().map(String::len);
    sizes.reduce(|left, right| left + right).unwrap_or(usize::MAX)
}
