//! Reads the reports that test runners write. Test cases are counted, never a file's own totals.

mod junit;
mod tap;

use parity_model::files;
use parity_model::report::TestResult;

#[derive(Debug, Default)]
pub struct TestReport {
    pub tests: Vec<TestResult>,
    /// Why these may not be all the tests, such as a TAP plan that was not met.
    pub incomplete: Option<String>,
}

/// Reads JUnit XML or TAP, whichever the bytes hold. The error completes "the report …".
pub fn parse(bytes: &[u8]) -> Result<TestReport, String> {
    let text = files::decode(bytes);
    match text.trim_start().chars().next() {
        None => Err("is empty".to_owned()),
        Some('<') => junit::parse(&text),
        Some(_) => tap::parse(&text).ok_or_else(|| "is neither JUnit XML nor TAP".to_owned()),
    }
}
