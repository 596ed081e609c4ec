//! JUnit XML in its many dialects. Entities that a document declares are never expanded.

use parity_model::files::Encoding;
use parity_model::report::{TestResult, TestStatus};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

use super::{TestReport, retries};

const MAX_DEPTH: usize = 256;
/// What a test's `status` or `result` may say, where no element inside it does.
const FAILED: [&str; 7] = ["fail", "failed", "failure", "error", "errored", "broken", "timeout"];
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

/// The encoding that the document declares, or else UTF-8.
pub(super) fn encoding(text: &str) -> Result<Encoding, String> {
    let Ok(Event::Decl(declaration)) = Reader::from_str(text.trim_start()).read_event() else {
        return Ok(Encoding::default());
    };
    let Some(Ok(name)) = declaration.encoding() else { return Ok(Encoding::default()) };
    Encoding::declared(&name)
        .ok_or_else(|| format!("declares the unknown encoding `{name}`; write it as UTF-8"))
}

pub(super) fn parse(text: &str) -> Result<TestReport, String> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let mut document = Document::default();
    let line = |offset: u64| text.bytes().take(offset as usize).filter(|byte| *byte == b'\n').count() + 1;
    loop {
        let outcome = match reader.read_event() {
            Ok(Event::Eof) => break,
            Ok(event) => document.take(&event),
            Err(error) => Err(format!("is cut short or is not XML ({error})")),
        };
        outcome.map_err(|cause| format!("{cause}, at line {}", line(reader.buffer_position())))?;
    }
    // The reader comes to the end of a truncated file without complaint.
    if !document.open.is_empty() || !document.has_root {
        return Err(format!("is cut short at line {}", line(text.len() as u64)));
    }
    retries::fold(&mut document.report.tests, document.is_of_pytest);
    Ok(document.report)
}

#[derive(Default)]
struct Document {
    report: TestReport,
    open: Vec<Element>,
    has_root: bool,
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
    fn take(&mut self, event: &Event<'_>) -> Result<(), String> {
        match event {
            Event::Start(_) if self.open.len() == MAX_DEPTH => {
                return Err(format!("is nested deeper than the limit of {MAX_DEPTH}"));
            }
            Event::Start(start) => {
                let element = self.enter(start)?;
                self.open.push(element);
            }
            Event::End(_) => {
                if let Some(Element::Suite) = self.open.pop() {
                    self.suites.pop();
                }
            }
            Event::Text(text) => self.append(text),
            Event::CData(text) => self.append(text),
            Event::GeneralRef(name) => self.append(&unescape(&format!("&{};", &**name))),
            _ => {}
        }
        Ok(())
    }

    fn enter(&mut self, start: &BytesStart<'_>) -> Result<Element, String> {
        let name = start.local_name();
        Ok(match (name.as_ref(), self.open.last().copied()) {
            (kind @ ("testsuites" | "testsuite"), _) => {
                self.has_root = true;
                let named = attributes(start, ["name", "file"])?;
                self.is_of_pytest |= matches!(named[0].as_str(), "pytest" | "pytest tests");
                self.suites.push(if kind == "testsuite" { named } else { Default::default() });
                Element::Suite
            }
            (other, None) => return Err(format!("is not JUnit XML: its root is `<{other}>`")),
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
    for attribute in start.attributes() {
        let attribute = attribute.map_err(|error| format!("is not XML ({error})"))?;
        if let Some(index) = names.iter().position(|name| *name == attribute.key.as_ref()) {
            values[index] = unescape(&attribute.value).trim().to_owned();
        }
    }
    Ok(values)
}

fn unescape(text: &str) -> String {
    escape::unescape(text).map_or_else(|_| text.to_owned(), String::from)
}
