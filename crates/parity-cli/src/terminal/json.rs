//! What `--json` prints. Programs read it, so it only ever gains fields.

use std::io::Write;
use std::path::PathBuf;

use parity_render::causes::{Cause, ranked};
use parity_render::words;
use parity_report::{
    CaseInput, CaseTally, Difference, Find, FindSeverity, Problem, Report, Symptom, Verdict,
};
use serde::Serialize;

use super::brief::{has_cause, problems_besides};
use super::causes::show_command;

/// How many causes, problems and warnings are listed.
const MAX_ITEMS: usize = 20;

#[derive(Serialize)]
struct Summary<'a> {
    verdict: Verdict,
    /// The verdict's line, for people.
    summary: String,
    partial: bool,
    cases: CaseTally,
    causes: Vec<CauseSummary<'a>>,
    causes_omitted: usize,
    finds: Vec<FindSummary<'a>>,
    finds_omitted: usize,
    /// What keeps the run from passing besides the causes.
    problems: Vec<&'a Problem>,
    problems_omitted: usize,
    warnings: &'a [String],
    warnings_omitted: usize,
    /// Null when it could not be written.
    report: Option<String>,
}

#[derive(Serialize)]
struct CauseSummary<'a> {
    id: &'a str,
    title: &'a str,
    symptom: Symptom,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<&'a str>,
    differences: usize,
    cases: usize,
    /// The smallest one, which the fields below are about.
    case: &'a str,
    input: Option<&'a CaseInput>,
    difference: &'a Difference,
    reproduce: Option<&'a str>,
    show: String,
}

#[derive(Serialize)]
struct FindSummary<'a> {
    title: &'a str,
    severity: FindSeverity,
    case: &'a str,
    input: Option<&'a CaseInput>,
    difference: Option<&'a Difference>,
    reproduce: &'a str,
}

pub(super) fn print_summary(report: &Report, files: &[(&str, PathBuf)], report_flags: &str) {
    let (causes, mut problems) = (ranked(report), problems_besides(report, has_cause));
    let (warnings, more_warnings) = report.warnings.split_at(report.warnings.len().min(MAX_ITEMS));
    print(&Summary {
        verdict: report.verdict,
        summary: words::counts(report),
        partial: report.partial,
        cases: report.tally(),
        causes: causes.iter().take(MAX_ITEMS).map(|cause| summarize(cause, report_flags)).collect(),
        causes_omitted: causes.len().saturating_sub(MAX_ITEMS),
        finds: report.finds().take(MAX_ITEMS).map(summarize_find).collect(),
        finds_omitted: report.finds().skip(MAX_ITEMS).count(),
        problems: problems.by_ref().take(MAX_ITEMS).collect(),
        problems_omitted: problems.count(),
        warnings,
        warnings_omitted: more_warnings.len(),
        report: files.iter().find(|(label, _)| *label == "report").map(|(_, it)| it.display().to_string()),
    });
}

fn summarize<'a>(cause: &'a Cause<'a>, report_flags: &str) -> CauseSummary<'a> {
    let group = cause.group;
    CauseSummary {
        id: &group.id,
        title: &group.title,
        symptom: group.symptom,
        change: cause.change,
        differences: group.differences,
        cases: group.cases,
        case: &group.example.case,
        input: cause.example().and_then(|case| case.input.as_ref()),
        difference: &group.example.difference,
        reproduce: cause.reproduce(),
        show: show_command(&group.example.case, report_flags),
    }
}

fn summarize_find(Find { title, severity, case, .. }: &Find) -> FindSummary<'_> {
    let (input, difference) = (case.input.as_ref(), case.differences.first());
    FindSummary { title, severity: *severity, case: &case.id, input, difference, reproduce: &case.reproduce }
}

/// A reader that has gone away does not change the exit code.
pub(super) fn print(value: &impl Serialize) {
    // A fence would spoil the JSON, so the one command that acts in mid-line is spelled another way.
    let json = serde_json::to_string_pretty(value).unwrap_or_default().replace("##[", "##\\u005b");
    let _ = writeln!(std::io::stdout(), "{json}");
}
