//! What is measured, what counts as legacy's, and what becomes of a recipe that fails.

use super::{BOTH, project};
use crate::project::{Project, column};

#[test]
fn it_names_what_no_case_reached_and_starts_only_legacy() {
    let project = project("shell", "").script("port", "exit 9");
    let run = project.measure(&[]).exits(0).says("part at legacy/app.sh:4 (3 lines)");
    assert_eq!(run.lines("legacy/app.sh"), [vec![2, 9], vec![5, 6, 7]]);
    assert!(!project.path(".parity/report.json").exists());
    assert!(project.cases(BOTH).measure(&[]).exits(0).unreached_functions().is_empty());
}

#[test]
fn only_what_a_compared_case_runs_counts() {
    let cases = "cases:
  - { name: greets, pipeline: $PROGRAM greet | cat, setup: 'bash $PROJECT_ROOT/legacy/app.sh part' }
  - { name: alone, argv: [part], only: legacy, expect: { exit_code: 0 } }
  - { name: skipped, argv: [part], skip: Slow }";
    assert_eq!(project("shell", "").cases(cases).measure(&[]).exits(0).unreached_functions(), ["part"]);
}

#[test]
fn frozen_results_do_not_stand_in_for_legacy() {
    let project = project("shell", "  - { name: coverage, coverage: true }");
    project.finish(&mut project.command(&["freeze"])).exits(0);
    assert_eq!(project.run().exits(0).unreached_functions(), ["part"]);
}

#[test]
fn legacys_files_count_whether_or_not_they_were_loaded() {
    for (recipe, expected) in [
        ("shell", &["legacy/app.sh", "legacy/lib/idle.sh", "shared/used.sh"][..]),
        ("{ use: shell, files: ['!legacy/lib'] }", &["legacy/app.sh", "shared/used.sh"]),
        ("{ use: shell, files: ['legacy/*.sh', tools] }", &["legacy/app.sh", "tools/deploy.sh"]),
    ] {
        let mut project = project(recipe, "");
        for name in
            "legacy/lib/idle legacy/tests/all legacy/vendor/theirs shared/used tools/deploy".split(' ')
        {
            project = project.file(&format!("{name}.sh"), "true\n");
        }
        let loads = ". $PROJECT_ROOT/shared/used.sh; cd $PROJECT_ROOT/legacy; . vendor/theirs.sh";
        let run = project.file("legacy/app.sh", loads).measure(&[]).exits(0);
        assert_eq!(column(&run.coverage()["files"], "file"), expected);
    }
}

/// Legacy itself notes the line that its argument names, unless it is killed first.
fn own_recipe(report: &str, more: &str) -> Project {
    let recipe = format!(
        "{{ command: 'sh ./legacy/app.sh ${{COVERAGE_DIR}}', env: {{ NAME: hits }}, report: {report:?} }}"
    );
    let app = "[ $2 = die ] && kill -KILL $$\necho $2 >$1/$NAME\n";
    let cases = "cases: [{ name: one, argv: [1] }, { name: dies, runs: [argv: [2], argv: [die]] }]";
    project(&recipe, more).file("legacy/app.sh", app).cases(cases)
}

const LCOV: &str =
    "echo SF:legacy/app.sh; echo DA:3,0; sed 's/.*/DA:&,1/' $COVERAGE_DIR/*/hits; echo end_of_record";

#[test]
fn a_run_that_left_no_data_is_unknown_and_not_zero() {
    let run = own_recipe(LCOV, "").measure(&[]).exits(0).says("at least 2 of 3 lines").says("signal KILL");
    assert_eq!(run.unknown(), ["t/dies"]);
    // What is known may be enough, but it cannot show that too little is reached.
    own_recipe(LCOV, "  - { name: c, coverage: { min: 60% } }").measure(&[]).exits(0);
    own_recipe(LCOV, "  - { name: c, coverage: { min: 70% } }")
        .measure(&[])
        .exits(3)
        .step_has_reason("left no data");
    let run = own_recipe(LCOV, "").case("argv: [die]").measure(&[]).exits(3).step_has_reason("unknown");
    assert!(!run.stdout.contains('%'));
}

#[test]
fn a_report_that_shows_nothing_is_an_error() {
    for (report, fact) in [
        ("exit 4", "exited 4"),
        ("no-such-tool", "no-such-tool"),
        ("true", "is empty"),
        ("echo SF:legacy/app.sh; echo DA:1,1", "cut short"),
        ("echo SF:/bin/sh; echo DA:1,1; echo end_of_record", "none of legacy's files"),
        ("echo SF:app.sh; echo DA:1,0; echo end_of_record", "no line"),
    ] {
        own_recipe(report, "").measure(&[]).exits(3).step_has_reason(fact);
    }
}

#[test]
fn an_instrumented_build_never_replaces_the_one_that_is_compared() {
    let config = format!(
        "legacy:
  command: ./legacy/app
  build: sed \"s/PROBE/${{PROBE-}}/\" legacy/app.sh >legacy/app; chmod +x legacy/app
  coverage: {{ instrument: . ./probe, report: {LCOV:?} }}
candidate: {{ command: echo hello }}
layers: [{{ name: coverage, coverage: true }}, {{ name: parity, scenarios: scenarios }}]"
    );
    for is_in_git in [false, true] {
        let project = Project::empty()
            .file("parity.yaml", &config)
            .file("probe", r"PROBE='echo 2 | tee $COVERAGE_DIR\/hits'")
            .file("legacy/app.sh", "#!/bin/sh\nPROBE\necho hello\n")
            .case("");
        if is_in_git {
            project.commit();
        }
        assert_eq!(project.run().matches().lines("legacy/app.sh"), [[2], [3]]);
        assert_eq!(project.read("legacy/app"), "#!/bin/sh\n\necho hello\n");
        // A build that leaves its copy is caught before anything is compared.
        let absolute = config
            .replace(">legacy/app", &format!("| tee {} >legacy/app", project.path("legacy/app").display()));
        let run = project.file("parity.yaml", absolute).run().exits(3).cases_are(&["skipped"]);
        run.step_has_reason("changed the legacy that is compared");
    }
}

#[test]
fn bad_settings_are_refused() {
    for (recipe, layer, fact) in [
        ("pyhton", "", "`python`"),
        ("{ env: { A: b } }", "", "no `report`"),
        ("{ use: shell, files: '[' }", "", "not a valid glob"),
        ("shell", "  - { name: c, coverage: { min: 80 } }", "percentage"),
        ("shell", "  - { name: c, coverage: python }", "under `legacy`"),
    ] {
        project(recipe, layer).measure(&[]).exits(2).has_error(fact);
    }
    Project::twins("").measure(&[]).exits(2).has_error("--recipe");
    Project::twins("").config("  - { name: c, coverage: true }").run().exits(2).has_error("recipe");
    project("{ use: shell, files: old }", "").measure(&[]).exits(3).step_has_reason("names no file");
    project("go", "").measure(&[]).exits(3).step_has_reason("`build`");
}

#[test]
fn calls_are_measured_in_one_process() {
    let driver = "echo started >>$PROJECT_ROOT/starts\nwhile read -r call; do\n  case $call in\n    1) echo 1 ;;\n    2) echo 4 ;;\n    3) echo 9 ;;\n  esac\ndone\n";
    let project =
        project("shell", "allow: { paths: . }").file("legacy/app.sh", driver).file("calls.jsonl", "1\n2\n");
    let project = project.case("calls: calls.jsonl");
    assert_eq!(project.measure(&[]).exits(0).lines("legacy/app.sh"), [vec![1, 2, 3, 4, 5], vec![6]]);
    assert_eq!(project.read("starts"), "started\n");
}
