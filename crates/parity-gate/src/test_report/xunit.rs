//! xUnit.net's own XML: `test`s in the `collection`s of each `assembly`, or in version 1 in its `class`es.

use parity_report::{TestResult, TestStatus};

use super::{TestReport, dotnet};
use crate::xml::Element;

pub(super) fn parse(root: &Element) -> TestReport {
    let mut report = TestReport::default();
    add(root, &mut report);
    report
}

fn add(element: &Element, report: &mut TestReport) {
    let first = report.tests.len();
    match element.name.as_str() {
        "test" => return report.tests.push(test(element)),
        // A fixture that could not be disposed of, or a crash of the runner.
        "error" | "failure" => return report.note_failure_since(first, &element.all_text()),
        _ => element.children.iter().for_each(|child| add(child, report)),
    }
    if element.name == "assembly" {
        let listed = report.tests.len() - first;
        report.check_totals((element.sum(&["total"]), listed), element.sum(&["failed", "errors"]));
        // The date is written when an assembly starts, and the totals when it ends.
        if !element.get("run-date").is_empty() && element.get("total").is_empty() {
            report.incomplete.get_or_insert(format!("is cut short: `{}` never ends", element.get("name")));
        }
    }
}

fn test(element: &Element) -> TestResult {
    let outcome = element.get("result");
    let status = match outcome {
        "Pass" if element.child("failure").is_none() => TestStatus::Passed,
        "Skip" | "NotRun" => TestStatus::Skipped,
        _ => TestStatus::Failed,
    };
    let test = TestResult {
        file: element.get("source-file").to_owned(),
        line: element.get("source-line").parse().ok(),
        ..dotnet::named(element.get("type"), element.get("name"), element.get("method"))
    };
    let notes = element.children.iter().filter(|child| matches!(child.name.as_str(), "failure" | "reason"));
    dotnet::ended(test, (status, outcome), notes)
}
