//! The real `openai` and `anthropic` packages as the programs that are recorded and replayed.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::json;

use crate::project::{Project, Run, describe};
use crate::traffic::http::CASSETTE;

const KEY: &str = "key-for-tests";
const CALLS: [&str; 6] =
    ["chat", "chat:stream", "responses", "responses:stream", "messages", "messages:stream"];
/// What the client prints of each of the upstream's replies.
const REPLY: &str = "'Voilà.' [('weather', {'city': 'Oslo'}), ('weather', {'city': 'Lima'})] 30";

struct Upstream {
    process: Child,
    port: u16,
}

impl Upstream {
    fn start(project: &Project, certificate_and_key: &[&str]) -> Self {
        let mut python = Command::new("python3");
        python.arg("-c").arg(include_str!("llm_clients/upstream.py")).args(certificate_and_key);
        python.current_dir(project.root()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = python.spawn().unwrap();
        let port = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { process, port: port.parse().unwrap() }
    }
}

impl Drop for Upstream {
    /// Waiting closes its input, at which it ends.
    fn drop(&mut self) {
        self.process.wait().unwrap();
    }
}

/// The client on both sides, with services that can only be scripted.
fn clients() -> Project {
    let project = Project::twins(r#"exec python3 "$PROJECT_ROOT/client.py" "$@""#);
    let project = project.file("client.py", include_str!("llm_clients/client.py"));
    served(project, "llm: { env: [OPENAI_BASE_URL, ANTHROPIC_BASE_URL] }")
}

fn served(project: Project, services: &str) -> Project {
    let env = format!("OPENAI_API_KEY: {KEY}, ANTHROPIC_API_KEY: {KEY}, PYTHONUTF8: 1");
    project.config(&format!("services: {{ {services} }}\ndefaults: {{ timeout: 120, env: {{ {env} }} }}"))
}

fn forwarded(project: Project, scheme: &str, upstream: &Upstream) -> Project {
    let origin = format!("{scheme}://127.0.0.1:{}", upstream.port);
    let openai = format!("openai: {{ env: OPENAI_BASE_URL, upstream: '{origin}/v1' }}");
    served(project, &format!("{openai}, anthropic: {{ env: ANTHROPIC_BASE_URL, upstream: '{origin}' }}"))
}

/// Records the project's cases, and stops the upstream.
fn recorded(project: Project) -> Project {
    let upstream = Upstream::start(&project, &[]);
    let project = forwarded(project, "http", &upstream);
    project.record().exits(0);
    project
}

#[test]
#[ignore = "needs the openai and anthropic packages"]
fn each_api_records_and_replays_with_its_usage_and_tool_calls_streamed_or_not() {
    let cases = CALLS.map(|call| {
        let called =
            ["Oslo", "Lima"].map(|city| json!({ "name": "weather", "args": { "city": city }, "count": 1 }));
        let expect = json!({
            "stdout": { "contains": format!("{call} {REPLY}\n") },
            "log": "tool_calls",
            "events": { "count": 2 },
            "tools": { "called": called, "from": { "select": "$[*]", "name": "name", "args": "arguments" } },
        });
        json!({ "name": call.replace(':', "-"), "argv": [call], "expect": expect })
    });
    let project = recorded(clients().cases(&json!({ "cases": cases }).to_string()));
    let run = project.run().exits(0).cases_are(&["matched"; 6]);
    let usage = json!({ "input_tokens": 120, "cached_tokens": 100, "output_tokens": 30 });
    for case in run.report["cases"].as_array().unwrap() {
        assert_eq!([&case["legacy"]["usage"], &case["candidate"]["usage"]], [&usage; 2], "{}", case["id"]);
        let cassette = project.read(&format!("parity-cassettes/{}.yaml", case["id"].as_str().unwrap()));
        assert!(!cassette.contains(KEY), "{cassette}");
    }
}

#[test]
#[ignore = "needs the openai and anthropic packages"]
fn a_miss_is_tried_once_and_its_message_is_shown() {
    let argv = format!("argv: {CALLS:?}");
    let project = recorded(clients().case(&argv));
    let run = project.case(&format!("{argv}\ncandidate: {{ env: {{ PROMPT: Else }} }}")).run().exits(1);
    let differences = describe(&run.case()["differences"]);
    let misses: Vec<_> = differences.iter().filter(|line| line.starts_with("requests:")).collect();
    assert_eq!(misses.len(), CALLS.len(), "{misses:#?}");
    assert!(misses.iter().all(|line| line.ends_with(r#".content changed: "Où?" | "Else""#)), "{misses:#?}");

    let printed = differences.iter().filter(|line| line.starts_with("stdout")).cloned().collect::<String>();
    for call in CALLS {
        let (_, shown) = printed.split_once(&format!("{call} BadRequestError")).expect(&printed);
        let shown = shown.lines().next().unwrap();
        assert!(shown.contains("parity has no recorded reply for POST /v1/"), "{shown}");
    }
}

/// Asserts that both sides make these calls, print lines that begin so, and use up the replies.
#[track_caller]
fn scripted(calls: &[&str], replies: &[serde_json::Value], printed: &[String]) -> Run {
    let expect = json!({
        "stdout": { "contains": printed },
        "log": "requests:llm",
        "events": { "count": replies.len() },
    });
    let case = json!({ "name": "only", "argv": calls, "replies": replies, "expect": expect });
    clients().cases(&json!({ "cases": [case] }).to_string()).run().matches()
}

#[test]
#[ignore = "needs the openai and anthropic packages"]
fn the_clients_understand_scripted_text_and_tool_calls_streamed_or_not() {
    let both = json!([{ "tool": "weather", "args": { "city": "Oslo" } }, { "tool": "time" }]);
    let turns = [
        (json!({ "text": "Il a dit \"non\".\n" }), r#"'Il a dit "non".\n' []"#),
        (json!({ "tool": "weather", "args": { "city": "Malmö" } }), "'' [('weather', {'city': 'Malmö'})]"),
        (json!({ "text": "Both", "tools": both }), "'Both' [('weather', {'city': 'Oslo'}), ('time', {})]"),
    ];
    let (mut calls, mut replies, mut printed) = (Vec::new(), Vec::new(), Vec::new());
    for call in CALLS {
        for (reply, understood) in &turns {
            calls.push(call);
            replies.push(reply.clone());
            printed.push(format!("{call} {understood}"));
        }
    }
    scripted(&calls, &replies, &printed);
}

#[test]
#[ignore = "needs the openai and anthropic packages"]
fn both_clients_retry_a_429_and_neither_retries_a_401() {
    let (mut calls, mut replies, mut printed) = (Vec::new(), Vec::new(), Vec::new());
    for call in ["chat", "messages"] {
        calls.extend([call; 2]);
        replies.extend([json!({ "status": 429 }), json!({ "text": "At last" }), json!({ "status": 401 })]);
        printed.extend([format!("{call} 'At last'"), format!("{call} AuthenticationError")]);
    }
    scripted(&calls, &replies, &printed);
}

#[test]
#[ignore = "needs openssl, and the openai and anthropic packages"]
fn a_recording_goes_over_tls_only_to_a_trusted_server() {
    let project = clients();
    for name in ["server", "stranger"] {
        let arguments = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN={name} \
             -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE \
             -out {name}.pem -keyout {name}.key"
        );
        let mut openssl = Command::new("openssl");
        project.finish(openssl.args(arguments.split(' ')).current_dir(project.root())).exits(0);
    }
    let upstream = Upstream::start(&project, &["server.pem", "server.key"]);
    let case = format!("argv: ['chat:stream']\nexpect: {{ stdout: {{ contains: {REPLY:?} }} }}");
    let project = forwarded(project, "https", &upstream).case(&case);
    let record_trusting = |file: &str| {
        project.finish(project.command(&["record", "--no-book"]).env("SSL_CERT_FILE", project.path(file)))
    };

    record_trusting("stranger.pem").exits(3).says("certificate");
    assert!(!project.path(CASSETTE).exists());
    record_trusting("server.pem").matches();
    drop(upstream);
    project.run().matches();
}
