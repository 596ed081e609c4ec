//! Files that are part of the gate, though no case names them.

use std::os::unix::fs::symlink;

use super::{changes, committed, edited, since_head};
use crate::project::Project;

/// What is listed when a line is added to each file in turn.
#[track_caller]
fn assert_lists(mut project: Project, expected: &[(&str, Option<&str>)]) {
    project.commit();
    for (file, listed) in expected {
        let text = project.read(file);
        project = project.file(file, format!("{text}\n# more\n"));
        let run = since_head(&project).exits(listed.is_some().into());
        assert_eq!(changes(&run), Vec::from_iter(*listed), "{file}");
        project = project.file(file, text);
    }
}

#[test]
fn whatever_starts_the_gate_is_part_of_it() {
    let project = committed("")
        .file(".github/workflows/action.yml", "steps:\n  - uses: org/parity-action@v1\n")
        .file(".github/workflows/plain.yml", "steps:\n  - run: cd app && ~/bin/parity run\n")
        .file(
            ".github/workflows/other.yml",
            "# parity run\n- run: ci/gate.sh ci/lint.sh README.md\n- uses: ./ci/step\n",
        )
        .file("ci/gate.sh", "exec parity run\n")
        .file("ci/lint.sh", "true\n")
        .file("ci/step/action.yml", "- run: parity merge a b\n")
        .file("README.md", "parity run\n")
        .file("notes.txt", "parity run\n");
    assert_lists(
        project,
        &[
            (
                ".github/workflows/action.yml",
                Some("`.github/workflows/action.yml`, which runs the gate, changed"),
            ),
            (
                ".github/workflows/plain.yml",
                Some("`.github/workflows/plain.yml`, which runs the gate, changed"),
            ),
            ("ci/gate.sh", Some("`ci/gate.sh`, which runs the gate, changed")),
            ("ci/step/action.yml", Some("`ci/step/action.yml`, which runs the gate, changed")),
            (".github/workflows/other.yml", None),
            ("ci/lint.sh", None),
            ("README.md", None),
            ("notes.txt", None),
        ],
    );
}

#[test]
fn the_script_that_a_step_or_the_build_starts_is_part_of_it() {
    let project = edited(committed(""), "parity.yaml", "./candidate", "./candidate, build: bash build.sh");
    let project = edited(project, "parity.yaml", "'true'", "'ci/lint src/main.c && ./candidate'");
    let project = project.file("build.sh", "true").script("ci/lint", "true").file("src/main.c", "");
    assert_lists(
        project,
        &[
            ("build.sh", Some("`build.sh`, which a step runs, changed")),
            ("ci/lint", Some("`ci/lint`, which a step runs, changed")),
            ("src/main.c", None),
            ("candidate", None),
        ],
    );
}

#[test]
fn what_legacy_imports_is_legacys_own() {
    let imports = ": <<'END'\nimport money\nfrom lib.tax import rate\n# import notes\nEND\necho 1";
    let project = edited(committed(""), "parity.yaml", "./legacy", "[bash, ./app.py]");
    let project = project.file("app.py", imports).script("candidate", "echo 1");
    let project = project.file("money.py", "source \"$(dirname \"$0\")/cents.sh\"").file("cents.sh", "");
    let project = project.file("lib/tax.py", "").file("lib/port.py", "").file("notes.py", "");
    assert_lists(
        project,
        &[
            ("money.py", Some("legacy's own `money.py` changed")),
            ("cents.sh", Some("legacy's own `cents.sh` changed")),
            ("lib/tax.py", Some("legacy's own `lib/tax.py` changed")),
            ("lib/port.py", None),
            ("notes.py", None),
        ],
    );
}

#[test]
fn so_is_the_folder_in_which_only_legacy_is_built() {
    for (candidates, listed) in [("new", Some("legacy's own `old` changed")), ("old", None)] {
        let build = |side, cwd| format!("{side}, build: {{ cwd: {cwd}, run: 'true' }}");
        let project = edited(committed(""), "parity.yaml", "./legacy", &build("./legacy", "old"));
        let project = edited(project, "parity.yaml", "./candidate", &build("./candidate", candidates));
        assert_lists(project.file("old/main.go", "").file("new/main.go", ""), &[("old/main.go", listed)]);
    }
}

#[test]
fn a_link_hides_no_change() {
    let project = edited(committed(""), "parity.yaml", "./legacy", "[bash, ./current/app]");
    let project = project.file("v1/app", super::LEGACY).file("v1/README", "");
    symlink("v1", project.path("current")).unwrap();
    assert_lists(project, &[("v1/app", Some("legacy's own `current/app` changed")), ("v1/README", None)]);
}
