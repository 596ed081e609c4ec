//! pytest-rerunfailures writes a `testcase` for each try of a test, and an outcome only in the last.
//! The tries that failed therefore look like passes.

use std::collections::HashMap;

use parity_report::{TestResult, TestStatus};

/// Leaves out each pass that a later result of the same test shows to have been only a try. Other
/// runners let several tests share a name, so for them only a later failure shows that.
pub(super) fn fold(tests: &mut Vec<TestResult>, is_of_pytest: bool) {
    let mut is_a_try = vec![false; tests.len()];
    let mut retried = Vec::new();
    let mut last_of = HashMap::new();
    for (at, test) in tests.iter().enumerate().rev().filter(|(_, test)| !test.name.is_empty()) {
        let last = *last_of.entry((&test.suites, &test.file, &test.classname, &test.name)).or_insert(at);
        let ends_tries = is_of_pytest || tests[last].status == TestStatus::Failed;
        if last != at && test.status == TestStatus::Passed && ends_tries {
            is_a_try[at] = true;
            retried.push(last);
        }
    }
    for at in retried {
        tests[at].flaky = tests[at].status == TestStatus::Passed;
    }
    let mut is_a_try = is_a_try.into_iter();
    tests.retain(|_| is_a_try.next() == Some(false));
}
