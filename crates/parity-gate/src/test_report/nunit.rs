//! NUnit's two formats: `test-results` up to version 2, and `test-run` since. Both nest `test-case`s in `test-suite`s.

use parity_report::{TestResult, TestStatus};

use super::{TestReport, dotnet};
use crate::xml::Element;

pub(super) fn parse(run: &Element) -> TestReport {
    let mut report = TestReport::default();
    add_suite(run, &mut Vec::new(), &mut report);
    // Version 2 counts its `total` in several ways.
    let total = if run.name == "test-run" { run.sum(&["total"]) } else { 0 };
    report.check_totals((total, report.tests.len()), run.sum(&["failed", "failures", "errors", "invalid"]));
    report
}

fn add_suite<'a>(suite: &'a Element, parents: &mut Vec<&'a Element>, report: &mut TestReport) {
    let first = report.tests.len();
    parents.push(suite);
    for child in suite.children.iter().chain(suite.within("results")) {
        match child.name.as_str() {
            "test-suite" => add_suite(child, parents, report),
            "test-case" => {
                let status = if child.child("failure").is_none() { status(child) } else { None };
                let ending = (status.unwrap_or(TestStatus::Failed), outcome(child));
                report.tests.push(dotnet::ended(named(child, parents), ending, notes(child)));
            }
            _ => {}
        }
    }
    parents.pop();
    // A fixture whose tear-down throws fails, although each of its tests passes.
    if status(suite) == Some(TestStatus::Failed) {
        let name =
            [suite.get("fullname"), suite.get("name"), &suite.name].into_iter().find(|it| !it.is_empty());
        let said: String = notes(suite).map(Element::all_text).collect();
        let cause = if said.is_empty() { outcome(suite) } else { &said };
        report.note_failure_since(first, &format!("`{}`: {cause}", name.unwrap_or_default()));
    }
}

fn notes(element: &Element) -> impl Iterator<Item = &Element> {
    element.children.iter().filter(|child| matches!(child.name.as_str(), "failure" | "reason"))
}

fn outcome(element: &Element) -> &str {
    [element.get("label"), element.get("result")].into_iter().find(|it| !it.is_empty()).unwrap_or("Failure")
}

/// `None` when it states none. Before version 2.5 there was no `result`.
fn status(element: &Element) -> Option<TestStatus> {
    let is = |key: &str, value: &str| element.get(key).eq_ignore_ascii_case(value);
    Some(match element.get("result") {
        _ if matches!(element.get("label"), "Invalid" | "Cancelled" | "Error") => TestStatus::Failed,
        "Passed" | "Success" => TestStatus::Passed,
        "Skipped" | "Ignored" | "Inconclusive" | "Warning" => TestStatus::Skipped,
        "" if is("executed", "false") => TestStatus::Skipped,
        "" if is("success", "true") => TestStatus::Passed,
        "" if is("success", "") => return None,
        _ => TestStatus::Failed,
    })
}

fn named(case: &Element, parents: &[&Element]) -> TestResult {
    let (name, full) = (case.get("name"), case.get("fullname"));
    if !full.is_empty() {
        // `classname` lacks the fixture's arguments, and may be a base class.
        let class = full.strip_suffix(name).and_then(|class| class.strip_suffix('.'));
        return dotnet::named(class.unwrap_or(case.get("classname")), name, case.get("methodname"));
    }
    // Version 2 has only a full name, whose own part may hold dots. The suites' names tell where that begins.
    let method = parents.last().filter(|suite| matches!(suite.get("type"), "ParameterizedTest" | "Theory"));
    let own = parents[..parents.len() - usize::from(method.is_some())].iter().fold(name, |rest, suite| {
        let scope = suite.get("name");
        dotnet::after(scope, rest).or_else(|| dotnet::after(scope, name)).unwrap_or(rest)
    });
    let class = name[..name.len() - own.len()].strip_suffix('.').unwrap_or_default();
    dotnet::named(class, name, method.map_or("", |suite| suite.get("name")))
}
