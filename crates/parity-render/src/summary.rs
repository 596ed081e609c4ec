//! The Markdown summary, which is also the pull request's comment and the check's text.

use minijinja::context;
use minijinja::value::{Serde, Value};
use parity_model::report::{CaseReport, CaseStatus, Group, LayerStatus, Report, StepReport, TestStatus};

use crate::diff_view::DiffView;
use crate::templates::{self, Markup};
use crate::{inline, words};

/// How much is shown, from the most to the least.
const LEVELS: [Detail; 5] = [
    Detail { items: 30, failures: 10, differences: 4, rows: 12 },
    Detail { items: 20, failures: 5, differences: 2, rows: 6 },
    Detail { items: 10, failures: 2, differences: 1, rows: 3 },
    Detail { items: 5, failures: 0, differences: 0, rows: 0 },
    Detail { items: 0, failures: 0, differences: 0, rows: 0 },
];

struct Detail {
    /// Problems, warnings, known gaps and subsystems.
    items: usize,
    /// Steps and cases that are shown in full.
    failures: usize,
    differences: usize,
    rows: usize,
}

/// Drops detail in steps until the text fits in `max_bytes`. The verdict always comes first.
pub fn summary(report: &Report, link: Option<&str>, max_bytes: usize) -> String {
    let mut texts = LEVELS.iter().filter_map(|detail| render(report, link, detail).ok());
    texts.find(|text| text.len() <= max_bytes).unwrap_or_else(|| {
        let headline = format!("Parity {}", inline::markdown(&words::headline(report)));
        headline[..headline.floor_char_boundary(max_bytes)].to_owned()
    })
}

fn render(report: &Report, link: Option<&str>, detail: &Detail) -> Result<String, minijinja::Error> {
    let steps =
        report.layers.iter().flat_map(|layer| &layer.steps).filter(|step| step.status.stops_the_run());
    let cases = report.cases.iter().filter(|case| case.status.blocks());
    let failures =
        steps.map(|step| step_failure(step, detail)).chain(cases.map(|case| case_failure(case, detail)));
    let gaps: Vec<_> = report
        .cases
        .iter()
        .filter(|case| case.status == CaseStatus::Waived && case.known_gap.is_some())
        .collect();
    let diverged = report.cases.iter().filter(|case| case.status == CaseStatus::Diverged).count();
    // With one diverged case, its own section says it all.
    let groups = if diverged > 1 { &report.groups[..] } else { &[] };
    let cause = |group: &Group| {
        context! { group => Serde(group), symptom => words::symptom(group.symptom), extent => words::extent(group) }
    };
    // A layer that was skipped gives its reason once, in the table.
    let ran = |case: &&CaseReport| {
        report.layers.iter().any(|layer| layer.name == case.layer && layer.reason != case.reason)
    };
    let skips: Vec<_> =
        report.cases.iter().filter(|case| case.status == CaseStatus::Skipped).filter(ran).collect();
    let first_gaps = gaps
        .iter()
        .take(detail.items)
        .map(|case| context! { id => &case.id, reason => case.known_gap.clone() });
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
    let is_plain_address =
        |link: &&str| !link.contains(|c: char| c.is_whitespace() || c.is_control() || "<>".contains(c));
    templates::environment(Markup::Markdown)?.get_template("summary")?.render(context! {
        verdict => report.verdict.as_str(),
        counts => words::counts(report),
        parity_rate => report.parity_rate,
        commit => report.commit.clone(),
        link => link.filter(is_plain_address).map(|link| Value::from_safe_string(link.to_owned())),
        layers => layers.collect::<Vec<_>>(),
        problems => Serde(report.problems.iter().take(detail.items).collect::<Vec<_>>()),
        problem_count => report.problems.len(),
        warnings => Serde(report.warnings.iter().take(detail.items).collect::<Vec<_>>()),
        warning_count => report.warnings.len(),
        failures => failures.take(detail.failures).collect::<Vec<_>>(),
        gaps => first_gaps.collect::<Vec<_>>(),
        gap_count => gaps.len(),
        groups => groups.iter().take(detail.items).map(cause).collect::<Vec<_>>(),
        group_count => groups.len(),
        skips => skips.iter().take(detail.items).map(|case| context! { id => &case.id, reason => case.reason.clone() }).collect::<Vec<_>>(),
        skip_count => skips.len(),
        waived => words::waivers(report),
        waivers => Serde(report.waivers().take(detail.items).collect::<Vec<_>>()),
        waiver_count => report.waivers().count(),
        changes => report.base.as_ref().map(words::changes),
        deleted => report.base.iter().flat_map(|base| &base.deleted_cases).take(detail.items).cloned().collect::<Vec<_>>(),
        confinement => report.sides.iter().flat_map(words::confinement_of).collect::<Vec<_>>(),
        rules => Serde(report.rules.iter().take(detail.items).collect::<Vec<_>>()),
        rule_count => report.rules.len(),
        hidden => report.rules.iter().map(|rule| rule.hidden).fold(0, usize::saturating_add),
        idle_count => report.rules.iter().filter(|rule| rule.hidden == 0).count(),
        coverage => Serde(report.inventory.as_ref().map(|inventory| inventory.coverage)),
        breakdowns => report.inventory.iter().flat_map(words::breakdowns).map(|(title, groups)| context! {
            title,
            groups => Serde(&groups[..groups.len().min(detail.items)]),
        }).collect::<Vec<_>>(),
        corrected => Serde(report.corrections.as_ref().map(|table| table.coverage)),
        corrections => Serde(report.corrections.iter().flat_map(|table| &table.rows).take(detail.items).collect::<Vec<_>>()),
    })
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
    let text = lines.join("\n");
    context! { name => &step.name, status => step.status.as_str(), text, language => "text", reproduce => &step.reproduce }
}

fn case_failure(case: &CaseReport, detail: &Detail) -> Value {
    let open = || case.differences.iter().filter(|difference| !difference.waived);
    let shown = open().take(detail.differences);
    let mut text: String = shown.map(|difference| DiffView::new(difference, detail.rows).to_text()).collect();
    let more = open().count().saturating_sub(detail.differences) + case.differences_omitted;
    if more > 0 {
        text.push_str(&format!("@@ and {more} more\n"));
    }
    text.extend(case.hints.iter().take(detail.differences).map(|hint| format!("@@ hint: {hint}\n")));
    if let Some((side, stderr)) = words::telling_stderr(case) {
        text.push_str(&format!("@@ {side}'s stderr\n"));
        text.extend(stderr.lines().take(detail.rows).map(|line| format!("  {line}\n")));
    }
    context! { name => &case.id, status => case.status.as_str(), text, language => "diff", reproduce => &case.reproduce }
}
