//! What `cargo test` prints. Each binary's tests are checked against the number that it announced.

use std::collections::HashMap;

use parity_report::{TestResult, TestStatus};

use super::TestReport;
use super::libtest_results::Results;

/// The run of one test binary.
#[derive(Default)]
struct Binary {
    announced: usize,
    results: Results,
    /// Whether the results are over, and what the tests printed has begun.
    is_explaining: bool,
    is_listing_failures: bool,
    printed: HashMap<String, String>,
    printing: Option<String>,
    /// The names in the list that closes the failures.
    failed: Vec<String>,
    /// How many test binaries that its tests started are running. Their lines are passed over.
    nested: usize,
}

pub(super) fn begins(line: &str) -> bool {
    announcement(anstream::adapter::strip_str(line).to_string().trim_end()).is_some()
}

pub(super) fn parse(text: &str) -> Option<TestReport> {
    let mut report = TestReport::default();
    let mut target = (String::new(), String::new());
    let mut running: Option<Binary> = None;
    // Line by line, so that a sequence which a test left open hides no later result.
    let text: String =
        text.split('\n').flat_map(|line| anstream::adapter::strip_str(line).chain(["\n"])).collect();
    for line in text.lines().map(str::trim_end) {
        if let Some(mut binary) = running.take() {
            match line.strip_prefix("test result: ") {
                Some(result) if binary.is_over(result) => binary.finish(&target, Some(result), &mut report),
                _ if !binary.is_explaining && target_of(line).is_some() => {
                    binary.finish(&target, None, &mut report)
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
        self.nested == 0
            && (self.printing.is_none() || result.starts_with("FAILED") == self.results.has_failure())
    }

    fn take(&mut self, line: &str) {
        if !self.is_explaining && announcement(line).is_some() {
            self.nested += 1;
        } else if self.nested > 0 {
            self.nested -= usize::from(line.starts_with("test result: "));
        } else if matches!(line, "failures:" | "successes:") {
            (self.is_explaining, self.is_listing_failures, self.printing) = (true, line == "failures:", None);
            self.failed.clear();
        } else if !self.is_explaining {
            self.results.take(line);
        } else if let Some(name) =
            line.strip_prefix("---- ").and_then(|rest| rest.strip_suffix(" stdout ----"))
        {
            self.printing = Some(name.to_owned());
        } else if let Some(name) = &self.printing {
            self.printed.entry(name.clone()).or_default().extend([line, "\n"]);
        } else if self.is_listing_failures {
            self.failed.extend(line.strip_prefix("    ").map(str::to_owned));
        }
    }

    fn finish(mut self, (classname, file): &(String, String), result: Option<&str>, report: &mut TestReport) {
        let tests = self.results.finish(self.announced, &self.failed, result);
        let (announced, held) = (self.announced, tests.len());
        let has_failure = tests.iter().any(|test| test.status == TestStatus::Failed);
        let flaw = match result {
            None => Some("is cut short: a test binary has no `test result:` line".to_owned()),
            Some(_) if announced != held => Some(format!(
                "announces {announced} tests but names {held}; run `cargo test` without `--quiet` and `--nocapture`"
            )),
            Some(result) if !result.starts_with("ok") && !has_failure => {
                Some("says that a test binary failed, but names no failed test".to_owned())
            }
            Some(_) => None,
        };
        report.incomplete = report.incomplete.take().or(flaw);
        for mut test in tests {
            if test.status == TestStatus::Failed {
                test.message = self.printed.remove(&test.name).unwrap_or_default();
            }
            report.tests.push(TestResult { classname: classname.clone(), file: file.clone(), ..test });
        }
    }
}

fn announcement(line: &str) -> Option<usize> {
    let (number, noun) = line.strip_prefix("running ")?.split_once(' ')?;
    if matches!(noun, "test" | "tests") { number.parse().ok() } else { None }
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
