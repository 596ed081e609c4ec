//! One recording of a loop on the real `litellm` serves the real `openai-agents` and `anthropic` packages.
//!
//! Importing them takes many seconds, so one process holds every conversation, and each side only asks it to.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::project::Project;
use crate::traffic::conversations::model::upstream;

const CLIENTS: [&str; 5] = ["sdk-litellm", "sdk-chat", "sdk-responses", "sdk-previous", "anthropic"];
/// Each with what must be said first. The client that sends only `previous_response_id` cannot swap the calls.
const REGRESSIONS: [(&str, &str); 6] = [
    ("tool", "the tool `search` is no longer offered"),
    ("line", "line 150 of the instructions is missing"),
    ("swap", "turn 2: the tool calls come in another order"),
    ("result", "turn 3: the result of `read_file` differs"),
    ("temperature", "the setting `temperature` differs"),
    ("retry", "request 2 is not tried again: the candidate sent 2 requests, and legacy 4"),
];

#[test]
#[ignore = "needs the litellm, openai-agents and anthropic packages"]
fn one_recording_serves_each_client_and_each_regression_is_named_first() {
    let mut python = Command::new("python3");
    python.arg("-c").arg(include_str!("sdks/clients.py")).stdin(Stdio::piped()).stdout(Stdio::piped());
    python.env("OPENAI_AGENTS_DISABLE_TRACING", "1").env("LITELLM_LOCAL_MODEL_COST_MAP", "True");
    let mut clients = python.spawn().unwrap();
    let port = BufReader::new(clients.stdout.take().unwrap()).lines().next().unwrap().unwrap();

    let side = |words| {
        format!(
            r#"exec bash -c 'exec 3<>/dev/tcp/127.0.0.1/{port}; echo "$*" >&3; cat <&3' - "$API" {words}"#
        )
    };
    let upstream = upstream();
    let service = upstream.service("conversation: true, rules: [use: llm-sdks]");
    let project = Project::pair(&side("loop whole none"), &side(r#""$@""#));
    let project = project.config(&format!("{service}allow: {{ ports: {port} }}\nreruns: 0"));
    let project = project.case("argv: [sdk-responses, whole, none]");
    project.record().matches();
    let cassette = project.read("parity-cassettes/t/only.yaml");

    let (mut project, mut cases, mut expected) = (project, Vec::new(), Vec::new());
    for (client, mode) in
        CLIENTS.into_iter().flat_map(|client| ["whole", "stream"].map(|mode| (client, mode)))
    {
        let all = [("none", "")].into_iter().chain(REGRESSIONS);
        for (regression, first) in all.filter(|it| (client, it.0) != ("sdk-previous", "swap")) {
            let name = format!("{client}-{mode}-{regression}");
            let faults = json!([{ "before": 2, "status": 429, "headers": { "retry-after-ms": 1 } }]);
            let expect = json!({ "stdout": { "contains": "'All done, at last.' 360 90" } });
            let mut case = json!({ "name": name, "argv": [client, mode, regression], "faults": faults });
            if regression == "none" {
                case["expect"] = expect;
            }
            cases.push(case);
            project = project.file(&format!("parity-cassettes/t/{name}.yaml"), &cassette);
            expected
                .push(format!("{name} {} {first}", if first.is_empty() { "matched" } else { "diverged" }));
        }
    }
    // Most of a case's time goes to a client's wait before it tries again.
    let run = project.cases(&json!({ "cases": cases }).to_string()).run_with(&["--jobs", "8"]).exits(1);
    drop(clients.stdin.take());
    clients.wait().unwrap();

    let reported = run.report["cases"].as_array().unwrap();
    assert_eq!(reported.len(), 68);
    let wrong = reported.iter().zip(&expected).filter(|(case, expected)| {
        let text = |value: &serde_json::Value| value.as_str().unwrap_or_default().to_owned();
        let first = text(&case["differences"][0]["summary"]);
        format!("{} {} {first}", text(&case["name"]), text(&case["status"])) != **expected
    });
    let wrong: Vec<_> = wrong
        .map(|(case, expected)| format!("{expected}: {} {}", case["reason"], case["differences"]))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
    assert_eq!(upstream.asked().len(), 3);
}
