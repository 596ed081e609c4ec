//! Finds the test reports that a step wrote, and never takes an older file for one of them.

use std::collections::{HashMap, HashSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use parity_files::{files, paths};
use parity_gate::test_report::{self, TestReport};
use parity_report::TestResult;

use crate::Context;

const MAX_REPORT_BYTES: u64 = 256 << 20;
const MAX_MESSAGE_BYTES: usize = 2048;
/// Longer than a tick of the clock from which file times come.
const CLOCK_TICK: Duration = Duration::from_millis(20);

/// The reports that lay there before the step ran.
#[derive(Default)]
pub(super) struct Older(HashMap<PathBuf, Stamp>);

/// A file's inode, size and time of writing.
type Stamp = (u64, u64, SystemTime);

impl Older {
    pub(super) fn list(root: &Path, patterns: &[String]) -> Self {
        let found = patterns.iter().flat_map(|pattern| paths::expand(root, pattern).unwrap_or_default());
        let older = Self(found.filter_map(|path| Some((path.clone(), stamp(&path)?))).collect());
        // A file rewritten within the tick in which it was last written would look untouched.
        if older.0.values().any(|(.., written)| written.elapsed().is_ok_and(|age| age < CLOCK_TICK)) {
            std::thread::sleep(CLOCK_TICK);
        }
        older
    }

    fn includes(&self, path: &Path) -> bool {
        self.0.get(path).is_some_and(|before| Some(*before) == stamp(path))
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some((metadata.ino(), metadata.len(), metadata.modified().ok()?))
}

/// The tests in every report that can be read, and the first thing that is wrong with any.
pub(super) fn read(
    context: &Context<'_>,
    patterns: &[String],
    older: &Older,
) -> (Vec<TestResult>, Option<String>) {
    let root = &context.project.root;
    let mut tests = Vec::new();
    let mut flaws = Vec::new();
    let mut seen = HashSet::new();
    for pattern in patterns {
        let mut fresh =
            fresh_files(root, pattern, older).map_err(|flaw| flaws.push(flaw)).unwrap_or_default();
        fresh.retain(|path| seen.insert(path.clone()));
        let count_before = tests.len();
        for path in &fresh {
            let report =
                parse(path).unwrap_or_else(|flaw| TestReport { tests: Vec::new(), incomplete: Some(flaw) });
            flaws.extend(
                report.incomplete.map(|flaw| format!("the report `{}` {flaw}", paths::relative(root, path))),
            );
            tests.extend(report.tests);
        }
        if !fresh.is_empty() && tests.len() == count_before {
            flaws.push(format!("the report `{pattern}` holds no test"));
        }
    }
    let shorten = |test: &mut TestResult| {
        if !test.message.is_empty() {
            test.message = parity_diff::shown::start(
                &context.scrubber.log(test.message.trim().as_bytes()),
                MAX_MESSAGE_BYTES,
            );
        }
        for file in test.failed_at.iter_mut().map(|place| &mut place.file).chain([&mut test.file]) {
            if file.starts_with('/') {
                *file = paths::relative(root, Path::new(file));
            }
        }
    };
    for test in &mut tests {
        test.subtests.iter_mut().for_each(shorten);
        shorten(test);
    }
    // A flaw may quote what a test threw.
    (
        tests,
        flaws
            .first()
            .map(|flaw| parity_diff::shown::start(&context.scrubber.log(flaw.as_bytes()), MAX_MESSAGE_BYTES)),
    )
}

fn fresh_files(root: &Path, pattern: &str, older: &Older) -> Result<Vec<PathBuf>, String> {
    let mut found = paths::expand(root, pattern).map_err(|error| error.to_string())?;
    found.retain(|path| !paths::is_glob(pattern) || !is_our_own(path));
    if found.is_empty() {
        return Err(format!("there is no report at `{pattern}`; paths are relative to the project root"));
    }
    found.retain(|path| !older.includes(path));
    if found.is_empty() {
        return Err(format!("the report at `{pattern}` is an old one, which this step did not write"));
    }
    Ok(found)
}

/// A wide glob may reach the `junit.xml` of an earlier run, which is no evidence for this one.
fn is_our_own(path: &Path) -> bool {
    path.ends_with("junit.xml")
        && ["report.json", "summary.md"].iter().all(|name| path.with_file_name(name).exists())
}

fn parse(path: &Path) -> Result<TestReport, String> {
    let bytes = files::read_limited(path, MAX_REPORT_BYTES)
        .map_err(|error| format!("was not read: {}", error.message))?;
    test_report::parse(&bytes)
}
