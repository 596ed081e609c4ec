//! The Test Anything Protocol. Only unindented test points count, and each stands for its subtests.

use parity_model::report::{TestResult, TestStatus};

use super::TestReport;

/// Anything indented further is what a test printed.
const MAX_INDENT: usize = 256;

pub(super) fn begins(line: &str) -> bool {
    line.starts_with("TAP version")
        || line.trim_start().starts_with("Bail out!")
        || plan(line).is_some()
        // `go test` without `-json` prints `ok`, two spaces and a tab for each package.
        || (test_point(line).is_some() && !line.starts_with("ok  \t"))
}

/// `None` when the text has no plan and no test point.
pub(super) fn parse(text: &str) -> Option<TestReport> {
    let mut planned = None;
    // The test points that have no parent yet, each with its indent.
    let mut points: Vec<(usize, TestResult)> = Vec::new();
    let mut bailed_out = None;
    let mut block = None;
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let indent = line.len() - line.trim_start().len();
        // A YAML block may quote test points.
        block = block.filter(|start| indent >= *start || line.trim().is_empty());
        let is_quoted = block.is_some_and(|start| indent > start);
        if line.trim() == "..." && !is_quoted {
            block = None;
        }
        if let Some(reason) = line.trim_start().strip_prefix("Bail out!").filter(|_| !is_quoted) {
            bailed_out = Some(format!("bails out:{reason}"));
            break;
        } else if let Some(test) =
            test_point(line.trim_start()).filter(|_| !is_quoted && indent <= MAX_INDENT)
        {
            adopt(&mut points, indent, test);
            let opening = lines.peek().filter(|next| next.trim() == "---");
            block = opening.and_then(|next| next.find('-')).filter(|start| *start > indent);
        } else if let Some(number) = plan(line) {
            planned = Some(number.saturating_add(planned.unwrap_or(0)));
        } else if let Some((_, failed)) =
            points.last_mut().filter(|(_, test)| test.status == TestStatus::Failed)
        {
            failed.message.extend([line, "\n"]);
        }
    }
    let orphans = points.iter().rev().take_while(|(indent, _)| *indent > 0);
    let has_failed_orphan = orphans.into_iter().any(|(_, test)| test.status == TestStatus::Failed);
    let tests: Vec<_> = points.into_iter().filter(|(indent, _)| *indent == 0).map(|(_, test)| test).collect();
    let cut_short = || has_failed_orphan.then(|| "ends in a failed subtest that has no parent".to_owned());
    if let Some(reason) = bailed_out.or_else(cut_short) {
        return Some(TestReport { tests, incomplete: Some(reason) });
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
fn adopt(points: &mut Vec<(usize, TestResult)>, indent: usize, mut parent: TestResult) {
    let first = points.iter().rposition(|(other, _)| *other <= indent).map_or(0, |last| last + 1);
    let children = points.split_off(first);
    // A suite that says `ok` has failed if a subtest has, and has shown nothing if all were skipped.
    let has = |wanted: &TestStatus| children.iter().any(|(_, child)| child.status == *wanted);
    let is_skipped = parent.status == TestStatus::Skipped;
    if parent.status == TestStatus::Passed {
        let worst = [TestStatus::Failed, TestStatus::Passed, TestStatus::Skipped].into_iter().find(has);
        parent.status = worst.unwrap_or(parent.status);
    }
    for (_, mut child) in children {
        let below = std::mem::take(&mut child.subtests);
        for mut subtest in [child].into_iter().chain(below) {
            subtest.suites.insert(0, parent.name.clone());
            if is_skipped {
                subtest.status = TestStatus::Skipped;
            }
            parent.subtests.push(subtest);
        }
    }
    points.push((indent, parent));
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
        name: name.trim().replace("\\#", "#"),
        status,
        message: if status == TestStatus::Skipped { directive.to_owned() } else { String::new() },
        ..TestResult::default()
    })
}

/// Splits at the first unescaped `#` that begins a directive or a timing.
fn split_directive(text: &str) -> (&str, &str) {
    let begins_directive = |rest: &str| {
        let stands_apart = rest.starts_with([' ', '\t']);
        let rest = rest.trim_start().to_ascii_lowercase();
        let word = rest.split([' ', '\t', ':']).next().unwrap_or_default();
        matches!(word, "skip" | "skipped" | "todo")
            || (stands_apart && word.starts_with("skip"))
            || word.starts_with("time=")
    };
    text.match_indices('#')
        .find(|(at, _)| !text[..*at].ends_with('\\') && begins_directive(&text[at + 1..]))
        .map_or((text, ""), |(at, _)| (&text[..at], text[at + 1..].trim()))
}
