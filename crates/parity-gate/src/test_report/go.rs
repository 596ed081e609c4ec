//! The events of `go test -json`, one to a line.

use std::collections::{BTreeMap, HashMap, HashSet};

use parity_report::{TestResult, TestStatus};
use serde::Deserialize;

use super::TestReport;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Event {
    action: String,
    #[serde(default)]
    package: String,
    test: Option<String>,
    #[serde(default)]
    output: String,
}

pub(super) fn begins(line: &str) -> bool {
    line.starts_with('{') && serde_json::from_str::<Event>(line).is_ok()
}

pub(super) fn parse(text: &str) -> Option<TestReport> {
    let mut report = TestReport::default();
    // What each test that has not ended has printed.
    let mut running: HashMap<(String, String), String> = HashMap::new();
    // The last action of each package itself.
    let mut packages: BTreeMap<String, String> = BTreeMap::new();
    for (line, number) in text.lines().zip(1..) {
        let Ok(Event { action, package, test, output }) = serde_json::from_str(line) else {
            if line.starts_with('{') || line.starts_with("FAIL") {
                report.incomplete.get_or_insert(format!("has a failure or a broken event at line {number}"));
            }
            continue;
        };
        let status = match action.as_str() {
            "pass" => Some(TestStatus::Passed),
            "fail" => Some(TestStatus::Failed),
            "skip" => Some(TestStatus::Skipped),
            _ => None,
        };
        if action == "build-fail" {
            report.incomplete.get_or_insert(format!("says that a build failed, at line {number}"));
        } else if !package.is_empty() {
            let ending = packages.entry(package.clone()).or_default();
            if ending != "fail" && (test.is_none() && status.is_some() || action == "run") {
                ending.clone_from(&action);
            }
        }
        match (test, status) {
            (Some(name), Some(status)) => {
                let key = (package, name);
                let printed = running.remove(&key).unwrap_or_default();
                report.tests.push(result(key, status, printed));
            }
            (Some(name), None) if action == "run" => drop(running.insert((package, name), String::new())),
            (Some(name), None)
                if !["=== ", "--- "].iter().any(|mark| output.trim_start().starts_with(mark)) =>
            {
                running.entry((package, name)).and_modify(|printed| printed.push_str(&output));
            }
            _ => {}
        }
    }
    // A panic or a timeout ends the package and leaves its test open. A benchmark is always left open.
    for (key, printed) in running.into_iter().collect::<BTreeMap<_, _>>() {
        if packages.get(&key.0).is_some_and(|ending| ending == "fail") {
            report.tests.push(result(key, TestStatus::Failed, printed));
        } else if !key.1.starts_with("Benchmark") {
            report.incomplete.get_or_insert(format!("is cut short: `{}` never ends", key.1));
        }
    }
    let failed = report.tests.iter().filter(|test| test.status == TestStatus::Failed);
    let explained: HashSet<_> = failed.map(|test| &test.classname).collect();
    let flaw = packages.iter().find_map(|(package, ending)| match ending.as_str() {
        "pass" | "skip" => None,
        "fail" => {
            (!explained.contains(package)).then(|| format!("says that `{package}` failed outside any test"))
        }
        _ => Some(format!("is cut short: `{package}` never ends")),
    });
    report.incomplete = report.incomplete.or(flaw);
    Some(report)
}

fn result((classname, name): (String, String), status: TestStatus, printed: String) -> TestResult {
    let message = if status == TestStatus::Passed { String::new() } else { printed };
    TestResult { classname, name, status, message, ..TestResult::default() }
}
