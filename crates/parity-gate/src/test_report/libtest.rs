//! What `cargo test` prints. Each binary's tests are checked against the number that it announced.

use std::collections::HashMap;

use parity_model::report::{TestResult, TestStatus};

use super::TestReport;

/// The run of one test binary.
#[derive(Default)]
struct Binary {
    announced: usize,
    tests: Vec<TestResult>,
    /// Whether the results are over, and what the tests printed has begun.
    is_explaining: bool,
    printed: HashMap<String, String>,
    printing: Option<String>,
    /// The test whose result stands on a later line, after what it printed.
    unfinished: Option<String>,
}

pub(super) fn begins(line: &str) -> bool {
    announcement(&without_colour(line)).is_some()
}

pub(super) fn parse(text: &str) -> Option<TestReport> {
    let mut report = TestReport::default();
    let mut target = (String::new(), String::new());
    let mut running: Option<Binary> = None;
    let text = without_colour(text);
    for line in text.lines() {
        if let Some(mut binary) = running.take() {
            match line.strip_prefix("test result: ") {
                Some(result) if binary.is_over(result) => binary.finish(&target, Some(result), &mut report),
                _ if !binary.is_explaining && (announcement(line).is_some() || target_of(line).is_some()) => {
                    binary.finish(&target, None, &mut report);
                }
                _ => {
                    binary.take(line);
                    running = Some(binary);
                    continue;
                }
            }
        }
        if let Some(named) = target_of(line) {
            target = named;
        } else if let Some(announced) = announcement(line) {
            running = Some(Binary { announced, ..Binary::default() });
        } else if line.starts_with("error: ")
            && !report.tests.iter().any(|test| test.status == TestStatus::Failed)
        {
            report.incomplete.get_or_insert(format!("holds an error outside any test ({line:.200})"));
        }
    }
    running.into_iter().for_each(|binary| binary.finish(&target, None, &mut report));
    Some(report)
}

impl Binary {
    /// A failed test may have printed a result line of its own.
    fn is_over(&self, result: &str) -> bool {
        self.printing.is_none() || result.starts_with("FAILED") == self.has_failure()
    }

    fn has_failure(&self) -> bool {
        self.tests.iter().any(|test| test.status == TestStatus::Failed)
    }

    fn take(&mut self, line: &str) {
        if matches!(line, "failures:" | "successes:") {
            (self.is_explaining, self.printing) = (true, None);
        } else if self.is_explaining {
            match line.strip_prefix("---- ").and_then(|rest| rest.strip_suffix(" stdout ----")) {
                Some(name) => self.printing = Some(name.to_owned()),
                None => self.printing.iter().for_each(|name| {
                    self.printed.entry(name.clone()).or_default().extend([line, "\n"]);
                }),
            }
        } else if let Some((name, outcome)) =
            line.strip_prefix("test ").and_then(|rest| rest.split_once(" ... "))
        {
            let modes = [" - should panic", " - compile fail", " - compile"];
            let name = modes.iter().find_map(|mode| name.strip_suffix(mode)).unwrap_or(name);
            self.unfinished = Some(name.trim_end().to_owned());
            self.end_test(outcome);
        } else {
            self.end_test(line);
        }
    }

    fn end_test(&mut self, outcome: &str) {
        let (status, message) = match outcome.split_once([',', ':']).unwrap_or((outcome, "")) {
            (word, "") if word == "ok" || word.starts_with("ok <") => (TestStatus::Passed, ""),
            (word, _) if word.starts_with("FAILED") => (TestStatus::Failed, ""),
            ("ignored", reason) => (TestStatus::Skipped, reason),
            ("bench", _) => (TestStatus::Passed, ""),
            _ => return,
        };
        let test =
            |name| TestResult { name, status, message: message.trim().to_owned(), ..TestResult::default() };
        self.tests.extend(self.unfinished.take().map(test));
    }

    fn finish(mut self, (classname, file): &(String, String), result: Option<&str>, report: &mut TestReport) {
        let (announced, held) = (self.announced, self.tests.len());
        let flaw = match result {
            None => Some("is cut short: a test binary has no `test result:` line".to_owned()),
            Some(_) if announced != held => Some(format!(
                "announces {announced} tests but names {held}; run `cargo test` without `--quiet` and `--nocapture`"
            )),
            Some(result) if !result.starts_with("ok") && !self.has_failure() => {
                Some("says that a test binary failed, but names no failed test".to_owned())
            }
            Some(_) => None,
        };
        report.incomplete = report.incomplete.take().or(flaw);
        for mut test in self.tests {
            if test.status == TestStatus::Failed {
                test.message = self.printed.remove(&test.name).unwrap_or_default();
            }
            report.tests.push(TestResult { classname: classname.clone(), file: file.clone(), ..test });
        }
    }
}

fn announcement(line: &str) -> Option<usize> {
    let (number, noun) = line.strip_prefix("running ")?.split_once(' ')?;
    number.parse().ok().filter(|_| matches!(noun, "test" | "tests"))
}

/// The binary's name, and its file if it is an integration test, from a line that cargo prints on stderr.
fn target_of(line: &str) -> Option<(String, String)> {
    if let Some(name) = line.strip_prefix("   Doc-tests ") {
        return Some((name.to_owned(), String::new()));
    }
    let (source, binary) = line.strip_prefix("     Running ")?.strip_suffix(')')?.rsplit_once(" (")?;
    let (name, _hash) = binary.rsplit(['/', '\\']).next()?.rsplit_once('-')?;
    Some((name.to_owned(), if source.starts_with("unittests") { "" } else { source }.to_owned()))
}

fn without_colour(text: &str) -> String {
    let mut pieces = text.split('\u{1b}');
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| piece.split_once(char::is_alphabetic).map_or(piece, |(_, after)| after));
    [first].into_iter().chain(rest).collect()
}
