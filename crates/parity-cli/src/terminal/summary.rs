//! What the terminal shows when a run has ended.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use parity_app::StoredCases;
use parity_render::weakening::{self, Weakened};
use parity_render::words;
use parity_report::{Base, CaseStatus, Change, LayerStatus, Problem, Report};

use super::lines::{differences, rule};
use super::style::{INDENT, detail, heading, labelled, listed, status_line, verdict_line};

const MAX_CAUSES: usize = 60;
const MAX_EXAMPLES: usize = 20;

pub(super) fn conclusion(report: &Report, files: &[(&str, PathBuf)]) -> String {
    let mut text = causes(report) + &super::self_check::audit(report) + &heading("Summary");
    for layer in &report.layers {
        let about = if layer.status == LayerStatus::Skipped {
            layer.reason.clone().unwrap_or_default()
        } else {
            words::contents(layer)
        };
        text += &status_line(layer.status.as_str(), layer.duration_ms, &format!("{}: {about}", layer.name));
    }
    text.extend(report.sides.iter().flat_map(words::confinement_of).map(|line| labelled("confined", &line)));
    text += &tables(report);
    text += &listed(report.rules.iter().map(rule));
    text.extend(words::waivers(report).map(|line| labelled("waivers", &line)));
    text.extend(report.base.iter().map(|base| against_base(report, base)));
    text.extend(Weakened::of(report).map(|it| weakened(&it)));
    text += &listed(report.warnings.iter().map(|warning| labelled("warning", warning)));
    text += &problems(&report.problems);
    let sandboxes = report
        .cases
        .iter()
        .flat_map(|case| [&case.legacy, &case.candidate])
        .filter_map(|run| run.as_ref()?.sandbox.as_deref());
    let kept: BTreeSet<_> = sandboxes.filter_map(|sandbox| Path::new(sandbox).ancestors().nth(2)).collect();
    text.extend(kept.into_iter().map(|folder| labelled("kept", &folder.to_string_lossy())));
    text.extend(files.iter().map(|(label, path)| labelled(label, &path.to_string_lossy())));
    text + "\n" + &verdict_line(report.verdict.as_str(), &words::counts(report))
}

pub(super) fn storing(stored: &StoredCases, done: &str) -> String {
    let StoredCases { report, has_failed, folder, removed } = stored;
    let tally = report.tally();
    let failed = format!("could not be {done}");
    let others = [(tally.unproven, &*failed), (tally.skipped, "passed over")];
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

/// With one diverged case, its own lines have said it all.
fn causes(report: &Report) -> String {
    if report.cases.iter().filter(|case| case.status == CaseStatus::Diverged).count() < 2 {
        return String::new();
    }
    let mut text = heading("Causes");
    for (index, group) in report.groups.iter().take(MAX_CAUSES).enumerate() {
        text += &labelled(&group.id, &format!("{}: {}", words::symptom(group.symptom), group.title));
        text += &detail(&format!("{}; the smallest is in {}", words::extent(group), group.example.case));
        if index < MAX_EXAMPLES {
            text += &differences(std::slice::from_ref(&group.example.difference), 0, INDENT, (1, 4));
        }
    }
    if report.groups.len() > MAX_CAUSES {
        text +=
            &detail(&format!("and {} more, in the book and the report", report.groups.len() - MAX_CAUSES));
    }
    text + &labelled("accept", "parity accept --group ID --reason TEXT")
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

fn weakened(weakened: &Weakened<'_>) -> String {
    let changes = weakened.changes.iter().map(|change| {
        let source = change.source.as_ref().map(|source| format!(", at {source}")).unwrap_or_default();
        detail(&(weakening::describe(change) + &source))
    });
    let mut text = labelled("warning", &weakened.title) + &listed(changes);
    text.extend(weakened.consequence().map(|line| labelled("warning", &line)));
    text + &listed(weakened.cases.iter().map(|case| detail(&case.id)))
}

pub(super) fn problems(problems: &[Problem]) -> String {
    listed(problems.iter().map(|problem| {
        let name = if problem.name.is_empty() {
            String::new()
        } else {
            format!("{} {}: ", words::subject(problem), problem.name)
        };
        let source = problem.source.as_ref().map(|source| format!(" ({source})")).unwrap_or_default();
        labelled(
            problem.verdict.as_str(),
            &format!("{name}{}{source}", problem.message.lines().next().unwrap_or_default()),
        )
    }))
}
