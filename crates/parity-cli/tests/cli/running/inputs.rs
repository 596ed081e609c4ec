//! What a case gives its program: files, fixtures, bytes, tables and per-side words.

use std::os::unix::fs::symlink;

use crate::project::{Project, column};

/// What legacy printed. The candidate prints nothing, so that the report keeps the text.
fn seen(project: &Project) -> Vec<String> {
    let run = project.run().exits(1);
    run.report["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["legacy"]["stdout"].as_str().unwrap().to_owned())
        .collect()
}

fn refused(fields: &str, message: &str) {
    Project::twins("")
        .file("corpus/a", "")
        .case(fields)
        .run()
        .exits(2)
        .has_error_at("scenarios/t.yaml", message);
}

#[test]
fn inline_files_of_every_kind_are_there_before_setup() {
    let fields = r##"files:
  deep/a.txt: "at ${SANDBOX_ROOT}\n"
  b.bin: { hex: 61 FF }
  c.bin: { base64: Yf8= }
  run.sh: { text: "#!/bin/sh\necho ran\n", executable: true }
  link: { link: deep/a.txt }
  empty/:
  copy: { file: data/x }
setup: cat link >from-setup"##;
    let script = "cat from-setup copy; od -An -tx1 b.bin c.bin; ./run.sh; ls -d empty";
    let project = Project::pair(script, "").file("data/x", "x\n").case(fields);
    assert_eq!(seen(&project), ["at <SANDBOX_ROOT>\nx\n 61 ff 61 ff\nran\nempty\n"]);
}

#[test]
fn fixtures_are_copied_with_one_time_and_inline_files_lie_over_them() {
    let cases = "defaults: { files: { a: default, c: kept } }
cases:
  - { name: folder, fixtures: fix, files: { a: own } }
  - { name: mapped, fixtures: { in/here: fix, one: fix/sub/b } }
";
    let project = Project::pair("grep -r . . | sort; date -ur a +%F", "")
        .file("fix/a", "fixture")
        .file("fix/sub/b", "b")
        .cases(cases);
    let mapped = "./a:default\n./c:kept\n./in/here/a:fixture\n./in/here/sub/b:b\n./one:b\n2020-01-01\n";
    assert_eq!(seen(&project), ["./a:own\n./c:kept\n./sub/b:b\n2020-01-01\n", mapped]);
}

#[test]
fn a_change_to_a_fixture_is_compared_and_never_reaches_the_project() {
    let project = Project::pair("echo new >>a", "").file("fix/a", "old\n").case("fixtures: fix");
    project.run().differs(&["fs:a $ missing: new\n | -"]);
    assert_eq!(project.read("fix/a"), "old\n");
}

#[test]
fn a_link_in_a_fixture_is_a_link_and_nothing_is_written_through_it() {
    let outside = tempfile::tempdir().unwrap();
    let project = Project::pair("readlink out", "").file("fix/a", "").case("fixtures: fix");
    symlink(outside.path(), project.path("fix/out")).unwrap();
    assert_eq!(seen(&project), [format!("{}\n", outside.path().display())]);
    let project = project.case("fixtures: fix\nfiles: { out/planted: x }");
    project.run().errs("a link leads outside the sandbox");
    project.case("fixtures: fix\ncwd: out/deep").run().errs("a link leads outside the sandbox");
    assert_eq!(std::fs::read_dir(outside.path()).unwrap().count(), 0);
}

#[test]
fn inputs_that_lead_outside_or_cannot_be_copied_are_refused() {
    refused("files: { ../x: y }", "leads outside the sandbox");
    refused("fixtures: { /etc/x: corpus }", "leads outside the sandbox");
    refused("fixtures: ..", "leads outside the project");
    refused("fixtures: absent", "cannot read `absent`");
    refused("stdin: { hex: 6 }", "not valid hex");
    refused("stdin: { hex: '61', text: a }", "exactly one form");
    let (outside, project) = (tempfile::NamedTempFile::new().unwrap(), Project::twins("").file("fix/a", ""));
    symlink(outside.path(), project.path("link")).unwrap();
    let project = project.case("stdin: { file: link }");
    project.run().exits(2).has_error_at("t.yaml:3", "outside the project");
    assert!(std::process::Command::new("mkfifo").arg(project.path("fix/pipe")).status().unwrap().success());
    project.case("fixtures: fix").run().exits(2).has_error_at("t.yaml:3", "`pipe` is a FIFO");
}

#[test]
fn binary_input_arrives_as_it_is() {
    let project = Project::pair("cat", "LC_ALL=C tr -d '\\377'").case("stdin: { hex: 61 FF 62 }");
    project.run().differs(&["stdout $ changed: 61ff62 | 6162"]);
}

#[test]
fn each_makes_every_combination_with_ids_that_other_choices_do_not_move() {
    let project = Project::pair("echo \"$*\" $A; cat \"$(echo \"$*\" | sed 's/.* //')\"", "")
        .file("corpus/b.txt", "b\n");
    let project =
        project.case("argv: [first]\neach: { argv: [-n, [x y, z]], env: { A: [1.10] }, file: corpus/*.txt }");
    assert_eq!(seen(&project), ["first -n b.txt 1.10\nb\n", "first x y z b.txt 1.10\nb\n"]);
    let ids = ["t/only[-n, A=1.10, corpus/b.txt]", "t/only['x y' z, A=1.10, corpus/b.txt]"];
    let project = project.file("corpus/a.txt", "a\n");
    let run = project.run_with(&["--case", "only"]);
    let all = column(&run.report["cases"], "id");
    assert_eq!((all.len(), [all[1], all[3]]), (4, ids));
    assert_eq!(column(&project.run_with(&["--case", ids[1]]).report["cases"], "id"), [ids[1]]);
}

#[test]
fn a_corpus_file_goes_where_the_case_says_and_is_never_an_option() {
    let cases = r#"defaults: { each: { file: corpus/* } }
cases:
  - { name: named, argv: ["--in=${FILE}", last] }
  - { name: piped, stdin: { file: "${FILE}" } }
  - { name: script, pipeline: 'cat "$FILE" | $PROGRAM' }
  - { name: plain, each: null, argv: [alone] }
"#;
    let project = Project::pair("echo \"[$*]\"; cat", "").file("corpus/-$(x) y", "text").cases(cases);
    assert_eq!(seen(&project), ["[--in=./-$(x) y last]\n", "[]\ntext", "[]\ntext", "[alone]\n"]);
}

#[test]
fn a_table_that_gives_no_case_or_one_twice_is_refused() {
    refused("each: { file: corpus/*.none }", "no file matches");
    refused("each: { argv: [] }", "would prove nothing");
    refused("each: { argv: {} }", "gives no case");
    refused("each: { argv: [a, a] }", "only once");
    refused("stdin: { file: '${FILE}' }", "has no value here");
    let values = format!("[{}]", (0..400).map(|n| n.to_string()).collect::<Vec<_>>().join(","));
    refused(&format!("each: {{ env: {{ A: {values}, B: {values} }} }}"), "limit of 100000");
}

#[test]
fn each_side_can_have_its_own_words_and_variables() {
    let fields = "argv: [a]\nenv: { X: both, Y: both }\ncandidate: { argv: [b], env: { Y: own } }";
    Project::twins("echo $1 $X $Y")
        .case(fields)
        .run()
        .differs(&["stdout $ changed: a both both\n | b both own\n"]);
    Project::twins("echo $1")
        .case("argv: [a]\nlegacy: { command: [echo, x] }")
        .run()
        .differs(&["stdout $ changed: x a\n | a\n"]);
}

#[test]
fn whole_command_lines_in_the_older_spelling_need_no_sides() {
    let cases =
        "cases:\n  - { name: only, argv: [unused], python_command: [./old, x], rust_command: echo y }\n";
    let project =
        Project::layers("  - { name: p, scenarios: scenarios }").script("old", "echo \"$@\"").cases(cases);
    project.run().differs(&["stdout $ changed: x\n | y\n"]);
}

#[test]
fn a_pipeline_runs_the_program_wherever_it_is_named_and_sees_it_fail() {
    let fields = "argv: ['a b']\npipeline: echo 1 | \"$PROGRAM\" c | tr a-z A-Z; echo d | xargs ${PROGRAM}";
    assert_eq!(seen(&Project::pair("printf '<%s>' \"$@\"; cat", "").case(fields)), ["<A B><C>1\n<a b><d>"]);
    Project::pair("", "exit 4")
        .case("pipeline: $PROGRAM | cat")
        .run()
        .differs(&["exit_code $ changed: 0 | 4"]);
    refused("pipeline: echo $PROGRAMS", "never starts the program");
    let project = Project::twins("").case("pipeline: $PROGRAM || true");
    project.run_with(&["--candidate", "./absent"]).errs("could not start");
}

#[test]
fn a_pipeline_that_never_gets_to_the_program_or_lacks_a_tool_is_an_error() {
    for (pipeline, reason) in [
        ("cd absent && $PROGRAM", "without ever starting legacy"),
        ("true | xargs -r $PROGRAM", "without ever starting legacy"),
        ("$PROGRAM | no-such-tool; true", "needs a program that was not found"),
    ] {
        Project::twins("").case(&format!("pipeline: {pipeline}")).run().errs(reason);
    }
}

#[test]
fn a_corpus_file_is_found_from_setup_and_through_a_variable() {
    let fields = "each: { file: corpus/* }\ncwd: sub\nsetup: echo more >>\"$FILE\"\nenv: { IN: '${FILE}' }";
    assert_eq!(seen(&Project::pair("cat $IN", "").file("corpus/a", "text\n").case(fields)), ["text\nmore\n"]);
}

#[test]
fn a_glob_that_ends_in_a_slash_gives_a_case_for_each_folder() {
    let project = Project::pair("cat $1/in", "sed s/b/B/ $1/in").file("corpus/README", "about");
    let project = ["a", "b", "c"]
        .iter()
        .fold(project, |project, name| project.file(&format!("corpus/{name}/in"), name));
    let project = project.case("each: { file: \"corpus/*/\" }");
    let run = project.run().cases_are(&["matched", "diverged", "matched"]);
    assert_eq!(run.case()["id"], "t/only[corpus/a]");
    let project = project.case("each: { file: \"corpus/R*/\" }");
    project.run().exits(2).has_error_at("t.yaml:3", "no folder matches");
    let piped = project.case("each: { file: \"corpus/*/\" }\nstdin: { file: \"${FILE}\" }");
    piped.run().exits(2).has_error_at("t.yaml", "is a folder");
}
