//! Writes a whole reply as its API's events. What is not sent piece by piece goes whole into the event that opens it.

use std::fmt::Write;

use super::Shape;
use crate::Dialect;
use crate::json::{Json, NONE, object};

/// A longer text has several words in each piece.
const MAX_PIECES: usize = 32;

pub(super) fn events(wanted: &Shape, whole: Json) -> String {
    let events = match wanted.dialect {
        Dialect::Chat => completion(whole, wanted.has_counts),
        Dialect::Responses => response(whole),
        Dialect::Messages => message(whole),
    };
    let mut text = String::new();
    for event in events {
        // Anthropic's client drops an event that has no `event:` line.
        let _ = match event["type"].as_str() {
            Some(kind) => write!(text, "event: {kind}\ndata: {event}\n\n"),
            None => write!(text, "data: {event}\n\n"),
        };
    }
    text + if wanted.dialect == Dialect::Chat { "data: [DONE]\n\n" } else { "" }
}

/// By words, so that a client which loses pieces shows it, and no placeholder is split.
fn pieces(text: &str) -> Vec<String> {
    let words: Vec<_> = text.split_inclusive([' ', ',']).collect();
    words.chunks(words.len().div_ceil(MAX_PIECES).max(1)).map(<[&str]>::concat).collect()
}

/// Leaves an empty text in its place.
fn take_pieces(holder: &mut Json, key: &str) -> Vec<String> {
    let Some(pieces) = holder[key].as_str().map(pieces) else { return Vec::new() };
    holder.set(key, "");
    pieces
}

fn completion(mut whole: Json, has_counts: bool) -> Vec<Json> {
    let (choices, usage) = (whole.take_list("choices").unwrap_or_default(), whole.take("usage"));
    whole.set("object", "chat.completion.chunk");
    let mut all = Vec::new();
    for (mut choice, at) in choices.into_iter().zip(0u64..) {
        let mut opening = choice.take("message").unwrap_or(object! {});
        let calls = opening.take_list("tool_calls").unwrap_or_default();
        let texts =
            take_pieces(&mut opening, "content").into_iter().map(|piece| object! { "content": piece });
        let mut deltas: Vec<_> = [opening].into_iter().chain(texts).collect();
        for (mut call, index) in calls.into_iter().zip(0u64..) {
            let has_function = call["function"].is_object();
            let rest =
                if has_function { take_pieces(call.entry("function"), "arguments") } else { Vec::new() };
            let rest = rest.into_iter().map(|piece| object! { "function": object! { "arguments": piece } });
            deltas.extend(
                [call]
                    .into_iter()
                    .chain(rest)
                    .map(|it| object! { "tool_calls": vec![it.with("index", index)] }),
            );
        }
        all.extend(
            deltas.into_iter().map(|it| object! { "index": at, "delta": it, "finish_reason": Json::Null }),
        );
        all.push(choice.with("index", at).with("delta", object! {}));
    }
    let mut chunks: Vec<_> =
        all.into_iter().map(|choice| whole.clone().with("choices", vec![choice])).collect();
    chunks.extend(usage.filter(|_| has_counts).map(|usage| whole.with("choices", NONE).with("usage", usage)));
    chunks
}

fn response(whole: Json) -> Vec<Json> {
    let event = |kind: &str, about: &Json| about.clone().with("type", format!("response.{kind}"));
    let begun = whole.clone().with("status", "in_progress").with("output", NONE);
    let begun =
        object! { "response": begun.with("usage", Json::Null).with("incomplete_details", Json::Null) };
    let mut events = vec![event("created", &begun), event("in_progress", &begun)];
    for (item, at) in whole["output"].items().iter().zip(0u64..) {
        let (mut opening, mut inner) = (item.clone(), Vec::new());
        let about = object! { "item_id": &item["id"], "output_index": at };
        if item["type"] == "function_call" {
            let deltas = take_pieces(&mut opening, "arguments").into_iter();
            inner.extend(deltas.map(|it| event("function_call_arguments.delta", &about).with("delta", it)));
            let done = event("function_call_arguments.done", &about);
            inner.push(done.with("name", &item["name"]).with("arguments", &item["arguments"]));
        } else if item["type"] == "message" {
            opening.set("content", NONE);
            for (part, at) in item["content"].items().iter().zip(0u64..) {
                let (about, mut blank) = (about.clone().with("content_index", at), part.clone());
                let (kind, field, of_text) = match part["type"] == "refusal" {
                    true => ("refusal", "refusal", about.clone()),
                    false => ("output_text", "text", about.clone().with("logprobs", NONE)),
                };
                let deltas = take_pieces(&mut blank, field).into_iter();
                inner.push(event("content_part.added", &about).with("part", blank));
                inner.extend(deltas.map(|it| event(&format!("{kind}.delta"), &of_text).with("delta", it)));
                inner.push(event(&format!("{kind}.done"), &of_text).with(field, &part[field]));
                inner.push(event("content_part.done", &about).with("part", part));
            }
        }
        if item["status"].is_text() {
            opening.set("status", "in_progress");
        }
        events.push(event("output_item.added", &object! { "output_index": at }).with("item", opening));
        events.extend(inner);
        events.push(event("output_item.done", &object! { "output_index": at }).with("item", item));
    }
    let ending = whole["status"].as_str().unwrap_or("completed");
    events.push(event(ending, &object! {}).with("response", whole));
    events.into_iter().zip(0u64..).map(|(event, number)| event.with("sequence_number", number)).collect()
}

fn message(mut whole: Json) -> Vec<Json> {
    let blocks = whole.take_list("content").unwrap_or_default();
    let ending =
        object! { "stop_reason": whole.take("stop_reason"), "stop_sequence": whole.take("stop_sequence") };
    let counts =
        object! { "output_tokens": std::mem::replace(whole.entry("usage").entry("output_tokens"), 0.into()) };
    let begun = whole.with("content", NONE).with("stop_reason", Json::Null).with("stop_sequence", Json::Null);
    let mut events = vec![object! { "type": "message_start", "message": begun }];
    for (mut block, index) in blocks.into_iter().zip(0u64..) {
        let mut deltas = Vec::new();
        for field in ["text", "thinking", "signature"] {
            let kind = object! { "type": format!("{field}_delta") };
            deltas.extend(take_pieces(&mut block, field).into_iter().map(|it| kind.clone().with(field, it)));
        }
        if let Some(input) = block.take("input") {
            block.set("input", object! {});
            let text = input.as_str().map_or_else(|| input.to_string(), str::to_owned);
            deltas.extend(
                pieces(&text)
                    .into_iter()
                    .map(|it| object! { "type": "input_json_delta", "partial_json": it }),
            );
        }
        events.push(object! { "type": "content_block_start", "index": index, "content_block": block });
        events.extend(
            deltas
                .into_iter()
                .map(|it| object! { "type": "content_block_delta", "index": index, "delta": it }),
        );
        events.push(object! { "type": "content_block_stop", "index": index });
    }
    events.push(object! { "type": "message_delta", "delta": ending, "usage": counts });
    events.push(object! { "type": "message_stop" });
    events
}
