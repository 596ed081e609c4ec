//! The phrases that every view uses, so that they agree.

use std::cmp::Ordering;

pub use parity_report::count;
use parity_report::{
    Base, CaseReport, CaseTally, Confinement, Coverage, Difference, DifferenceKind, Group, InventoryReport,
    LayerReport, LayerStatus, Problem, Recording, RecordingChange, Report, RuleReport, Sides, Subject,
    SubsystemCoverage, Symptom, TestCounts, WaiverClass, WaiverReport, WaiverStatus, Which,
};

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
    for (which, baseline) in
        [(Which::Legacy, "legacy's frozen results"), (Which::Candidate, "the candidate's own frozen results")]
    {
        let frozen = report.cases.iter().filter(|case| case.frozen_from == Some(which)).count();
        parts.extend((frozen > 0).then(|| format!("{frozen} against {baseline}")));
    }
    let with_alternatives = report.cases.iter().filter(|case| case.alternatives > 0).count();
    parts.extend((with_alternatives > 0).then(|| format!("{with_alternatives} with alternative requests")));
    parts.extend(crate::weakening::Weakened::of(report).map(|_| "gate weakened".to_owned()));
    parts.extend(report.is_synthetic().then(|| "synthetic evidence".to_owned()));
    parts.extend(report.shard.as_ref().map(|shard| format!("shard {} of {}", shard.index, shard.count)));
    parts.extend((report.partial && !report.cancelled).then(|| "partial run".to_owned()));
    parts.join("; ")
}

/// `34 cases: 30 matched, 4 waived`.
pub fn cases(tally: &CaseTally) -> String {
    let CaseTally { matched, waived, covered, diverged, unproven, skipped, one_sided: _ } = *tally;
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
    let searches = layer.steps.iter().filter_map(|step| step.exploration.as_deref());
    let searches = searches.map(|it| format!("{} in {}", count(it.finds.len(), "find"), tries(it.tries)));
    let measured = layer.steps.iter().filter_map(|step| step.code_coverage.as_deref());
    let measured =
        measured.filter(|it| it.lines() > 0).map(|it| crate::code_coverage::lines(it) + " reached");
    let parts: Vec<_> =
        tests.into_iter().chain(layer.cases.as_ref().map(cases)).chain(measured).chain(searches).collect();
    if parts.is_empty() { count(layer.steps.len(), "step") } else { parts.join(", ") }
}

pub(crate) fn tries(number: u64) -> String {
    format!("{number} {}", if number == 1 { "try" } else { "tries" })
}

/// `9 of 10 verified (90%)`.
pub fn coverage(coverage: &Coverage) -> String {
    format!("{} of {} verified ({})", coverage.verified, coverage.total, percent(coverage.rate))
}

/// The breakdowns of coverage that are worth showing: by subsystem, and by each column that varies.
pub fn breakdowns(inventory: &InventoryReport) -> impl Iterator<Item = (&'static str, &[SubsystemCoverage])> {
    let [subsystems, others @ ..] = inventory.breakdowns();
    [subsystems].into_iter().chain(others.into_iter().filter(|(_, groups)| groups.len() > 1))
}

/// Rounded down, so that only the whole is ever `100%`.
pub fn percent(rate: f64) -> String {
    format!("{}%", (rate * 1000.0 + 1e-9).floor() / 10.0)
}

/// `up from 90%`, when there are two rates to compare.
pub fn movement(before: Option<f64>, now: Option<f64>) -> Option<String> {
    Some(match before?.total_cmp(&now?) {
        Ordering::Less => format!("up from {}", percent(before?)),
        Ordering::Greater => format!("down from {}", percent(before?)),
        Ordering::Equal => "unchanged".to_owned(),
    })
}

/// How the parity rate, the inventory's coverage and the code's have moved since the base.
pub fn movements(report: &Report) -> [Option<String>; 3] {
    let Some(base) = &report.base else { return [None, None, None] };
    [
        movement(base.parity_rate, report.parity_rate),
        movement(base.inventory_coverage, report.coverage_rate()),
        movement(base.code_coverage, report.code_coverage_rate()),
    ]
}

/// The date of an RFC 3339 time.
pub fn day(time: &str) -> String {
    time.chars().take(10).collect()
}

pub fn short_commit(commit: &str) -> String {
    commit.chars().take(12).collect()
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
        Subject::Correction => "correction",
        Subject::Run => "run",
    }
}

/// The output that would explain how a side ended or answered, with its name, where no listed difference shows it.
pub fn telling_stderr(case: &CaseReport, lines: usize) -> Option<(&'static str, String)> {
    let (name, run) = (case.candidate.as_ref().map(|run| ("the candidate's log", run)))
        .or(case.legacy.as_ref().map(|run| ("legacy's log", run)))?;
    if !run.log.is_empty() {
        // Node and Java print the error above its stack, so the later frames would crowd it out.
        let is_frame = |line: &str| line.starts_with([' ', '\t']) && line.trim_start().starts_with("at ");
        let mut log = Vec::from_iter(run.log.trim_end().lines());
        log.dedup_by(|line, earlier| is_frame(line) && is_frame(earlier));
        return Some((name, log[log.len().saturating_sub(lines)..].join("\n")));
    }
    let differs = |target: &str| {
        case.differences.iter().any(|difference| difference.target.split('#').next() == Some(target))
    };
    let (side, run) = match &case.candidate {
        _ if differs("stderr") => return None,
        Some(candidate) if differs("exit_code") && candidate.ended != "0" => {
            ("the candidate's stderr", candidate)
        }
        _ if differs("exit_code") || case.differences.is_empty() => {
            ("legacy's stderr", case.legacy.as_ref()?)
        }
        _ => return None,
    };
    (!run.stderr.is_empty()).then(|| (side, run.stderr.clone()))
}

/// What a rule did. One that did nothing is what a reader looks for.
pub fn effect(rule: &RuleReport) -> String {
    match (rule.matched, rule.hidden) {
        (0, 0) => "never applied".to_owned(),
        (_, 0) => "hid nothing".to_owned(),
        (_, hidden) => format!("hid {hidden}"),
    }
}

/// What a case rests on, where that is less than two real programs run side by side.
pub fn basis(case: &CaseReport) -> Option<String> {
    let frozen = case.frozen_from.map(|from| ["frozen", "frozen from the candidate"][from].to_owned());
    let parts: Vec<_> = [
        case.only.map(|which| format!("on {which} only")),
        frozen,
        (case.alternatives > 0).then(|| format!("with {}", count(case.alternatives, "alternative request"))),
        case.synthetic.then(|| "synthetic".to_owned()),
    ]
    .into_iter()
    .flatten()
    .collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// `files, TCP (by landlock); not UDP; allowed: port 5432`.
pub fn confinement(confinement: &Confinement) -> String {
    if confinement.lifted {
        return "nothing, since side effects are allowed".to_owned();
    }
    let [guarded, open] = [true, false].map(|wanted| {
        confinement
            .kinds()
            .filter(|(_, is_guarded)| *is_guarded == wanted)
            .map(|(kind, _)| kind)
            .collect::<Vec<_>>()
            .join(", ")
    });
    let mut parts = match (&*guarded, &*open) {
        ("", _) => vec!["nothing".to_owned()],
        (_, "") => vec![format!("{guarded} (by {})", confinement.by.join(", "))],
        _ => vec![format!("{guarded} (by {})", confinement.by.join(", ")), format!("not {open}")],
    };
    parts.extend(
        (!confinement.allowed.is_empty()).then(|| format!("allowed: {}", confinement.allowed.join(", "))),
    );
    parts.join("; ")
}

/// One line if it is the same for both sides, and else one for each that ran.
pub fn confinement_of(sides: &Sides) -> Vec<String> {
    match &sides.legacy.confinement {
        Some(both) if sides.legacy.confinement == sides.candidate.confinement => vec![confinement(both)],
        _ => (sides.each().into_iter())
            .filter_map(|(which, side)| {
                Some(format!("{}: {}", which.key(), confinement(side.confinement.as_ref()?)))
            })
            .collect(),
    }
}

/// `12 waivers (9 intended, 2 to-do, 1 stale)`, or `2 waivers for 40 differences (31 intended, 9 to-do)`.
pub fn waivers(report: &Report) -> Option<String> {
    let differences = |fits: &dyn Fn(&WaiverReport) -> bool| -> usize {
        report.waivers().filter(|waiver| fits(waiver)).map(WaiverReport::differences).sum()
    };
    let applied = [WaiverClass::Intended, WaiverClass::LegacyBug, WaiverClass::ToDo].map(|class| {
        (differences(&|it| it.status == WaiverStatus::Applied && it.class == class), class.as_str())
    });
    let others = [WaiverStatus::Expired, WaiverStatus::Stale, WaiverStatus::Unchecked]
        .map(|status| (differences(&|it| it.status == status), status.as_str()));
    let (kinds, total) = ([applied, others].concat(), differences(&|_| true));
    match report.waivers().map(|waiver| &waiver.source).collect::<std::collections::HashSet<_>>().len() {
        0 => None,
        entries if entries == total => Some(breakdown(total, "waiver", &kinds)),
        entries => {
            Some(format!("{} for {}", count(entries, "waiver"), breakdown(total, "difference", &kinds)))
        }
    }
}

pub fn symptom(symptom: Symptom) -> &'static str {
    match symptom {
        Symptom::SilentOutput => "silent wrong output",
        Symptom::SilentSuccess => "silent success",
        Symptom::Failure => "failure",
        Symptom::Wording => "wording",
        Symptom::Form => "form",
    }
}

/// `167 differences in 40 cases`.
pub fn extent(group: &Group) -> String {
    format!("{} in {}", count(group.differences, "difference"), count(group.cases, "case"))
}

/// `2 new, 0 changed, 5 fixed, 30 known; 1 case deleted`.
pub fn changes(base: &Base) -> String {
    let deleted = if base.deleted_cases.is_empty() {
        String::new()
    } else {
        format!("; {} deleted", count(base.deleted_cases.len(), "case"))
    };
    format!(
        "{} new, {} changed, {} fixed, {} known{deleted}",
        base.new,
        base.changed,
        base.fixed.len(),
        base.known
    )
}

/// The target, and the line or the path in it.
pub fn place(difference: &Difference) -> String {
    let within = match &difference.lines {
        Some(lines) if difference.kind == DifferenceKind::Extra => format!(", line {}", lines.candidate),
        Some(lines) => format!(", line {}", lines.legacy),
        None if difference.path == "$" => String::new(),
        None => format!(" at {}", difference.named_path.as_ref().unwrap_or(&difference.path)),
    };
    let request =
        difference.request.as_ref().map(|request| format!("{}: ", request.name)).unwrap_or_default();
    format!("{request}{}{within}", difference.target)
}

/// What recording did to a cassette. Its differences follow.
pub fn recording(recording: &Recording) -> String {
    let what = match (recording.from, recording.change) {
        (_, RecordingChange::New) => "is new",
        (Which::Candidate, _) if recording.differences.is_empty() => "needs no alternative",
        (Which::Candidate, _) => "has alternatives (- legacy's request, + the candidate's)",
        (_, RecordingChange::Same) => "says what it did",
        (_, RecordingChange::Changed) => "has changed (- old, + new)",
    };
    format!("`{}` {what}", recording.file)
}
