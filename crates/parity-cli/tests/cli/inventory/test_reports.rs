//! What is read from each runner's report, and the reports that must not pass.

use serde_json::json;

use crate::inventory::names::{proves, reading, table};
use crate::project::{Project, Run};

const CARGO: &str = "     Running unittests src/lib.rs (target/debug/deps/my_shop-0123abcd)

running 4 tests
test cart::tests::adds ... ok
test cart::tests::panics - should panic ... ok
test cart::tests::slow ... ignored, takes a day
test cart::tests::sums ... FAILED

failures:

---- cart::tests::sums stdout ----
test cart::tests::printed ... ok
thread 'cart::tests::sums' panicked at src/cart.rs:19:5:
wrong sum

failures:
    cart::tests::sums

test result: FAILED. 9 passed; 1 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.00s
";

fn run(report: &str) -> Run {
    Project::layers("  - { name: unit, steps: [reports: report] }").file("report", report).run()
}

/// Each event is an action, a test and an output.
fn go(events: &[(&str, &str, &str)]) -> String {
    let line = |(action, test, output): &(&str, &str, &str)| {
        let test = Some(test).filter(|test| !test.is_empty());
        format!("{}\n", json!({ "Action": action, "Package": "shop/cart", "Test": test, "Output": output }))
    };
    events.iter().map(line).collect()
}

#[test]
fn cargo_test_output_is_read_with_its_failures() {
    let run = run(CARGO)
        .exits(1)
        .reports("/layers/0/steps/0/tests/3/failed_at", json!({ "file": "src/cart.rs", "line": 19 }));
    assert_eq!(run.report["layers"][0]["tests"], json!({ "passed": 2, "failed": 1, "skipped": 1 }));
    assert!(
        run.report["layers"][0]["steps"][0]["tests"][3]["message"].as_str().unwrap().ends_with("wrong sum")
    );
    proves(
        CARGO,
        &[("my-shop::cart::tests::adds", "verified"), ("panics", "verified"), ("printed", "unknown-test")],
    );
}

#[test]
fn go_events_are_read_with_their_failures() {
    let report = go(&[
        ("run", "TestAdd", ""),
        ("run", "TestAdd/one_item", ""),
        ("pass", "TestAdd/one_item", ""),
        ("run", "TestAdd/none", ""),
        ("output", "TestAdd/none", "    cart_test.go:12: got 1\n"),
        ("fail", "TestAdd/none", ""),
        ("fail", "TestAdd", ""),
        ("run", "TestHangs", ""),
        ("fail", "", ""),
    ]);
    let run = run(&report).exits(1);
    let tests = run.report["layers"][0]["steps"][0]["tests"].as_array().unwrap();
    let failed = tests.iter().find(|test| test["name"] == "TestAdd/none").unwrap();
    assert_eq!(failed["failed_at"], json!({ "file": "cart_test.go", "line": 12 }));
    assert_eq!(failed["message"], "cart_test.go:12: got 1");
    proves(report, &[("TestAdd/one item", "verified"), ("cart.TestAdd", "failed"), ("TestHangs", "failed")]);
}

#[test]
fn a_report_that_is_not_whole_is_an_error() {
    let passing = [("run", "TestAdd", ""), ("pass", "TestAdd", "")];
    let ended = |action| go(&passing) + &go(&[(action, "", "")]);
    let cargo = "running 1 test\ntest a ... ok\n";
    let whole = format!("{cargo}\ntest result: ok. 1 passed\n");
    run(&ended("pass")).exits(0);
    run(&whole).exits(0);
    for (report, cause) in [
        (go(&passing), "cut short"),
        (ended("fail"), "failed outside any test"),
        (ended("pass") + "FAIL\tshop/till [build failed]\n", "line 4"),
        (cargo.to_owned(), "cut short"),
        (format!("{cargo}{whole}"), "cut short"),
        (whole.replace("running 1 test", "running 2 tests"), "announces 2 tests but names 1"),
        (format!("{whole}error: doctest failed\n"), "an error outside any test"),
        ("ok  \tshop/cart\t0.1s\n".to_owned(), "go test -json"),
    ] {
        run(&report).exits(3).step_has_reason(cause);
    }
}

#[test]
fn a_pass_on_a_retry_is_shown_as_flaky() {
    let report =
        "<testsuite><testcase name='wobbles'><flakyFailure message='first try'/></testcase></testsuite>";
    let project = reading(report).file("features.csv", table(["wobbles"]));
    let run = project.finish(&mut project.command(&["run"])).exits(0).warns("`wobbles` is flaky");
    assert_eq!(run.report["inventory"]["rows"][0]["evidence"][0]["status"], "flaky");
    assert!(project.read(".parity/book/layers.html").contains("first try"));
}

#[test]
fn a_failure_is_placed_in_the_tests_own_file() {
    let trace = "at org.junit.Assert.fail(Assert.java:88)\nat shop.CartTest.adds(CartTest.java:31)";
    let report = format!(
        "<testsuite><testcase classname='shop.CartTest' name='adds'><failure>{trace}</failure></testcase></testsuite>"
    );
    let run = run(&report).exits(1);
    assert_eq!(
        run.report["layers"][0]["steps"][0]["tests"][0]["failed_at"],
        json!({ "file": "CartTest.java", "line": 31 })
    );
}

#[test]
fn tap_subtests_are_named_but_not_counted() {
    let report = "TAP version 13
    ok 1 - adds
    not ok 2 - sums
      ---
      error: |-
        ok 3 - quoted
      ...
    1..2
not ok 1 - Cart
1..1
";
    assert_eq!(run(report).report["layers"][0]["tests"], json!({ "passed": 0, "failed": 1, "skipped": 0 }));
    proves(
        report,
        &[("Cart > adds", "verified"), ("sums", "failed"), ("Cart", "failed"), ("quoted", "unknown-test")],
    );
}

#[test]
fn xml_entities_are_neither_fetched_nor_expanded() {
    let levels: String = (1..30).map(|n| format!("<!ENTITY e{n} '&e{0};&e{0};&e{0};'>", n - 1)).collect();
    let report = format!(
        "<!DOCTYPE t [<!ENTITY own SYSTEM 'parity.yaml'><!ENTITY e0 'ha'>{levels}]>\
         <testsuite><testcase name='&e29;'><failure>&own;</failure></testcase></testsuite>"
    );
    let test = &run(&report).exits(1).report["layers"][0]["steps"][0]["tests"][0];
    assert_eq!((&test["name"], &test["message"]), (&json!("&e29;"), &json!("&own;")));
}
