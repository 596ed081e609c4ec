//! With `record`, a service is asked once, and the shadowing side gets the same replies.

use serde_json::json;

use super::assert_outcome;
use crate::project::Project;
use crate::traffic::http::Upstream;

const REPLY: &str = r#"{"object":"chat.completion","choices":[{"index":0,"message":{"role":"assistant","tool_calls":[{"id":"c1","type":"function","function":{"name":"lookup","arguments":"{}"}}]}}],"usage":{"prompt_tokens":2000,"completion_tokens":100}}"#;

fn project(upstream: &Upstream, candidate: &str, shadow: &str) -> Project {
    let config = format!("{}secrets: KEY\nshadow: {{ {shadow} }}", upstream.service(""));
    upstream.pair("ask POST /chat \"$1 $KEY\"", candidate).config(&config)
}

fn call(project: &Project) -> std::process::Command {
    let mut command = project.shadow(&["hello"]);
    command.env("PROJECT_ROOT", project.root()).env("KEY", "fake-key-0123");
    command
}

#[test]
fn the_service_is_asked_once_and_its_tokens_are_counted() {
    let upstream = Upstream::saying(|_| REPLY.to_owned());
    let project =
        project(&upstream, "ask POST /chat \"$1 $KEY\"", "record: true, prices: { input: 1, output: 10 }");
    for serving in ["legacy", "candidate"] {
        let record = project.sample(call(&project).env("PARITY_SHADOW_SERVE", serving));
        assert_outcome(&record, "matched");
        for side in [&record["legacy"], &record["candidate"]] {
            assert_eq!([&side["usage"]["input_tokens"], &side["cost"]], [&json!(2000), &json!(0.003)]);
            assert_eq!(side["tools"], json!([{ "name": "lookup" }]));
        }
    }
    assert_eq!(
        upstream.asked().iter().map(|asked| &asked.body[..]).collect::<Vec<_>>(),
        [b"hello fake-key-0123"; 2]
    );
}

#[test]
fn the_shadowing_side_may_speak_another_api() {
    let upstream = Upstream::saying(|asked| {
        match asked.route.ends_with("responses") {
        true => r#"{"id":"r","object":"response","output":[{"type":"function_call","call_id":"c1","name":"lookup","arguments":"{}"}]}"#,
        false => REPLY,
    }.to_owned()
    });
    let chat =
        r#"ask POST /chat/completions '{"messages":[{"role":"user","content":"hello"}]}' | grep -c lookup"#;
    let responses =
        |more: &str| format!(r#"ask POST /responses '{{"input":"hello"{more}}}' | grep -c lookup"#);
    let config = upstream.service("conversation: true") + "shadow: { record: true }";
    let mut project = upstream.pair(chat, "").config(&config);
    for (more, outcome) in [("", "matched"), (r#","temperature":0"#, "diverged")] {
        project = project.caller("candidate", &responses(more));
        for serving in ["legacy", "candidate"] {
            assert_outcome(&project.sample(call(&project).env("PARITY_SHADOW_SERVE", serving)), outcome);
        }
    }
    assert_eq!(upstream.asked().len(), 4);

    // Parity cannot know which of two providers the candidate is about to ask.
    let project = project.config(&config.replace("env: API", "env: [API, OTHER]"));
    let mut call = call(&project);
    call.env("API", format!("http://{}/v1", upstream.address)).env("PARITY_SHADOW_SERVE", "candidate");
    assert_outcome(&project.sample(&mut call), "services");
}

#[test]
fn another_request_goes_nowhere_and_its_scenario_runs_offline() {
    let upstream = Upstream::fine();
    let project = project(&upstream, "ask POST /chat other", "record: true");
    let record = project.sample(&mut call(&project));
    assert_outcome(&record, "diverged");
    project
        .finish(&mut project.command(&["capture", record["id"].as_str().unwrap(), "--name", "chat"]))
        .exits(0);
    assert!(!project.read("parity-cassettes/shadow-chat/chat.yaml").contains("fake-key"));
    let run = |project: &Project| {
        project.finish(project.command(&["run", "--no-book", "--case", "chat"]).env("KEY", "another-key"))
    };
    run(&project).exits(1).cases_are(&["diverged"]);
    run(&project.caller("candidate", "ask POST /chat \"$1 $KEY\"")).matches();
    assert_eq!(upstream.asked().len(), 1);
}

#[test]
fn without_the_opt_in_legacy_goes_directly_and_the_candidate_nowhere() {
    let upstream = Upstream::fine();
    let project = project(&upstream, "ask POST /chat again", "");
    let record = project.sample(call(&project).env("API", format!("http://{}/v1", upstream.address)));
    assert_outcome(&record, "diverged");
    assert!(
        upstream.asked().len() == 1 && upstream.asked()[0].headers.contains(&upstream.address.to_string())
    );
}

#[test]
fn the_proxy_leads_where_the_callers_variable_did() {
    let (configured, real) = (Upstream::fine(), Upstream::fine());
    let project = project(&configured, "ask POST /chat \"$1 $KEY\"", "record: true");
    assert_outcome(
        &project.sample(call(&project).env("API", format!("http://{}/v1", real.address))),
        "matched",
    );
    assert_outcome(
        &project.sample(call(&project).env("API", format!("http://{}/v2", real.address))),
        "services",
    );
    assert_eq!([configured.asked().len(), real.asked().len()], [0, 2]);
}
