//! The caller's folders and special files, as the shadowing side meets them.

use serde_json::{Value, json};

use super::assert_outcome;
use crate::project::Project;
use crate::traffic::http::Upstream;

fn capture(project: &Project, record: &Value) {
    let id = record["id"].as_str().unwrap();
    project.finish(&mut project.command(&["capture", id, "--name", "kept"])).exits(0);
}

#[test]
fn outputs_in_a_folder_named_tmp_are_compared_and_scratch_files_are_not() {
    let script = "echo a > tmp/out; mktemp > /dev/null";
    let project = Project::pair("echo a > tmp/out", "echo b > tmp/out").config("shadow: { outputs: tmp }");
    let project = project.file("tmp/earlier", "");
    let record = project.sample(&mut project.shadow(&[]));
    assert_eq!(record["fields"], json!(["fs:tmp/out"]));
    capture(&project, &record);
    project.run_with(&["--case", "kept"]).exits(1).cases_are(&["diverged"]);
    let project = project.script("candidate", script);
    project.run_with(&["--case", "kept"]).matches();
    let record = project.sample(&mut project.shadow(&[]));
    assert_eq!([&record["outcome"], &record["unwatched"]], [&json!("matched"), &Value::Null]);
    let project = project.script("candidate", "touch tmp/extra");
    assert_eq!(project.sample(&mut project.shadow(&[]))["fields"], json!(["fs:tmp/extra", "fs:tmp/out"]));
}

#[test]
fn a_removal_or_a_connection_that_could_not_be_compared_is_listed() {
    let project = Project::pair("rm out/stale", "").config("shadow: { outputs: out }").file("out/stale", "");
    assert_eq!(project.sample(&mut project.shadow(&[]))["unwatched"], json!(["out/stale"]));

    let upstream = Upstream::fine();
    let connect = format!("bash -c ': < /dev/tcp/127.0.0.1/{}' 2> /dev/null; :", upstream.address.port());
    let project = Project::pair("", &connect);
    let record = project.sample(&mut project.shadow(&[]));
    assert_eq!(record["unwatched"], json!([format!("tcp {}", upstream.address)]));

    let project = Project::twins("echo hi; touch cache").config("shadow: { compare: [stdout] }");
    assert_eq!(project.sample(&mut project.shadow(&[]))["unwatched"], Value::Null);
}

#[test]
fn devices_and_the_files_that_take_the_streams_are_not_copied() {
    let project = Project::twins("cat \"$1\" > \"$2\"").config("shadow: { inputs: '${ARGS}', outputs: out }");
    let project = project.file("out/earlier", "");
    for line in ["app /dev/null /dev/null", "echo hi | app /dev/stdin /dev/stdout > out/1 2> out/2"] {
        assert_outcome(&project.sample(&mut project.shell(line)), "matched");
    }
}

#[test]
fn the_shadowing_side_is_never_given_the_callers_pipe() {
    let project = Project::twins("cat \"$1\"");
    for line in ["app <(echo hi)", "mkfifo feed; echo hi > feed & app \"$PWD/feed\""] {
        assert_outcome(&project.sample(&mut project.shell(line)), "arguments");
    }
}

#[test]
fn the_users_folders_lead_to_their_copies_in_the_sample_and_in_its_scenario() {
    let script = "cat ~/.rc \"$XDG_CONFIG_HOME/app\"";
    let settings = Project::empty().file("app", "far\n");
    let config = format!("shadow: {{ inputs: [~/.rc, {}] }}", settings.path("app").display());
    let project = Project::pair(script, "cat ~/.rc").config(&config).file(".rc", "near\n");
    // Cron starts a command in the home.
    let mut call = project.shadow(&[]);
    call.env("HOME", project.root()).env("XDG_CONFIG_HOME", settings.root());
    capture(&project, &project.sample(&mut call));
    assert_eq!(project.run_with(&["--case", "kept"]).exits(1).case()["legacy"]["stdout"], "near\nfar\n");
    let project = project.script("candidate", script);
    assert_outcome(&project.sample(&mut call), "matched");
    project.run_with(&["--case", "kept"]).matches();
}

#[test]
fn a_kept_link_holds_no_secret() {
    let project = Project::pair("echo a", "echo b").config("secrets: KEY\nshadow: { inputs: data }");
    project.sample(project.shell("mkdir data; ln -s $KEY data/link; app").env("KEY", "fake-key-0123"));
    let target = project.shell("readlink shadow-samples/mismatches/*/files/data/link").output().unwrap();
    assert_eq!(target.stdout, b"<secret:KEY>\n");
}

#[test]
fn modes_times_and_links_are_compared_under_the_callers_umask() {
    let script = "cp -p in/a out/kept; cp in/a out/copy; ln out/copy out/link; mkdir -m 700 out/own; echo x >out/old; echo x >out/new";
    let sample = |candidate: &str| {
        let project = Project::pair(script, candidate).config("shadow: { inputs: in, outputs: out }");
        let project = project.file("in/a", "a").file("out/old", "");
        let call = "chmod 640 in/a; touch -d 2001-02-03 in/a; chmod 606 out/old; umask 027; app";
        project.sample(&mut project.shell(call))
    };
    assert_outcome(&sample(&format!("{script};")), "matched");
    for (right, wrong, field) in [
        ("cp -p", "cp", "fs:out/kept"),
        ("ln ", "cp ", "fs:out/copy"),
        ("-m 700", "", "fs:out/own"),
        (">out/new", ">out/new; chmod o+r out/new", "fs:out/new"),
    ] {
        assert_eq!(sample(&script.replace(right, wrong))["fields"][0], field);
    }
}

#[test]
fn a_refused_write_is_listed_and_a_call_to_legacy_is_no_match() {
    let project = Project::pair("echo a", "touch \"$PROJECT_ROOT/stray\" 2>/dev/null; echo a");
    let record = project.sample(&mut project.shadow(&[]));
    assert!(record["unwatched"][0].as_str().unwrap().ends_with("/stray"), "{record}");
    let project = project.script("candidate", "\"$PROJECT_ROOT/legacy\" 2>/dev/null || echo a");
    assert_eq!(project.sample(&mut project.shadow(&[]))["outcome"], "error");
}
