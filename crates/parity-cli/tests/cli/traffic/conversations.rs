//! With `conversation: true`, one recording answers each API, and differences are told in words.

pub(super) mod model;

use model::{chat, recorded, responses, script, upstream};
use serde_json::{Value, json};

use crate::project::{Project, Run};
use crate::traffic::http::{CASSETTE, callers};

const KEYS: &str = "conversation: true, rules: [use: llm-sdks]";

fn changed(change: impl Fn(&mut Value)) -> String {
    let mut bodies = responses();
    bodies.iter_mut().for_each(change);
    script("/responses", &bodies)
}

fn replacing(old: &str, new: &str) -> String {
    let script = changed(|_| {});
    assert!(script.contains(old), "{old}");
    script.replace(old, new)
}

fn summaries(run: &Run) -> Vec<&str> {
    run.case()["differences"].as_array().unwrap().iter().filter_map(|it| it["summary"].as_str()).collect()
}

fn swap(body: &mut Value, at: usize) {
    let items = body["input"].as_array_mut().unwrap();
    if items.len() > at + 1 {
        items.swap(at, at + 1);
    }
}

#[test]
fn each_change_is_named_once_and_first() {
    let mut project = recorded(&upstream(), KEYS);
    for (candidate, expected) in [
        (
            changed(|it| _ = it["tools"].as_array_mut().unwrap().pop()),
            "the tool `search` is no longer offered",
        ),
        (replacing("Two.\\n", ""), "line 2 of the instructions is missing"),
        (replacing("result c1", "other"), "turn 3: the result of `read_file` differs"),
        (replacing("0.2", "0.7"), "the setting `temperature` differs"),
        (changed(|it| swap(it, 2)), "turn 2: the tool calls come in another order"),
        (replacing(r#""Go""#, r#""Stop""#), "turn 1: the user's message differs"),
        (replacing(r#"\"a\""#, r#"\"z\""#), "turn 2: the call of `read_file` differs"),
        // The rules for titles leave a parameter of that name alone.
        (replacing(r#""title":{"type":"string"}"#, ""), "the parameters of the tool `search` differ"),
        (
            replacing(
                r#""path":{"type":"string"}"#,
                r#""path":{"type":"string","title":"Path in the repository"}"#,
            ),
            "the parameters of the tool `read_file` differ",
        ),
        // The Responses API has no `max_tokens`.
        (changed(|it| it["max_tokens"] = 5.into()), "the setting `responses_max_tokens` is new"),
    ] {
        project = project.caller("candidate", &candidate);
        let run = project.run().exits(1).says(expected).reports("/cases/0/differences/0/summary", expected);
        assert!(summaries(&run).iter().all(|it| *it == expected), "{:?}", summaries(&run));
        assert_eq!(run.report["groups"].as_array().unwrap().len(), 1, "{expected}");
    }
    let run = project
        .caller("candidate", &script("/responses", &responses()[..1]).replace("grep -c 'last' tmp/reply", ""))
        .run();
    run.exits(1).reports("/cases/0/differences/0/summary", "the candidate sent 1 request, and legacy 3");
}

#[test]
fn one_run_shows_all_that_differs_and_the_book_has_both_sides() {
    let candidate = replacing("0.2", "0.7").replace("result c3", "<b>other</b>");
    let project = recorded(&upstream(), KEYS).caller("candidate", &candidate);
    let run = project.finish(&mut project.command(&["run"])).exits(1);
    assert_eq!(
        summaries(&run),
        ["the setting `temperature` differs", "turn 6: the result of `read_file` differs"]
    );
    run.notes("requests:api $[0].settings.temperature", "in request 1, and again in 2 later requests");
    let page = project.read(".parity/book/differences.html");
    for text in ["the two conversations", "settings (different)", "temperature: 0.7", "turn 1"] {
        assert!(page.contains(text), "{text}");
    }
    assert!(!page.contains("<b>other"));
}

#[test]
fn other_output_is_a_cause_of_its_own_when_the_conversation_went_on() {
    let candidate = replacing("0.2", "0.7") + "; echo more; echo more >a; echo more >b";
    let run = recorded(&upstream(), KEYS).caller("candidate", &candidate).run().exits(1);
    run.reports("/groups/0/title", "the setting `temperature` differs").reports("/groups/0/differences", 1);
}

#[test]
fn a_waiver_covers_a_difference_only_in_the_requests_that_had_it() {
    let mut bodies = responses();
    bodies[0]["top_p"] = 0.5.into();
    let project = recorded(&upstream(), KEYS).caller("candidate", &script("/responses", &bodies));
    project.run().exits(1);
    project.finish(&mut project.command(&["accept", "--case", "only", "--reason", "Meant"])).exits(0);
    project.run().cases_are(&["waived"]);
    project.caller("candidate", &changed(|it| it["top_p"] = 0.5.into())).run().exits(1);
}

#[test]
fn a_request_that_only_nearly_matches_blocks_even_where_requests_are_observed() {
    let project = recorded(&upstream(), KEYS).caller("candidate", &replacing("0.2", "0.7"));
    project.case("observe: [requests]").run().exits(1).says("`temperature` differs");
}

#[test]
fn a_further_request_gets_no_reply_that_is_meant_for_another() {
    let extra = r#"ask POST /responses '{"instructions":"Guard","input":"Safe?"}' | grep -q ^400 || exit 9"#;
    let project = recorded(&upstream(), KEYS).caller("candidate", &format!("{extra}\n{}", changed(|_| {})));
    let run = project.run().exits(1);
    assert_eq!(summaries(&run), ["the candidate sent 4 requests, and legacy 3"]);
    assert_eq!(run.case()["differences"].as_array().unwrap().len(), 1);
}

#[test]
fn a_changed_prompt_and_a_changed_first_message_are_both_reported() {
    let project = recorded(&upstream(), KEYS);
    let run =
        project.caller("candidate", &replacing("Two.\\n", "").replace(r#""Go""#, r#""Stop""#)).run().exits(1);
    assert_eq!(
        summaries(&run),
        ["line 2 of the instructions is missing", "turn 1: the user's message differs"]
    );
}

#[test]
fn a_request_that_would_miss_the_api_s_path_is_a_difference() {
    let project = recorded(&upstream(), KEYS).caller("candidate", &script("/v1/responses", &responses()));
    project.run().exits(1).says("/v1/v1");
}

#[test]
fn a_lost_v1_is_a_difference_whatever_the_upstream_s_path() {
    let run = |legacy: &str, candidate: &str| {
        let ask = |path| {
            format!(r#"ask POST {path} '{{"messages":[{{"role":"user","content":"Go"}}]}}' >tmp/reply"#)
        };
        callers(&ask(legacy), &ask(candidate))
            .config(&format!("services: {{ api: {{ env: API, {KEYS} }} }}"))
            .case("replies: [text: a]")
            .run()
    };
    run("/v1/chat/completions", "/chat/completions").exits(1).says("the path before");
    run("/v1/messages", "/messages").exits(1).says("the path before");
    run("/chat/completions", "/v1/messages").matches();
}

#[test]
fn the_order_of_the_fields_in_the_answer_s_schema_counts() {
    let asking = |path: &str, mut bodies: Vec<Value>, format: (&str, Value), fields: &str| {
        bodies.iter_mut().for_each(|body| body[format.0] = format.1.clone());
        script(path, &bodies).replace(r#""FIELDS""#, fields)
    };
    let schema = json!({ "type": "object", "properties": "FIELDS" });
    let format = json!({ "type": "json_schema", "json_schema": { "name": "n", "schema": schema } });
    let legacy =
        asking("/chat/completions", chat(), ("response_format", format), r#"{"why":{},"answer":{}}"#);
    let candidate = |fields| {
        let format = json!({ "format": { "type": "json_schema", "name": "n", "schema": schema } });
        asking("/responses", responses(), ("text", format), fields)
    };
    let upstream = upstream();
    let project = upstream.twins(&legacy).config(&upstream.service(KEYS)).recorded();
    let project = project.caller("candidate", &candidate(r#"{"why":{},"answer":{}}"#));
    project.run().matches();
    let run = project.caller("candidate", &candidate(r#"{"answer":{},"why":{}}"#)).run().exits(1);
    assert_eq!(summaries(&run), ["the answer's schema has other fields, or has them in another order"]);
}

#[test]
fn settings_that_hold_nothing_are_as_good_as_absent() {
    let candidate = changed(|it| {
        (it["text"], it["metadata"], it["reasoning"]) = (json!({}), json!({}), json!({ "summary": null }));
    });
    let project = recorded(&upstream(), KEYS).caller("candidate", &candidate);
    project.run().matches();
    project.caller("candidate", &changed(|it| it["reasoning"] = json!({ "summary": "auto" }))).run().exits(1);
}

#[test]
fn an_assertion_is_about_the_request_that_was_sent_even_where_an_alternative_allows_it() {
    let project = recorded(&upstream(), KEYS).caller("candidate", &replacing("0.2", "0.7"));
    project.record_with(&["--from", "candidate", "--reason", "Warmer"]).matches();
    let case = "expect: { log: 'requests:api', events: [{ select: '$[*][?@.temperature==0.7]', count: 0 }] }";
    project.case(case).run().exits(1).cases_are(&["diverged"]);
}

fn continuing(recorded: &Project) -> Vec<Value> {
    assert!(recorded.read(CASSETTE).contains("chatcmpl-1"));
    let mut bodies = responses();
    for (at, results) in [(1, 2), (2, 1)] {
        let items = bodies[at]["input"].as_array_mut().unwrap();
        items.drain(..items.len() - results);
        bodies[at]["previous_response_id"] = format!("chatcmpl-{}", at - 1).into();
    }
    bodies
}

#[test]
fn previous_response_id_is_followed_as_far_as_the_api_would() {
    let project = recorded(&upstream(), KEYS);
    let bodies = continuing(&project);
    let with = |project: Project, change: &dyn Fn(&mut [Value])| {
        let mut bodies = bodies.clone();
        change(&mut bodies);
        project.caller("candidate", &script("/responses", &bodies))
    };
    let project = with(project, &|_| {});
    project.run().matches();
    // Instructions are not carried over.
    let project = with(project, &|it| _ = it[2].as_object_mut().unwrap().remove("instructions"));
    project.run().exits(1).says("the instructions differ");
    let project = with(project, &|it| it[2]["previous_response_id"] = "chatcmpl-0".into());
    project.run().exits(1).says("is no longer sent");
    with(project, &|it| it[2]["previous_response_id"] = "unknown".into())
        .run()
        .exits(1)
        .says("responses_previous_response_id");
}

#[test]
fn an_id_that_several_replies_had_is_not_followed() {
    let project = recorded(&upstream(), KEYS);
    let candidate = script("/responses", &continuing(&project)).replace("chatcmpl-1", "chatcmpl-0");
    let cassette = project.read(CASSETTE).replace("chatcmpl-1", "chatcmpl-0");
    let project = project.file(CASSETTE, cassette).caller("candidate", &candidate);
    project.run().exits(1).says("responses_previous_response_id");
}

#[test]
fn an_alternative_reuses_legacys_reply_and_its_difference_stays_in_view() {
    let upstream = upstream();
    let project = recorded(&upstream, KEYS);
    let candidate = script("/responses", &continuing(&project)).replace("Two.\\n", "");
    let project = project.caller("candidate", &candidate);
    let run = project.record_with(&["--from", "candidate", "--reason", "Shorter"]).matches();
    assert_eq!(
        (upstream.asked().len(), run.case()["recording"]["differences"].as_array().unwrap().len()),
        (3, 1)
    );
    let run = project.finish(&mut project.command(&["run"])).matches().reports("/cases/0/alternatives", 3);
    run.reports("/cases/0/alternative_differences/0/summary", "line 2 of the instructions is missing");
    assert!(project.read(".parity/book/review.html").contains("an alternative allows it: Shorter"));
    project.finish(&mut project.command(&["show", "t/only"])).says("line 2 of the instructions is missing");
    project.caller("candidate", &candidate.replace("One.", "Uno.")).run().exits(1);
}

#[test]
fn a_reply_that_cannot_be_translated_is_an_error() {
    let project = recorded(&upstream(), KEYS).caller("candidate", &changed(|_| {}));
    let cassette = project.read(CASSETTE).replacen(r#""refusal":null"#, r#""reasoning_content":"Hm""#, 1);
    let reason = "exchange 1 cannot be written as a reply of the Responses API, since it has the field `reasoning_content`";
    project.file(CASSETTE, cassette).run().errs(reason);
}

#[test]
fn without_the_key_a_miss_in_another_api_says_so_first() {
    let run = recorded(&upstream(), "").caller("candidate", &changed(|_| {})).run().exits(1);
    let first = run.stdout.lines().find(|line| !line.trim().is_empty() && !line.contains("Layer")).unwrap();
    assert!(
        first.contains("the request uses the Responses API, but the cassette uses the Chat"),
        "{}",
        run.stdout
    );
    assert_eq!(run.report["groups"].as_array().unwrap().len(), 1);
    run.says("conversation: true");
}

#[test]
fn a_frozen_result_and_a_script_serve_another_api_too() {
    let project = recorded(&upstream(), KEYS).caller("candidate", &changed(|_| {}));
    project.finish(&mut project.command(&["freeze"])).exits(0);
    project.caller("legacy", "exit 7").run().matches();

    let replies = json!([{ "text": "a" }, { "text": "b" }, { "text": "last" }]);
    let project = callers(
        &script("/chat/completions", &chat()),
        &changed(|it| it["stream"] = true.into()).replace("-c", "-m1 -c"),
    );
    let project = project
        .config(&format!("services: {{ api: {{ env: API, {KEYS} }} }}"))
        .case(&format!("replies: {replies}"));
    let run = project.run().matches();
    assert_eq!(run.case()["legacy"]["usage"], run.case()["candidate"]["usage"]);
    let run = project.caller("candidate", &replacing("result c1", "other")).run().exits(1);
    assert_eq!(summaries(&run), ["turn 3: the result of `read_file` differs"]);
}
