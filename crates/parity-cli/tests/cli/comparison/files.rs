//! How `fs:`, `jsonfs:` and the files that changed are compared.

use std::fs;
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::project::Project;

fn json(legacy: &str, candidate: &str) -> Project {
    let write = |text: &str| format!("printf %s '{text}' >out.json");
    Project::pair(&write(legacy), &write(candidate)).case("compare: [\"jsonfs:out.json\"]")
}

#[test]
fn a_tree_is_compared_in_both_directions() {
    let project = Project::pair("mkdir d; echo 1 >d/a; : >d/b", "mkdir d; echo 1 >d/a; echo 2 >d/c");
    let expected = ["fs:d/b $ missing: an empty file | -", "fs:d/c $ extra: - | 2\n"];
    project.run().differs(&expected);
    project.case("compare: [\"fs:d\"]").run().differs(&expected);
}

#[test]
fn kinds_link_targets_and_the_executable_bit_count() {
    let project =
        Project::pair("mkdir k empty; ln -s a l; echo 1 >x; chmod +x x", "touch k; ln -s b l; echo 1 >x");
    project.run().differs(&[
        "fs:empty $ missing: a folder | -",
        "fs:k $ changed: a folder | a file",
        "fs:l $ changed: a link to a | a link to b",
        "fs:x $ changed: an executable file | a file",
    ]);
}

#[test]
fn a_files_line_ends_count_unless_it_is_read_as_text() {
    let project = Project::pair("printf 'a\\r\\n' >f", "printf 'a\\n' >f");
    project.run().differs(&["fs:f $ changed: a\r\n | a\n"]);
    project.case("compare: [{ target: \"fs:f\", as: text }]").run().matches();
}

#[test]
fn the_roots_are_replaced_in_content_and_link_targets() {
    Project::pair("echo $SANDBOX_ROOT >f; ln -s $PROJECT_ROOT l", "echo >f; ln -s / l").run().differs(&[
        "fs:f $ changed: <SANDBOX_ROOT>\n | \n",
        "fs:l $ changed: a link to <PROJECT_ROOT> | a link to /",
    ]);
}

#[test]
fn by_default_only_what_a_side_changed_outside_tmp_is_compared() {
    let setup = "setup: echo $$ >noise; echo aaa >edited; echo b >removed";
    Project::twins("echo $$ >tmp/scratch; echo done").case(setup).run().matches();
    // The edit keeps the file's size and time, so only its content can tell.
    let edit = "touch -r edited tmp/time; echo bbb >edited; touch -r tmp/time edited";
    Project::pair("rm removed", edit)
        .case(setup)
        .run()
        .differs(&["fs:edited $ changed: aaa\n | bbb\n", "fs:removed $ extra: - | b\n"]);
}

#[test]
fn a_path_on_neither_side_is_a_typo() {
    let project = Project::twins("echo {} >out.json").case("compare: [exit_code, \"fs:otu.json\"]");
    project.run().errs("`fs:otu.json` exists on neither side; did you mean `out.json`?");
    project.case("compare: [exit_code, { target: \"fs:otu.json\", optional: true }]").run().matches();
}

#[test]
fn a_path_that_both_sides_removed_is_a_result() {
    Project::twins("rm f").case("setup: touch f\ncompare: [\"fs:f\"]").run().matches();
}

#[test]
fn links_are_never_followed_and_a_fifo_is_never_opened() {
    Project::twins("ln -s / everything; ln -s loop loop; mkfifo pipe").run().matches();
    Project::twins("ln -s \"$PROJECT_ROOT\" out")
        .case("compare: [\"fs:out/parity.yaml\"]")
        .run()
        .errs("exists on neither side");
}

#[test]
fn removing_the_sandbox_is_a_difference_like_any_other() {
    Project::pair("", "rm -rf \"$SANDBOX_ROOT\"")
        .run_with(&["--allow-side-effects"])
        .differs(&["fs:home $ missing: a folder | -"]);
}

#[test]
fn names_that_are_not_utf8_stay_distinct() {
    let run = Project::pair("touch \"$(printf 'a\\377')\"", "touch \"$(printf 'a\\376')\"").run().exits(1);
    assert_eq!(run.case()["differences"].as_array().unwrap().len(), 2);
}

#[test]
fn an_ordinary_user_can_compare_and_remove_unreadable_files() {
    const NOBODY: u32 = 65534;
    let lock = |text: &str| format!("cat locked 2>/dev/null; mkdir d; echo {text} >d/f; chmod 0 d/f d");
    let project = Project::pair(&lock("a"), &lock("b")).case("setup: echo leaked >locked; chmod 0 locked");
    let scratch = tempfile::tempdir().unwrap();
    // The build folder may be closed to that user.
    assert!(
        Command::new("cp").arg(env!("CARGO_BIN_EXE_parity")).arg(project.root()).status().unwrap().success()
    );
    let mut command = Command::new(project.path("parity"));
    command
        .args(["run", "--no-book"])
        .current_dir(project.root())
        .env("TMPDIR", scratch.path())
        .env("PATH", "/usr/bin:/bin");
    if rustix::process::geteuid().is_root() {
        for folder in [project.root(), scratch.path()] {
            chown(folder, Some(NOBODY), None).unwrap();
            fs::set_permissions(folder, fs::Permissions::from_mode(0o755)).unwrap();
        }
        command.uid(NOBODY).gid(NOBODY);
    }
    let run = project.finish(&mut command).differs(&["fs:d/f $ changed: a\n | b\n"]);
    assert!(run.case()["legacy"]["stdout"].is_null());
    assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 0);
}

#[test]
fn json_ignores_layout_and_key_order() {
    json(r#"{"a":[7,{"b":1e2}],"c":"\u00e9"}"#, "{ \"c\": \"é\",\n \"a\": [7.0, {\"b\": 100}] }")
        .run()
        .matches();
}

#[test]
fn json_loses_nothing() {
    let cases = [
        (
            r#"{"n":7310000000000000001}"#,
            r#"{"n":7310000000000000002}"#,
            "$.n changed: 7310000000000000001 | 7310000000000000002",
        ),
        ("[true,7]", "[1,7]", "$[0] changed: true | 1"),
        (r#"{"a b":null}"#, "{}", "$['a b'] missing: null | -"),
        (r#"{"k":1,"k":2}"#, r#"{"k":1}"#, "$.k missing: 2 | -"),
        (r#""\ud800""#, r#""\ud801""#, r#"$ changed: "\ud800" | "\ud801""#),
        ("[1,2,3]", "[1,3]", "$[1] missing: 2 | -"),
    ];
    for (legacy, candidate, expected) in cases {
        json(legacy, candidate).run().differs(&[&format!("jsonfs:out.json {expected}")]);
    }
}

#[test]
fn broken_json_is_an_error_on_legacy_and_a_difference_on_the_candidate() {
    json(r#"{"a":"#, r#"{"a":"#).run().errs("line 1");
    json("", "").run().errs("`jsonfs:out.json`: legacy's output cannot be read as json");
    json("{}", "{\n  oops").run().exits(1).cases_are(&["diverged"]).notes("jsonfs:out.json", "line 2");
    json(&"[".repeat(5000), "[]").run().errs("limit of 256");
}

#[test]
fn a_json_target_with_no_file_to_read_is_an_error() {
    for script in ["echo $0 >real; ln -s real out.json", "mkdir out.json"] {
        Project::twins(script).case("compare: [\"jsonfs:out.json\"]").run().errs("no file to read");
    }
}
