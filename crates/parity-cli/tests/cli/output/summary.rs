//! A run prints little by default, whatever its size, and `--json` tells a program the same.

use serde_json::{Value, json};

use crate::project::{Project, Run, column};

/// Each case has a cause of its own, since the candidate exits with the case's number.
fn with_causes(count: usize) -> Project {
    let numbers: Vec<_> = (1..=count).collect();
    Project::pair("seq 300", "seq 100; seq 50 >&2; exit $1")
        .config("reruns: 0")
        .case(&format!("stdin: {:?}\neach: {{ argv: {numbers:?} }}", "a long input\n".repeat(500)))
}

fn json_of(run: &Run) -> Value {
    serde_json::from_str(&run.stdout).unwrap()
}

#[test]
fn many_causes_fit_in_eighty_lines_and_show_lists_them_all() {
    let project = with_causes(60);
    let run = project.run().exits(1);
    let ids = column(&run.report["groups"], "id");
    assert_eq!(ids.len(), 60);
    assert!(run.stdout.lines().count() < 80 && run.stdout.len() < 8000, "{}", run.stdout);
    let listed = super::show(&project, &[]).exits(0).stdout;
    assert!(ids.iter().all(|id| listed.contains(id)), "{listed}");

    let summary = json_of(&project.run_with(&["--json"]).exits(1));
    assert_eq!(
        (column(&summary["causes"], "id"), &summary["causes_omitted"]),
        (ids[..20].to_vec(), &json!(40))
    );
}

#[test]
fn many_unproven_cases_and_warnings_fit_too() {
    let case = |n| format!("- {{ name: a{n}, setup: seq 99; exit {n} }}\n- {{ name: b{n}, argv: [{n}] }}\n");
    let cases: String = (1..40).map(case).collect();
    let run = Project::twins("echo a; sleep 9 >/dev/null 2>&1 &").cases(&format!("cases:\n{cases}")).run();
    assert_eq!(run.report["warnings"].as_array().unwrap().len(), 39);
    assert!(run.stdout.lines().count() < 80, "{}", run.stdout);
    run.exits(3).says("34 more unproven cases");
}

#[test]
fn a_passing_run_is_a_few_lines_whatever_its_rules() {
    let project =
        Project::twins("echo a").case("rules: [use: uuids, use: timestamps]\neach: { argv: [1, 2, 3] }");
    let run = project.run().exits(0);
    assert!(run.stdout.lines().count() < 10, "{}", run.stdout);
    assert_eq!(project.run_with(&["--quiet"]).exits(0).stdout.lines().count(), 1);
}

#[test]
fn json_is_all_that_goes_to_stdout_and_its_command_reproduces_the_cause() {
    let project = Project::pair("echo 1", "echo '##[error]'").cases(
        "cases:\n- { name: large, stdin: a longer input }\n- { name: small one, argv: [-x] }\n- { name: broken, setup: exit 1 }",
    );
    let mut command = project.command(&["run", "--no-book", "--json", "--allow-side-effects"]);
    let run = project.finish(command.env("GITHUB_ACTIONS", "true")).exits(1);
    assert!(!run.stdout.contains("##["));
    let run = Run { report: json_of(&run), ..run }
        .reports("/verdict", "fail")
        .reports("/cases/diverged", 2)
        .reports("/report", ".parity/report.json")
        .reports("/causes/0/cases", 2)
        .reports("/causes/0/case", "t/small one")
        .reports("/causes/0/input/argv", ["-x"])
        .reports("/causes/0/difference/candidate", "##[error]\n");
    assert_eq!(column(&run.report["problems"], "name"), ["t/broken"]);
    let again = |key: &str| {
        let words = shlex::split(run.report["causes"][0][key].as_str().unwrap()).unwrap();
        project.finish(project.command(&[]).args(&words[1..]))
    };
    again("show").exits(0);
    again("reproduce").exits(1).cases_are(&["diverged"]).reports("/cases/0/id", "t/small one");
}

#[test]
fn a_stale_waiver_is_named_beside_the_cause_of_its_own_case() {
    let project = Project::pair("echo a", "echo b");
    project.run().exits(1);
    project.finish(&mut project.command(&["accept", "--reason", "Reworded"])).exits(0);
    let project = project.script("candidate", "echo a; exit 1");
    project.run().exits(1).says("parity accept --prune");
    assert_eq!(column(&json_of(&project.run_with(&["--json"]))["problems"], "name"), ["t/only"]);
}

#[test]
fn time_and_slow_cases_are_told_even_when_the_run_passes() {
    let run = Project::pair("echo a", "sleep 5; echo a").run().matches();
    let slow = run.reports("/performance/slow_cases/0/case", "t/only");
    slow.says("times slower (").says("t/only: ").says("behaviours 1 distinct");
}

#[test]
fn only_one_kind_of_output_can_be_asked_for() {
    Project::twins("echo a").run_with(&["--json", "--verbose"]).exits(2);
}
