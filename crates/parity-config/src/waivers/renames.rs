//! Finds the case that a waiver is for when the id in the file names none any more.

use std::collections::{HashMap, HashSet};

use super::entry::{CaseDigests, INPUT_DIGITS};
use crate::scenario::Case;

/// What a waiver stores, so that it can find the case under another name.
pub fn input_digest(case: &Case) -> String {
    format!("{:.INPUT_DIGITS$}", case.input_identity().to_hex())
}

/// For each of `written` whose case has been renamed, its index and the new id.
pub(super) fn find<'c>(
    written: &[&CaseDigests],
    cases: &[&'c Case],
    is_gone: impl Fn(&str) -> bool,
) -> Vec<(usize, &'c str)> {
    let gone = written.iter().enumerate().filter(|(_, it)| is_gone(&it.case));
    let gone: Vec<_> = gone.filter_map(|(index, it)| Some((index, it.input.as_ref()?))).collect();
    if gone.is_empty() {
        return Vec::new();
    }
    let mut by_input: HashMap<String, Vec<&Case>> = HashMap::new();
    cases.iter().for_each(|case| by_input.entry(input_digest(case)).or_default().push(case));
    let mut waived: HashMap<&str, HashSet<&String>> = HashMap::new();
    written.iter().for_each(|it| waived.entry(&it.case).or_default().extend(&it.digests));
    let named: HashSet<_> = waived.keys().copied().collect();
    let follow = |(index, input): (usize, &String)| {
        let CaseDigests { case, digests, .. } = written[index];
        let id = successor(case, by_input.get(input)?, &named)?;
        // A difference has one waiver, so this one is left to be pruned.
        let waived = waived.entry(id).or_default();
        digests.iter().all(|digest| !waived.contains(digest)).then(|| waived.extend(digests))?;
        Some((index, id))
    };
    gone.into_iter().filter_map(follow).collect()
}

/// Of several cases with one input, it is the one that kept the name in another file, or the one with no waiver yet.
fn successor<'c>(old: &str, cases: &[&'c Case], named: &HashSet<&str>) -> Option<&'c str> {
    let only = |fits: &dyn Fn(&Case) -> bool| {
        let mut fitting = cases.iter().filter(|case| fits(case));
        fitting.next().filter(|_| fitting.next().is_none()).map(|case| case.id.as_str())
    };
    only(&|_| true)
        .or_else(|| only(&|case| old.split_once('/').is_some_and(|(_, name)| name == case.name)))
        .or_else(|| only(&|case| !named.contains(&*case.id)))
}
