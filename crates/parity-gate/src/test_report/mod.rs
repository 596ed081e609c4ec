//! Reads the reports that test runners write. Test cases are counted, never a file's own totals.

mod go;
mod junit;
mod libtest;
mod libtest_results;
mod place;
mod retries;
mod tap;
mod tap_plans;

use parity_model::files;
use parity_model::report::TestResult;

#[derive(Debug, Default)]
pub struct TestReport {
    pub tests: Vec<TestResult>,
    /// Why these may not be all the tests, such as a TAP plan that was not met.
    pub incomplete: Option<String>,
}

/// Reads whichever format the bytes hold. The error completes "the report …".
pub fn parse(bytes: &[u8]) -> Result<TestReport, String> {
    // A log holds whatever its tests printed, so only XML has to be valid text.
    let text = files::decode_leniently(bytes);
    let mut report = match text.trim_start().chars().next() {
        None => return Err("is empty".to_owned()),
        Some('<') => {
            let text = junit::encoding(&text)?.decode(bytes).map_err(|error| files::undecodable(&error))?;
            junit::parse(&text)?
        }
        Some(_) => {
            // A test may print another format, so the one that begins first is the report's own.
            let reader = text.lines().find_map(|line| match line {
                _ if go::begins(line) => Some(go::parse as fn(&str) -> Option<TestReport>),
                _ if libtest::begins(line) => Some(libtest::parse),
                _ if tap::begins(line) => Some(tap::parse),
                _ => None,
            });
            reader
                .and_then(|read| read(&text))
                .ok_or("is neither JUnit XML nor TAP, nor the output of `cargo test` or `go test -json`")?
        }
    };
    for test in &mut report.tests {
        test.subtests.iter_mut().for_each(place::locate);
        place::locate(test);
    }
    Ok(report)
}
