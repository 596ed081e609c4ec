//! The reports of .NET's runners, CTRF, and the formats that are refused.

use serde_json::{Value, json};

use crate::inventory::names::{proves, reading, table};
use crate::project::{Project, Run};

const TRX: &str = r#"<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010"><Results>
<UnitTestResult testId="1" testName="Shop.Cart+Tax.Adds(rate: 1.5)" outcome="Passed"/>
<UnitTestResult testId="2" testName="Is empty. At first" outcome="Passed"/>
<UnitTestResult testId="3" testName="Rounds" outcome="Passed"><InnerResults>
  <UnitTestResult testId="3" testName="Rounds (1,2)" outcome="Passed"/>
  <UnitTestResult testId="3" testName="halves go up" outcome="NotExecuted"/>
</InnerResults></UnitTestResult>
</Results><TestDefinitions>
<UnitTest id="1"><TestMethod className="Shop.Cart+Tax" name="Adds"/></UnitTest>
<UnitTest id="2"><TestMethod className="Shop.Cart, Shop.Tests, Version=1.0" name="StartsEmpty"/></UnitTest>
<UnitTest id="3"><TestMethod className="Shop.Till" name="Rounds"/></UnitTest>
</TestDefinitions><ResultSummary outcome="Completed"><Counters total="5" aborted="0"/></ResultSummary></TestRun>"#;

const NUNIT_3: &str = r#"<test-run total="3" failed="0" result="Passed">
<test-suite type="TestFixture" fullname="Shop.Cart(&quot;a.b&quot;)" result="Passed" site="Test">
<test-case name="Adds(1.5d)" fullname="Shop.Cart(&quot;a.b&quot;).Adds(1.5d)" classname="Shop.Base" methodname="Adds" result="Passed"/>
<test-case name="Up" fullname="Shop.Cart(&quot;a.b&quot;).Up" methodname="Rounds" result="Passed"/>
<test-case name="Down" fullname="Shop.Cart(&quot;a.b&quot;).Down" methodname="Rounds" result="Inconclusive"/>
</test-suite></test-run>"#;

const NUNIT_2: &str = r#"<test-results total="2" failures="0"><test-suite type="Namespace" name="Cart" result="Success"><results>
<test-suite type="TestFixture" name="Cart&lt;Int32&gt;" result="Success" success="True"><results>
<test-case name="Cart.Cart&lt;Int32&gt;.Adds(1.5d)" executed="True" result="Success"/>
<test-case name="Cart.Cart&lt;Int32&gt;.Later" executed="False" result="Ignored"/>
<test-suite type="ParameterizedTest" name="Reads"><results>
<test-case name="Cart.Cart&lt;Int32&gt;.v1.old" executed="True" success="True"/>
</results></test-suite></results></test-suite></results></test-suite></test-results>"#;

const XUNIT: &str = r#"<assemblies><assembly/><assembly name="Shop.dll" run-date="2030-01-31" total="3" errors="0"><errors/><collection>
<test name="Shop.Cart.Adds&lt;Int32&gt;(n: 1)" type="Shop.Cart" method="Adds" result="Pass"/>
<test name="Is empty" type="Shop.Cart" method="StartsEmpty" result="Pass" source-file="Cart.cs" source-line="9"/>
<test name="Shop.Cart.Later" type="Shop.Cart" method="Later" result="NotRun"/>
</collection></assembly></assemblies>"#;

fn run(report: impl AsRef<[u8]>) -> Run {
    Project::layers("  - { name: unit, steps: [reports: report] }").file("report", report).run()
}

/// The report with its first `old` replaced.
#[track_caller]
fn changed(report: &str, old: &str, new: &str) -> String {
    assert!(report.contains(old), "{old}");
    report.replacen(old, new, 1)
}

/// A report with one test that passed, and these.
fn ctrf(tool: &str, summary: &Value, tests: &[Value]) -> String {
    let tests = [&[json!({ "name": "opens", "status": "passed" })], tests].concat();
    format!("{:#}", json!({ "results": { "tool": { "name": tool }, "summary": summary, "tests": tests } }))
}

#[test]
fn rows_name_dotnet_tests_by_method_or_display_name() {
    let (verified, not_run, unknown) = ("verified", "not-run", "unknown-test");
    proves(
        TRX,
        &[
            ("Shop.Cart+Tax.Adds(rate: 1.5)", verified),
            ("Cart.Tax.Adds", verified),
            ("Shop.Cart.StartsEmpty", verified),
            ("Is empty. At first", verified),
            ("Till.Rounds (1,2)", verified),
            ("Till.Rounds", not_run),
            ("Shop.Till.*", not_run),
            ("At first", unknown),
            ("Cart.Adds", unknown),
        ],
    );
    proves(
        NUNIT_3,
        &[
            ("Shop.Cart.Adds", verified),
            ("Cart(\"a.b\").Up", verified),
            ("Rounds", not_run),
            ("Base.Adds", unknown),
        ],
    );
    proves(
        NUNIT_2,
        &[
            ("Cart.Cart<Int32>.Adds(1.5d)", verified),
            ("Cart.Adds", verified),
            ("Cart.Reads", verified),
            ("v1.old", verified),
            ("Later", not_run),
            ("old", unknown),
        ],
    );
    proves(
        XUNIT,
        &[
            ("Shop.Cart.Adds", verified),
            ("StartsEmpty", verified),
            ("Cart.cs:9", verified),
            ("Later", not_run),
        ],
    );
}

#[test]
fn every_outcome_that_is_no_pass_or_skip_fails() {
    let outcomes = ["Failed", "Error", "Timeout", "Aborted", "PassedButRunAborted", "InProgress", ""];
    let of_trx = outcomes.map(|outcome| changed(TRX, "NotExecuted", outcome));
    let others = [
        changed(TRX, r#""Rounds" outcome="Passed""#, r#""Rounds" outcome="Failed""#),
        changed(NUNIT_3, "Inconclusive", "Failed"),
        changed(NUNIT_3, r#""Inconclusive""#, r#""Skipped" label="Invalid""#),
        changed(NUNIT_3, r#"result="Inconclusive""#, ""),
        changed(NUNIT_2, "Ignored", "NotRunnable"),
        changed(NUNIT_2, r#"success="True"/>"#, r#"success="False"/>"#),
        changed(XUNIT, "NotRun", "Fail"),
        ctrf("jest", &json!({}), &[json!({ "name": "sums", "status": "failed" })]),
    ];
    for report in of_trx.iter().chain(&others) {
        run(report).exits(1).reports("/layers/0/tests/failed", 1);
    }
}

#[test]
fn a_failure_has_its_message_and_its_place_in_any_language() {
    let failure = r#""Failed"><Output><ErrorInfo><Message>1 is not 2</Message><StackTrace>
   bei Shop.Money.Round(Int32 n) in /my src/Money.cs:Zeile 7.
   bei Shop.Till.Rounds() in /my src/Till.cs:Zeile 18.</StackTrace></ErrorInfo></Output></UnitTestResult>"#;
    run(changed(TRX, r#""NotExecuted"/>"#, failure))
        .exits(1)
        .reports("/layers/0/steps/0/tests/*/failed_at", json!({ "file": "/my src/Till.cs", "line": 18 }))
        .mentions("/layers/0/steps/0/tests/*/message", "1 is not 2");
}

#[test]
fn a_run_that_broke_outside_its_tests_is_an_error() {
    let crash =
        "<RunInfos><RunInfo outcome='Error'><Text>Test host process crashed</Text></RunInfo></RunInfos>";
    let cleanup = "<errors><error><failure><message>Dispose threw</message></failure></error></errors>";
    let with = |test: Value| ctrf("pytest", &json!({}), &[test]);
    for (report, cause) in [
        (changed(TRX, "<Counters", &format!("{crash}<Counters")), "Test host process crashed"),
        (changed(TRX, "Completed", "Aborted"), "outcome is `Aborted`"),
        (changed(TRX, r#"aborted="0""#, r#"aborted="1""#), "count 1 failure"),
        (changed(TRX, r#"total="5""#, r#"total="6""#), "counts 6 tests but lists 5"),
        (changed(NUNIT_3, r#""Passed" site="Test""#, r#""Failed" site="TearDown""#), "`Shop.Cart(\"a.b\")`"),
        (changed(NUNIT_3, r#""Passed">"#, r#""Failed" label="Cancelled">"#), "Cancelled"),
        (changed(NUNIT_3, r#"total="3""#, r#"total="4""#), "counts 4 tests"),
        (changed(NUNIT_2, r#""Success" success="True""#, r#""Failure""#), "`Cart<Int32>`"),
        (changed(XUNIT, "<errors/>", cleanup), "Dispose threw"),
        (changed(XUNIT, r#"total="3""#, ""), "`Shop.dll` never ends"),
        (XUNIT.repeat(2), "a second document"),
        (ctrf("xUnit.net v3", &json!({ "other": 1 }), &[]), "outside any test"),
        (ctrf("jest", &json!({ "failed": 1 }), &[]), "outside any test"),
        (ctrf("jest", &json!({ "tests": 2 }), &[]), "counts 2 tests but lists 1"),
        (ctrf("jest", &json!({ "start": 5, "stop": 0 }), &[]), "the run never ends"),
        (with(json!({ "name": "a", "status": "passed", "start": 5, "stop": 0 })), "`a` never ends"),
        (with(json!({ "name": "a", "status": "other", "rawStatus": "timedOut" })), "the status `other`"),
        (with(json!({ "name": "a", "status": "ok" })), "unknown variant `ok`"),
    ] {
        run(report).exits(3).step_has_reason(cause);
    }
}

#[test]
fn a_report_passes_whole_and_never_in_part() {
    let disabled = json!({ "name": "a", "status": "other", "rawStatus": "disabled", "suite": null });
    let ctrf = ctrf("jest", &json!({ "tests": 2, "other": 1 }), &[disabled]);
    for report in [TRX, NUNIT_3, NUNIT_2, XUNIT, &ctrf] {
        run(report).exits(0);
        run(&report[..report.len() - 1]).exits(3).step_has_reason("cut short");
        for end in 0..report.len() {
            assert!(
                parity_gate::test_report::parse(&report.as_bytes()[..end]).is_err(),
                "{}",
                &report[..end]
            );
        }
    }
}

#[test]
fn rows_name_the_tests_of_each_ctrf_reporter() {
    let passed = |name: &str, suite: Value| json!({ "name": name, "status": "passed", "suite": suite });
    let of_jest = [passed("Cart add never adds one", json!("cart.test.js > Cart > add"))];
    proves(
        ctrf("jest", &json!({}), &of_jest),
        &[
            ("Cart > add > never adds one", "verified"),
            ("never adds one", "verified"),
            ("adds one", "unknown-test"),
        ],
    );
    let of_playwright = [passed("Cart is empty", json!(["cart.spec.ts", "Cart"]))];
    proves(
        ctrf("playwright", &json!({}), &of_playwright),
        &[("Cart > Cart is empty", "verified"), ("is empty", "unknown-test")],
    );
    let of_xunit = json!({ "name": "Is empty", "status": "passed", "extra": { "type": "Shop.Cart", "method": "Empty" } });
    proves(ctrf("xUnit.net v3", &json!({}), &[of_xunit]), &[("Cart.Empty", "verified")]);
    let retried = json!({ "name": "wobbles", "status": "passed", "flaky": true });
    run(ctrf("jest", &json!({}), &[retried])).exits(0).warns("`wobbles` is flaky");
}

#[test]
fn saved_ctrf_is_not_taken_for_a_runs_report_of_the_same_name() {
    let project = reading("").file("features.csv", table(["opens"]));
    let project = project.file("out/report.json", ctrf("jest", &json!({}), &[]));
    project.finish(&mut project.command(&["inventory", "check", "out/report.json"])).exits(0);
}

#[test]
fn another_format_is_refused_by_its_name_with_the_way_out() {
    for (report, format, way_out) in [
        ("<testng-results passed='1'/>", "TestNG's XML", "junitreports/"),
        ("<?xml version='1.0'?><!-- a --><Site><Testing/></Site>", "CTest", "--output-junit"),
        ("<TestRun><FailedTests/><SuccessfulTests/></TestRun>", "CppUnit", "JUnit XML"),
        ("<coverage/>", "a coverage report", "only test results"),
        ("<verdicts/>", "the root `<verdicts>`", "JUnit XML"),
        (r#"{"numTotalTests":1,"success":true}"#, "Jest's", "jest-junit"),
        (r#"[{"keyword":"Feature","elements":[]}]"#, "Cucumber's JSON", "`junit` formatter"),
        (r#"{"type":"suite","event":"started","test_count":1}"#, "libtest's JSON", "--format json"),
        (r#"{"passed":1}"#, "is not CTRF", "JUnit XML"),
        ("Test run for /Shop.dll\nPassed!  - Failed: 0", "`dotnet test`", "--logger trx"),
    ] {
        run(report).exits(3).step_has_reason(format).step_has_reason(way_out);
    }
}
