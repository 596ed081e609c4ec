//! A reply says the same in each API, streamed or not, or is refused.

use parity_conversation::Dialect::{self, Chat, Messages, Responses};
use parity_conversation::Json;
use parity_conversation::reply::{Shape, translate};
use serde_json::{Value, json};

const ARGUMENTS: &str = r#"{"z":12345678901234567890123,"a":"b, c"}"#;

fn rewrite(from: Dialect, body: &str, to: Dialect, is_stream: bool) -> Result<String, String> {
    let request = json!({ "stream": is_stream, "stream_options": { "include_usage": true } });
    translate(from, body.as_bytes(), &Shape::of(to, &Json::parse(&request.to_string()).unwrap()), 1)
}

fn completion(message: Value, reason: &str) -> Value {
    let usage = json!({
        "prompt_tokens": 120, "completion_tokens": 30, "total_tokens": 150,
        "prompt_tokens_details": { "cached_tokens": 100, "cache_write_tokens": 5 }, "completion_tokens_details": { "reasoning_tokens": 0 },
    });
    let choice = json!({ "index": 0, "message": message, "finish_reason": reason, "logprobs": null });
    json!({ "id": "r", "object": "chat.completion", "created": 1_577_836_800, "model": "m", "choices": [choice], "usage": usage })
}

fn calling(arguments: &str) -> Value {
    let call = |id: &str| json!({ "id": id, "type": "function", "function": { "name": "f", "arguments": arguments } });
    json!({ "role": "assistant", "content": "Voilà, \"two\" calls.\n".repeat(20), "tool_calls": [call("c1"), call("c2")] })
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn a_reply_comes_back_whole_through_any_two_apis() {
    let shapes =
        || [Chat, Responses, Messages].into_iter().flat_map(|dialect| [(dialect, false), (dialect, true)]);
    let text = json!({ "role": "assistant", "content": "Some words" });
    let endings = ["stop", "length", "content_filter"].map(|reason| completion(text.clone(), reason));
    for original in endings.into_iter().chain([completion(calling(ARGUMENTS), "tool_calls")]) {
        for (first, second) in shapes().flat_map(|first| shapes().map(move |second| (first, second))) {
            let there = rewrite(Chat, &original.to_string(), first.0, first.1).unwrap();
            let further = rewrite(first.0, &there, second.0, second.1).unwrap();
            let back = rewrite(second.0, &further, Chat, false).unwrap();
            assert_eq!(parsed(&back), original, "{first:?} {second:?}");
        }
    }
}

#[test]
fn what_only_one_api_can_say_survives_in_that_one_and_is_refused_in_the_others() {
    let thinking = json!({
        "type": "message", "role": "assistant", "stop_reason": "end_turn", "stop_sequence": null, "usage": { "output_tokens": 1 },
        "content": [{ "type": "thinking", "thinking": "Let me see", "signature": "s" }, { "type": "text", "text": "Hi" }],
    });
    let searching = json!({ "status": "completed", "output": [{ "type": "web_search_call", "id": "w", "status": "completed" }] });
    let cited = json!({ "role": "assistant", "content": "Hi", "annotations": [{ "type": "url_citation" }] });
    for (dialect, body, other, cause) in [
        (Messages, thinking, Chat, "a block of the type `thinking`"),
        (Responses, searching, Messages, "an item of the type `web_search_call`"),
        (Chat, completion(cited, "stop"), Responses, "the field `annotations`"),
        (
            Chat,
            completion(calling("{\"cut"), "length"),
            Messages,
            "a tool call whose arguments are not a JSON object",
        ),
        (
            Chat,
            completion(json!({ "role": "assistant", "content": null, "refusal": "No" }), "stop"),
            Messages,
            "a refusal",
        ),
    ] {
        let stream = rewrite(dialect, &body.to_string(), dialect, true).unwrap();
        assert_eq!(parsed(&rewrite(dialect, &stream, dialect, false).unwrap()), body);
        assert_eq!(rewrite(dialect, &stream, other, false), Err(cause.to_owned()));
    }
}

#[test]
fn a_stream_that_stops_early_is_never_made_whole() {
    for dialect in [Chat, Responses, Messages] {
        let stream =
            rewrite(Chat, &completion(calling(ARGUMENTS), "tool_calls").to_string(), dialect, true).unwrap();
        let events: Vec<_> = stream.split_inclusive("\n\n").collect();
        // A chat completion is whole without its counts and its `[DONE]`.
        for count in 0..events.len() - if dialect == Chat { 2 } else { 0 } {
            assert!(
                rewrite(dialect, &events[..count].concat(), dialect, false).is_err(),
                "{dialect} {count}"
            );
        }
    }
}

#[test]
fn an_error_or_citations_beside_the_message_are_not_left_out() {
    for (place, key) in [("/choices/0", "error"), ("", "error"), ("", "citations")] {
        let mut body = completion(calling("{}"), "stop");
        body.pointer_mut(place).unwrap()[key] = json!(["x"]);
        assert_eq!(rewrite(Chat, &body.to_string(), Responses, false), Err(format!("the field `{key}`")));
    }
}

#[test]
fn the_pieces_of_two_calls_are_never_joined() {
    let piece = |id: &str, arguments: &str| {
        let call = json!({ "index": 0, "id": id, "function": { "name": "read", "arguments": arguments } });
        format!(
            "data: {}\n\n",
            json!({ "choices": [{ "delta": { "tool_calls": [call] }, "finish_reason": "stop" }] })
        )
    };
    let repeated = parsed(&rewrite(Chat, &(piece("c1", "{") + &piece("c1", "}")), Chat, false).unwrap());
    assert_eq!(
        repeated["choices"][0]["message"]["tool_calls"][0]["function"],
        json!({ "name": "read", "arguments": "{}" })
    );
    let two = rewrite(Chat, &(piece("c1", "{}") + &piece("c2", "{}")), Responses, false);
    assert_eq!(two.unwrap_err(), "two tool calls with one index");
}
