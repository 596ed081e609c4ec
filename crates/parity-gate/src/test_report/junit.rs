//! JUnit XML in its many dialects.

use parity_report::{TestResult, TestStatus};
use quick_xml::events::BytesStart;

use super::{NOT_RUN, TestReport, retries};
use crate::xml::{self, Piece};

/// What a test's `status` or `result` may say, where no element inside it does.
const FAILED: [&str; 7] = ["fail", "failed", "failure", "error", "errored", "broken", "timeout"];

pub(super) fn parse(text: &str) -> Result<TestReport, String> {
    let mut document = Document::default();
    xml::read(text, |piece| document.take(piece))?;
    retries::fold(&mut document.report.tests, document.is_of_pytest);
    Ok(document.report)
}

#[derive(Default)]
struct Document {
    report: TestReport,
    open: Vec<Element>,
    is_of_pytest: bool,
    /// The name and the file of each open suite.
    suites: Vec<[String; 2]>,
}

/// An open element. The number is the index of the test that it belongs to.
#[derive(Clone, Copy)]
enum Element {
    Suite,
    Test(usize),
    Message(usize),
    Other,
}

impl Document {
    fn take(&mut self, piece: Piece<'_>) -> Result<(), String> {
        match piece {
            Piece::Start(start) => {
                let element = self.enter(start)?;
                self.open.push(element);
            }
            Piece::End => {
                if let Some(Element::Suite) = self.open.pop() {
                    self.suites.pop();
                }
            }
            Piece::Text(text) => self.append(text),
        }
        Ok(())
    }

    fn enter(&mut self, start: &BytesStart<'_>) -> Result<Element, String> {
        let name = start.local_name();
        Ok(match (name.as_ref(), self.open.last().copied()) {
            (kind @ ("testsuites" | "testsuite"), _) => {
                let named = attributes(start, ["name", "file"])?;
                self.is_of_pytest |= matches!(named[0].as_str(), "pytest" | "pytest tests");
                self.suites.push(if kind == "testsuite" { named } else { Default::default() });
                Element::Suite
            }
            (other, None) => return Err(format!("holds `<{other}>` after its JUnit XML")),
            ("testcase", _) => {
                let test = self.test(start)?;
                self.report.tests.push(test);
                Element::Test(self.report.tests.len() - 1)
            }
            (outcome @ ("failure" | "error" | "skipped"), Some(Element::Test(index))) => {
                let [message] = attributes(start, ["message"])?;
                let test = &mut self.report.tests[index];
                let failed = outcome != "skipped" || test.status == TestStatus::Failed;
                test.status = if failed { TestStatus::Failed } else { TestStatus::Skipped };
                test.flaky = false;
                test.message.extend(["\n", &message, "\n"]);
                Element::Message(index)
            }
            // These are the further tries of a test that never passed.
            ("rerunFailure" | "rerunError", Some(Element::Test(index))) => {
                let test = &mut self.report.tests[index];
                (test.status, test.flaky) = (TestStatus::Failed, false);
                Element::Other
            }
            ("flakyFailure" | "flakyError" | "rerun", Some(Element::Test(index))) => {
                let test = &mut self.report.tests[index];
                test.flaky = test.status == TestStatus::Passed;
                if test.flaky && test.message.is_empty() {
                    [test.message] = attributes(start, ["message"])?;
                    Element::Message(index)
                } else {
                    Element::Other
                }
            }
            ("failure" | "error", Some(Element::Suite)) => {
                self.report.incomplete = Some("holds an error outside any test".to_owned());
                Element::Other
            }
            _ => Element::Other,
        })
    }

    fn test(&self, start: &BytesStart<'_>) -> Result<TestResult, String> {
        let [classname, name, status, result, mut file, line] =
            attributes(start, ["classname", "name", "status", "result", "file", "line"])?;
        let says = |words: &[&str]| {
            words.iter().any(|word| status.eq_ignore_ascii_case(word) || result.eq_ignore_ascii_case(word))
        };
        let status = match (says(&FAILED), says(&NOT_RUN)) {
            (true, _) => TestStatus::Failed,
            (_, true) => TestStatus::Skipped,
            _ => TestStatus::Passed,
        };
        if let Some([_, of_suite]) =
            self.suites.iter().rfind(|[_, of_suite]| file.is_empty() && !of_suite.is_empty())
        {
            file.clone_from(of_suite);
        }
        let mut suites: Vec<_> =
            self.suites.iter().map(|[name, _]| name).filter(|name| !name.is_empty()).cloned().collect();
        // Most runners only repeat the class there.
        suites.pop_if(|only| *only == classname && only != "test" && self.suites.len() <= 2);
        Ok(TestResult {
            classname,
            name,
            status,
            suites,
            file,
            line: line.parse().ok(),
            ..TestResult::default()
        })
    }

    fn append(&mut self, text: &str) {
        if let Some(Element::Message(index)) = self.open.last() {
            self.report.tests[*index].message.push_str(text);
        }
    }
}

/// The values of `names`, empty where absent.
fn attributes<const N: usize>(start: &BytesStart<'_>, names: [&str; N]) -> Result<[String; N], String> {
    let mut values = [const { String::new() }; N];
    xml::each_attribute(start, |key, value| {
        if let Some(index) = names.iter().position(|name| *name == key) {
            value.clone_into(&mut values[index]);
        }
    })?;
    Ok(values)
}
