//! A wrong file is exit 2 with its place, the cause and the fix, before anything runs.

use crate::inventory::HEADER;
use crate::project::{PARITY_LAYER, Project, SIDES};

/// Each entry is a file's content, the line of its fault, and a part of the message.
#[track_caller]
fn assert_refused(file: &str, entries: &[(&str, usize, &str)]) {
    let config = format!(
        "{SIDES}inventory: features.csv\nlayers:\n  - {{ name: first, steps: [{{ run: touch ran }}] }}\n{PARITY_LAYER}"
    );
    for (content, line, message) in entries {
        let project = Project::twins("echo done")
            .file("parity.yaml", &config)
            .file("features.csv", format!("{HEADER}\nF-1,,,,only,,1,both\n"))
            .file(file, content);
        let run = project.run().exits(2).has_error_at(&format!("{file}:{line}"), message);
        assert!(run.errors().iter().all(|error| !error.help.is_empty()), "{}", run.stderr);
        project.finish(&mut project.command(&["check"])).exits(2);
        assert!(!project.path("ran").exists() && !project.path(".parity").exists());
    }
}

#[test]
fn a_wrong_config_is_refused() {
    assert_refused(
        "parity.yaml",
        &[
            ("", 1, "the config is empty"),
            ("- a\n", 1, "must be a map"),
            ("version: 2\nnovelty: 1\n", 1, "only version 1"),
            ("version: 1\nlayer: []\n", 2, "did you mean `layers`?"),
            ("version: 1\n", 1, "has no `layers`"),
            ("layers: []\n", 1, "would prove nothing"),
            ("layers:\n  - name: a\n", 2, "nothing to run"),
            ("layers:\n  - name: a\n    steps:\n      - cargo test\n", 4, "- run: cargo test"),
            ("layers:\n  - name: a\n    steps:\n      - run:\n", 4, "holds no command"),
            ("layers:\n  - name: a\n    steps:\n      - { run: x, timeout: soon }\n", 4, "`500ms`"),
            (
                "layers:\n  - name: a\n    steps:\n      - { run: x, image: --privileged }\n",
                4,
                "not the name of an image",
            ),
            ("layers:\n  - name: a\n    steps:\n      - { reports: 'a[' }\n", 4, "not a valid glob"),
            (
                "layers:\n  - { name: a, steps: [run: x] }\n  - { name: a, steps: [run: x] }\n",
                3,
                "already a layer",
            ),
            ("layers:\n  - { name: a, steps: [run: x] }\nlayers: []\n", 3, "given twice"),
            ("layers:\n\t- name: a\n", 2, "not valid YAML"),
            ("layers:\n  - name: a\n    scenarios: scenarios\n", 3, "need a `legacy` command"),
            ("layers:\n  - name: a\n    scenarios: scenaros\n", 3, "no scenario file at"),
            ("legacy: { command: './a | b' }\nlayers: []\n", 1, "not run by a shell"),
            ("legacy: { command: \"a 'b\" }\nlayers: []\n", 1, "never closed"),
            ("legacy: { command: [] }\nlayers: []\n", 1, "command is empty"),
            ("layers: [{ name: a, steps: [run: x] }]\ninventory: absent.csv\n", 2, "no inventory at"),
        ],
    );
}

#[test]
fn a_wrong_scenario_file_is_refused() {
    let case = |fields: &str| format!("cases:\n  - name: a\n    {fields}\n");
    assert_refused(
        "scenarios/u.yaml",
        &[
            ("", 1, "is empty"),
            ("# to do\n", 1, "is empty"),
            ("cases: []\n", 1, "`cases` is empty"),
            ("cases:\n", 1, "`cases` is empty"),
            ("csaes:\n  - name: a\n", 1, "did you mean `cases`?"),
            ("Cases:\n  - name: a\n", 1, "did you mean `cases`?"),
            ("tests:\n  - name: a\n", 1, "unknown key `tests`"),
            ("property: a\nsteps: [{ name: a }]\n", 2, "unknown key `steps`"),
            ("- name: a\n  argv: [x]\n", 1, "no `cases` key"),
            ("defaults: { timeout: 1 }\n", 1, "has no `cases`"),
            ("cases: [{ name: a }]\n---\ncases: [{ name: b }]\n", 3, "second YAML document"),
            ("cases:\n  - argv: [x]\n", 2, "has no `name`"),
            ("cases:\n  - name: a\n  - name: a\n", 3, "already used at scenarios/u.yaml:2"),
            (&case("args: [x]"), 3, "did you mean `argv`?"),
            (&case("argv: --help"), 3, "must be a list"),
            (&case("argv: [a: b]"), 3, "put quotes around it"),
            (&case("argv: [!env X]"), 3, "tagged `!env`"),
            (&case("argv: [\"a\\0\"]"), 3, "NUL"),
            (&case("timeout: 0"), 3, "above zero"),
            (&case("timeout: 1e99"), 3, "up to a week"),
            (&case("compare: [stdot]"), 3, "did you mean `stdout`?"),
            (&case("compare: [fs: out]"), 3, "write `\"fs:out\"`"),
            (&case("compare: [\"fs:../x\"]"), 3, "outside the sandbox"),
            (&case("cwd: /etc"), 3, "outside the sandbox"),
            (&case("as: jsno"), 3, "did you mean `json`?"),
            (&case("known_gap: true"), 3, "needs a reason"),
            (&case("stdout_normalize_patterns: [{ match: '(', replace: x }]"), 3, "cannot be used"),
            (&case("stdout_normalize_patterns: [{ match: a, replace: '\\2' }]"), 3, "group `2`"),
            (&case("stdout_normalize_patterns: [{ match: a }]"), 3, "has no `replace`"),
            (&case(&format!("argv: {}{}", "[".repeat(100), "]".repeat(100))), 3, "limit of 64"),
        ],
    );
}

#[test]
fn aliases_that_explode_are_refused() {
    let level = |n: usize| format!("x-{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(10));
    let bomb = format!("x-0: &a0 [x]\n{}cases: [{{ name: a }}]\n", (1..30).map(level).collect::<String>());
    assert_refused("scenarios/u.yaml", &[(&bomb, 8, "aliases expand past the limit")]);
}

#[test]
fn a_wrong_inventory_is_refused() {
    let rows = |rows: &str| format!("{HEADER}\n\nF-1,,\"two\nlines\",,only,,1,both\n\n{rows}\n");
    assert_refused(
        "features.csv",
        &[
            ("", 1, "no header row"),
            (HEADER, 1, "has no rows"),
            (&HEADER.replace("test_id", "tests_id"), 1, "rename `tests_id` to `test_id`"),
            (&format!("{HEADER},Status"), 1, "there twice"),
            (&rows("F-1,,,,only,,1,both"), 6, "already used on line 3"),
            (&rows("F-2,,reads, writes,,only,,1,both"), 6, "double quotes around a cell"),
            (&rows("F-2,,\"reads,,only,,1,both\nF-3,,\"a, b\",,only,,1,both"), 6, "does not close it"),
            (&rows("F-2,,,,only,,1,parity-verifed"), 6, "did you mean `parity-verified`?"),
            (&rows("F-2,,,only,,1,both"), 6, "has 7 cells"),
            (&rows(",,,,only,,1,both"), 6, "no `feature_id`"),
        ],
    );
}

#[test]
fn every_bad_case_and_row_is_named_at_once() {
    let project = Project::twins("echo done")
        .config("inventory: features.csv")
        .cases("cases:\n  - { name: a, cwd: / }\n  - { name: b, timeout: x }\n")
        .file("features.csv", format!("{HEADER}\nA,,\"open,,,,,both\nB,,,,,,,done\n"));
    project
        .run()
        .exits(2)
        .has_error_at("t.yaml:2", "sandbox")
        .has_error_at("t.yaml:3", "`x`")
        .has_error_at("features.csv:2", "quote")
        .has_error_at("features.csv:3", "`done`");
}

#[test]
fn what_is_not_a_text_file_is_refused() {
    Project::empty().run().exits(2).has_error("no `parity.yaml`");
    Project::twins("echo done")
        .run_with(&["--config", "/dev/zero"])
        .exits(2)
        .has_error_at("dev/zero", "not a regular file");
    Project::twins("echo done")
        .file("parity.yaml", b"PK\x03\x04\0\0")
        .run()
        .exits(2)
        .has_error_at("parity.yaml", "not a text file");
    Project::twins("echo done").run_with(&["--jobs", "0"]).exits(2);
}

#[test]
fn a_folder_named_book_that_is_not_ours_is_left_alone() {
    let project = Project::twins("echo done").file("book/chapter.md", "mine");
    project
        .finish(&mut project.command(&["run", "--out", "."]))
        .exits(2)
        .has_error("/book`, which parity did not write");
    project.run_with(&["--out", "."]).exits(0);
    assert_eq!(project.read("book/chapter.md"), "mine");
}

#[test]
fn check_accepts_a_good_project_without_running_it() {
    let project = Project::twins("touch \"$PROJECT_ROOT/ran\"");
    project.finish(&mut project.command(&["check"])).exits(0).says("1 layer, 1 case");
    assert!(!project.path("ran").exists());
}

#[test]
fn a_test_report_in_the_out_folder_is_left_alone() {
    let project = Project::twins("echo done").file("results/junit.xml", "theirs");
    project
        .run_with(&["--out", "results"])
        .exits(2)
        .has_error("results/junit.xml`, which parity did not write");
    assert_eq!(project.read("results/junit.xml"), "theirs");
}

#[test]
fn a_run_that_cannot_start_withdraws_an_old_pass_and_keeps_an_old_failure() {
    let passing = Project::twins("echo done");
    passing.run().exits(0);
    assert!(passing.cases("").run().exits(2).report.is_null());
    let failing = Project::pair("echo a", "");
    failing.run().exits(1);
    assert_eq!(failing.cases("").run().exits(2).report["verdict"], "fail");
}
