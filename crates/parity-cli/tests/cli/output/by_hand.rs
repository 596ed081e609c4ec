//! The commands that `parity show` gives for a side do in bash what the side did in the run.

use std::io::Write;
use std::process::{Command, Stdio};

use super::show;
use crate::project::{Project, Run};

/// Prints all that a case can give it.
const PROBE: &str = r#"printf '[%s]' "$@" "$A" "$B" "${PWD#"$SANDBOX_ROOT"}" "${HOME#"$SANDBOX_ROOT"}" "$(umask)"
[ -p /dev/stdin ] && echo pipe; cksum
cd "$SANDBOX_ROOT"; find . -type f -exec cksum {} + | sort
find . -mindepth 1 ! -name 'made*' ! -type d -printf '%p %y %m %TY %l\n' | sort; find . -type d | sort"#;

fn probes() -> Project {
    Project::pair(PROBE, &format!("{PROBE}\necho candidate; exit 3"))
}

/// Pastes one side's commands into an interactive bash, in another folder than the project's.
fn paste(project: &Project, side: &str, variables: &[(&str, &str)]) -> Run {
    let shown = show(project, &["t/only"]).exits(0).stdout;
    let (_, script) = shown.split_once(&format!("\n# {side}\n")).unwrap();
    let (script, _) = script.split_once("\n)\n").unwrap();
    let elsewhere = Project::empty();
    // In a session of its own, it cannot take the terminal of whoever runs the tests.
    let mut bash = Command::new("setsid");
    bash.args(["-w", "bash", "--norc", "-i"]).current_dir(elsewhere.root()).envs(variables.iter().copied());
    bash.env("TMPDIR", elsewhere.root()).env("HISTFILE", "/dev/null");
    let mut child = bash.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    write!(child.stdin.take().unwrap(), "{script}\n)\n").unwrap();
    project.collect(child.wait_with_output().unwrap())
}

#[track_caller]
fn does_the_same_by_hand(project: &Project) {
    let variables = [("OUTER", "from 'outside'")];
    let run = project.finish(project.command(&["run", "--no-book"]).envs(variables)).cases_are(&["diverged"]);
    for side in ["legacy", "candidate"] {
        let (pasted, reported) = (paste(project, side, &variables), &run.case()[side]);
        assert_eq!(pasted.stdout, reported["stdout"].as_str().unwrap(), "{}", pasted.stderr);
        pasted.exits(reported["ended"].as_str().unwrap().parse().unwrap());
    }
}

#[test]
fn arguments_variables_and_stdin_arrive_unchanged() {
    does_the_same_by_hand(&probes().case(
        r#"argv: ["", "a b", "it's", "$(exit 9) `id` $HOME !! \\ \" * ~", "one\ntwo's !x\t", "é", "-n", "=x", "{a,b}"]
env: { A: "${OUTER}; $OUTER", B: "'\n", odd.name: x }
stdin: "%s \\n\0 ${SANDBOX_ROOT}\n\n""#,
    ));
}

#[test]
fn files_fixtures_and_setup_are_laid_again() {
    let project =
        probes().file("fix/sub/a", "a").script("fix/tool", "").file("in put", "b\n").file("kept", "c");
    std::os::unix::fs::symlink(project.path("kept"), project.path("fix/over")).unwrap();
    let project = project.case(
        r#"fixtures: { .: fix, -copy: in put }
files:
  "deep/it's $x": "one\n"
  bytes: { hex: 00 ff 27 00 }
  run: { text: "", executable: true }
  link: { link: bytes }
  over: new
  empty/:
setup: |
  echo "it's $A" >made
  echo noise
env: { A: set }
cwd: work/here
stdin: { file: in put }"#,
    );
    does_the_same_by_hand(&project);
    assert_eq!(project.read("kept"), "c");
}

#[test]
fn several_runs_a_pipeline_and_a_teardown_are_too() {
    let project = probes().case(
        r#"argv: ["a 'b'"]
teardown: echo x >>"$PROJECT_ROOT/torn-down"
runs:
  - { env: { A: first }, pipeline: 'echo c | "$PROGRAM" more | tr a-z A-Z' }
  - { setup: echo 1 >made, stdin: d }"#,
    );
    let project = project.config("reruns: 0");
    does_the_same_by_hand(&project);
    assert_eq!(project.read("torn-down"), "x\n".repeat(4));
}

#[test]
fn a_secret_is_taken_from_the_shell_and_never_shown() {
    let secret = "it's-hunter2\\and-more";
    let project = Project::pair("echo \"$KEY $1\" | cksum; cksum <f", "exit 1")
        .config("secrets: [KEY]")
        .case(&format!(
            "argv: [{0:?}]\nenv: {{ KEY: {secret:?} }}\nfiles: {{ f: {0:?} }}",
            format!("<{secret}>")
        ));
    let run = project.run().exits(1);
    let shown =
        show(&project, &["only"]).exits(0).stdout + &run.stdout + &project.read(".parity/report.json");
    assert!(!shown.contains("hunter2"), "{shown}");
    assert_eq!(paste(&project, "legacy", &[("KEY", secret)]).exits(0).stdout, run.case()["legacy"]["stdout"]);
    assert_eq!(paste(&project, "legacy", &[]).says("set this secret first").stdout, "");
}

#[test]
fn a_side_of_another_commit_never_runs_todays_code() {
    let project = Project::pair("echo old", "echo new").file("fix/a", "").case("fixtures: fix");
    project.commit();
    let project = project.script("legacy", "echo today").file(
        "parity.yaml",
        "legacy: { ref: HEAD, command: ./legacy }\ncandidate: { command: ./candidate }\nlayers: [{ name: a, scenarios: scenarios/ }]",
    );
    let (cache, checkout) = (Project::empty(), Project::empty().script("legacy", "echo old; ls a"));
    project.finish(project.command(&["run", "--no-book"]).env("XDG_CACHE_HOME", cache.root())).exits(1);
    assert_eq!(paste(&project, "legacy", &[]).says("CHECKOUT").stdout, "");
    let checkout = [("CHECKOUT", checkout.root().to_str().unwrap())];
    assert_eq!(paste(&project, "legacy", &checkout).exits(0).stdout, "old\na\n");
}

#[test]
fn an_input_that_is_too_long_gets_no_script_that_lacks_it() {
    let run = Project::pair("cksum", "echo").case(&format!("stdin: {}", "a".repeat(200_000))).run().exits(1);
    run.reports("/cases/0/legacy/by_hand/script", [""; 0])
        .mentions("/cases/0/legacy/by_hand/notes/*", "`file:`");
}
