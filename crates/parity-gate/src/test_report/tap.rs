//! The Test Anything Protocol. Only unindented test points count, so a subtest counts once.

use parity_model::report::{TestResult, TestStatus};

use super::TestReport;

/// `None` when the text has no plan and no test point.
pub(super) fn parse(text: &str) -> Option<TestReport> {
    let mut tests: Vec<TestResult> = Vec::new();
    let mut planned = None;
    for line in text.lines() {
        if let Some(reason) = line.trim_start().strip_prefix("Bail out!") {
            return Some(TestReport { tests, incomplete: Some(format!("bails out:{reason}")) });
        } else if let Some(test) = test_point(line) {
            tests.push(test);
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
        ["skip", "todo", "time="].iter().any(|word| rest.starts_with(word))
    };
    text.match_indices('#')
        .find(|(at, _)| !text[..*at].ends_with('\\') && begins_directive(&text[at + 1..]))
        .map_or((text, ""), |(at, _)| (&text[..at], text[at + 1..].trim()))
}
