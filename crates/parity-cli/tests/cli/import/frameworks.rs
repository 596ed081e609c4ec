//! Suites in real frameworks, and what `parity init` says of them.

use super::{FILE, project};
use crate::project::Project;

const UPPER: &str = r#"case $1 in
--version) echo 1.0 ;;
-o) tr a-z A-Z <"$3" >"$2" ;;
*) cat "$@" | tr a-z A-Z ;;
esac"#;

const PYTEST: &str = r#"
import os, pathlib, subprocess, tempfile
import pytest

def run(*words, **more):
    return subprocess.run(["legacy", *map(str, words)], capture_output=True, text=True, check=True, **more).stdout

@pytest.mark.parametrize("word", ["a", "b c"])
def test_reads_stdin(word):
    assert run(input=word) == word.upper()

def test_writes_a_file(tmp_path):
    (tmp_path / "in.txt").write_text("abc")
    run("-o", tmp_path / "out.txt", tmp_path / "in.txt")
    assert (tmp_path / "out.txt").read_text() == "ABC"

class TestFiles:
    def test_data(self):
        assert run(pathlib.Path(__file__).parent / "data.txt", env={"PATH": os.environ["PATH"], **os.environ}) == "DATA\n"

    def test_named(self):
        with tempfile.NamedTemporaryFile("w", suffix=".txt") as file:
            file.write("x")
            file.flush()
            assert run(file.name) == "X"
"#;

const BATS: &str = r#"
@test "prints its version" {
  run legacy --version
  [ "$output" = 1.0 ]
}
@test "reads one file, or two" {
  echo a >"$BATS_TEST_TMPDIR/a"
  cd "$BATS_TEST_TMPDIR"
  run legacy a
  run legacy a "$BATS_TEST_DIRNAME/data.txt"
  [ "${lines[1]}" = DATA ]
}
"#;

const MAKEFILE: &str = "PROGRAM ?= ./legacy
check: one two
one:
\t$(PROGRAM) tests/data.txt >one.out && grep -q DATA one.out
two:
\tcd tests && $(PROGRAM) -o two.out data.txt && rm two.out
";

/// Imports twice, and asserts the names, that the second import changes nothing, and how many cases see a broken port.
#[track_caller]
fn imports(project: Project, suite: &[&str], names: &[&str], catching: usize) {
    let project = project.file("tests/data.txt", "data\n");
    let import = || project.finish(project.command(&["import", "--"]).args(suite)).exits(0).says("(100%)");
    assert!(!import().stdout.contains("the suite ended"));
    let text = project.read(FILE);
    assert_eq!(project.imported_names(), names, "{text}");
    assert!(!text.contains("/tmp") && !text.contains("env:"), "{text}");
    import().says("nothing new");
    project.run().exits(0);
    let run = project.script("candidate", &UPPER.replace("a-z A-Z", "a-z a-z")).run().exits(1);
    assert_eq!(
        run.report["cases"].as_array().unwrap().iter().filter(|it| it["status"] == "diverged").count(),
        catching
    );
}

#[test]
#[ignore = "needs pytest"]
fn a_pytest_suite() {
    let names = [
        "TestFiles-test_data",
        "TestFiles-test_named",
        "test_reads_stdin-a",
        "test_reads_stdin-b-c",
        "test_writes_a_file",
    ];
    imports(project(UPPER).file("tests/test_upper.py", PYTEST), &["pytest", "-q"], &names, 5);
}

#[test]
#[ignore = "needs bats"]
fn a_bats_suite() {
    let names = ["prints-its-version", "reads-one-file-or-two-a", "reads-one-file-or-two-a-data.txt"];
    imports(project(UPPER).file("tests/upper.bats", BATS), &["bats", "tests"], &names, 2);
}

#[test]
#[ignore = "needs make"]
fn a_parallel_make_check() {
    imports(
        project(UPPER).file("Makefile", MAKEFILE),
        &["make", "-j2", "check"],
        &["o-two.out-data.txt", "tests-data.txt"],
        2,
    );
}

#[test]
fn init_points_to_the_import_of_a_suite_that_it_sees() {
    let init = |name: &str, text: &str| {
        let project = Project::empty().script("old", "").script("new", "").file(name, text);
        project.finish(&mut project.command(&["init", "--legacy", "./old", "--candidate", "./new"])).exits(0)
    };
    init("tests/test_upper.py", PYTEST).says("`parity import -- pytest`").says("`parity coverage`");
    init("test/upper.bats", BATS).says("`parity import -- bats test`");
    init("Makefile", MAKEFILE).says("`parity import -- make check`");
    assert!(!init("Makefile", "all:\n").stdout.contains("parity import"));
}
