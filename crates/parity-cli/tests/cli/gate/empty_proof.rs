//! Runs in which every case matches, and that still show nothing.

use std::os::unix::fs::symlink;

use crate::project::{PARITY_LAYER, Project, column};

const USES_LEGACY: &str = "the candidate tried to use legacy's file";
const SAME: &str = "both sides are the same program";

fn with_sides(project: Project, legacy: &str, candidate: &str) -> Project {
    project.file("parity.yaml", format!("legacy: {legacy}\ncandidate: {candidate}\nlayers:\n{PARITY_LAYER}"))
}

fn cases(arguments: impl Iterator<Item = String>) -> String {
    let each =
        arguments.enumerate().map(|(at, argument)| format!("  - {{ name: c{at}, argv: ['{argument}'] }}\n"));
    format!("cases:\n{}", each.collect::<String>())
}

#[test]
fn a_run_in_which_nothing_happens_is_unproven() {
    let project = Project::twins("");
    project.run().exits(3).cases_are(&["matched"]).has_problem("run", "requested nothing");
    project.run_with(&["--case", "only"]).exits(0);
    for point in ["expect: { exit_code: 0 }", "compare: [exit_code]", "files: { a: x }\ncompare: ['fs:a']"] {
        Project::twins("").case(point).run().matches();
    }
}

#[test]
fn a_program_may_answer_by_its_exit_code_alone() {
    let project = Project::twins("test \"$1\" -gt 1").cases(&cases((0..12).map(|at| (at % 11).to_string())));
    project.run().exits(0);
    Project::twins("test \"$1\" -lt 1").cases(&cases((0..12).map(|at| at.to_string()))).run().exits(0);
}

#[test]
fn a_run_of_mostly_one_usage_error_is_unproven() {
    let script = r#"test "$1" = ok && { echo fine; exit; }; echo "unknown option $1; try --help or --sort" >&2; exit 2"#;
    let wrong = ["--sort", "--help", "-x", "--a-b", "--width=80", "--colour"].map(str::to_owned);
    let with = |wrong: &[String], right: usize| {
        Project::twins(script).cases(&cases(wrong.iter().cloned().chain(vec!["ok".to_owned(); right])))
    };
    let project = with(&wrong, 4);
    project.run().exits(3).has_problem("run", "6 of 10").has_problem("run", "unknown option --sort");
    project.run_with(&["--case", "c*"]).exits(0);
    for shard in ["1", "2"] {
        project.run_with(&["--shard", &format!("{shard}/2"), "--out", shard]).exits(0);
    }
    let merge = ["merge", "--no-book", "1/report.json", "2/report.json"];
    project.finish(&mut project.command(&merge)).exits(3).has_problem("run", "6 of 10");
    with(&wrong, 3).run().exits(0);
    with(&wrong, 6).run().exits(0);
    let expected =
        project.read("scenarios/t.yaml").replace("['--sort']", "['--sort'], expect: { exit_code: 2 }");
    project.cases(&expected).run().exits(0);
}

#[test]
fn the_candidate_cannot_use_legacy() {
    let legacy = "\"$PROJECT_ROOT/legacy\"";
    for use_of_it in [
        format!("exec {legacy}"),
        format!(". {legacy}"),
        format!("cp {legacy} tmp/own && sh tmp/own"),
        format!("ln -s {legacy} tmp/own && tmp/own"),
        format!("{legacy} 2>/dev/null || echo answer"),
        format!("{{ echo 'echo other' >{legacy}; }} 2>/dev/null; echo answer"),
    ] {
        let project = Project::pair("echo answer", &use_of_it).open_to_sides();
        project.run().errs(&format!("{USES_LEGACY} `legacy`"));
        assert!(project.read("legacy").contains("echo answer"));
    }
}

#[test]
fn the_candidate_cannot_import_legacy_or_what_is_in_its_artifact() {
    let import = |module| {
        format!("import os, sys\nsys.path.append(os.environ['PROJECT_ROOT'] + '/old')\nimport {module}\n")
    };
    let project =
        Project::empty().file("old/app.py", "import rates\n").file("old/rates.py", "print(7)\n").case("");
    let compiled = std::process::Command::new("python3")
        .args(["-m", "compileall", "-q"])
        .arg(project.path("old"))
        .status();
    assert!(compiled.unwrap().success());
    let project = with_sides(project, "{ command: python3 ./old/app.py }", "{ command: python3 ./new.py }");
    let project = project.file("new.py", import("app"));
    project.run().errs(USES_LEGACY);
    let project = with_sides(
        project,
        "{ command: python3 ./old/app.py, artifact: old }",
        "{ command: python3 ./new.py }",
    );
    project.file("new.py", import("rates")).run().errs(USES_LEGACY);
}

#[test]
fn what_the_candidate_or_the_case_names_is_shared() {
    let project = Project::pair("cat \"$1\"", "cat <\"$1\"").file("words", "a\n");
    with_sides(project, "{ command: ./legacy ./words }", "{ command: ./candidate ./words }").run().matches();
    Project::twins("cat \"$1\"").case("argv: ['${PROJECT_ROOT}/legacy']").run().matches();
}

#[test]
fn a_half_done_port_may_call_legacy_and_verifies_no_row() {
    let project = Project::pair("echo answer", "exec \"$PROJECT_ROOT/legacy\"")
        .config("inventory: rows.csv")
        .file("rows.csv", "feature_id,subsystem,description,source_ref,test_id,owner,phase,status\nF1,core,Answers,,t/only,,1,both\n")
        .case("allow: { legacy: true }");
    let run = project.run().matches();
    assert_eq!(run.case()["synthetic"], true);
    assert_eq!(column(&run.report["inventory"]["rows"], "proof"), ["not-run"]);
}

#[test]
fn a_link_to_legacy_or_a_copy_of_it_is_unproven() {
    let project = Project::twins("echo answer");
    std::fs::copy(project.path("legacy"), project.path("candidate")).unwrap();
    project.run().exits(3).cases_are(&["matched"]).has_problem("run", SAME);
    std::fs::remove_file(project.path("candidate")).unwrap();
    symlink("legacy", project.path("candidate")).unwrap();
    project.run().exits(3).cases_are(&["matched"]).has_problem("run", SAME);
    with_sides(project, "{ command: ./legacy }", "{ command: ./candidate, evidence: synthetic }")
        .run()
        .matches();
}

#[test]
fn one_script_may_be_two_programs() {
    let project = || Project::empty().script("app", "echo answer").case("");
    for candidate in
        ["{ command: ./app --new }", "{ command: ./app, env: { NEW: '1' } }", "{ command: bash ./app }"]
    {
        with_sides(project(), "{ command: ./app }", candidate).run().matches();
    }
    let entry = ". \"$(dirname \"$0\")/../lib.sh\"";
    let project =
        project().script("old/bin/app", entry).script("new/bin/app", "").file("new/README.md", "New");
    std::fs::copy(project.path("old/bin/app"), project.path("new/bin/app")).unwrap();
    let project = with_sides(project, "{ command: ./old/bin/app }", "{ command: ./new/bin/app }");
    let project =
        project.file("old/lib.sh", "echo a").file("new/lib.sh", "echo a").file("old/README.md", "Old");
    project.run().exits(3).has_problem("run", SAME);
    project.file("new/lib.sh", "printf 'a\\n'").run().matches();
}

#[test]
fn building_the_candidate_may_not_change_legacy() {
    for key in ["build", "before"] {
        let project = Project::pair("echo right", "echo wrong");
        let candidate =
            format!("{{ command: ./candidate, {key}: 'sed -i s/right/wrong/ legacy; echo >>legacy' }}");
        with_sides(project, "{ command: ./legacy }", &candidate)
            .run()
            .exits(3)
            .step_has_reason("legacy's file `legacy`");
    }
}

#[test]
fn a_copy_is_one_whatever_lies_beside_it() {
    let entry = "#!/usr/bin/env python3\nimport rates\n";
    let project = Project::empty().case("").script("old/app.py", "").script("new/main.py", "");
    let project = project.file("old/app.py", entry).file("new/main.py", entry);
    let project = project.file("old/rates.py", "print(7)").file("new/rates.py", "print(7)");
    let project = project.file("new/README", "New").file("new/.gitignore", "x").file("new/Cargo.toml", "");
    let legacy = "{ command: python3 ./old/app.py, artifact: old }";
    let project = with_sides(project, legacy, "{ command: ./new/main.py, artifact: new }");
    project.run().exits(3).has_problem("run", SAME);
    project.finish(&mut project.command(&["freeze"])).exits(0);
    project.run().exits(3).has_problem("run", SAME);
    std::fs::remove_file(project.path("new/rates.py")).unwrap();
    project.file("new/rates/__init__.py", "print(3 + 4)").run().matches();
}

#[test]
fn a_copy_of_legacy_behind_a_wrapper_is_legacy() {
    for make in ["cp", "ln"] {
        let project = Project::empty().case("").script("old/app", "echo answer");
        let project = project.script("new/app", "exec \"$PROJECT_ROOT/new/inner\"");
        let candidate = format!("{{ command: ./new/app, build: {make} old/app new/inner }}");
        with_sides(project, "{ command: ./old/app }", &candidate).run().errs(USES_LEGACY);
    }
}

#[test]
fn what_only_legacys_search_path_leads_to_is_legacy() {
    let project = Project::empty().case("").file("old/app.py", "print(7)");
    let project = project.script("candidate", "exec python3 \"$PROJECT_ROOT/old/app.py\"");
    let legacy = "{ command: python3 -m app, env: { PYTHONPATH: '${PROJECT_ROOT}/old' } }";
    with_sides(project, legacy, "{ command: ./candidate }").run().errs(USES_LEGACY);
}

#[test]
fn a_usage_error_is_one_in_a_pipeline_and_on_a_terminal() {
    for call in ["pipeline: '$PROGRAM --badNo'", "argv: [--badNo], terminal: true"] {
        let each =
            (0..10).map(|at| format!("  - {{ name: c{at}, {} }}\n", call.replace("No", &at.to_string())));
        let cases = format!("cases:\n  - {{ name: good, stdin: a }}\n{}", each.collect::<String>());
        Project::twins("exec sort \"$@\"").cases(&cases).run().exits(3).has_problem("run", "10 of 11");
    }
}
