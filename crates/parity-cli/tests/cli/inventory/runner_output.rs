//! Reports in which the results are mixed with retries, slips, or what the tests' own programs print.

use serde_json::json;

use crate::inventory::names::proves;
use crate::project::{Project, Run};

fn run(report: &str) -> Run {
    Project::layers("  - { name: unit, steps: [reports: report] }").file("report", report).run()
}

#[track_caller]
fn counts(report: &str, [passed, failed, skipped]: [usize; 3]) -> Run {
    let run = run(report).exits(i32::from(failed > 0));
    assert_eq!(
        run.report["layers"][0]["tests"],
        json!({ "passed": passed, "failed": failed, "skipped": skipped })
    );
    run
}

fn cargo(tests: usize, lines: &str, [passed, failed, ignored]: [usize; 3]) -> String {
    let word = if failed == 0 { "ok" } else { "FAILED" };
    format!(
        "\nrunning {tests} tests\n{lines}\n\n\
         test result: {word}. {passed} passed; {failed} failed; {ignored} ignored; 0 measured; 0 filtered out\n"
    )
}

#[test]
fn a_tap_failure_counts_however_it_is_written() {
    for failure in ["not ok-reason", "not ok: why", "NOT OK 2", "not  ok 2", "not ok2"] {
        counts(&format!("1..2\nok 1\n{failure}\n"), [1, 1, 0]);
        run(&format!("1..1\nok 1\n{failure}\n")).exits(1);
    }
    counts("1..2\nok 1 - a \\\\# SKIP\nnot okay, but only printed\nok 2 - b \\# SKIP\n", [1, 0, 1]);
}

#[test]
fn tap_that_does_not_keep_its_plan_is_an_error() {
    for (report, cause) in [
        ("1..2\nok 1\nok 3\n", "outside its plan"),
        ("ok 0\nok 1\n1..2\n", "outside its plan"),
        ("1..1\nok 99999999999999999999999\n", "outside its plan"),
        ("1..2\nok 1\nok 1\n", "test 1 twice"),
        ("1..1\nok 1\nbail out! no disk\n", "bails out: no disk"),
        ("1..1\n  BAIL OUT!\nok 1\n", "bails out"),
        ("1..1\n    1..2\n    ok 1\nok 1\n", "subtests that plans 2 tests but holds 1"),
    ] {
        run(report).exits(3).step_has_reason(cause);
    }
    counts("1..3\nok 2\nok 1\nok\n", [3, 0, 0]);
    counts("1..1\nok 1\n    ok 1\n    1..1\nok 1\nok 2\n1..2\n", [3, 0, 0]);
    counts("1..1\n    1..2\n    ok 1\nnot ok 1\n", [0, 1, 0]);
}

#[test]
fn the_tries_of_a_pytest_test_are_one_test() {
    let tries = |suite: &str, last: &str| {
        let case = |inside| format!("<testcase classname='t' name='test_a'>{inside}</testcase>");
        format!("<testsuite name='{suite}'>{}</testsuite>", ["", "", last].map(case).concat())
    };
    counts(&tries("pytest", "<failure/>"), [0, 1, 0]);
    counts(&tries("renamed", "<failure/>"), [0, 1, 0]);
    counts(&tries("pytest", ""), [1, 0, 0]).reports("/layers/0/steps/0/tests/0/flaky", true);
    proves(tries("pytest", "<skipped/>"), &[("test_a", "not-run")]);
    assert!(!counts(&tries("jest", ""), [3, 0, 0]).report.to_string().contains("flaky"));
}

#[test]
fn what_a_rust_tests_child_prints_hides_no_result() {
    for lines in [
        "hellotest a::one ... ok\ntest two ... ok",
        "the latest test runtest a::one ... ok\ntest two ... ok",
        "test a::one ... hellook\ntest two ... okhello",
        "test a::one ... FAILED to connect\nretryingok\ntest two ... ok",
        "starting the test server ... ok\ntest a::one ... ok\ntest two ... ok",
        "\nrunning 1 test\ntest inner ... FAILED\n\ntest result: FAILED. 0 passed\ntest a::one ... ok\ntest two ... ok",
    ] {
        let report = cargo(2, lines, [2, 0, 0]);
        counts(&report, [2, 0, 0]);
        proves(report, &[("a::one", "verified"), ("two", "verified")]);
    }
}

#[test]
fn a_log_that_was_padded_with_spaces_is_read() {
    counts(&cargo(1, "test a ... ok", [1, 0, 0]).replace('\n', "  \n"), [1, 0, 0]);
}

#[test]
fn trybuilds_own_lines_are_no_tests() {
    let own = "test tests/ui/a.rs ... ok\ntest tests/ui/b.rs [should fail to compile] ... ok\n\n";
    for lines in [format!("{own}test ui ... ok"), format!("test ui ...     Checking a\n\n{own}ok")] {
        counts(&cargo(1, &lines, [1, 0, 0]), [1, 0, 0]);
    }
}

#[test]
fn a_garbled_failure_or_skip_never_becomes_a_pass() {
    let failures = "\n\nfailures:\n\nfailures:\n    one";
    for garbled in ["test one ... helloFAILED", "test one ... ok\nFAILED"] {
        let report = cargo(2, &format!("{garbled}\ntest two ... hellook{failures}"), [1, 1, 0]);
        proves(report, &[("one", "failed"), ("two", "verified")]);
    }
    run(&cargo(2, "test one ... helloignored\ntest two ... ok", [1, 0, 1])).exits(3);
    run(&cargo(2, "test one ... ok\ntest fake ... ok\ntest two ... ok", [2, 0, 0])).exits(3);
}
