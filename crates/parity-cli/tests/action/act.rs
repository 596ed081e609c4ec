//! The manual's workflows, linted by actionlint and run by nektos `act`.

use std::fs;
use std::process::Command;

use crate::docker::{SIBLING_STEP, action_image};
use crate::job::{BROKEN, FAITHFUL, Job, config_with_step, output_of, repository_root};
use crate::stand_in::{REPOSITORY, SITE, TOKEN};
use crate::step::assert_has;

const SHOW_OUTPUTS: &str = r#"
      - if: always()
        run: |
          test -s '${{ steps.parity.outputs.report }}'
          echo 'outputs: ${{ steps.parity.outputs.verdict }} ${{ steps.parity.outputs.report-url }}'
"#;

fn action_repository() -> &'static str {
    env!("CARGO_PKG_REPOSITORY").trim_start_matches("https://github.com/")
}

/// Those of the manual, beginning with the action's page, and the README's.
fn manual_workflows() -> Vec<String> {
    let pages = ["action.md", "ratchet.md", "replay.md", "weakening.md", "cutover.md", "../../README.md"];
    pages.iter().flat_map(|page| workflows_in(&format!("book/src/{page}"))).collect()
}

/// The YAML blocks of a page that are whole workflows.
pub(crate) fn workflows_in(page: &str) -> Vec<String> {
    let page = fs::read_to_string(repository_root().join(page)).unwrap();
    let blocks = page.split("```yaml\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    blocks.filter(|block| block.contains("\njobs:")).map(str::to_owned).collect()
}

#[test]
fn each_workflow_that_gates_pull_requests_runs_on_a_label_and_in_a_merge_queue() {
    let own = fs::read_to_string(repository_root().join(".github/workflows/parity.yml")).unwrap();
    let gates = manual_workflows().into_iter().chain([own]).filter(|yaml| yaml.contains("\n  parity:\n"));
    let events: Vec<_> =
        gates.map(|yaml| serde_saphyr::from_str::<serde_json::Value>(&yaml).unwrap()["on"].take()).collect();
    assert!(events.len() >= 6);
    for on in events {
        let types =
            serde_json::json!(["opened", "synchronize", "reopened", "edited", "labeled", "unlabeled"]);
        assert!(on["pull_request"]["types"] == types && on.get("merge_group").is_some(), "{on}");
        assert!(on.get("pull_request_review").is_none(), "{on}");
    }
}

#[test]
fn every_use_of_the_action_names_the_repository_of_the_manifest() {
    let mut grep = Command::new("grep");
    grep.args([
        "-rhoE",
        "uses: [^ ]*parity[^ ]*|github.com/[^/ ]*/[a-z-]*parity[a-z-]*",
        "README.md",
        "book/src",
    ]);
    let found = output_of(grep.arg("scenarios/python-to-rust/.github").current_dir(repository_root()));
    let name = action_repository();
    assert!(found.lines().count() > 15);
    for line in found.lines() {
        assert!(
            [format!("uses: {name}@v1"), format!("github.com/{name}")].iter().any(|it| it == line),
            "{line}"
        );
    }
}

/// Runs the repository's workflow for the pull request, and returns whether it passed and its log.
fn act(job: &Job) -> (bool, String) {
    act_on(job, runner_image(), &[])
}

pub(crate) fn act_on(job: &Job, runner: &str, options: &[&str]) -> (bool, String) {
    let name = format!("{}@v1", action_repository());
    // act looks for the action's image under this name. It cannot pass build arguments itself.
    let tag =
        format!("act-{}-dockeraction", name.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "-"));
    output_of(Command::new("docker").args(["tag", action_image(), &tag]));
    let (action, event) = (job.temp.join("action"), job.temp.join("event.json"));
    fs::create_dir_all(&action).unwrap();
    for file in ["action.yml", "Dockerfile"] {
        fs::copy(repository_root().join(file), action.join(file)).unwrap();
    }
    fs::write(&event, job.payload().to_string()).unwrap();
    let url = &job.github.url;
    let mut act = Command::new("act");
    act.args(["pull_request", "--pull=false", "--rebuild=false", "--no-cache-server", "--rm"])
        .args(["--platform", &format!("ubuntu-latest={runner}")])
        .args(options)
        .arg(format!("--local-repository={name}={}", action.display()))
        .arg(format!("--eventpath={}", event.display()))
        .arg(format!("--github-instance={}", url.trim_start_matches("http://")))
        .arg(format!("--env=GITHUB_SERVER_URL={url}"))
        .arg(format!("--env=GITHUB_API_URL={url}"))
        .arg(format!("--env=GITHUB_GRAPHQL_URL={url}/graphql"))
        .arg(format!("--env=GITHUB_REPOSITORY={REPOSITORY}"))
        .arg("--secret=GITHUB_TOKEN");
    act.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", job.temp.join("_github_home"));
    act.env("GITHUB_TOKEN", TOKEN).env("ACT_DISABLE_VERSION_CHECK", "1");
    let output = act.current_dir(&job.workspace).output().expect("act on the PATH");
    (output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

/// A runner with git and without parity.
pub(crate) fn runner_image() -> &'static str {
    let dockerfile = format!("FROM {}\nRUN rm /usr/local/bin/parity\nENTRYPOINT []\n", action_image());
    image_from(&dockerfile, "parity-test/runner")
}

pub(crate) fn image_from(dockerfile: &str, tag: &'static str) -> &'static str {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Dockerfile"), dockerfile).unwrap();
    output_of(Command::new("docker").args(["build", "--network=host", "--tag", tag]).arg(folder.path()));
    tag
}

fn assert_gates(name: &str, workflow: &str, first_step: &str) {
    // act names its containers after the workflow, and the tests run side by side.
    let workflow = workflow.replacen("name: Parity", &format!("name: {name}"), 1) + SHOW_OUTPUTS;
    let mut job = Job::on_base(&[
        (".github/workflows/parity.yml", &workflow),
        ("parity.yaml", &config_with_step(first_step)),
    ]);
    for (candidate, verdict, gate) in [(BROKEN, "fail", "failure"), (FAITHFUL, "pass", "success")] {
        job.push(&[candidate]);
        let (passed, log) = act(&job);
        assert_has(&log, &format!("| outputs: {verdict} {SITE}parity/pr/7/"));
        assert_eq!(passed, verdict == "pass", "{log}");
        assert_eq!(job.github.gate(&job.head), [gate, gate], "{log}");
        assert_has(&job.github.only_comment(), &job.head);
        assert_eq!(job.github.page_json("parity/pr/7/report.json")["verdict"], verdict);
    }
}

#[test]
#[ignore = "needs Docker and act"]
fn the_workflow_that_runs_in_the_container() {
    assert_gates("container", &manual_workflows()[0], SIBLING_STEP);
}

#[test]
#[ignore = "needs Docker and act"]
fn the_workflow_that_runs_on_the_runner() {
    let workflow = &manual_workflows()[1];
    assert_has(workflow, "mode: install");
    assert_gates("runner", workflow, "sh -n candidate.sh");
}

#[test]
#[ignore = "needs actionlint"]
fn actionlint_accepts_the_workflows_and_the_manuals() {
    let folder = tempfile::tempdir().unwrap();
    let mut actionlint = Command::new("actionlint");
    for (index, workflow) in manual_workflows().iter().enumerate() {
        let path = folder.path().join(format!("manual-{index}.yml"));
        fs::write(&path, workflow).unwrap();
        actionlint.arg(path);
    }
    let own = fs::read_dir(repository_root().join(".github/workflows")).unwrap();
    actionlint.args(own.map(|entry| entry.unwrap().path()));
    assert_eq!(output_of(actionlint.current_dir(repository_root())), "");
}
