//! Each shipped recipe with its real tool.

use std::process::Command;

use serde_json::Value;

use crate::project::{Project, Run};
use crate::shipped::example::copy_of;

/// In the `files`, a line that ends in `+` must be reached, and one that ends in `-` must not. Each program calls
/// `used` and never `idle`, and when it has an argument it says `ready` and waits to be killed.
fn measure(legacy: &str, files: &[(&str, &str)]) -> Run {
    let config = format!("legacy: {legacy}\nlayers: [{{ name: parity, scenarios: scenarios }}]");
    let killed = "{ name: killed, argv: [wait], during: [{ wait_for: ready, signal: KILL }] }";
    let project =
        Project::empty().file("parity.yaml", config).cases(&format!("cases: [name: a, name: b, {killed}]"));
    let project = files.iter().fold(project, |project, (name, text)| project.file(name, text));
    let jacoco = format!("{}/libexec/jacoco", std::env::var("PARITY_TEST_TOOLS").unwrap_or_default());
    let run = project.finish(project.command(&["coverage", "--no-book"]).env("JACOCO_LIB", jacoco));
    let run = run.exits(0).with_report(&project.path(".parity/coverage"));
    for (name, text) in files.iter().filter(|(_, text)| text.contains(" -\n")) {
        for (mark, found) in [" +", " -"].into_iter().zip(run.lines(name)) {
            let mut marked = text.lines().zip(1..).filter(|(line, _)| line.ends_with(mark));
            assert!(marked.all(|(_, number)| found.contains(&number)), "{name}{mark}: {found:?}");
        }
    }
    let functions = run.unreached_functions();
    assert!(
        functions.iter().any(|it| it.contains("idle")) && !functions.iter().any(|it| it.contains("used"))
    );
    run
}

#[test]
fn shell() {
    let script = r#"used() {
    cat <<EOF # +
a document isn't code
EOF
    eval 'true
true'
}
function idle {
    echo "never
    " | cat
}
case ${1-} in # +
    wait | \
    sleep) echo ready; exec sleep 60 ;;
    other)
        idle # -
        ;;
    *) used ;; # +
esac
"#;
    let run = measure("{ command: bash ./legacy/app, coverage: shell }", &[("legacy/app", script)]);
    assert_eq!(run.lines("legacy/app"), [vec![2, 5, 12, 13, 18], vec![9, 16]]);
}

#[test]
#[ignore = "needs python3 with coverage.py"]
fn python() {
    let app = "import os, subprocess, sys, time
def used():
    os._exit(0)  # +
def idle():
    pass  # -
if sys.argv[1:] == ['wait']:
    print('ready', flush=True); time.sleep(60)
if sys.argv[1:]:
    used()  # +
subprocess.run([sys.executable, __file__, 'child'])
";
    let run = measure(
        "{ command: python3 ./legacy/app.py, coverage: python }",
        &[("legacy/app.py", app), ("legacy/lib/never.py", "x = 1  # -\n")],
    );
    assert_eq!(run.unknown(), ["t/killed"]);
}

#[test]
#[ignore = "needs node"]
fn node() {
    let app = "// Ünïcode 😀 moves the offsets.
function used(value) {
  if (value) {
    return 1; // -
  }
  return 2; // +
}
const idle = () => {
  return 3; // -
};
if (process.argv[2]) { console.log('ready'); setTimeout(idle, 60000); }
used(); // +
";
    let run = measure(
        "{ command: node ./legacy/app.js, coverage: node }",
        &[("legacy/app.js", app), ("legacy/never.mjs", "export default 1; // -\n")],
    );
    assert_eq!(run.unknown(), ["t/killed"]);
}

#[test]
#[ignore = "needs go"]
fn go() {
    let app = r#"package main
import ("os"; "time")
func used() int {
	return 0 // +
}
func idle() {
	println() // -
}
func main() {
	if len(os.Args) > 1 { os.Stdout.WriteString("ready\n"); time.Sleep(time.Minute); idle() }
	os.Exit(used()) // +
}
"#;
    let legacy = "{ command: ./legacy/app, build: { cwd: legacy, run: go build -o app . }, coverage: go }";
    let run =
        measure(legacy, &[("legacy/main.go", app), ("legacy/go.mod", "module example.com/app\ngo 1.20\n")]);
    assert_eq!(run.unknown(), ["t/killed"]);
}

#[test]
#[ignore = "needs make, gcc, clang and llvm"]
fn gcov_and_llvm() {
    let app = r#"#include <unistd.h>
static int used(void) {
    return 0; // +
}
int main(int count, char **words) {
    if (count > 1) { write(1, "ready\n", 6); sleep(60); }
    if (count > 2)
        return 1; // -
    return used(); // +
}
"#;
    let files = [
        ("legacy/app.c", app),
        ("legacy/never.c", "int idle(void) {\n    return 1; // -\n}\n"),
        ("legacy/Makefile", "CFLAGS = -w\napp: app.o never.o\n"),
    ];
    for (compiler, recipe) in [("gcc", "gcov"), ("clang", "llvm")] {
        let legacy =
            format!("{{ command: ./legacy/app, build: make -C legacy CC={compiler}, coverage: {recipe} }}");
        assert_eq!(measure(&legacy, &files).unknown(), ["t/killed"]);
    }
}

#[test]
#[ignore = "needs a JDK and JaCoCo"]
fn jacoco() {
    let app = r#"package org.example;
public class App {
    static int used(int count) {
        if (count > 1)
            return 1; // -
        return 0; // +
    }
    public static void main(String[] words) throws Exception {
        if (words.length > 0) { System.out.println("ready"); Thread.sleep(60000); }
        System.exit(used(words.length));
    }
}
"#;
    let never = "package org.example;\nclass Never {\n    void idle() {\n        notify(); // -\n    }\n}\n";
    let legacy = "{ command: java -cp ./classes org.example.App, build: javac -d classes src/org/example/*.java, coverage: jacoco }";
    let run = measure(legacy, &[("src/org/example/App.java", app), ("src/org/example/Never.java", never)]);
    assert_eq!(run.unknown(), ["t/killed"]);
}

/// The example's cases, as a person would type them.
const BY_HAND: &str = r#"
spend() { "$ROOT/.parity/legacy-venv/bin/coverage" run --append "$ROOT/legacy/spend.py" "$@" >/dev/null 2>&1; }
spend --help; spend; spend total; spend report
spend add 2023-02-29 books 1; spend add 2024-01-01 books 1.005; spend add 2024-01-01 '' 1
spend add 2024-05-01 books 12.5; spend add 2024-05-02 books -2; spend total
cp "$ROOT/fixtures/ledger.csv" .; spend total; spend total --by-month; spend total --json
printf '2024-01-01,books,1\n2024-01-02,books\n' >ledger.csv; spend total
"$ROOT/.parity/legacy-venv/bin/coverage" json --quiet
"#;

#[test]
#[ignore = "needs python3 and PyPI"]
fn the_python_example_agrees_with_coverage_py_and_follows_its_cases() {
    const SPEND: &str = "legacy/spend.py";
    let project = copy_of("python-to-rust");
    let measure = |cases: &[&str]| project.measure(&[&["--recipe", "python"], cases].concat()).exits(0);
    let (all, folder) = (measure(&[]), Project::empty());
    let mut by_hand = Command::new("sh");
    assert!(
        by_hand
            .args(["-c", BY_HAND])
            .env("ROOT", project.root())
            .current_dir(folder.root())
            .status()
            .unwrap()
            .success()
    );
    let expected: Value = serde_json::from_str(&folder.read("coverage.json")).unwrap();
    let expected = expected["files"].as_object().unwrap().values().next().unwrap();
    let [reached, unreached] = all.lines(SPEND);
    assert_eq!(Value::from(unreached), expected["missing_lines"]);
    assert_eq!(Value::from(reached), expected["executed_lines"]);
    assert!(all.unreached_functions().is_empty());

    let few = ["--case", "sums-as-json"];
    let before = measure(&few);
    assert_eq!(before.unreached_functions(), ["add"]);
    // The one case prints JSON, so it misses this bug in the table.
    let bug = project.read("src/main.rs").replace("\"category\"", "\"kind\"");
    std::fs::write(project.path("src/main.rs"), bug).unwrap();
    let mut search = project.command(&["explore", "--tries", "30", "--seed", "1"]);
    project.finish(search.args(few).env_remove("CARGO_TARGET_DIR")).exits(1);
    let after = measure(&[&few[..], &["--case", "found/*", "scenarios", ".parity/found.yaml"]].concat());
    assert!(after.lines(SPEND)[0].len() > before.lines(SPEND)[0].len());
}
