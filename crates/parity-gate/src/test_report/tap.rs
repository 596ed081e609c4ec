//! The Test Anything Protocol. Only unindented test points count, and each stands for its subtests.

use parity_model::report::{TestResult, TestStatus};

use super::TestReport;

/// `None` when the text has no plan and no test point.
pub(super) fn parse(text: &str) -> Option<TestReport> {
    let mut tests: Vec<TestResult> = Vec::new();
    let mut planned = None;
    let mut subtests = Vec::new();
    for line in text.lines() {
        if let Some(reason) = line.trim_start().strip_prefix("Bail out!") {
            return Some(TestReport { tests, incomplete: Some(format!("bails out:{reason}")) });
        } else if let Some(mut test) = test_point(line) {
            if test.status == TestStatus::Passed {
                test.status = status_of(&subtests).unwrap_or(test.status);
            }
            subtests.clear();
            tests.push(test);
        } else if let Some(subtest) = test_point(line.trim_start()) {
            add_subtest(&mut subtests, line.len() - line.trim_start().len(), subtest.status);
        } else if let Some(number) = plan(line) {
            planned = Some(number.saturating_add(planned.unwrap_or(0)));
        } else if let Some(failed) = tests.last_mut().filter(|test| test.status == TestStatus::Failed) {
            failed.message.extend([line, "\n"]);
        }
    }
    let incomplete = match planned {
        None if tests.is_empty() => return None,
        None => Some("has no plan such as `1..5`, so it may be cut short".to_owned()),
        Some(planned) => {
            (planned != tests.len()).then(|| format!("plans {planned} tests but holds {}", tests.len()))
        }
    };
    Some(TestReport { tests, incomplete })
}

/// Subtests come before their parent, and are indented further.
fn add_subtest(subtests: &mut Vec<(usize, TestStatus)>, indent: usize, status: TestStatus) {
    let children = subtests
        .split_off(subtests.iter().rposition(|(other, _)| *other <= indent).map_or(0, |last| last + 1));
    subtests.push((indent, status_of(&children).filter(|_| status == TestStatus::Passed).unwrap_or(status)));
}

/// A suite that says `ok` has failed if a subtest has, and has shown nothing if all were skipped.
fn status_of(subtests: &[(usize, TestStatus)]) -> Option<TestStatus> {
    let has = |wanted: &TestStatus| subtests.iter().any(|(_, status)| status == wanted);
    [TestStatus::Failed, TestStatus::Passed, TestStatus::Skipped].into_iter().find(has)
}

fn plan(line: &str) -> Option<usize> {
    line.strip_prefix("1..")?.split([' ', '#']).next()?.trim().parse().ok()
}

fn test_point(line: &str) -> Option<TestResult> {
    let (ok, rest) = line.strip_prefix("not ").map_or((true, line), |rest| (false, rest));
    let rest =
        rest.strip_prefix("ok").filter(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))?.trim_start();
    let after_number = rest.trim_start_matches(|character: char| character.is_ascii_digit());
    let rest = if after_number.is_empty() || after_number.starts_with([' ', '\t', '#']) {
        after_number
    } else {
        rest
    };
    let (description, directive) = split_directive(rest);
    let kind = directive.to_ascii_lowercase();
    let status = match ok {
        _ if kind.starts_with("todo") => TestStatus::Skipped,
        true if kind.starts_with("skip") => TestStatus::Skipped,
        true => TestStatus::Passed,
        false => TestStatus::Failed,
    };
    let description = description.trim();
    let name = description.strip_prefix('-').filter(|name| !name.starts_with('-')).unwrap_or(description);
    Some(TestResult {
        classname: String::new(),
        name: name.trim().replace("\\#", "#"),
        status,
        message: if status == TestStatus::Skipped { directive.to_owned() } else { String::new() },
    })
}

/// Splits at the first unescaped `#` that begins a directive or a timing.
fn split_directive(text: &str) -> (&str, &str) {
    let begins_directive = |rest: &str| {
        let rest = rest.trim_start().to_ascii_lowercase();
        let word = rest.split([' ', '\t', ':']).next().unwrap_or_default();
        matches!(word, "skip" | "skipped" | "todo") || word.starts_with("time=")
    };
    text.match_indices('#')
        .find(|(at, _)| !text[..*at].ends_with('\\') && begins_directive(&text[at + 1..]))
        .map_or((text, ""), |(at, _)| (&text[..at], text[at + 1..].trim()))
}
