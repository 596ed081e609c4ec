//! All that `--verbose` shows when a run has ended, and the parts that the brief summary shares.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use parity_app::StoredCases;
use parity_render::weakening::{self, Weakened};
use parity_render::{measures, words};
use parity_report::{Base, Change, LayerStatus, Report};

use super::causes::{self, Room};
use super::lines::{problem, rule};
use super::style::{detail, heading, labelled, listed, listed_up_to, status_line, verdict_line};

const CAUSES: Room = Room { example_lines: 250, titles: 40 };
const MAX_SLOW_CASES: usize = 20;

pub(super) fn conclusion(report: &Report, files: &[(&str, PathBuf)], report_flags: &str) -> String {
    let has_causes = !report.groups.is_empty();
    let mut text = if has_causes { heading("Causes") + &causes::list(report, CAUSES) } else { String::new() };
    text += &(super::search::of_run(report) + &super::coverage::of_run(report));
    text += &(super::self_check::audit(report) + &heading("Summary") + &layers(report));
    text.extend(report.sides.iter().flat_map(words::confinement_of).map(|line| labelled("confined", &line)));
    text += &(tables(report) + &measured(report, MAX_SLOW_CASES));
    text += &listed(report.rules.iter().map(rule));
    text.extend(words::waivers(report).map(|line| labelled("waivers", &line)));
    text.extend(report.base.iter().map(|base| against_base(report, base)));
    text.extend(Weakened::of(report).map(|it| weakened(&it)));
    text += &listed(report.warnings.iter().map(|warning| labelled("warning", warning)));
    text += &listed(report.problems.iter().map(problem));
    text + &places(report, files) + &causes::next_steps(report, report_flags) + "\n" + &verdict(report)
}

pub(super) fn verdict(report: &Report) -> String {
    verdict_line(report.verdict.as_str(), &words::counts(report))
}

pub(super) fn layers(report: &Report) -> String {
    let mut text = String::new();
    for layer in &report.layers {
        let about = if layer.status == LayerStatus::Skipped {
            layer.reason.clone().unwrap_or_default()
        } else {
            words::contents(layer)
        };
        text += &status_line(layer.status.as_str(), layer.duration_ms, &format!("{}: {about}", layer.name));
    }
    text
}

/// Time, memory and behaviours, and at most `limit` of the slow cases.
pub(super) fn measured(report: &Report, limit: usize) -> String {
    let mut text: String = measures::all(report).iter().map(|it| labelled(it.name, &it.text())).collect();
    let slow = measures::slow_cases(report);
    text.extend((!slow.is_empty()).then(|| labelled("slow", &measures::slow_heading(slow.len()))));
    let cases = slow.iter().map(|it| labelled("", &format!("{}: {}", it.case, measures::slow_times(it))));
    text + &listed_up_to(limit, cases)
}

/// Where the run has left its sandboxes and its files.
pub(super) fn places(report: &Report, files: &[(&str, PathBuf)]) -> String {
    let mut text = String::new();
    let sandboxes = report
        .cases
        .iter()
        .flat_map(|case| [&case.legacy, &case.candidate])
        .filter_map(|run| run.as_ref()?.sandbox.as_deref());
    let kept: BTreeSet<_> = sandboxes.filter_map(|sandbox| Path::new(sandbox).ancestors().nth(2)).collect();
    text.extend(kept.into_iter().map(|folder| labelled("kept", &folder.to_string_lossy())));
    text.extend(files.iter().map(|(label, path)| labelled(label, &path.to_string_lossy())));
    text
}

pub(super) fn storing(stored: &StoredCases, done: &str) -> String {
    let StoredCases { report, has_failed, folder, removed } = stored;
    let tally = report.tally();
    let failed = format!("could not be {done}");
    let others = [(tally.unproven, &*failed), (tally.skipped, "skipped")];
    let others: String = others
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, what)| format!("; {number} {what}"))
        .collect();
    let about = format!("{} {done} under {folder}{others}", words::count(tally.covered, "case"));
    listed(removed.iter().map(|file| labelled("removed", file)))
        + "\n"
        + &verdict_line(if *has_failed { "unproven" } else { done }, &about)
}

fn tables(report: &Report) -> String {
    let mut text = String::new();
    if let Some(inventory) = &report.inventory {
        text += &labelled("features", &words::coverage(&inventory.coverage));
        for (index, (title, groups)) in words::breakdowns(inventory).enumerate() {
            let column = if index == 0 { String::new() } else { title.to_lowercase() + " " };
            let named = groups.iter().filter(|group| !group.name.is_empty());
            text += &listed(named.map(|group| {
                detail(&format!("{column}{}: {}", group.name, words::coverage(&group.coverage)))
            }));
        }
    }
    if let Some(corrections) = &report.corrections {
        text += &labelled("corrected", &words::coverage(&corrections.coverage));
        text += &listed(corrections.rows.iter().map(|row| {
            let place =
                if row.layers.is_empty() { String::new() } else { format!(" in {}", row.layers.join(", ")) };
            detail(&format!("{}: {}{place}", row.feature_id, row.proof.as_str()))
        }));
    }
    text
}

fn against_base(report: &Report, base: &Base) -> String {
    let place =
        |case: &str, difference: &parity_report::Difference| format!("{case}: {}", words::place(difference));
    let mut text = labelled("base", &words::changes(base));
    for change in [Change::New, Change::Changed] {
        let each =
            report.cases.iter().flat_map(|case| case.blocking().map(move |difference| (case, difference)));
        let these = each.filter(|(_, difference)| difference.change == Some(change));
        text +=
            &listed(these.map(|(case, difference)| labelled(change.as_str(), &place(&case.id, difference))));
    }
    text += &listed(base.fixed.iter().map(|fixed| labelled("fixed", &place(&fixed.case, &fixed.difference))));
    text + &listed(base.deleted_cases.iter().map(|id| labelled("deleted", id)))
}

pub(super) fn weakened(weakened: &Weakened<'_>) -> String {
    let changes = weakened.changes.iter().map(|change| {
        let source = change.source.as_ref().map(|source| format!(", at {source}")).unwrap_or_default();
        detail(&(weakening::describe(change) + &source))
    });
    let mut text = labelled("warning", &weakened.title) + &listed(changes);
    text.extend(weakened.consequence().map(|line| labelled("warning", &line)));
    text + &listed(weakened.cases.iter().map(|case| detail(&case.id)))
}
