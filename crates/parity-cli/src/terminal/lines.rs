//! The text of the terminal view. Status lines are aligned: status, duration, name.

use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use parity_model::report::{
    CaseReport, CaseStatus, Difference, LayerStatus, Report, RuleReport, StepReport, TestCounts, TestStatus,
    Trace, Verdict,
};
use parity_render::diff_view::{DiffView, Side};
use parity_render::{visible, words};

use crate::findings::Findings;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const GREEN: Style = AnsiColor::Green.on_default();
const RED: Style = AnsiColor::Red.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const INDENT: &str = "           ";
const MAX_DIFFERENCES: usize = 8;
const DIFF_ROWS: usize = 20;
/// How many failed tests, lines of stderr, problems or warnings are listed.
const MAX_ITEMS: usize = 20;

pub(super) fn layer_heading(name: &str, property: Option<&str>) -> String {
    let property =
        property.map(|property| format!(": {}", visible::line(property.trim()))).unwrap_or_default();
    format!("\n{BOLD}{:>10} {}{BOLD:#}{property}\n", "Layer", visible::line(name))
}

pub(super) fn step_heading(name: &str) -> String {
    labelled("running", name)
}

pub(super) fn output(text: &str) -> String {
    visible::block(text).split('\n').map(|line| format!("{INDENT}{DIM}|{DIM:#} {line}\n")).collect()
}

/// `with_output` is for when the output was not shown as it came.
pub(super) fn step(step: &StepReport, with_output: bool) -> String {
    let tests = (!step.tests.is_empty()).then(|| format!(": {}", words::tests(&TestCounts::of(&step.tests))));
    let mut text = status_line(
        step.status.as_str(),
        step.duration_ms,
        &format!("{}{}", step.name, tests.unwrap_or_default()),
    );
    if step.status.stops_the_run() {
        if with_output && !step.output.is_empty() {
            text += &output(&step.output);
        }
        let failed = step.tests.iter().filter(|test| test.status == TestStatus::Failed);
        text += &listed(failed.map(|test| {
            detail(&format!("✗ {}: {}", test.id(), test.message.lines().next().unwrap_or_default()))
        }));
        text += &detail(step.reason.as_deref().unwrap_or_default());
        text += &reproduce(&step.reproduce);
    }
    text
}

pub(super) fn case(case: &CaseReport) -> String {
    let mut text = status_line(case.status.as_str(), case.duration_ms, &case.id);
    if case.status == CaseStatus::Waived {
        text.extend(
            case.known_gap
                .iter()
                .map(|reason| format!("{DIM}{}{DIM:#}", detail(&format!("known gap: {reason}")))),
        );
    } else if case.status.blocks() {
        text.extend(case.reason.as_deref().map(detail));
        text += &differences(&case.differences, case.differences_omitted, INDENT, MAX_DIFFERENCES);
        text.extend(
            case.traces.iter().filter(|it| it.first_divergence.is_some()).map(|it| detail(&trace(it))),
        );
        text.extend(case.hints.iter().map(|hint| detail(&format!("hint: {hint}"))));
        if let Some((side, stderr)) = words::telling_stderr(case) {
            text += &detail(&format!("{side}'s stderr:"));
            text += &listed(stderr.lines().map(output));
        }
        text += &reproduce(&case.reproduce);
    } else {
        text += &differences(&case.differences, case.differences_omitted, INDENT, MAX_DIFFERENCES);
    }
    text
}

fn differences(differences: &[Difference], omitted: usize, indent: &str, limit: usize) -> String {
    let mut text = String::new();
    for view in differences.iter().take(limit).map(|difference| DiffView::new(difference, DIFF_ROWS)) {
        text += &format!("{indent}{BOLD}{}{BOLD:#}\n", view.title);
        text.extend(view.note.iter().map(|note| format!("{indent}({note})\n")));
        for row in &view.rows {
            let colour = match row.side {
                Side::Both => DIM,
                Side::Legacy => RED,
                Side::Candidate => GREEN,
            };
            text += &format!("{indent}{colour}{} {colour:#}", row.side.sign());
            for piece in &row.pieces {
                let style = if piece.changed { colour.bold().underline() } else { colour };
                text += &format!("{style}{}{style:#}", piece.text);
            }
            text.push('\n');
        }
    }
    let more = differences.len().saturating_sub(limit) + omitted;
    if more > 0 {
        text += &format!("{indent}and {}\n", words::count(more, "more difference"));
    }
    text
}

pub(super) fn conclusion(report: &Report, files: &[(&str, PathBuf)]) -> String {
    let mut text = format!("\n{BOLD}{:>10}{BOLD:#}\n", "Summary");
    for layer in &report.layers {
        let about = if layer.status == LayerStatus::Skipped {
            layer.reason.clone().unwrap_or_default()
        } else {
            words::contents(layer)
        };
        text += &status_line(layer.status.as_str(), layer.duration_ms, &format!("{}: {about}", layer.name));
    }
    if let Some(inventory) = &report.inventory {
        text += &labelled("features", &words::coverage(&inventory.coverage));
        let subsystems = inventory.subsystems.iter().filter(|subsystem| !subsystem.name.is_empty());
        text += &listed(subsystems.map(|subsystem| {
            detail(&format!("{}: {}", subsystem.name, words::coverage(&subsystem.coverage)))
        }));
    }
    text += &listed(report.rules.iter().map(rule));
    text += &listed(report.warnings.iter().map(|warning| labelled("warning", warning)));
    text += &listed(report.problems.iter().map(|problem| {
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
    }));
    text.extend(files.iter().map(|(label, path)| labelled(label, &path.to_string_lossy())));
    text + "\n" + &verdict_line(report.verdict, &words::counts(report))
}

pub(crate) fn findings(findings: &Findings) -> String {
    let mut text = differences(&findings.differences, findings.differences_omitted, "", usize::MAX);
    text.push_str(if text.is_empty() { "" } else { "\n" });
    text.extend(findings.rules.iter().map(rule));
    text.extend(findings.trace.iter().map(|it| detail(&trace(it))));
    text.extend(findings.hint.iter().map(|hint| labelled("hint", hint)));
    let for_review = findings.differences.iter().filter(|difference| difference.review).count();
    let about = match findings.differences.len() + findings.differences_omitted {
        _ if findings.error.is_some() => "nothing is proven".to_owned(),
        total if total > 0 && findings.verdict == Verdict::Pass => {
            format!("{}, all for review", words::count(total, "difference"))
        }
        total if for_review > 0 => format!("{}, some for review", words::count(total, "difference")),
        0 => "no differences".to_owned(),
        total => words::count(total, "difference"),
    };
    text + &verdict_line(findings.verdict, &about)
}

fn rule(rule: &RuleReport) -> String {
    let reason = rule.reason.as_ref().map(|reason| format!(" ({})", reason.trim())).unwrap_or_default();
    labelled(
        if rule.hidden == 0 { "idle rule" } else { "rule" },
        &format!("{}: {}{reason}", words::effect(rule), rule.rule),
    )
}

fn trace(trace: &Trace) -> String {
    let first =
        trace.first_divergence.as_ref().map(|path| format!("{} first diverges at {path}\n", trace.target));
    let sides = [("legacy:   ", &trace.legacy), ("candidate:", &trace.candidate)];
    first
        .into_iter()
        .chain(sides.map(|(name, side)| {
            format!("{name} sha256 {} of {}\n", side.sha256, words::count(side.records, "record"))
        }))
        .collect()
}

fn verdict_line(verdict: Verdict, about: &str) -> String {
    let style = style_of(verdict.as_str()).bold();
    format!("{style}{:>10}{style:#} {about}\n", verdict.as_str().to_uppercase())
}

fn status_line(status: &str, milliseconds: u64, name: &str) -> String {
    labelled(status, &format!("[{:>7}] {name}", words::duration(milliseconds)))
}

fn labelled(label: &str, text: &str) -> String {
    let style = style_of(label);
    format!("{style}{label:>10}{style:#} {}\n", visible::line(text))
}

fn detail(text: &str) -> String {
    visible::block(text).lines().map(|line| format!("{INDENT}{line}\n")).collect()
}

fn reproduce(command: &str) -> String {
    format!("{INDENT}{DIM}reproduce:{DIM:#} {}\n", visible::line(command))
}

fn listed(mut items: impl Iterator<Item = String>) -> String {
    let shown: String = items.by_ref().take(MAX_ITEMS).collect();
    match items.count() {
        0 => shown,
        more => format!("{shown}{INDENT}and {more} more\n"),
    }
}

fn style_of(label: &str) -> Style {
    match label {
        "pass" | "passed" | "matched" | "covered" => GREEN,
        "fail" | "failed" | "diverged" => RED.bold(),
        "unproven" | "error" | "flaky" | "unsupported" | "warning" | "idle rule" => YELLOW.bold(),
        _ => DIM,
    }
}
