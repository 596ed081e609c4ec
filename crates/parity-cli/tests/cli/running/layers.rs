//! Layers, steps, builds and the test reports that steps name.

use parity_report::{TestResult, TestStatus};

use crate::project::{PARITY_LAYER, Project, SIDES, is_running};

const PASSING: &str =
    r#"<testsuite><testcase classname="c" name="a"/><testcase name="b"><skipped/></testcase></testsuite>"#;
const FAILING: &str =
    r#"<testsuite><testcase name="a"><failure message="1 != 2">trace</failure></testcase></testsuite>"#;

fn step(fields: &str) -> Project {
    Project::layers(&format!("  - name: unit\n    steps:\n      - {{ {fields} }}\n"))
}

fn reporting(content: &str) -> Project {
    step("run: cp made unit.xml, reports: unit.xml").file("made", content)
}

#[test]
fn a_layer_that_fails_skips_the_later_ones_unless_told_to_keep_going() {
    let layers = "  - { name: static, steps: [{ run: echo 1 >>log }] }
  - { name: unit, steps: [{ run: echo 2 >>log; exit 4 }, { run: echo 3 >>log }] }
  - { name: integration, steps: [{ run: echo 4 >>log }] }
";
    let project =
        Project::twins("echo done").file("parity.yaml", format!("{SIDES}layers:\n{layers}{PARITY_LAYER}"));
    let run = project
        .run()
        .exits(1)
        .layers_are(&["passed", "failed", "skipped", "skipped"])
        .cases_are(&["skipped"]);
    run.step_has_reason("exited 4").reports("/layers/1/steps/0/reproduce", "parity run --layer unit");
    assert_eq!(project.read("log"), "1\n2\n");
    project.run_with(&["--keep-going"]).exits(1).layers_are(&["passed", "failed", "passed", "passed"]);
    assert_eq!(project.read("log"), "1\n2\n1\n2\n3\n4\n");
}

#[test]
fn a_layer_reports_its_property_and_wall_time() {
    let run =
        Project::layers("  - { name: slow, property: It waits, steps: [{ run: sleep 0.1 }] }").run().exits(0);
    assert_eq!(run.report["layers"][0]["property"], "It waits");
    assert!(run.report["layers"][0]["duration_ms"].as_u64().unwrap() >= 100);
}

#[test]
fn a_step_has_its_own_env_and_folder() {
    let project =
        step("run: 'echo $A $(basename $PWD) >../seen', env: { A: 1.10 }, cwd: sub").file("sub/x", "");
    project.run().exits(0);
    assert_eq!(project.read("seen"), "1.10 sub\n");
    step("run: 'true', cwd: absent").run().exits(3).step_has_reason("`absent`");
}

#[test]
fn the_first_failing_command_fails_a_step_even_in_a_pipeline() {
    step("run: 'false; true'").run().exits(1);
    step("run: 'false | cat'").run().exits(1);
}

#[test]
fn a_step_that_runs_past_its_timeout_is_ended() {
    let project = step("run: 'sleep 300 & echo $! >pid; wait', timeout: 1");
    project.run().exits(3).layers_are(&["error"]).step_has_reason("timeout of 1s");
    assert!(!is_running(project.await_pid("pid")));
}

#[test]
fn a_command_that_is_not_found_is_named_with_the_ways_to_get_it() {
    step("run: no-such-tool --check")
        .run()
        .exits(3)
        .layers_are(&["error"])
        .step_has_reason("`no-such-tool` was not found")
        .step_has_reason("`image:`");
}

#[test]
fn a_background_process_lasts_until_its_layer_ends() {
    let layers =
        "  - { name: a, steps: [{ run: 'sleep 300 & echo $! >pid' }, { run: 'kill -0 $(cat pid)' }] }
  - { name: b, steps: [{ run: 'if kill -0 $(cat pid); then exit 1; fi' }] }";
    Project::layers(layers).run().exits(0);
}

#[test]
fn a_report_is_read_per_test() {
    let run = reporting(PASSING).run().exits(0);
    assert_eq!(
        run.report["layers"][0]["tests"],
        serde_json::json!({ "passed": 1, "failed": 0, "skipped": 1 })
    );
    assert_eq!(run.report["layers"][0]["steps"][0]["tests"][0]["classname"], "c");
}

#[test]
fn a_failure_in_the_report_fails_a_step_that_exits_0() {
    for content in [
        FAILING,
        "1..1\nnot ok 1 - a\n# 1 != 2\n",
        "1..1\nnot ok 1 - #todo-list: 1 != 2\n",
        "    not ok 1 - inner\nok 1 - 1 != 2\n1..1\n",
    ] {
        let step =
            reporting(content).run().exits(1).layers_are(&["failed"]).report["layers"][0]["steps"][0].take();
        let tests: Vec<TestResult> = serde_json::from_value(step["tests"].clone()).unwrap();
        let failed = tests.iter().filter(|test| test.status == TestStatus::Failed);
        assert!(
            failed.map(|test| test.id() + &test.message).any(|text| text.contains("1 != 2")),
            "{tests:?}"
        );
    }
}

#[test]
fn a_report_that_proves_nothing_is_an_error() {
    let reports = [
        ("", "is empty"),
        (&PASSING[..PASSING.len() - "</testsuite>".len()], "is cut short"),
        (&PASSING[..30], "is cut short"),
        (r#"<testsuites tests="6"><testsuite/></testsuites>"#, "holds no test"),
        ("<html><testcase name='a'/></html>", "is an HTML page"),
        ("Traceback (most recent call last):", "is of no known format"),
        ("<testsuite><testcase name='a'><skipped/></testcase></testsuite>", "was skipped"),
        (
            "<testsuite><testcase name='a'/><error message='crashed'/></testsuite>",
            "an error outside any test",
        ),
        ("1..3\nok 1 - a\n", "plans 3 tests but holds 1"),
        ("ok 1 - a\n", "has no plan"),
        ("        ok 1 - a # SKIP\n    ok 1 - inner\nok 1 - suite\n1..1\n", "was skipped"),
        ("1..2\nok 1\nBail out! no database\n", "bails out"),
        (&"<testsuite>".repeat(100_000), "nested deeper"),
    ];
    for (content, reason) in reports {
        reporting(content).run().exits(3).layers_are(&["error"]).step_has_reason(reason);
    }
    step("run: 'true', reports: unit.xml").run().exits(3).step_has_reason("no report at `unit.xml`");
    step("run: mkfifo unit.xml, reports: unit.xml").run().exits(3).step_has_reason("not a regular file");
}

#[test]
fn an_old_report_is_never_taken_for_the_steps_own() {
    let project = step("run: 'true', reports: '*.xml'").file("unit.xml", PASSING);
    project.run().exits(3).layers_are(&["error"]).step_has_reason("an old one");
    assert_eq!(project.read("unit.xml"), PASSING);
    let rewritten = reporting(PASSING);
    rewritten.run().exits(0);
    rewritten.run().exits(0);
}

#[test]
fn a_step_without_run_reads_what_is_there() {
    let project = step("reports: ['out/**/*.xml', out/a.xml]")
        .file("out/a.xml", PASSING)
        .file("out/deep/b.xml", PASSING);
    assert_eq!(project.run().exits(0).report["layers"][0]["tests"]["passed"], 2);
    project.file("out/c.xml", "<testsuite>").run().exits(3).step_has_reason("`out/c.xml` is cut short");
}

#[test]
fn declared_entities_are_never_expanded() {
    let xml = r#"<!DOCTYPE t [<!ENTITY e SYSTEM "parity.yaml">]><testsuite><testcase name="a"><failure>&e; &lt;</failure></testcase></testsuite>"#;
    assert_eq!(reporting(xml).run().exits(1).report["layers"][0]["steps"][0]["tests"][0]["message"], "&e; <");
}

fn built_by(build: &str) -> Project {
    let sides =
        format!("legacy: {{ command: ./legacy }}\ncandidate: {{ command: ./built, build: '{build}' }}\n");
    let layers = "layers:\n  - { name: one, scenarios: scenarios }\n  - { name: two, scenarios: more }\n";
    Project::twins("echo done")
        .file("parity.yaml", sides + layers)
        .file("more/u.yaml", "cases: [{ name: a }, { name: b }]")
}

#[test]
fn a_side_is_built_once_before_its_cases() {
    let project = built_by("cp candidate built; echo built >>log");
    project.run().exits(0);
    assert_eq!(project.read("log"), "built\n");
}

#[test]
fn a_failed_build_never_lets_an_old_program_pass() {
    let run = built_by("exit 1").script("built", "").run_with(&["--keep-going"]);
    run.exits(3)
        .layers_are(&["error", "error"])
        .cases_are(&["skipped"; 3])
        .reports("/layers/0/steps/0/name", "build candidate")
        .reports("/layers/0/steps/0/status", "error");
}

#[test]
fn the_junit_report_of_an_earlier_run_is_no_evidence() {
    let project = step("reports: '**/junit.xml'").file("results/junit.xml", PASSING);
    project.run().exits(0);
    std::fs::remove_file(project.path("results/junit.xml")).unwrap();
    project
        .run_with(&["--out", "other"])
        .exits(3)
        .with_report(&project.path("other"))
        .step_has_reason("no report");
}
