//! Changes to the config's own keys. One is listed unless it is known to tighten the gate, or to leave it alone.

use std::collections::BTreeMap;

use parity_config::project::Project;
use parity_config::weakening::Written;

use super::{Found, config_line};
use crate::fits;

/// These are compared by what they come to for each case, step and row, or decide nothing.
const PASSED_OVER: &[&str] = &[
    "version",
    "layers",
    "defaults",
    "rule_sets",
    "adjust",
    "reruns",
    "inventory",
    "corrections",
    "waivers",
    "secrets",
    "shadow.compare",
    "shadow.rules",
    "shadow.as",
    "shadow.optional",
    "shadow.stdout_normalize_patterns",
];
const PASSED_OVER_OF_A_SERVICE: [&str; 3] = ["rules", "ordered", "note"];
const SIDES: [&str; 2] = ["legacy", "candidate"];
/// Limits that have no default, so that a new one only adds a check.
const FURTHER_LIMITS: [&str; 4] = [
    "cutover.gates.figures.*.min",
    "cutover.gates.figures.*.max",
    "cutover.gates.canary.abort.*",
    "cutover.gates.soak.duration",
];
/// Thresholds are named in full, since users choose the names of other keys, such as variables.
const STRICTER_WHEN_HIGHER: &[&str] = &[
    "audit.min_score",
    "monitor.parity_under",
    "cutover.gates.*.min",
    "cutover.gates.shadow.samples",
    "cutover.gates.shadow.confidence",
    "cutover.gates.soak.duration",
    "cutover.gates.signoff.approvals",
    "cutover.gates.canary.cohort",
    "cutover.gates.canary.hosts",
    "cutover.gates.canary.duration",
];
const STRICTER_WHEN_LOWER: &[&str] = &[
    "monitor.crashes_over",
    "monitor.cost_rise_over",
    "cutover.gates.figures.*.max",
    "cutover.gates.soak.max_growth",
    "cutover.gates.canary.abort.*",
    // More samples before a rollback put it off.
    "cutover.gates.live.samples",
];

pub(super) fn compare(base: &Project, project: &Project, found: &mut Found) {
    let is_compared = |path: &str| match path.split('.').collect::<Vec<_>>()[..] {
        [top, ..] if top.starts_with("x-") => false,
        ["weakening", ..] => !project.weakening.is_within(&base.weakening),
        ["audit", ..] => base.self_check.audit.is_some_and(|terms| terms.min_score.is_some()),
        ["services", _, key, ..] => !PASSED_OVER_OF_A_SERVICE.contains(&key),
        _ => !PASSED_OVER.iter().any(|key| is_within(path, key)),
    };
    let [before, now] = [base, project].map(|it| by_path(&it.written, &is_compared));
    let had = |section: &str| before.keys().any(|path| is_within(path, section));
    let kind = |path: &str| if is_within(path, "legacy") { "legacy" } else { "setting" };
    for (path, (value, line)) in &now {
        let section = section_of(path);
        let message = match before.get(path) {
            Some((old, _)) if old == value || is_tighter(path, old, value) => continue,
            Some((old, _)) => format!("`{path}` changed from `{old}` to `{value}`"),
            None if is_among(path, &FURTHER_LIMITS) => continue,
            None if had(section) => format!("`{path}` is now `{value}`"),
            // Without these there was no such check at all.
            None if is_within(path, "services") || (SIDES.contains(&section) && base.sides.is_none()) => {
                continue;
            }
            None => format!("`{section}` was added"),
        };
        found.note(kind(path), message, config_line(project, *line).as_ref(), "");
    }
    for (path, (old, _)) in before.iter().filter(|(path, _)| !now.contains_key(*path)) {
        found.note(kind(path), format!("`{path}` was `{old}`, and is gone"), None, "");
    }
}

fn by_path<'a>(
    written: &'a [Written],
    is_compared: &dyn Fn(&str) -> bool,
) -> BTreeMap<&'a str, (String, usize)> {
    let lists = written.chunk_by(|left, right| left.path == right.path);
    let joined = |items: &[Written]| items.iter().map(|it| &*it.value).collect::<Vec<_>>().join(" ");
    let compared = lists.filter(|items| is_compared(&items[0].path));
    compared.map(|items| (&*items[0].path, (joined(items), items[0].line))).collect()
}

fn is_within(path: &str, section: &str) -> bool {
    path.strip_prefix(section).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Its top key, or its service.
fn section_of(path: &str) -> &str {
    let depth = usize::from(is_within(path, "services"));
    path.match_indices('.').nth(depth).map_or(path, |(end, _)| &path[..end])
}

fn is_among(path: &str, patterns: &[&str]) -> bool {
    patterns.iter().any(|pattern| fits(pattern, path))
}

fn is_tighter(path: &str, old: &str, new: &str) -> bool {
    amount(old).zip(amount(new)).is_some_and(|((old, old_unit), (new, unit))| {
        old_unit == unit
            && ((new >= old && is_among(path, STRICTER_WHEN_HIGHER))
                || (new <= old && is_among(path, STRICTER_WHEN_LOWER)))
    })
}

/// A number and its unit.
fn amount(text: &str) -> Option<(f64, &str)> {
    let (number, unit) =
        text.split_at(text.find(|it: char| !it.is_ascii_digit() && it != '.').unwrap_or(text.len()));
    let number: f64 = number.parse().ok()?;
    Some(if unit.trim() == "%" { (number / 100.0, "") } else { (number, unit.trim()) })
}
