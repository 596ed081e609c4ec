//! The lines in which a Rust test binary gives its results.
//!
//! The programs that tests start write to the same stream. Their text may stand before or inside a
//! result's line, and may look like a result itself, as trybuild's does.

use parity_report::{TestResult, TestStatus};

#[derive(Default)]
pub(super) struct Results(Vec<Entry>);

/// One `test NAME ... `.
struct Entry {
    name: String,
    begins_line: bool,
    /// With the reason for a skip. `None` until it can be read.
    outcome: Option<(TestStatus, String)>,
}

impl Results {
    pub(super) fn take(&mut self, line: &str) {
        let (mut rest, mut is_first) = (line, true);
        while let Some((before, after)) = rest.split_once(" ... ") {
            rest = after;
            let Some((name, is_at_start)) = name_in(before) else { continue };
            let begins_line = std::mem::take(&mut is_first) && is_at_start;
            self.0.push(Entry { name: name.to_owned(), begins_line, outcome: outcome(after) });
        }
        // With one thread the name comes first, and the outcome after all that the test printed.
        if let Some(open) = self.0.last_mut().filter(|last| is_first && last.outcome.is_none()) {
            open.outcome = outcome(line);
        }
    }

    pub(super) fn has_failure(&self) -> bool {
        self.0.iter().any(|entry| matches!(entry.outcome, Some((TestStatus::Failed, _))))
    }

    /// The binary's own tests. `failed` is its closing list of failures, and `totals` its last line.
    pub(super) fn finish(
        mut self,
        announced: usize,
        failed: &[String],
        totals: Option<&str>,
    ) -> Vec<TestResult> {
        // The first of these that gives the announced number tells the binary's lines from the others.
        let readings: [fn(&Entry) -> bool; 4] = [
            |entry| entry.begins_line && is_of_rust(&entry.name),
            |entry| is_of_rust(&entry.name),
            |entry| entry.begins_line,
            |_| true,
        ];
        let fits = |is_own: &fn(&Entry) -> bool| self.0.iter().filter(|it| is_own(it)).count() == announced;
        let is_own = readings.into_iter().find(fits).unwrap_or(readings[2]);
        self.0.retain(is_own);
        let failed: std::collections::HashSet<_> = failed.iter().collect();
        for entry in self.0.iter_mut().filter(|entry| failed.contains(&entry.name)) {
            entry.outcome = Some((TestStatus::Failed, String::new()));
        }
        // A test whose outcome is garbled has passed, if every failure and skip is known to be another's.
        let count = |wanted| {
            self.0.iter().filter(|it| matches!(it.outcome, Some((status, _)) if status == wanted)).count()
        };
        let others =
            format!("; {} failed; {} ignored;", count(TestStatus::Failed), count(TestStatus::Skipped));
        let garbled =
            totals.filter(|totals| totals.contains(&others)).map(|_| (TestStatus::Passed, String::new()));
        let test = |entry: Entry| {
            let (status, message) = entry.outcome.or_else(|| garbled.clone())?;
            Some(TestResult { name: entry.name, status, message, ..TestResult::default() })
        };
        self.0.into_iter().filter_map(test).collect()
    }
}

/// The name at the end of a text, and whether nothing stands before its `test `.
fn name_in(text: &str) -> Option<(&str, bool)> {
    let modes = [" - should panic", " - compile fail", " - compile"];
    let text = modes.iter().find_map(|mode| text.strip_suffix(mode)).unwrap_or(text).trim_end();
    let (before, name) = match text.rsplit_once("test ") {
        Some((before, name)) if !text.starts_with("test ") && is_path(name) => (before, name),
        _ => text.split_once("test ")?,
    };
    Some((name, before.is_empty()))
}

/// Whether it names a function or a documentation test. Other harnesses may choose any name.
fn is_of_rust(name: &str) -> bool {
    is_path(name) || (name.ends_with(')') && name.contains("(line "))
}

fn is_path(name: &str) -> bool {
    name.chars().all(|it| it.is_alphanumeric() || "_:#".contains(it))
}

fn outcome(text: &str) -> Option<(TestStatus, String)> {
    let is = |word: &str| {
        text.strip_prefix(word)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(" <") || rest.starts_with(" ("))
    };
    let (status, reason) = match text.strip_prefix("ignored,") {
        Some(reason) => (TestStatus::Skipped, reason),
        None if is("ignored") => (TestStatus::Skipped, ""),
        None if is("FAILED") => (TestStatus::Failed, ""),
        None if is("ok") || text.starts_with("bench:") => (TestStatus::Passed, ""),
        None => return None,
    };
    Some((status, reason.trim().to_owned()))
}
