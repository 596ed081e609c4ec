//! What a run ends with by default, and with `--quiet`. Its length does not grow with the run.

use std::collections::HashMap;
use std::path::PathBuf;

use parity_render::causes::ranked;
use parity_render::weakening::Weakened;
use parity_render::words;
use parity_report::{CaseReport, Problem, Report, Subject, Which};

use super::causes::{self, Room};
use super::style::{aside, detail, labelled, listed_up_to};
use super::{lines, search, self_check, summary};

const CAUSES: Room = Room { example_lines: 36, titles: 8 };
/// How many reasons for unproven cases, other problems, and warnings are shown.
const MAX_ITEMS: usize = 5;
const MAX_SLOW_CASES: usize = 3;
/// Of what a script printed before it failed.
const LAST_LINES: usize = 5;

pub(super) fn conclusion(report: &Report, files: &[(&str, PathBuf)], report_flags: &str) -> String {
    let mut text = causes::list(report, CAUSES) + &unproven(report, MAX_ITEMS) + &search::of_run(report);
    text += &super::coverage::of_run(report);
    let audit = self_check::audit(report);
    text.extend(audit.strip_prefix('\n').map(|audit| format!("{audit}\n")));
    // Steps have printed lines above this.
    if report.layers.iter().any(|layer| !layer.steps.is_empty()) {
        text.insert(0, '\n');
    }
    if report.layers.len() > 1 {
        text += &summary::layers(report);
    }
    text += &summary::measured(report, MAX_SLOW_CASES);
    text.extend(report.corrections.iter().map(|it| labelled("corrected", &words::coverage(&it.coverage))));
    text.extend(words::waivers(report).map(|line| labelled("waivers", &line)));
    text.extend(report.base.iter().map(|base| labelled("base", &words::changes(base))));
    text.extend(Weakened::of(report).map(|it| summary::weakened(&it)));
    text += &listed_up_to(2 * MAX_ITEMS, kept_sandboxes(report));
    text += &listed_up_to(MAX_ITEMS, report.warnings.iter().map(|warning| labelled("warning", warning)));
    text += &listed_up_to(MAX_ITEMS, other_problems(report).map(lines::problem));
    text + &summary::places(report, files)
        + &causes::next_steps(report, report_flags)
        + &summary::verdict(report)
}

pub(super) fn first_cause_and_verdict(report: &Report) -> String {
    let first = match ranked(report).first() {
        Some(cause) => Some(causes::with_example(cause)),
        None => {
            report.finds().next().map(search::with_example).or(report.problems.first().map(lines::problem))
        }
    };
    first.unwrap_or_default() + &summary::verdict(report)
}

/// Those of the cases that did not pass come first.
fn kept_sandboxes(report: &Report) -> impl Iterator<Item = String> {
    let cases =
        [true, false].map(|blocks| report.cases.iter().filter(move |it| it.status.blocks() == blocks));
    let sides = cases.into_iter().flatten().flat_map(|case| Which::BOTH.map(|which| (case, which)));
    sides.filter_map(|(case, which)| {
        let sandbox = case.side(which)?.sandbox.as_ref()?;
        Some(labelled("sandbox", &format!("{} on {which}: {sandbox}", case.id)))
    })
}

/// The problems that neither a cause nor an unproven case stands for.
fn other_problems(report: &Report) -> impl Iterator<Item = &Problem> {
    problems_besides(report, |case| case.status.is_unproven() || has_cause(case))
}

/// Without those that only say how a case ended which `is_shown` elsewhere.
pub(super) fn problems_besides(
    report: &Report,
    is_shown: impl Fn(&CaseReport) -> bool,
) -> impl Iterator<Item = &Problem> {
    let shown: HashMap<_, _> =
        report.cases.iter().filter(|case| is_shown(case)).map(|case| (&case.id, &case.source)).collect();
    report.problems.iter().filter(move |problem| {
        // That of a waiver points at the waiver.
        let source = shown.get(&problem.name).filter(|_| problem.about == Subject::Case);
        source.is_none_or(|source| problem.source.as_ref() != Some(source))
    })
}

pub(super) fn has_cause(case: &CaseReport) -> bool {
    case.blocking().any(|difference| difference.group.is_some())
}

/// One case for each of the first `limit` reasons.
pub(super) fn unproven(report: &Report, limit: usize) -> String {
    let (mut alike, mut places) = (Vec::<(&CaseReport, usize)>::new(), HashMap::new());
    for case in report.cases.iter().filter(|case| case.status.is_unproven()) {
        let reason = case.reason.as_deref().and_then(|reason| reason.lines().next()).unwrap_or_default();
        // A command that it proposes ends with the case's id.
        let place = *places.entry(reason.split(" --case ").next()).or_insert(alike.len());
        match alike.get_mut(place) {
            Some((_, others)) => *others += 1,
            None => alike.push((case, 0)),
        }
    }
    let rest: usize = alike.iter().skip(limit).map(|(_, others)| others + 1).sum();
    let rest = (rest > 0).then(|| {
        detail(&format!("and {}, which `parity show` lists", words::count(rest, "more unproven case"))) + "\n"
    });
    alike.iter().take(limit).map(|(case, others)| unproven_case(case, *others)).chain(rest).collect()
}

fn unproven_case(case: &CaseReport, others: usize) -> String {
    let others = (others > 0).then(|| format!(", and {} like it", words::count(others, "more case")));
    let mut text = labelled(case.status.as_str(), &(case.id.clone() + &others.unwrap_or_default()));
    let mut reason: Vec<_> = case.reason.as_deref().unwrap_or_default().lines().collect();
    if reason.len() > LAST_LINES + 2 {
        reason.splice(1..reason.len() - LAST_LINES, ["…"]);
    }
    text += &(detail(&reason.join("\n")) + &lines::input(case));
    text.extend(case.blocking().find(|it| !it.waived).map(causes::difference));
    text += &causes::telling_stderr(case);
    text.extend(case.hints.first().map(|hint| aside(&format!("hint: {hint}"))));
    text + "\n"
}
