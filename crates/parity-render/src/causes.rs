//! The report's groups, in the order in which a reviewer should read them.

use std::collections::{HashMap, HashSet};

use minijinja::{Value, context};
use parity_report::{CaseReport, Change, Group, Problem, Report, Subject};

use crate::files;

pub struct Cause<'a> {
    pub group: &'a Group,
    pub cases: Vec<&'a CaseReport>,
    /// `new` if the base lacks any of its differences, and `known` otherwise. `None` without a base.
    pub change: Option<&'static str>,
}

impl Cause<'_> {
    /// The case that has its smallest difference.
    pub fn example(&self) -> Option<&CaseReport> {
        self.cases.iter().find(|case| case.id == self.group.example.case).copied()
    }

    pub fn reproduce(&self) -> Option<&str> {
        self.example().map(|case| &*case.reproduce)
    }

    /// The names of the first `limit` files in which its smallest case has it, and how many those are in all.
    pub(crate) fn files(&self, limit: usize) -> Value {
        let all = self.example().map(|case| files::differing(case, Some(&self.group.id))).unwrap_or_default();
        let names: Vec<_> = all.iter().take(limit).map(|(name, _)| name.to_string()).collect();
        context! { names, count => all.len() }
    }
}

/// The report's problems: those of the cases that these causes explain, and the others.
pub(crate) fn split_problems<'a>(
    report: &'a Report,
    causes: &[Cause<'_>],
) -> (Vec<&'a Problem>, Vec<&'a Problem>) {
    let explained: HashSet<_> =
        causes.iter().flat_map(|cause| &cause.cases).map(|case| (&case.id, Some(&case.source))).collect();
    let is_explained =
        |it: &&Problem| it.about == Subject::Case && explained.contains(&(&it.name, it.source.as_ref()));
    report.problems.iter().partition(is_explained)
}

/// What this change broke comes before what was broken already.
pub fn ranked(report: &Report) -> Vec<Cause<'_>> {
    let change = report.base.as_ref().map(|_| Change::Known.as_str());
    let mut causes: Vec<_> =
        report.groups.iter().map(|group| Cause { group, cases: Vec::new(), change }).collect();
    let places: HashMap<_, _> = report.groups.iter().map(|group| &group.id).zip(0..).collect();
    for case in &report.cases {
        let omitted = case.omitted.iter().map(|it| (&it.group, None));
        for (group, change) in case.blocking().map(|it| (&it.group, it.change)).chain(omitted) {
            let Some(place) = group.as_ref().and_then(|id| places.get(id)) else { continue };
            let cause: &mut Cause<'_> = &mut causes[*place];
            if cause.cases.last().is_none_or(|last| last.id != case.id) {
                cause.cases.push(case);
            }
            if matches!(change, Some(Change::New | Change::Changed)) {
                cause.change = Some(Change::New.as_str());
            }
        }
    }
    causes.sort_by_key(|cause| cause.change == Some(Change::Known.as_str()));
    causes
}
