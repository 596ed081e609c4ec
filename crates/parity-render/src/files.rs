//! Which files of a case differ, whether or not the report has room for their differences.

use std::collections::BTreeMap;

use parity_report::CaseReport;

/// Each file that has differences with no waiver, and how many, by name. With a `cause`, only its own count.
pub(crate) fn differing<'a>(case: &'a CaseReport, cause: Option<&str>) -> Vec<(&'a str, usize)> {
    let listed = case.blocking().map(|it| (&it.target, it.waived, &it.group, 1));
    let omitted = case.omitted.iter().map(|it| (&it.target, it.waived, &it.group, it.digests.len()));
    let mut files = BTreeMap::new();
    for (target, waived, group, count) in listed.chain(omitted) {
        if let Some(("fs" | "jsonfs", name)) = target.split_once(':')
            && !waived
            && cause.is_none_or(|cause| group.as_deref() == Some(cause))
        {
            *files.entry(name).or_default() += count;
        }
    }
    files.into_iter().collect()
}
