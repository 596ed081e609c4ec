//! The report as JUnit XML. Every problem is a failure or an error, so no reader sees green unless the verdict is `pass`.

use std::collections::HashMap;
use std::io::{self, Write};

use junit_report::{Duration, TestCase, TestResult, TestSuite};
use parity_report::{
    CaseReport, CaseStatus, InventoryReport, LayerReport, LayerStatus, Problem, Proof, Report, StepReport,
    Subject, TestStatus, Verdict,
};

use crate::diff_view::DiffView;
use crate::{visible, words};

const DIFF_ROWS: usize = 40;

type Problems<'a> = HashMap<(Subject, &'a str), &'a Problem>;

pub fn write_junit(report: &Report, sink: &mut dyn Write) -> io::Result<()> {
    let problems: Problems<'_> =
        // Of several about one thing, the first counts.
        report.problems.iter().rev().map(|problem| ((problem.about, problem.name.as_str()), problem)).collect();
    let mut junit = junit_report::Report::new();
    junit.add_testsuites(report.layers.iter().map(|layer| layer_suite(report, layer, &problems)));
    let tables = [
        ("inventory", Subject::Feature, &report.inventory),
        ("corrections", Subject::Correction, &report.corrections),
    ];
    junit.add_testsuites(
        tables
            .into_iter()
            .filter_map(|(name, about, table)| Some(table_suite(name, about, table.as_ref()?, &problems))),
    );
    junit.add_testsuite(gate_suite(report));
    junit.write_xml(sink).map_err(io::Error::other)
}

fn layer_suite(report: &Report, layer: &LayerReport, problems: &Problems<'_>) -> TestSuite {
    let mut suite = TestSuite::new(&visible::line(&layer.name));
    for step in &layer.steps {
        suite.add_testcase(entry(&layer.name, &step.name, step.duration_ms, step_result(step)));
        suite.add_testcases(step.tests.iter().map(|test| {
            let message = test.message.lines().next().unwrap_or_default();
            let result = match test.status {
                TestStatus::Passed => TestResult::Success,
                TestStatus::Failed => blocked(Verdict::Fail, message, &test.message),
                TestStatus::Skipped => skipped(message),
            };
            entry(
                if test.classname.is_empty() { &layer.name } else { &test.classname },
                &test.name,
                0,
                result,
            )
        }));
    }
    suite.add_testcases(report.cases.iter().filter(|case| case.layer == layer.name).map(|case| {
        let result = match problems.get(&(Subject::Case, case.id.as_str())) {
            Some(problem) => blocked(problem.verdict, &problem.message, &case_detail(case)),
            None if matches!(case.status, CaseStatus::Matched | CaseStatus::Covered) => TestResult::Success,
            None => {
                let waiver = case.waivers.first().map(|waiver| &waiver.reason);
                skipped(
                    case.reason
                        .as_ref()
                        .or(case.known_gap.as_ref())
                        .or(waiver)
                        .map_or(case.status.as_str(), String::as_str),
                )
            }
        };
        let mut entry =
            entry(case.id.split('/').next().unwrap_or_default(), &case.name, case.duration_ms, result);
        entry.set_filepath(&visible::line(&case.source.file));
        entry.system_out = words::basis(case);
        entry
    }));
    suite
}

fn step_result(step: &StepReport) -> TestResult {
    let reason = step.reason.as_deref().unwrap_or_default();
    let finds = step.exploration.iter().flat_map(|search| &search.finds);
    let finds: String =
        finds.map(|it| format!("{}: {}\n{}\n", it.case.id, it.title, case_detail(&it.case))).collect();
    let detail = format!("{finds}{}\nreproduce: {}", step.output, step.reproduce);
    match step.status {
        LayerStatus::Passed => TestResult::Success,
        LayerStatus::Failed => blocked(Verdict::Fail, reason, &detail),
        LayerStatus::Error => blocked(Verdict::Unproven, reason, &detail),
        LayerStatus::Skipped => skipped(reason),
    }
}

fn case_detail(case: &CaseReport) -> String {
    let differences: String =
        case.differences.iter().map(|difference| DiffView::new(difference, DIFF_ROWS).to_text()).collect();
    format!("{differences}reproduce: {}", case.reproduce)
}

fn table_suite(
    name: &str,
    about: Subject,
    inventory: &InventoryReport,
    problems: &Problems<'_>,
) -> TestSuite {
    let mut suite = TestSuite::new(name);
    suite.add_testcases(inventory.rows.iter().map(|row| {
        let result = match problems.get(&(about, row.feature_id.as_str())) {
            Some(problem) => blocked(problem.verdict, &problem.message, row.proof.as_str()),
            None if row.proof == Proof::Verified => TestResult::Success,
            None => skipped(row.proof.as_str()),
        };
        entry(name, &row.feature_id, 0, result)
    }));
    suite
}

/// The verdict itself, which also carries the problems that belong to no step, case or row.
fn gate_suite(report: &Report) -> TestSuite {
    let is_of_orphan =
        |problem: &Problem| report.orphaned_waivers.iter().any(|waiver| waiver.case == problem.name);
    let about_the_run =
        report.problems.iter().filter(|problem| problem.about == Subject::Run || is_of_orphan(problem));
    let detail = about_the_run
        .map(|problem| format!("{} {}", problem.name, problem.message).trim().to_owned())
        .collect::<Vec<_>>()
        .join("\n");
    let result = match report.verdict {
        Verdict::Pass => TestResult::Success,
        verdict => blocked(verdict, &words::headline(report), &detail),
    };
    let mut suite = TestSuite::new("gate");
    let system_out = report.is_synthetic().then(|| "synthetic evidence".to_owned());
    suite.add_testcase(TestCase { system_out, ..entry("gate", "verdict", 0, result) });
    suite
}

fn entry(class: &str, name: &str, milliseconds: u64, result: TestResult) -> TestCase {
    let mut entry =
        TestCase::success(&visible::line(name), Duration::milliseconds(milliseconds.try_into().unwrap_or(0)));
    entry.set_classname(&visible::line(class));
    entry.result = result;
    entry
}

/// The library writes `detail` into a CDATA section as it is, so `]]>` must be broken up here.
fn blocked(verdict: Verdict, message: &str, detail: &str) -> TestResult {
    let (type_, message) = (verdict.as_str().to_owned(), visible::line(message));
    let cause = Some(visible::block(detail).replace("]]>", "]]]]><![CDATA[>"));
    if verdict == Verdict::Fail {
        TestResult::Failure { type_, message, cause }
    } else {
        TestResult::Error { type_, message, cause }
    }
}

fn skipped(reason: &str) -> TestResult {
    TestResult::SkippedWithCause { type_: "skipped".to_owned(), message: visible::line(reason), cause: None }
}
