//! `parity freeze`, and runs that compare against its results.

use crate::project::{PARITY_LAYER, Project, Run};

const RESULT: &str = "parity-frozen/t/only.yaml";

fn freeze(project: &Project, arguments: &[&str]) -> Run {
    project.finish(project.command(&["freeze"]).args(arguments))
}

/// Freezes legacy, and then removes every trace of it.
fn without_legacy(project: Project) -> Project {
    freeze(&project, &[]).exits(0);
    std::fs::remove_file(project.path("legacy")).unwrap();
    project.file("parity.yaml", format!("candidate: {{ command: ./candidate }}\nlayers:\n{PARITY_LAYER}"))
}

#[test]
fn all_that_legacy_did_is_compared_without_it() {
    let script = "pwd; printf 'a\\r\\n\\377\\0' >&2; printf '  x \\n\\n\\n' >text; printf '\\0%s' $PWD >bin; chmod +x text; mkdir -p d/e; ln -s $PWD/text link; \
                  mkfifo fifo; rm old; echo 2 >>edited; touch \"$(printf 'n\\377')\"; echo '1.10' >'true'; exit 4";
    let fields = "files: { old: '', edited: \"1\\n\", untouched: same }\nexpect: { exit_code: 4 }\ncompare: [exit_code, stdout, { target: stderr, as: bytes }, { target: 'fs:bin', as: bytes }, files]";
    let mut project = without_legacy(Project::twins(script).case(fields));
    project.run().matches().reports("/cases/0/frozen_from", "legacy");
    assert!(project.read(RESULT).contains("<SANDBOX_ROOT>"));
    for (change, target) in [
        ("rm untouched", "fs:untouched"),
        ("echo >untouched", "fs:untouched"),
        ("touch old", "fs:old"),
        ("chmod -x text", "fs:text"),
        ("rmdir d/e", "fs:d/e"),
        ("ln -sf bin link", "fs:link"),
        ("rm fifo", "fs:fifo"),
        ("echo >>bin", "fs:bin"),
        ("echo >&2", "stderr"),
    ] {
        project = project.script("candidate", &script.replace("exit 4", &format!("{change}; exit 4")));
        assert_eq!(project.run().exits(1).case()["differences"][0]["target"], target, "{change}");
    }
}

#[test]
fn freezing_twice_gives_the_same_file_and_starts_no_candidate() {
    let project = Project::pair("pwd; echo >f", "").case("runs: [{}, { argv: [again] }]");
    freeze(&project, &["--candidate", "./absent"]).exits(0);
    let first = project.read(RESULT);
    freeze(&project, &[]).exits(0);
    assert_eq!(project.read(RESULT), first);
}

#[test]
fn rules_can_change_afterwards_since_captures_come_before_them() {
    let project = without_legacy(
        Project::pair("echo pid 1", "echo pid 2").case("rules: [{ match: '\\d', replace: N }]"),
    );
    project.run().matches();
    project.case("timeout: 5\ndescription: New").run().differs(&["stdout $ changed: pid 1\n | pid 2\n"]);
}

#[test]
fn any_change_to_what_the_case_gives_or_captures_makes_it_stale() {
    let base = "fixtures: fix\nargv: ['${PROJECT_ROOT}/input']";
    let mut project =
        without_legacy(Project::twins("echo done").file("fix/a", "1").file("input", "1").case(base));
    let edits = [
        "env: { A: b }",
        "stdin: x",
        "setup: 'true'",
        "cwd: sub",
        "files: { a: b }",
        "compare: [stdout]",
        "pipeline: $PROGRAM",
        "terminal: true",
        "runs: [{}, {}]",
        "legacy: { argv: [] }",
        "expect: { exists: a }",
    ];
    for edit in edits {
        project = project.case(&format!("{base}\n{edit}"));
        project
            .run()
            .errs("is stale")
            .has_reason("parity freeze --case t/only")
            .has_reason("--from candidate");
    }
    project = project.case(base);
    for file in ["fix/a", "input"] {
        project.run().matches();
        project = project.file(file, "2");
        project.run().errs("is stale");
        project = project.file(file, "1");
    }
}

#[test]
fn an_error_is_never_frozen_and_the_old_result_stays() {
    let mut project = Project::twins("echo a >out")
        .case("compare: [stdout, 'fs:out']\ntimeout: 1\nexpect: { stdout: { lacks: bad } }");
    freeze(&project, &[]).exits(0);
    let good = project.read(RESULT);
    for broken in [
        "exit 127",
        "kill -SEGV $$",
        "echo >out; exit 139",
        "sleep 30",
        "",
        "echo >out; echo bad",
        "echo >out; echo >$PROJECT_ROOT/x",
    ] {
        project = project.script("legacy", broken);
        freeze(&project, &[]).exits(3).says("1 could not be frozen");
        assert_eq!(project.read(RESULT), good, "{broken}");
    }
}

#[test]
fn a_result_that_is_edited_cut_or_newer_is_an_error_but_one_saved_with_crlf_is_not() {
    let mut project = without_legacy(Project::twins("echo one; echo two"));
    let good = project.read(RESULT);
    for (text, message) in [
        (good.replace("two", "too"), "was changed by something other"),
        (good[..good.find("    two").unwrap()].to_owned(), "cut short"),
        (String::new(), "is damaged"),
        (good.replace("version: 2", "version: 3"), "later format"),
        (good.replace("version: 2", "version: 1"), "was changed by something other"),
    ] {
        project = project.file(RESULT, text);
        project.run().errs(message).has_reason(RESULT);
    }
    project.file(RESULT, format!("\u{feff}{}", good.replace('\n', "\r\n"))).run().matches();
}

#[test]
fn the_candidate_gives_a_marked_baseline_only_to_new_and_edited_cases() {
    let project = without_legacy(
        Project::twins("echo $1").cases("cases: [{ name: only }, { name: edited }, { name: deleted }]"),
    );
    let of_legacy = project.read(RESULT);
    assert!(project.path("parity-frozen/t/deleted.yaml").exists());
    let project = project
        .cases("cases: [{ name: only }, { name: edited, argv: [a] }, { name: New one, argv: [b] }]")
        .script("candidate", "echo $1; echo broken");
    project.run().exits(1).cases_are(&["diverged", "error", "error"]).has_reason("no frozen result");
    freeze(&project, &["--from", "candidate"]).exits(0);
    assert!(!project.path("parity-frozen/t/deleted.yaml").exists());
    freeze(&project, &["--from", "candidate", "--case", "only"])
        .exits(0)
        .says("legacy's own frozen result is still valid");
    assert_eq!(project.read(RESULT), of_legacy);
    let run = project
        .run()
        .exits(1)
        .cases_are(&["diverged", "matched", "matched"])
        .reports("/cases/1/frozen_from", "candidate");
    assert_eq!(run.report["cases"][2]["frozen_from"], "candidate");

    let project = project.script("candidate", "echo $1");
    freeze(&project, &["--from", "candidate"]).exits(0);
    project.run().exits(1).cases_are(&["matched", "diverged", "diverged"]);
}

#[test]
fn a_legacy_that_is_still_there_is_not_built_and_a_change_to_it_is_noticed() {
    let sides = "legacy: { command: ./legacy, before: echo >>prepared }\ncandidate: { command: ./candidate }";
    let project = Project::twins("echo a").file("parity.yaml", format!("{sides}\nlayers:\n{PARITY_LAYER}"));
    freeze(&project, &[]).exits(0);
    let run = project.run().matches();
    assert!(
        run.case()["legacy_changed"].is_null() && !run.report["warnings"].to_string().contains("has changed")
    );
    let project = project.script("legacy", "echo b");
    project.run().matches().reports("/cases/0/legacy_changed", true).warns("legacy has changed");
    assert_eq!(project.read("prepared"), "\n");
    project
        .run_with(&["--live"])
        .differs(&["stdout $ changed: b\n | a\n"])
        .reports("/cases/0/reproduce", "parity run --live --case t/only");
}

#[test]
fn waivers_secrets_and_a_stub_carry_over() {
    let sides = "legacy: { command: ./legacy, evidence: synthetic }\ncandidate: { command: ./candidate }\nsecrets: [TOKEN]";
    let cases =
        "defaults: { env: { TOKEN: hunter2-hunter2 } }\ncases: [{ name: only, argv: [x] }, { name: same }]";
    let project = Project::pair("echo $TOKEN $1 | tee f", "echo $TOKEN | tee f")
        .cases(cases)
        .file("parity.yaml", format!("{sides}\nlayers:\n{PARITY_LAYER}"));
    project.run().exits(1);
    project.finish(&mut project.command(&["accept", "--reason", "r"])).exits(0);
    freeze(&project, &[]).exits(0);
    assert!(!project.read(RESULT).contains("hunter2"));
    let project = project
        .file("parity.yaml", format!("{}\nlayers:\n{PARITY_LAYER}", sides.split_once('\n').unwrap().1));
    project.run().exits(0).cases_are(&["waived", "matched"]).reports("/cases/0/synthetic", true);
}

/// The fingerprint and the seal are a stored format. This file must pass in every later release.
#[test]
fn a_result_of_version_1_still_holds() {
    let fields = "argv: [a]\nenv: { A: b }\nstdin: { hex: ff }\nfiles: { old: x }\nfixtures: fix\nsetup: 'true'\ncwd: sub";
    let project =
        Project::pair("exit 127", "echo $1 $PWD; cat >../bin; rm ../old").file("fix/f", "f").case(fields);
    project.file(RESULT, include_str!("../stored/frozen-1.yaml")).run().matches();
}

#[test]
fn inputs_that_words_lead_to_make_a_result_stale_too() {
    for fields in [
        "argv: ['${PROJECT_ROOT}/data']",
        "env: { IN: '${PROJECT_ROOT}/data/x' }",
        "argv: ['${PROJECT_ROOT}/data/x']\nlegacy: { argv: ['--in=${PROJECT_ROOT}/data/x'] }",
    ] {
        let project = without_legacy(Project::twins("echo done").file("data/x", "1").case(fields));
        project.run().matches();
        project.file("data/x", "2").run().errs("is stale");
    }
    let project = without_legacy(
        Project::twins("echo done").case("env: { M: '${MODE}', PATH: '${PROJECT_ROOT}/bin:${PATH}' }"),
    )
    .file("bin/new", "");
    project.run().matches();
    project.finish(project.command(&["run", "--no-book"]).env("MODE", "other")).errs("is stale");
}

#[test]
fn the_candidate_never_replaces_a_renamed_or_damaged_result_of_legacys() {
    let project =
        without_legacy(Project::pair("echo right", "echo wrong")).cases("cases: [{ name: renamed }]");
    freeze(&project, &["--from", "candidate"]).exits(0);
    project.run().differs(&["stdout $ changed: right\n | wrong\n"]).reports("/cases/0/frozen_from", "legacy");
    let project = project.file("parity-frozen/t/renamed.yaml", "version: 2\n");
    freeze(&project, &["--from", "candidate"]).exits(3).says("delete it if it is to be replaced");
}

#[test]
fn a_legacy_that_has_broken_replaces_nothing_and_is_not_taken_at_its_word() {
    let project = Project::twins("echo a");
    freeze(&project, &[]).exits(0);
    let project = project.script("legacy", "echo 'No module named yaml' >&2; exit 1");
    freeze(&project, &[]).exits(3).says("where its frozen result has 0");
    project.run().matches();
    freeze(&project.cases("cases: [{ name: new, argv: [a] }]"), &[]).exits(3).says("legacy never exited 0");
}

#[test]
fn another_legacy_on_the_command_line_is_run_and_another_config_has_its_own_results() {
    let project = Project::twins("echo a");
    freeze(&project, &[]).exits(0);
    project.run_with(&["--legacy", "./legacy"]).matches().reports("/cases/0/frozen_from", "legacy");
    project.run_with(&["--legacy", "echo b"]).exits(1);
    let config = project.read("parity.yaml").replace("scenarios/", "more.yaml");
    let project = project.file("other.yaml", config).file("more.yaml", "cases: [{ name: more }]");
    freeze(&project, &["--config", "other.yaml"]).exits(0);
    assert!(project.path("other-frozen/more/more.yaml").exists());
    assert!(project.path(RESULT).exists());
}
