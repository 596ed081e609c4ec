//! TRX, which `dotnet test` and Visual Studio write.

use std::collections::HashMap;

use parity_report::TestStatus;

use super::{TestReport, dotnet};
use crate::xml::Element;

/// The outcomes of a test that has neither passed nor gone wrong. Any other but `Passed` is a failure.
const NOT_PROVEN: [&str; 4] = ["NotExecuted", "Inconclusive", "Warning", "Completed"];
const FAILURE_COUNTERS: [&str; 9] = [
    "failed",
    "error",
    "timeout",
    "aborted",
    "passedButRunAborted",
    "notRunnable",
    "disconnected",
    "inProgress",
    "pending",
];

pub(super) fn parse(run: &Element) -> TestReport {
    let definitions = run.within("TestDefinitions");
    let methods = definitions.filter_map(|test| Some((test.get("id"), test.child("TestMethod")?))).collect();
    let mut report = TestReport::default();
    let listed = run.within("Results").map(|result| add(result, &methods, &mut report)).sum();
    let Some(summary) = run.child("ResultSummary") else { return report };
    // A test host that crashes leaves only the passes before it, and a note here. xUnit.net notes its failures too.
    let error = summary.within("RunInfos").find(|info| status(info.get("outcome")) == TestStatus::Failed);
    if error.is_some() || status(summary.get("outcome")) == TestStatus::Failed {
        let cause = error
            .map_or_else(|| format!("the run's outcome is `{}`", summary.get("outcome")), Element::all_text);
        report.note_failure_since(0, &cause);
    }
    if let Some(counters) = summary.child("Counters") {
        report.check_totals((counters.sum(&["total"]), listed), counters.sum(&FAILURE_COUNTERS));
    }
    report
}

/// Adds a result, or the rows of a data-driven one. Returns how many results that was, with their parents.
fn add(result: &Element, methods: &HashMap<&str, &Element>, report: &mut TestReport) -> usize {
    let first = report.tests.len();
    let inner: usize = result.within("InnerResults").map(|row| add(row, methods, report)).sum();
    let outcome = result.get("outcome");
    if inner == 0 || (status(outcome) == TestStatus::Failed && !report.has_failure_since(first)) {
        let method = methods.get(result.get("testId"));
        let [class, name] = ["className", "name"].map(|key| method.map_or("", |method| method.get(key)));
        let test = dotnet::named(without_assembly(class), result.get("testName"), name);
        let notes = result.within("Output").filter(|part| part.name == "ErrorInfo");
        report.tests.push(dotnet::ended(test, (status(outcome), outcome), notes));
    }
    inner + 1
}

fn status(outcome: &str) -> TestStatus {
    match outcome {
        "Passed" => TestStatus::Passed,
        _ if NOT_PROVEN.contains(&outcome) => TestStatus::Skipped,
        _ => TestStatus::Failed,
    }
}

/// Older versions write `Shop.Cart, Shop.Tests, Version=1.0`. A fixture's arguments have commas too.
fn without_assembly(class: &str) -> &str {
    class.split_once(',').map(|(own, _)| own).filter(|own| !own.contains(['(', '<', '['])).unwrap_or(class)
}
