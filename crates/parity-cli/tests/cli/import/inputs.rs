//! What a case gets of a call: its arguments, its stdin, its variables and its streams.

use serde_json::json;

use super::{FILE, project, shell};

#[test]
fn a_call_reads_as_a_person_would_type_it() {
    let project = project("echo \"$MODE\"; cat; cat \"$2\"");
    project.import_one("cd $T; printf 'a\\nb\\n' >in.txt; echo yes | MODE=fast $PROGRAM --sum in.txt");
    let text = project.read(FILE);
    let expected = "\n    argv: [--sum, in.txt]\n    env: { MODE: fast }\n    files:\n      in.txt: |\n        a\n        b\n    stdin: \"yes\\n\"\n";
    assert!(text.contains("  - name: sum-in.txt  # imported ") && text.ends_with(expected), "{text}");
}

#[test]
fn equal_calls_become_one_case_whatever_their_folders_are_called() {
    let case =
        project("cat \"$1\"").import_one("for i in 1 2 3; do f=$(mktemp -p $T); echo x >$f; legacy $f; done");
    assert_eq!(
        [&case["argv"], &case["files"]],
        [&json!(["${SANDBOX_ROOT}/work/temp"]), &json!({ "work/temp": "x\n" })]
    );
}

#[test]
fn only_the_stdin_that_was_read_is_kept_and_the_suite_gets_the_rest() {
    let project = shell();
    let suite = "printf 'a\\nb\\n' | { legacy 'read x; echo $x'; legacy 'echo none'; cat >rest; }";
    let cases = project.import_all(suite);
    assert_eq!([&cases[0]["stdin"], &cases[1]["stdin"]], [&json!(null), &json!("a\n")]);
    assert_eq!(project.read("rest"), "b\n");
}

#[test]
fn redirected_files_are_streams_and_no_files_of_the_case() {
    let case = shell().import_one("cd $T; echo in >a; legacy 'cat; echo err >&2' <a >b 2>c; cat b c");
    assert_eq!(
        [&case["stdin"], &case["files"], &case["pipeline"]],
        [&json!("in\n"), &json!(null), &json!(null)]
    );
}

#[test]
fn stdin_stays_a_file_where_that_matters() {
    let case = shell().import_one("echo in >$T/a; legacy 'test -f /dev/stdin && cat' <$T/a");
    assert_eq!(case["pipeline"], "$PROGRAM <\"$SANDBOX_ROOT/tmp/stdin\"");
}

#[test]
fn paths_in_stdin_in_files_and_in_variables_lead_into_the_sandbox() {
    let suite =
        "echo deep >$T/b; echo $T/b >$T/a; echo $T/a | OUT=$T/out legacy 'read a; cat $(cat $a) | tee $OUT'";
    let case = shell().import_one(suite);
    assert_eq!(case["env"], json!({ "OUT": "${SANDBOX_ROOT}/work/out" }));
    assert_eq!([&case["files"]["work/a"], &case["files"]["work/b"]], ["${SANDBOX_ROOT}/work/b\n", "deep\n"]);
}

#[test]
fn joined_streams_stay_joined_only_if_legacy_uses_both() {
    let cases = shell().import_all(
        "for s in 'echo a; echo b >&2; echo c' 'echo b >&2' 'echo c'; do legacy \"$s\" 2>&1; done",
    );
    let pipelines = Vec::from_iter(cases.iter().map(|case| case["pipeline"].as_str()));
    assert_eq!(pipelines, [Some("$PROGRAM 2>&1"), None, None]);
}

#[test]
fn a_full_or_closed_stream_and_a_umask_are_written_as_bash() {
    let suite =
        "cd $T; legacy 'echo a 2>&-' >/dev/full; legacy 'echo b 2>&-' >&-; umask 077; legacy 'echo c >f'";
    let cases = shell().import_all(suite);
    let pipelines = Vec::from_iter(cases.iter().map(|case| case["pipeline"].as_str().unwrap()));
    assert_eq!(pipelines, ["$PROGRAM >/dev/full", "$PROGRAM >&-", "umask 077; $PROGRAM"]);
}

#[test]
fn variables_that_the_suite_removed_are_removed_where_that_matters() {
    let project = shell();
    let cases = project.import_all(
        "env -i A=1 $PROGRAM 'echo $A ${HOME-none}'; env -i $PROGRAM 'echo plain'; env -u HOME legacy 'echo u ${HOME-none}'",
    );
    let pipelines = Vec::from_iter(cases.iter().map(|case| case["pipeline"].as_str()));
    assert_eq!(pipelines, [Some("env -i A=\"$A\" $PROGRAM"), None, Some("env -u HOME $PROGRAM")]);
}

#[test]
fn bytes_and_dollars_arrive_as_they_were() {
    let cases =
        shell().import_all(r#"legacy 'printf %s "$1" | od -c' $'\xff'; X='${HOME}' legacy 'echo "$X"'"#);
    assert_eq!(cases[1]["pipeline"], r#"$PROGRAM 'printf %s "$1" | od -c' $'\xff'"#);
    assert_eq!(cases[0]["pipeline"], "X='${HOME}' $PROGRAM");
}

#[test]
fn a_program_that_the_suite_put_on_path_comes_along() {
    let suite = "mkdir $T/bin $T/idle; printf '#!/bin/sh\\necho mock\\n' >$T/bin/curl; chmod +x $T/bin/curl
        PATH=$T/idle:$T/bin:$PATH legacy curl";
    let case = shell().import_one(suite);
    assert_eq!(case["env"], json!({ "PATH": "${SANDBOX_ROOT}/work/bin:${PATH}" }));
    assert_eq!(case["files"]["work/bin/curl"]["executable"], true);
}

#[test]
fn no_secret_is_written_whether_it_was_inherited_or_the_suite_set_it() {
    let project = shell();
    let suite = r#"cd $T; export DB_PASSWORD=from-a-dotenv-9; { seq 999; echo $API_TOKEN; } >big
        echo $DB_PASSWORD | legacy 'cat - big; echo $1 $API_TOKEN $DB_PASSWORD' $API_TOKEN
        legacy 'date +%N' $API_TOKEN >out"#;
    let run = project.finish(project.import_command(&[], suite).env("API_TOKEN", "inherited-4711")).exits(0);
    let fixture = project.imported()[0]["files"]["big"]["file"].as_str().unwrap().to_owned();
    let summary = run.stdout.split_once("left out").unwrap().1.to_owned();
    for text in [project.read(FILE), project.read(&fixture), summary] {
        assert!(text.contains("<secret:API_TOKEN>"), "{text}");
        assert!(!text.contains("inherited-4711") && !text.contains("from-a-dotenv-9"), "{text}");
    }
}

#[test]
fn variables_that_many_cases_share_are_written_once() {
    let project = shell();
    let cases = project.import_all("export A=a B=b C=c D=d; legacy 'echo $A'; legacy 'echo $D'");
    assert_eq!(cases[1]["env"], json!({ "A": "a", "B": "b", "C": "c", "D": "d" }));
    assert_eq!(project.read(FILE).matches("A: a").count(), 1);
}

#[test]
fn of_a_harnesss_many_variables_a_case_gets_those_that_legacy_may_read() {
    let project = project("echo $KNOWN; printenv $(echo $1 | tr A-Z a-z); exit 0");
    let cases = project
        .import_all("export KNOWN= TZ=UTC TMPDIR=/var/tmp srcdir=$PWD other=o OF_HARNESS_{1..10}=x; legacy A; legacy OTHER");
    assert_eq!(cases[0]["env"], json!({ "KNOWN": "", "TZ": "UTC" }));
    assert_eq!(cases[1]["env"]["other"], "o");
}

#[test]
fn a_secret_that_legacy_reads_from_a_private_file_is_not_written() {
    let project =
        project(". ./.env; echo $MODE $API_KEY").file(".env", "MODE=fast\nexport API_KEY='live-4711-key'\n");
    assert_eq!(
        project.import_one("legacy")["files"][".env"],
        "MODE=fast\nexport API_KEY='<secret:API_KEY>'\n"
    );
}
