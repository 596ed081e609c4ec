//! The phrases that every view uses, so that they agree.

use parity_model::report::{
    CaseReport, CaseTally, Coverage, LayerReport, LayerStatus, Problem, Report, RuleReport, Subject,
    TestCounts,
};

pub use parity_model::count;

use crate::visible;

/// The verdict and the counts, on one plain line.
pub fn headline(report: &Report) -> String {
    format!("{}: {}", report.verdict.as_str(), counts(report))
}

/// What became of the layers, the cases and the inventory.
pub fn counts(report: &Report) -> String {
    if report.layers.is_empty() {
        return "no result".to_owned();
    }
    let stopped = report.layers.iter().find(|layer| layer.status.stops_the_run() && layer.cases.is_none());
    let tally = report.tally();
    let mut parts = Vec::new();
    parts.extend(report.cancelled.then(|| "cancelled".to_owned()));
    parts.extend(stopped.map(|layer| format!("layer {} did not pass", visible::line(&layer.name))));
    if tally.total() > 0 {
        parts.push(cases(&tally));
    } else if stopped.is_none() {
        let passed = report.layers.iter().filter(|layer| layer.status == LayerStatus::Passed).count();
        parts.push(format!("{passed} of {} passed", count(report.layers.len(), "layer")));
    }
    parts.extend(
        report.inventory.as_ref().map(|inventory| format!("features {}", coverage(&inventory.coverage))),
    );
    parts.extend((report.partial && !report.cancelled).then(|| "partial run".to_owned()));
    parts.join("; ")
}

/// `34 cases: 30 matched, 4 waived`.
pub fn cases(tally: &CaseTally) -> String {
    let CaseTally { matched, waived, covered, diverged, unproven, skipped } = *tally;
    let kinds = [
        (matched, "matched"),
        (diverged, "diverged"),
        (unproven, "unproven"),
        (waived, "waived"),
        (covered, "covered"),
        (skipped, "skipped"),
    ];
    breakdown(tally.total(), "case", &kinds)
}

pub fn tests(counts: &TestCounts) -> String {
    let kinds = [(counts.passed, "passed"), (counts.failed, "failed"), (counts.skipped, "skipped")];
    breakdown(counts.total(), "test", &kinds)
}

fn breakdown(total: usize, noun: &str, kinds: &[(usize, &str)]) -> String {
    let present: Vec<_> =
        kinds.iter().filter(|(number, _)| *number > 0).map(|(n, kind)| format!("{n} {kind}")).collect();
    format!("{} ({})", count(total, noun), present.join(", "))
}

/// What a layer ran.
pub fn contents(layer: &LayerReport) -> String {
    let tests = (layer.tests.total() > 0).then(|| tests(&layer.tests));
    let parts: Vec<_> = tests.into_iter().chain(layer.cases.as_ref().map(cases)).collect();
    if parts.is_empty() { count(layer.steps.len(), "step") } else { parts.join(", ") }
}

/// `9 of 10 verified (90%)`.
pub fn coverage(coverage: &Coverage) -> String {
    format!("{} of {} verified ({})", coverage.verified, coverage.total, percent(coverage.rate))
}

/// Rounded down, so that only the whole is ever `100%`.
pub fn percent(rate: f64) -> String {
    format!("{}%", (rate * 1000.0 + 1e-9).floor() / 10.0)
}

pub fn duration(milliseconds: u64) -> String {
    match milliseconds / 1000 {
        0..60 => format!("{:.2}s", milliseconds as f64 / 1000.0),
        seconds => format!("{}m{:02}s", seconds / 60, seconds % 60),
    }
}

/// What kind of thing a problem is about.
pub fn subject(problem: &Problem) -> &'static str {
    match problem.about {
        Subject::Layer => "layer",
        Subject::Case => "case",
        Subject::Feature => "feature",
        Subject::Run => "run",
    }
}

/// The stderr that would explain how a side ended, where no listed difference shows it.
pub fn telling_stderr(case: &CaseReport) -> Option<(&'static str, &str)> {
    let differs = |target: &str| case.differences.iter().any(|difference| difference.target == target);
    let (side, run) = match &case.candidate {
        _ if differs("stderr") => return None,
        Some(candidate) if differs("exit_code") && candidate.ended != "0" => ("the candidate", candidate),
        _ if differs("exit_code") || case.differences.is_empty() => ("legacy", case.legacy.as_ref()?),
        _ => return None,
    };
    (!run.stderr.is_empty()).then_some((side, &run.stderr))
}

/// What a rule did. One that did nothing is what a reader looks for.
pub fn effect(rule: &RuleReport) -> String {
    match (rule.matched, rule.hidden) {
        (0, 0) => "never applied".to_owned(),
        (_, 0) => "hid nothing".to_owned(),
        (_, hidden) => format!("hid {hidden}"),
    }
}
