//! The Test Anything Protocol. Only unindented test points count, and each stands for its subtests.

use parity_report::{TestResult, TestStatus};

use super::TestReport;
use super::tap_plans::Plans;

/// Anything indented further is what a test printed.
const MAX_INDENT: usize = 256;

pub(super) fn begins(line: &str) -> bool {
    line.starts_with("TAP version")
        || bail_out(line).is_some()
        || plan(line).is_some()
        // `go test` without `-json` prints `ok`, two spaces and a tab for each package.
        || (test_point(line).is_some() && !line.starts_with("ok  \t"))
}

/// `None` when the text has no plan and no test point.
pub(super) fn parse(text: &str) -> Option<TestReport> {
    let (mut plans, mut of_subtests) = (Plans::default(), None);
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
        if let Some(reason) = bail_out(line)
            && !is_quoted
        {
            bailed_out = Some(format!("bails out:{reason}"));
            break;
        } else if let Some((number, test)) = test_point(line.trim_start())
            && !is_quoted
            && indent <= MAX_INDENT
        {
            // A parent that does not pass has said already that its subtests prove nothing.
            let flaw = plans.close_below(indent);
            if test.status == TestStatus::Passed {
                of_subtests = of_subtests.or(flaw);
            }
            plans.add_point(indent, number);
            adopt(&mut points, indent, test);
            let opening = lines.peek().filter(|next| next.trim() == "---");
            block = opening.and_then(|next| next.find('-')).filter(|start| *start > indent);
        } else if let Some(count) = plan(line.trim_start())
            && !is_quoted
            && indent <= MAX_INDENT
        {
            plans.add_plan(indent, count);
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
    plans.has_top().then(|| TestReport { tests, incomplete: plans.finish().or(of_subtests) })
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

fn bail_out(line: &str) -> Option<&str> {
    after_word(line.trim_start(), "bail out!")
}

/// The rest of a text that begins with `word`, in any letter case.
fn after_word<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    let (start, rest) = text.split_at_checked(word.len())?;
    start.eq_ignore_ascii_case(word).then_some(rest)
}

fn plan(line: &str) -> Option<usize> {
    line.strip_prefix("1..")?.split([' ', '#']).next()?.trim().parse().ok()
}

/// With its number. A pass must be well formed, but a failure counts however it is written.
fn test_point(line: &str) -> Option<(Option<usize>, TestResult)> {
    let failed = after_word(line, "not").and_then(|rest| after_word(rest.trim_start(), "ok"));
    let (ok, rest) = match failed {
        Some(rest) => (false, Some(rest).filter(|rest| !rest.starts_with(char::is_alphabetic))?),
        None => {
            (true, line.strip_prefix("ok").filter(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))?)
        }
    };
    let rest = rest.trim_start();
    let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    let is_numbered = !digits.is_empty() && (after.is_empty() || after.starts_with([' ', '\t', '#']));
    let (number, rest) =
        if is_numbered { (Some(digits.parse().unwrap_or(usize::MAX)), after) } else { (None, rest) };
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
    let test = TestResult {
        name: name.trim().replace("\\#", "#"),
        status,
        message: if status == TestStatus::Skipped { directive.to_owned() } else { String::new() },
        ..TestResult::default()
    };
    Some((number, test))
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
    let is_escaped = |at: usize| text[..at].bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1;
    text.match_indices('#')
        .find(|(at, _)| !is_escaped(*at) && begins_directive(&text[at + 1..]))
        .map_or((text, ""), |(at, _)| (&text[..at], text[at + 1..].trim()))
}
