//! Names the formats that are not read, and says how their tools write one that is.

pub(super) const WAY_OUT: &str =
    "have the runner write JUnit XML, TAP, TRX, NUnit's or xUnit.net's XML, or CTRF";
const NO_TESTS: &str = "name only test results in `reports`";

/// Root elements, the format, and the way out.
const XML: [(&[&str], &str, &str); 14] = [
    (&["testng-results"], "TestNG's XML", "name its JUnit files, `junitreports/TEST-*.xml`"),
    (&["failsafe-summary"], "Failsafe's summary", "name only the `TEST-*.xml` files beside it"),
    (&["events", "execution"], "Open Test Reporting XML", "name the `TEST-*.xml` files of the same run"),
    (&["Site"], "CTest's dashboard XML", "run `ctest --output-junit FILE`"),
    (&["Catch", "Catch2TestRun"], "Catch2's XML", "run the tests with `--reporter junit`"),
    (&["doctest"], "doctest's XML", "run the tests with `--reporters=junit`"),
    (&["TestLog", "TestResult"], "Boost.Test's XML", "run the tests with `--logger=JUNIT,all,FILE`"),
    (&["TestCase"], "Qt Test's XML", "run the tests with `-o FILE,junitxml`"),
    (&["TestRun"], "CppUnit's XML", "convert it to JUnit XML"),
    (&["CUNIT_TEST_RUN_REPORT"], "CUnit's XML", "convert it to JUnit XML"),
    (&["robot"], "Robot Framework's output", "run `robot --xunit FILE`"),
    (&["coverage", "CoverageSession"], "a coverage report", NO_TESTS),
    (&["checkstyle"], "a Checkstyle report", NO_TESTS),
    (&["html", "HTML"], "an HTML page", WAY_OUT),
];

const PYTEST: &str = "run `pytest --junitxml=FILE`";

/// Texts that all occur in such a report, the format, and the way out.
const OTHERS: [(&[&str], &str, &str); 17] = [
    (&["\"numTotalTests\""], "Jest's or Vitest's JSON", "use jest-junit, or `vitest --reporter=junit`"),
    (&["\"config\"", "\"suites\"", "\"specs\""], "Playwright's JSON", "run it with `--reporter=junit`"),
    (
        &["\"stats\"", "\"passes\""],
        "Mocha's JSON",
        "run it with `--reporter xunit --reporter-option output=FILE`",
    ),
    (&["\"exitcode\"", "\"nodeid\""], "pytest-json-report's JSON", PYTEST),
    (&["\"$report_type\""], "pytest's report log", PYTEST),
    (&["\"examples\"", "\"summary_line\""], "RSpec's JSON", "run it with `--format RspecJunitFormatter`"),
    (&["\"elements\"", "\"keyword\""], "Cucumber's JSON", "use its `junit` formatter"),
    (&["\"event\"", "\"test_count\""], "libtest's JSON", "leave out `--format json`"),
    (&["\"protocolVersion\"", "\"testStart\""], "Dart's JSON", "convert it with `tojunit`"),
    (&["\"uuid\"", "\"historyId\""], "an Allure result", WAY_OUT),
    (&["\"runs\"", "\"driver\""], "a SARIF report", NO_TESTS),
    (&["SF:", "end_of_record"], "an LCOV coverage report", NO_TESTS),
    (&["= test session starts ="], "pytest's console output", PYTEST),
    (&["-----\nRan "], "unittest's console output", PYTEST),
    (&["Tests run: ", "Failures: "], "Surefire's text output", "name its `TEST-*.xml` files"),
    (&["Test run for "], "the console output of `dotnet test`", "add `--logger trx`"),
    (&["ok  \t"], "the text output of `go test`", "run `go test -json`"),
];

pub(super) fn refuse_xml(root: &str) -> String {
    let known = XML.iter().find(|(roots, ..)| roots.contains(&root)).map(refusal);
    known.unwrap_or_else(|| format!("is XML of an unknown kind, with the root `<{root}>`; {WAY_OUT}"))
}

/// `None` when it is of no known format.
pub(super) fn refuse(text: &str) -> Option<String> {
    OTHERS.iter().find(|(marks, ..)| marks.iter().all(|mark| text.contains(mark))).map(refusal)
}

fn refusal((_, format, way_out): &(&[&str], &str, &str)) -> String {
    format!("is {format}, which parity does not read; {way_out}")
}
