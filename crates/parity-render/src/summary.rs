//! The Markdown summary, which is also the pull request's comment and the check's text.

use minijinja::context;
use minijinja::value::{Serde, Value};
use parity_report::{
    CaseReport, CaseStatus, CodeCoverage, Find, LayerStatus, Report, StepReport, TestStatus,
};

use crate::causes::{self, Cause};
use crate::diff_view::DiffView;
use crate::input_view::InputView;
use crate::weakening::{self, Weakened};
use crate::{exploration, measures, templates, words};

const LINK_TEXT: &str = "**[Open the full report]";
/// How much is shown, from the most to the least.
const LEVELS: [Detail; 5] = [
    Detail { items: 30, failures: 10, rows: 8 },
    Detail { items: 20, failures: 5, rows: 5 },
    Detail { items: 10, failures: 3, rows: 2 },
    Detail { items: 5, failures: 1, rows: 0 },
    Detail { items: 0, failures: 0, rows: 0 },
];

struct Detail {
    /// In each list.
    items: usize,
    /// The causes, and the failed steps and unproven cases, that are shown in full.
    failures: usize,
    /// Of each side of a diff.
    rows: usize,
}

/// Drops detail in steps until the text fits in `max_bytes`. The verdict always comes first.
pub fn summary(report: &Report, link: Option<&str>, max_bytes: usize) -> String {
    let is_plain =
        |link: &&str| !link.contains(|c: char| c.is_whitespace() || c.is_control() || "<>".contains(c));
    let link = link.filter(is_plain).map(|link| format!("{LINK_TEXT}(<{link}>)**"));
    let mut texts = LEVELS.iter().filter_map(|detail| render(report, link.as_deref(), detail).ok());
    texts.find(|text| text.len() <= max_bytes).unwrap_or_else(|| {
        let text = format!("## Parity: {}\n\n{}\n", report.verdict.as_str(), link.unwrap_or_default());
        text[..text.floor_char_boundary(max_bytes)].to_owned()
    })
}

/// A summary whose report is no longer there.
pub fn without_link(summary: &str, instead: &str) -> String {
    let line =
        |line: &str| if line.starts_with(LINK_TEXT) { format!("{instead}\n") } else { line.to_owned() };
    summary.split_inclusive('\n').map(line).collect()
}

fn render(report: &Report, link: Option<&str>, detail: &Detail) -> Result<String, minijinja::Error> {
    let layers = report.layers.iter().map(|layer| {
        let ran = layer.status != LayerStatus::Skipped;
        context! {
            name => &layer.name,
            status => layer.status.as_str(),
            property => layer.property.clone().unwrap_or_default(),
            contents => if ran { words::contents(layer) } else { layer.reason.clone().unwrap_or_default() },
            time => if ran { words::duration(layer.duration_ms) } else { String::new() },
        }
    });
    let rates = [
        ("Parity rate", report.parity_rate),
        ("Inventory coverage", report.coverage_rate()),
        ("Coverage of legacy's code", report.code_coverage_rate()),
    ];
    let rates = rates.into_iter().zip(words::movements(report));
    let rates = rates.filter_map(|((name, rate), movement)| Some(context! { name, rate => rate?, movement }));
    let head = context! {
        verdict => report.verdict.as_str(),
        counts => words::counts(report),
        layers => layers.collect::<Vec<_>>(),
        rates => rates.collect::<Vec<_>>(),
        measures => Serde(measures::all(report)),
        slow => slow(report, detail),
        audit => report.audit.as_ref().map(crate::audit::score),
        changes => report.base.as_ref().map(words::changes),
        deleted => report.base.iter().flat_map(|base| &base.deleted_cases).take(detail.items).cloned().collect::<Vec<_>>(),
        weakened => Weakened::of(report).map(|it| weakened(&it, detail)),
        link => link.map(|link| Value::from_safe_string(link.to_owned())),
        ..what_blocks(report, detail)
    };
    let head = templates::markdown(include_str!("../templates/summary.md.jinja"), head)?;
    Ok(head
        + &templates::markdown(
            include_str!("../templates/summary-details.md.jinja"),
            details(report, detail),
        )?)
}

fn slow(report: &Report, detail: &Detail) -> Value {
    let all = measures::slow_cases(report);
    let cases = all
        .iter()
        .take(detail.failures)
        .map(|it| context! { id => &it.case, times => measures::slow_times(it) });
    context! { heading => measures::slow_heading(all.len()), cases => cases.collect::<Vec<_>>(), count => all.len() }
}

fn weakened(weakened: &Weakened<'_>, detail: &Detail) -> Value {
    let changes = weakened.changes.iter().take(detail.items).map(|change| {
        context! { text => weakening::describe(change), source => change.source.as_ref().map(ToString::to_string) }
    });
    context! {
        title => &weakened.title,
        changes => changes.collect::<Vec<_>>(),
        change_count => weakened.changes.len(),
        consequence => weakened.consequence(),
        cases => weakened.cases.iter().take(detail.items).map(|case| case.id.clone()).collect::<Vec<_>>(),
        case_count => weakened.cases.len(),
    }
}

fn what_blocks(report: &Report, detail: &Detail) -> Value {
    let causes = causes::ranked(report);
    let steps =
        report.layers.iter().flat_map(|layer| &layer.steps).filter(|step| step.status.stops_the_run());
    let unproven = report.cases.iter().filter(|case| case.status.is_unproven()).map(|case| {
        let text = narrowed(&(input(case, detail) + &stderr(case, detail)));
        context! { name => &case.id, status => case.status.as_str(), text, reproduce => &case.reproduce }
    });
    let (diverged, problems) = causes::split_problems(report, &causes);
    context! {
        causes => causes.iter().take(detail.failures).map(|it| cause(it, detail)).collect::<Vec<_>>(),
        cause_count => causes.len(),
        finds => report.finds().take(detail.failures).map(|it| find(it, detail)).collect::<Vec<_>>(),
        find_count => report.finds().count(),
        problems => Serde(&problems[..problems.len().min(detail.items)]),
        problem_count => problems.len(),
        diverged => Serde(&diverged[..diverged.len().min(detail.items)]),
        diverged_count => diverged.len(),
        failures => steps.map(|step| step_failure(step, detail)).chain(unproven).take(detail.failures).collect::<Vec<_>>(),
    }
}

fn cause(cause: &Cause<'_>, detail: &Detail) -> Value {
    let group = cause.group;
    let mut diff = cause.example().map(|case| input(case, detail)).unwrap_or_default();
    diff += &DiffView::new(&group.example.difference, detail.rows).to_text();
    if let Some(case) = cause.example() {
        diff.extend(case.hints.first().map(|hint| format!("@@ hint: {hint}\n")));
        diff.push_str(&stderr(case, detail));
    }
    context! {
        id => &group.id,
        title => &group.title,
        change => cause.change,
        symptom => words::symptom(group.symptom),
        extent => words::extent(group),
        example => &group.example.case,
        diff => if detail.rows > 0 { narrowed(&diff) } else { String::new() },
        files => cause.files(detail.items),
        reproduce => cause.reproduce(),
    }
}

fn find(find: &Find, detail: &Detail) -> Value {
    let difference = find.case.differences.first().map(|it| DiffView::new(it, detail.rows).to_text());
    let diff = input(&find.case, detail) + &difference.unwrap_or_default();
    context! {
        title => &find.title,
        severity => exploration::severity(find),
        id => &find.case.id,
        diff => if detail.rows > 0 { narrowed(&diff) } else { String::new() },
    }
}

/// GitHub does not wrap the lines of a code block, so what is far along one is never seen.
fn narrowed(text: &str) -> String {
    const MAX_LINE_BYTES: usize = 600;
    let line = |line: &str| match line.floor_char_boundary(MAX_LINE_BYTES) {
        end if end < line.len() => format!("{}…\n", &line[..end]),
        _ => format!("{line}\n"),
    };
    text.lines().map(line).collect()
}

fn input(case: &CaseReport, detail: &Detail) -> String {
    case.input.iter().filter(|_| detail.rows > 0).map(|input| InputView::brief(input).to_text()).collect()
}

fn stderr(case: &CaseReport, detail: &Detail) -> String {
    let Some((side, stderr)) = words::telling_stderr(case, detail.rows) else { return String::new() };
    let lines: String = stderr.lines().take(detail.rows).map(|line| format!("  {line}\n")).collect();
    format!("@@ {side}\n{lines}")
}

/// What is folded away under the link.
fn details(report: &Report, detail: &Detail) -> Value {
    let is_gap = |case: &&CaseReport| case.status == CaseStatus::Waived && case.known_gap.is_some();
    let gaps: Vec<_> = report.cases.iter().filter(is_gap).collect();
    // A layer that was skipped gives its reason once, in the table.
    let ran = |case: &&CaseReport| {
        report.layers.iter().any(|layer| layer.name == case.layer && layer.reason != case.reason)
    };
    let skips: Vec<_> =
        report.cases.iter().filter(|case| case.status == CaseStatus::Skipped).filter(ran).collect();
    let waivers = crate::waivers::entries(report);
    let breakdowns = report.inventory.iter().flat_map(words::breakdowns);
    let breakdowns = breakdowns.map(
        |(title, groups)| context! { title, groups => Serde(&groups[..groups.len().min(detail.items)]) },
    );
    context! {
        commit => report.commit.clone(),
        searches => Serde(Vec::from_iter(report.explorations().map(|(.., it)| (exploration::extent(it), exploration::facts(it))))),
        unreached => report.code_coverage().map(|coverage| unreached(coverage, detail)),
        warnings => Serde(report.warnings.iter().take(detail.items).collect::<Vec<_>>()),
        warning_count => report.warnings.len(),
        gaps => gaps.iter().take(detail.items).map(|case| context! { id => &case.id, reason => case.known_gap.clone() }).collect::<Vec<_>>(),
        gap_count => gaps.len(),
        skips => skips.iter().take(detail.items).map(|case| context! { id => &case.id, reason => case.reason.clone() }).collect::<Vec<_>>(),
        skip_count => skips.len(),
        waived => words::waivers(report),
        waivers => Serde(&waivers[..waivers.len().min(detail.items)]),
        waiver_count => waivers.len(),
        confinement => report.sides.iter().flat_map(words::confinement_of).collect::<Vec<_>>(),
        rules => Serde(report.rules.iter().take(detail.items).collect::<Vec<_>>()),
        rule_count => report.rules.len(),
        hidden => report.rules.iter().map(|rule| rule.hidden).fold(0, usize::saturating_add),
        idle_count => report.rules.iter().filter(|rule| rule.hidden == 0).count(),
        coverage => Serde(report.inventory.as_ref().map(|inventory| inventory.coverage)),
        breakdowns => breakdowns.collect::<Vec<_>>(),
        corrected => Serde(report.corrections.as_ref().map(|table| table.coverage)),
        corrections => Serde(report.corrections.iter().flat_map(|table| &table.rows).take(detail.items).collect::<Vec<_>>()),
    }
}

fn unreached(coverage: &CodeCoverage, detail: &Detail) -> Value {
    let all = coverage.unreached_functions();
    let functions = all.iter().take(detail.failures).map(|(file, function, lines)| {
        context! { name => &function.name, place => format!("{}:{}", file.file, function.first_line), lines => *lines }
    });
    context! { extent => crate::code_coverage::extent(coverage), functions => functions.collect::<Vec<_>>(), count => all.len() }
}

fn step_failure(step: &StepReport, detail: &Detail) -> Value {
    let failed = step.tests.iter().filter(|test| test.status == TestStatus::Failed).take(detail.items);
    let mut lines: Vec<_> = failed
        .map(|test| {
            format!("failed: {}: {}", test.id_and_place(), test.message.lines().next().unwrap_or_default())
        })
        .collect();
    if lines.is_empty() {
        let output: Vec<_> = step.output.lines().collect();
        lines.extend(
            output[output.len().saturating_sub(detail.rows * 2)..].iter().map(|line| (*line).to_owned()),
        );
    }
    let text = narrowed(&lines.join("\n"));
    context! { name => &step.name, status => step.status.as_str(), text, reproduce => &step.reproduce }
}
