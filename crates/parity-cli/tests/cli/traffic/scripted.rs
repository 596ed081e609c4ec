//! Replies and faults that a case lists by hand.

use serde_json::json;

use crate::traffic::http::callers;

const ONCE: &str = "ask POST /a x | cut -c-3";
const RETRIES_429: &str = r#"while s=$(ask POST /a x | cut -c-3); [ $s = 429 ]; do :; done; echo $s"#;
const RETRIES_ALL: &str =
    r#"s=$(ask POST /a x | cut -c-3); [ $s = 200 ] || ask POST /a x >/dev/null; echo $s"#;

#[test]
fn both_retry_a_429_and_neither_retries_a_401() {
    let replies =
        "replies: [{ status: 429, times: 2 }, { status: 401 }]\nexpect: { stdout: { contains: \"401\\n\" } }";
    callers(RETRIES_429, RETRIES_429).case(replies).run().matches();
    let run = callers(RETRIES_429, RETRIES_ALL).case("replies: [{ status: 401 }]").run();
    run.differs(&[r#"requests:api $ extra: - | {"method":"POST","path":"/a","text":"x"}"#])
        .notes("requests:api", "no scripted reply was left");
    let run = callers(&format!("{RETRIES_429} >/dev/null"), &format!("{ONCE} >/dev/null"));
    run.case("replies: [{ status: 429 }, {}]")
        .run()
        .exits(1)
        .reports("/cases/0/differences/0/kind", "missing");
}

#[test]
fn a_queue_that_runs_dry_for_legacy_is_an_error() {
    callers(RETRIES_ALL, RETRIES_ALL).case("replies: [{ status: 401 }]").run().errs("ran out when");
    callers(ONCE, ONCE).case("replies: []").run().errs("ran out when");
    callers(ONCE, ONCE).run().errs("give the case `replies`");
}

#[test]
fn each_kind_of_reply_and_fault_reaches_the_program() {
    for (replies, printed) in [
        ("[{ json: { a: [1, '2'] }, status: 201 }]", r#"201 {"a":[1,"2"]}"#),
        ("[{ body: plain, headers: { X-A: b } }]", "200 plain\nx-a: b"),
        ("[{ status: 503 }]", "Service Unavailable"),
        ("[{ fault: drop }]", "599 "),
        ("[{ body: 0123456789, fault: cut }]", "599 "),
        ("unreachable", "599 Could not connect"),
    ] {
        let script = "SHOW=x-a ask POST /a x";
        let fields = format!("replies: {replies}\nexpect: {{ stdout: {{ contains: {printed:?} }} }}");
        callers(script, script).case(&fields).run().matches();
    }
}

#[test]
fn a_delay_shows_which_side_gives_up_and_does_not_outlast_the_program() {
    let impatient =
        r#"perl -MHTTP::Tiny -e 'print HTTP::Tiny->new(timeout => 0.5)->post($ENV{API})->{status}'"#;
    let fields = "replies: [{ delay: 1h }]\nexpect: { stdout: { contains: '599' } }";
    callers(impatient, impatient).case(fields).run().matches();
    let patient = impatient.replace("0.5", "60");
    callers(&patient, impatient)
        .case("replies: [{ delay: 3 }]")
        .run()
        .differs(&["stdout $ changed: 200 | 599"]);
}

#[test]
fn the_requests_are_compared_though_any_gets_a_reply() {
    let project = callers(r#"ask POST /a '{"m":1}'"#, r#"ask POST /a '{"m":2}'"#).case("replies: [{}]");
    project.run().differs(&["requests:api $[0].body.m changed: 1 | 2"]);
}

#[test]
fn usage_and_tool_calls_are_read_from_each_api_streamed_or_not() {
    for path in ["/chat/completions", "/responses", "/v1/messages"] {
        for stream in ["false", "true "] {
            let script = format!(
                r#"ask POST {path} '{{"stream":{stream},"stream_options":{{"include_usage":true}}}}' >/dev/null"#
            );
            let fields = "replies: [{ text: On it, tool: read, args: { path: a b, n: 2 } }]
expect: { log: tool_calls, tools: [{ name: read, args: { path: a b, n: 2 }, count: 1 }] }";
            let run = callers(&script, &script).case(fields).run().matches();
            let usage = json!({ "input_tokens": 14, "cached_tokens": 0, "output_tokens": 8 });
            assert_eq!(run.case()["candidate"]["usage"], usage, "{script}");
        }
    }
}

#[test]
fn what_the_rules_hide_counts_for_no_tokens() {
    let ask = |more: &str| format!(r#"ask POST /chat/completions '{{"model":"m",{more}}}'"#);
    let noisy = format!(r#""t":1,"trace":"{}""#, "x".repeat(400));
    let project = callers(&ask(r#""t":1.000000"#), &ask(&noisy)).case("replies: [text: Hi]");
    let project = project.config("services: { api: { env: API, rules: [ignore: $..trace] } }");
    project.run().matches().reports("/cases/0/candidate/usage/input_tokens", 5);
}

#[test]
fn a_path_that_is_not_known_gets_no_models_turn() {
    let (known, unknown) = ("ask POST /chat/completions {} | grep -c Hi", "ask POST /embeddings {}");
    callers(unknown, unknown).case("replies: [text: Hi]").run().errs("no API in which to write");
    let run =
        callers(known, &format!("{unknown} >/dev/null; {known}")).case("replies: [text: Hi]").run().exits(1);
    assert_eq!(run.case()["differences"].as_array().unwrap().len(), 1, "the turn is kept for the chat");
    run.says("no API in which to write a model's turn at `/embeddings`");
}

#[test]
fn cached_tokens_count_once_where_a_proxy_gives_both_spellings() {
    let usage = "prompt_tokens: 120, prompt_tokens_details: { cached_tokens: 100 }, completion_tokens: 3, \
        cache_read_input_tokens: 100, cache_creation_input_tokens: 5";
    let ask = "ask POST /chat/completions {}";
    let run =
        callers(ask, ask).case(&format!("replies: [json: {{ choices: [], usage: {{ {usage} }} }}]")).run();
    run.matches().reports(
        "/cases/0/legacy/usage",
        json!({ "input_tokens": 120, "cached_tokens": 100, "output_tokens": 3 }),
    );
}

#[test]
fn a_turn_that_one_side_never_had_shows_in_usage_and_tool_calls() {
    let ask = "ask POST /chat/completions {} >/dev/null";
    let project = callers(&format!("{ask}; {ask}"), ask);
    let run =
        project.case("replies: [{ text: Hi }, { tool: finish }]\nobserve: [requests:api]").run().exits(1);
    run.differs_in("tool_calls")
        .mentions("/cases/0/differences/*/legacy", "finish")
        .differs_in("usage $.output_tokens");
}

#[test]
fn observing_requests_leaves_out_those_of_every_service() {
    let project = || callers("ask POST /old {}", "ask POST /new {}");
    project().case("replies: [json: {}]").run().exits(1).differs_in("requests:api");
    project().case("replies: [json: {}]\nobserve: [requests]").run().matches();
}

#[test]
fn replies_that_are_written_wrongly_are_refused() {
    for (replies, message) in [
        ("[{ txt: a }]", "`text`"),
        ("[{ text: a, json: {} }]", "only one body"),
        ("[{ status: 99 }]", "status"),
        ("[{ args: {} }]", "`args` needs a `tool`"),
        ("[{ fault: unreachable }]", "a whole service"),
        ("[{ headers: { a: \"b\\r\\nc: d\" } }]", "header"),
        ("[{ times: 0 }]", "above zero"),
        ("{ apo: [] }", "`api`"),
    ] {
        callers("", "").case(&format!("replies: {replies}")).run().exits(2).has_error_at("t.yaml:3", message);
    }
    callers("", "").config("").case("replies: []").run().exits(2).has_error_at("t.yaml:3", "needs a service");
}
