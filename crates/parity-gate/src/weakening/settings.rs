//! Changes to the config's own keys. One is listed unless its declaration says otherwise.

use std::collections::BTreeMap;

use parity_config::project::Project;
use parity_config::weakening::Written;
use parity_config::{OnChange, classified_keys};

use super::{Loosenings, config_line};
use crate::fits;

const SIDES: [&str; 2] = ["legacy", "candidate"];

pub(super) fn compare(base: &Project, project: &Project, found: &mut Loosenings) {
    let classified = classified_keys();
    let on_change = |path: &str| {
        // A name that the user chose may hold dots, so only what is passed over reaches the keys under it.
        let covers = |key: &str, change| {
            fits(key, path) || (change == OnChange::PassedOver && fits(&format!("{key}.*"), path))
        };
        classified
            .iter()
            .find(|(key, change)| covers(key, *change))
            .map_or(OnChange::Listed, |(_, change)| *change)
    };
    let is_compared = |path: &str| match path.split('.').collect::<Vec<_>>()[..] {
        [top, ..] if top.starts_with("x-") => false,
        ["weakening", ..] => !project.definition.weakening.is_within(&base.definition.weakening),
        ["legacy", "coverage", ..] => base.layers.iter().any(|layer| layer.coverage.is_some()),
        ["audit", ..] => base.self_check.audit.is_some_and(|terms| terms.min_score.is_some()),
        _ => on_change(path) != OnChange::PassedOver,
    };
    let [before, now] = [base, project].map(|it| by_path(&it.definition.written, &is_compared));
    let had = |section: &str| before.keys().any(|path| is_within(path, section));
    let kind = |path: &str| if is_within(path, "legacy") { "legacy" } else { "setting" };
    for (path, (value, line)) in &now {
        let section = section_of(path);
        let message = match before.get(path) {
            Some((old, _)) if old == value || is_tighter(on_change(path), old, value) => continue,
            Some((old, _)) => format!("`{path}` changed from `{old}` to `{value}`"),
            None if is_extra_limit(on_change(path)) => continue,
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

fn is_extra_limit(key: OnChange) -> bool {
    matches!(key, OnChange::Minimum { has_default: false } | OnChange::Maximum { has_default: false })
}

fn is_tighter(key: OnChange, old: &str, new: &str) -> bool {
    amount(old).zip(amount(new)).is_some_and(|((old, old_unit), (new, unit))| match key {
        OnChange::Minimum { .. } => old_unit == unit && new >= old,
        OnChange::Maximum { .. } => old_unit == unit && new <= old,
        OnChange::Listed | OnChange::PassedOver => false,
    })
}

/// A number and its unit.
fn amount(text: &str) -> Option<(f64, &str)> {
    let (number, unit) =
        text.split_at(text.find(|it: char| !it.is_ascii_digit() && it != '.').unwrap_or(text.len()));
    let number: f64 = number.parse().ok()?;
    Some(if unit.trim() == "%" { (number / 100.0, "") } else { (number, unit.trim()) })
}
