//! The values of declared secrets, and the runner's tokens, are never stored or shown.

mod inherited;

use crate::project::{PARITY_LAYER, Project, Run, SIDES};

const SECRET: &str = "hunter/two+Zq9";

fn run_with_secret(project: &Project, value: &str) -> Run {
    project.finish(
        project.command(&["run", "--keep-going"]).env("MY_TOKEN", value).env("GITHUB_TOKEN", "ghs_Zq9runner"),
    )
}

#[track_caller]
fn assert_nowhere(project: &Project, run: &Run, fragment: &str) {
    assert!(!run.stdout.contains(fragment), "{}", run.stdout);
    for entry in walkdir::WalkDir::new(project.path(".parity"))
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().is_file())
    {
        let is_font = entry.path().extension().is_some_and(|ending| ending == "woff2");
        let content = std::fs::read(entry.path()).unwrap();
        assert!(
            is_font || !String::from_utf8_lossy(&content).contains(fragment),
            "{}",
            entry.path().display()
        );
    }
}

#[test]
fn a_secret_reaches_the_program_but_no_view() {
    let step = r#"  - name: unit
    steps:
      - run: |
          echo "$MY_TOKEN $T hunter/two%2BZq9"
          echo "$MY_TOKEN" | grep --color=always two
          echo "<testsuite><testcase name='$MY_TOKEN'><failure>$MY_TOKEN</failure></testcase></testsuite>" >r.xml
        env: { T: "${GITHUB_TOKEN}" }
        reports: r.xml
"#;
    let leak = "echo $MY_TOKEN hunter%2Ftwo%2BZq9; printf '%2040s%s' '' $MY_TOKEN >&2; printf '\\377%s' $MY_TOKEN >f; mkdir -p d/$MY_TOKEN";
    let project = Project::pair("", leak)
        .file("parity.yaml", format!("{SIDES}secrets: [MY_TOKEN]\nlayers:\n{step}{PARITY_LAYER}"));
    let run = run_with_secret(&project, SECRET)
        .exits(1)
        .says("+ <secret:MY_TOKEN> <secret:MY_TOKEN:url>")
        .says("<secret:GITHUB_TOKEN>");
    for fragment in ["Zq9", "68756e746572"] {
        assert_nowhere(&project, &run, fragment);
    }
}

#[test]
fn each_line_of_a_secret_is_scrubbed() {
    let project =
        Project::layers("  - { name: a, steps: [run: 'echo \"$MY_TOKEN\"; false'] }\nsecrets: MY_TOKEN");
    let run = run_with_secret(&project, "first line Zq9\nsecond line Zq9").exits(1);
    assert_nowhere(&project, &run, "Zq9");
}

#[test]
fn scrubbing_does_not_hide_a_leak_or_change_a_verdict() {
    let leaking = Project::pair("echo '<MY_TOKEN>'", "echo $MY_TOKEN").config("secrets: [MY_TOKEN]");
    run_with_secret(&leaking, SECRET).exits(1);
    run_with_secret(&Project::twins("echo $MY_TOKEN").config("secrets: [MY_TOKEN]"), "a").matches();
}
