//! What the terminal shows of steps, cases and differences.

use std::collections::BTreeSet;

use parity_render::diff_view::{DiffView, Side};
use parity_render::input_view::InputView;
use parity_render::{visible, words};
use parity_report::{
    CaseReport, CaseStatus, Difference, Problem, Recording, RuleReport, StepReport, Table, TestCounts,
    TestStatus, Trace, Which,
};

use super::style::{BOLD, DIM, GREEN, INDENT, RED, aside, detail, labelled, listed, status_line};

const MAX_DIFFERENCES: usize = 8;
const LOG_LINES: usize = 8;
pub(super) const DIFF_ROWS: usize = 20;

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
    // Coverage comes at the end of the run.
    text.extend(
        step.figures
            .iter()
            .filter(|_| step.code_coverage.is_none())
            .map(|figure| detail(&figure.to_string())),
    );
    // What a search found comes at the end of the run.
    if step.status.stops_the_run() && step.exploration.is_none() {
        if with_output && !step.output.is_empty() {
            text += &output(&step.output);
        }
        let failed = step
            .tests
            .iter()
            .flat_map(|test| test.with_subtests())
            .filter(|test| test.status == TestStatus::Failed);
        text += &listed(failed.map(|test| {
            detail(&format!("✗ {}: {}", test.id_and_place(), test.message.lines().next().unwrap_or_default()))
        }));
        text += &detail(step.reason.as_deref().unwrap_or_default());
        text += &reproduce(&step.reproduce);
    }
    text
}

/// `status` is the case's, as this command calls it.
pub(super) fn case(case: &CaseReport, status: &str) -> String {
    let basis = words::basis(case).map(|basis| format!(" ({basis})")).unwrap_or_default();
    let mut text = status_line(status, case.duration_ms, &format!("{}{basis}", case.id));
    let open: Vec<_> = case.differences.iter().filter(|difference| !difference.waived).cloned().collect();
    let listing = || differences(&open, case.omitted_without_waiver(), INDENT, (MAX_DIFFERENCES, DIFF_ROWS));
    if case.status == CaseStatus::Waived {
        text.extend(case.known_gap.iter().map(|reason| aside(&format!("known gap: {reason}"))));
        let reasons: BTreeSet<_> = case
            .waivers
            .iter()
            .map(|waiver| format!("{}: {}", waiver.class.as_str(), waiver.reason))
            .collect();
        text.extend(reasons.iter().map(|reason| aside(reason)));
    } else if case.status == CaseStatus::Skipped {
        text.extend(case.reason.as_deref().map(aside));
    } else if case.status.blocks() {
        text.extend(case.reason.as_deref().map(detail));
        text += &input(case);
        text += &listing();
        text += &tables(case);
        text.extend(
            case.traces.iter().filter(|it| it.first_divergence.is_some()).map(|it| detail(&trace(it))),
        );
        text.extend(case.hints.iter().map(|hint| detail(&format!("hint: {hint}"))));
        if let Some((side, stderr)) = words::telling_stderr(case, LOG_LINES) {
            text += &detail(&format!("{side}:"));
            text += &listed(stderr.lines().map(output));
        }
        let sandboxes =
            Which::BOTH.into_iter().filter_map(|which| Some((which, case.side(which)?.sandbox.as_ref()?)));
        text.extend(sandboxes.map(|(which, sandbox)| detail(&format!("{which}'s sandbox: {sandbox}"))));
        text += &reproduce(&case.reproduce);
    } else {
        text += &listing();
    }
    text
}

/// The case's command line and input, in a few lines.
pub(super) fn input(case: &CaseReport) -> String {
    case.input.as_ref().map(|input| detail(&InputView::brief(input).to_text())).unwrap_or_default()
}

pub(super) fn problem(problem: &Problem) -> String {
    let name = if problem.name.is_empty() {
        String::new()
    } else {
        format!("{} {}: ", words::subject(problem), problem.name)
    };
    let source = problem.source.as_ref().map(|source| format!(" ({source})")).unwrap_or_default();
    let message = problem.message.lines().next().unwrap_or_default();
    labelled(problem.verdict.as_str(), &format!("{name}{message}{source}"))
}

pub(super) fn recording(recording: &Recording, hints: &[String]) -> String {
    let hints: String = hints.iter().map(|hint| detail(hint)).collect();
    detail(&words::recording(recording))
        + &differences(&recording.differences, 0, INDENT, (MAX_DIFFERENCES, DIFF_ROWS))
        + &hints
}

/// Shows at most `limit` of them, in at most `rows` lines of each side.
pub(super) fn differences(
    differences: &[Difference],
    omitted: usize,
    indent: &str,
    (limit, rows): (usize, usize),
) -> String {
    let (listed, mut text) = (&differences[..limit.min(differences.len())], String::new());
    for (at, one) in listed.iter().enumerate() {
        let mut view = DiffView::new(one, rows);
        // Only the last difference in a response has its request's command.
        view.curl.take_if(|_| listed.get(at + 1).is_some_and(|next| next.request == one.request));
        text += &difference(&view, indent);
    }
    let more = differences.len().saturating_sub(limit) + omitted;
    if more > 0 {
        text += &format!("{indent}and {}\n", words::count(more, "more difference"));
    }
    text
}

pub(super) fn difference(view: &DiffView, indent: &str) -> String {
    let mut text = format!("{indent}{BOLD}{}{BOLD:#}\n", view.title);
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
    text.extend(view.curl.iter().map(|curl| format!("{indent}{DIM}{curl}{DIM:#}\n")));
    text
}

pub(super) fn rule(rule: &RuleReport) -> String {
    let reason = rule.reason.as_ref().map(|reason| format!(" ({})", reason.trim())).unwrap_or_default();
    labelled(
        if rule.hidden == 0 { "dead rule" } else { "rule" },
        &format!("{}: {}{reason}", words::effect(rule), rule.rule),
    )
}

/// The summaries of those in which several rows differ.
pub(super) fn tables(case: &CaseReport) -> String {
    case.tables.iter().filter(|it| it.changed + it.missing + it.extra > 1).map(table).collect()
}

pub(super) fn table(table: &Table) -> String {
    let columns = parity_render::table::columns(table).into_iter().map(|line| format!("  {line}"));
    [parity_render::table::title(table)].into_iter().chain(columns).map(|line| detail(&line)).collect()
}

pub(super) fn trace(trace: &Trace) -> String {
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

pub(super) fn reproduce(command: &str) -> String {
    format!("{INDENT}{DIM}reproduce:{DIM:#} {}\n", visible::line(command))
}
