//! Reads the reports that test runners write. Test cases are counted. A file's own totals only show what it lacks.

mod ctrf;
mod dotnet;
mod foreign;
mod go;
mod junit;
mod libtest;
mod libtest_results;
mod nunit;
mod place;
mod retries;
mod tap;
mod tap_plans;
mod trx;
mod xunit;

use parity_files::files;
use parity_report::{TestResult, TestStatus, count};

use crate::xml::{self, Element};

/// The runners' words for a test that did not run.
const NOT_RUN: [&str; 11] = [
    "skip",
    "skipped",
    "notrun",
    "disabled",
    "suppressed",
    "ignored",
    "pending",
    "todo",
    "untested",
    "undefined",
    "inconclusive",
];

#[derive(Debug, Default)]
pub struct TestReport {
    pub tests: Vec<TestResult>,
    /// Why these may not be all the tests, such as a TAP plan that was not met.
    pub incomplete: Option<String>,
}

/// Reads whichever format the bytes hold. The error completes "the report …".
pub fn parse(bytes: &[u8]) -> Result<TestReport, String> {
    // A log holds whatever its tests printed, so only XML has to be valid text.
    let text = files::decode_leniently(bytes);
    let mut report = match text.trim_start().chars().next() {
        None => return Err("is empty".to_owned()),
        Some('<') => {
            parse_xml(&xml::encoding(&text)?.decode(bytes).map_err(|error| files::undecodable(&error))?)?
        }
        Some(_) => parse_text(&text)?,
    };
    for test in &mut report.tests {
        test.subtests.iter_mut().for_each(place::locate);
        place::locate(test);
    }
    Ok(report)
}

fn parse_xml(text: &str) -> Result<TestReport, String> {
    let read = match xml::root_name(text).as_deref() {
        None | Some("testsuites" | "testsuite") => return junit::parse(text),
        // CppUnit's root has the same name.
        Some("TestRun") if !text.contains("<SuccessfulTests") || text.contains("/TeamTest/") => trx::parse,
        Some("test-run" | "test-results") => nunit::parse,
        Some("assemblies" | "assembly") => xunit::parse,
        Some(other) => return Err(foreign::refuse_xml(other)),
    };
    Element::parse(text).map(|root| read(&root))
}

fn parse_text(text: &str) -> Result<TestReport, String> {
    // A test may print another format, so the one that begins first is the report's own.
    let reader = text.lines().find_map(|line| match line {
        _ if go::begins(line) => Some(go::parse as fn(&str) -> Option<TestReport>),
        _ if libtest::begins(line) => Some(libtest::parse),
        _ if tap::begins(line) => Some(tap::parse),
        _ => None,
    });
    let report = match reader.and_then(|read| read(text)) {
        Some(report) => Ok(report),
        None if text.trim_start().starts_with('{') => ctrf::parse(text),
        None => Err(format!(
            "is of no known format; {}, or save the output of `cargo test` or `go test -json`",
            foreign::WAY_OUT
        )),
    };
    report.map_err(|cause| foreign::refuse(text).unwrap_or(cause))
}

impl TestReport {
    fn has_failure_since(&self, first: usize) -> bool {
        self.tests[first..].iter().any(|test| test.status == TestStatus::Failed)
    }

    /// What holds the tests from `first` on has failed. That is a flaw unless one of them accounts for it.
    fn note_failure_since(&mut self, first: usize, cause: &str) {
        if self.incomplete.is_none() && !self.has_failure_since(first) {
            self.incomplete = Some(format!("holds an error outside any test: {}", cause.trim()));
        }
    }

    /// Holds the tests that are listed to the totals that the file claims.
    fn check_totals(&mut self, (total, listed): (usize, usize), failures: usize) {
        if total > listed {
            self.incomplete.get_or_insert(format!("counts {} but lists {listed}", count(total, "test")));
        } else if failures > 0 {
            self.note_failure_since(0, &format!("its totals count {}", count(failures, "failure")));
        }
    }
}
