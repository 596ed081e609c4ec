//! The files that a case gets, and where they lie.

use serde_json::{Value, json};

use super::{FILE, project, shell};

fn names(case: &Value) -> Vec<&str> {
    case["files"].as_object().map(|files| files.keys().map(String::as_str).collect()).unwrap_or_default()
}

#[test]
fn a_case_has_the_files_that_were_read_as_they_were_before() {
    let suite = "cd $T; for f in read changed removed moved other; do echo $f >$f; done
        legacy 'cat read; echo more >>changed; cat changed; rm removed; mv moved new; cat new; echo x >made; cat made'";
    let expected =
        json!({ "changed": "changed\n", "moved": "moved\n", "read": "read\n", "removed": "removed\n" });
    assert_eq!(shell().import_one(suite)["files"], expected);
}

#[test]
fn a_candidate_that_writes_something_else_in_a_temporary_folder_diverges() {
    let project = project("echo right >\"$1\"; echo done");
    project.import_one("legacy $T/out.txt");
    project.script("candidate", "echo wrong >\"$1\"; echo done").run().exits(1).differs_in("fs:work/out.txt");
}

#[test]
fn a_folder_called_tmp_is_still_compared() {
    let project = project("echo right >tmp/out; echo done");
    assert_eq!(project.import_one("cd $T; mkdir tmp; legacy")["cwd"], "work");
    project
        .script("candidate", "echo wrong >tmp/out; echo done")
        .run()
        .exits(1)
        .differs_in("fs:work/tmp/out");
}

#[test]
fn a_file_right_in_the_temporary_folder_brings_its_siblings() {
    let suite = "f=$(mktemp --suffix .txt); echo a >$f; legacy 'cp $1 $1.bak; echo $1' $f; rm $f $f.bak";
    let case = shell().import_one(suite);
    assert_eq!(
        [&case["argv"][1], &case["files"]],
        [&json!("${SANDBOX_ROOT}/files/file.txt"), &json!({ "files/file.txt": "a\n" })]
    );
}

#[test]
fn a_listed_folder_has_its_names_but_not_what_was_never_read() {
    let case = shell().import_one("cd $T; mkdir empty; echo private >.env; : >blank; legacy 'ls -A'");
    assert_eq!(case["files"], json!({ "work/.env": "not read\n", "work/blank": "", "work/empty/": null }));
}

#[test]
fn links_and_modes_are_kept() {
    let suite = "cd $T; mkdir d; echo x >d/f; chmod 640 d/f; ln -s d near; ln -s $T/d/f far; ln d/f hard
        legacy 'cat near/f far hard; stat -c \"%a %h\" hard'";
    let case = shell().import_one(suite);
    assert_eq!(
        [&case["files"]["near"], &case["files"]["far"]],
        [&json!({ "link": "d" }), &json!({ "link": "${SANDBOX_ROOT}/d/f" })]
    );
    assert_eq!(case["setup"], "ln -f d/f hard\nchmod 640 d/f hard\n");
}

#[test]
fn times_and_sizes_are_set_only_where_they_matter() {
    let suite = "cd $T; echo 1 >a; seq 20000 >b; touch -d @5 a; legacy 'cat a'; legacy 'date -u -r a'; legacy 'stat -c %s b'";
    let cases = shell().import_all(suite);
    let setups = Vec::from_iter(cases.iter().map(|case| case["setup"].as_str()));
    assert_eq!(setups, [None, Some("touch -h -d @5.000000000 a"), Some("truncate -s 108894 b")]);
}

#[test]
fn a_folder_that_is_moved_brings_all_that_is_in_it() {
    let case = shell().import_one("cd $T; mkdir -p a/b; echo x >a/b/f; legacy 'mv a z; cat z/b/f'");
    assert_eq!(case["files"], json!({ "a/b/f": "x\n" }));
}

#[test]
fn files_of_the_source_folder_are_copied_and_legacys_own_code_is_not() {
    let script = ". \"$(dirname \"$0\")/lib.sh\"; show \"$@\"";
    let project = project(script).file("lib.sh", "show() { cat \"$@\" \"$PWD/app.conf\"; }\n");
    let project =
        project.file("tests/data/a.txt", "a\n").file("tests/unit/app.conf", "b\n").file("app.conf", "c\n");
    let cases = project.import_all("legacy $PWD/tests/data/a.txt; cd tests/unit; legacy ../data/a.txt");
    assert_eq!(names(&cases[0]), ["app.conf", "tests/data/a.txt"]);
    assert_eq!((names(&cases[1]), &cases[1]["cwd"]), (vec!["data/a.txt", "unit/app.conf"], &json!("unit")));
}

#[test]
fn a_file_that_legacy_finds_above_its_folder_is_copied_if_it_matters() {
    let project = project("cat \"$(dirname \"$PWD\")/top.conf\"")
        .file("tests/top.conf", "top\n")
        .file("tests/in/x", "");
    let case = project.import_one("cd tests/in; legacy");
    assert_eq!((names(&case), &case["cwd"]), (vec!["top.conf"], &json!("in")));
}

#[test]
fn a_working_folder_that_the_suite_made_up_gets_a_plain_name() {
    let project = project("cat ../data in").file("data", "a\n");
    let case = project.import_one("cd $(mktemp -d run-XXXX.d); echo b >in; legacy");
    assert_eq!((names(&case), &case["cwd"]), (vec!["data", "work/in"], &json!("work")));
}

#[test]
fn large_and_binary_content_is_stored_once() {
    let project = shell();
    let cases = project.import_all(
        "cd $T; seq 30000 >a; cp a b; printf '\\0\\377' >c; legacy 'cksum a c'; legacy 'cksum b'; legacy cksum <a",
    );
    assert_eq!(cases[0]["stdin"], cases[1]["files"]["a"]);
    assert_eq!(cases[1]["files"]["a"], cases[2]["files"]["b"]);
    assert_eq!(project.path("parity-fixtures").read_dir().unwrap().count(), 2);
    assert!(project.read(FILE).len() < 1000);
}

#[test]
fn the_users_own_settings_are_never_copied() {
    let project = shell().file(".netrc", "private\n");
    let mut command = project.import_command(&[], "cd $T; legacy 'cat $HOME/.netrc'");
    project.finish(command.env("HOME", project.root())).exits(3).says("gave another result");
}

#[test]
fn a_small_file_that_is_named_or_asked_about_has_its_content() {
    let case = shell().import_one(
        "cd $T; echo a >a; echo b >b; echo c >c; echo d >.env; legacy 'test -e b && echo $1' a .env",
    );
    assert_eq!(case["files"], json!({ ".env": "not read\n", "a": "a\n", "b": "b\n" }));
}

#[test]
fn legacys_search_of_the_project_for_its_code_brings_no_files() {
    let case = project("ls \"$PWD\" >/dev/null; echo $1").import_one("legacy a");
    assert!(case["files"].is_null() && case["cwd"].is_null(), "{case}");
}
