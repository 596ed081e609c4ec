//! Puts a stream's events together as the reply that its API gives without streaming.

use std::collections::BTreeMap;

use crate::Dialect;
use crate::json::{Json, object};

const UNFINISHED: &str = "a stream that is cut short";
/// Each piece of a chat completion may repeat these, where any other text goes on from the last piece.
const REPEATED: [&str; 3] = ["role", "type", "id"];

/// An error completes "it has …".
pub(crate) fn whole(dialect: Dialect, body: &[u8]) -> Result<Json, String> {
    let unreadable = || "a body that is neither JSON nor a stream of JSON events".to_owned();
    let text = str::from_utf8(body).map_err(|_| unreadable())?;
    if text.trim_start().starts_with('{') {
        return Json::parse(text).ok_or_else(unreadable);
    }
    let data = text.lines().filter_map(|line| line.strip_prefix("data:")).filter(|it| it.trim() != "[DONE]");
    let events: Vec<_> = data.map(Json::parse).collect::<Option<_>>().ok_or_else(unreadable)?;
    if events.iter().any(|event| event["type"] == "error" || !event["error"].is_blank()) {
        return Err("an error in its stream".to_owned());
    }
    match dialect {
        Dialect::Chat => completion(events)?,
        Dialect::Responses => response(events),
        Dialect::Messages => message(events)?,
    }
    .ok_or_else(|| UNFINISHED.to_owned())
}

fn into_members(json: Json) -> Vec<(String, Json)> {
    if let Json::Object(members) = json { members } else { Vec::new() }
}

/// Null replaces nothing.
fn update(whole: &mut Json, later: Json) {
    for (key, value) in into_members(later).into_iter().filter(|(_, value)| *value != Json::Null) {
        whole.set(&key, value);
    }
}

fn append(so_far: &mut Json, piece: Json) {
    match (so_far, piece) {
        (_, Json::Null) => {}
        (Json::Text(text), Json::Text(more)) => *text += &more,
        (Json::List(items), Json::List(more)) => items.extend(more),
        (so_far, Json::Object(more)) => {
            for (key, piece) in more {
                let field = so_far.entry(&key);
                if field.is_blank() || !REPEATED.contains(&&*key) {
                    append(field, piece);
                }
            }
        }
        (so_far, piece) => *so_far = piece,
    }
}

fn index(piece: &mut Json) -> Option<u64> {
    piece.take("index")?.as_u64()
}

fn completion(chunks: Vec<Json>) -> Result<Option<Json>, String> {
    let (mut whole, mut choices) = (object! {}, BTreeMap::<_, (Json, BTreeMap<u64, Json>)>::new());
    for mut chunk in chunks {
        for mut piece in chunk.take_list("choices").unwrap_or_default() {
            let (choice, calls) = choices.entry(index(&mut piece).unwrap_or(0)).or_default();
            for mut call in piece.take_list("delta.tool_calls").unwrap_or_default() {
                // Some servers send each call whole, and without an index.
                let at = index(&mut call).unwrap_or(calls.len() as u64);
                let so_far = calls.entry(at).or_default();
                if !so_far["id"].is_blank() && !call["id"].is_blank() && so_far["id"] != call["id"] {
                    return Err("two tool calls with one index".to_owned());
                }
                call.take_if("function.name", |name| *name == so_far["function"]["name"]);
                append(so_far, call);
            }
            append(choice.entry("message"), piece.take("delta").unwrap_or_default());
            append(choice.entry("logprobs"), piece.take("logprobs").unwrap_or_default());
            update(choice, piece);
        }
        chunk.take("obfuscation");
        update(&mut whole, chunk);
    }
    let choices = choices.into_iter().map(|(at, (mut choice, calls))| {
        let message = choice.entry("message");
        message.set("role", "assistant");
        if !calls.is_empty() {
            message.set("tool_calls", calls.into_values().collect::<Vec<_>>());
            message.take_if("content", Json::is_blank);
        }
        message.entry("content");
        choice["finish_reason"].is_text().then(|| choice.with("index", at))
    });
    let choices = choices.collect::<Option<Vec<_>>>().filter(|choices| !choices.is_empty());
    Ok(choices.map(|choices| whole.with("object", "chat.completion").with("choices", choices)))
}

fn response(events: Vec<Json>) -> Option<Json> {
    let mut items = Vec::new();
    for mut event in events {
        match event["type"].as_str() {
            Some("response.output_item.done") => items.extend(event.take("item")),
            Some("response.completed" | "response.incomplete" | "response.failed") => {
                // Some servers do not repeat the items at the end.
                let whole = event.take("response")?;
                return Some(if whole["output"].is_blank() { whole.with("output", items) } else { whole });
            }
            _ => {}
        }
    }
    None
}

fn message(events: Vec<Json>) -> Result<Option<Json>, String> {
    let (mut whole, mut blocks) = (object! {}, BTreeMap::<_, Json>::new());
    for mut event in events {
        let mut take = |key| event.take(key).unwrap_or_default();
        let (kind, at) = (take("type"), take("index").as_u64());
        match kind.as_str().unwrap_or_default() {
            "message_start" => whole = take("message"),
            "content_block_start" => _ = blocks.insert(at, take("content_block")),
            "content_block_delta" => {
                let (block, mut delta) = (blocks.entry(at).or_default(), take("delta"));
                delta.take("type");
                delta.take("citation").into_iter().for_each(|it| block.entry("citations").push(it));
                append(block, delta);
            }
            "message_delta" => {
                update(&mut whole, take("delta"));
                update(whole.entry("usage"), take("usage"));
            }
            "message_stop" => {
                let finished = blocks.into_values().map(|mut block| match block.take_text("partial_json") {
                    Some(input) if !input.is_empty() => Some(block.with("input", Json::parse(&input)?)),
                    _ => Some(block),
                });
                let content: Vec<_> =
                    finished.collect::<Option<_>>().ok_or("a tool call that is cut short")?;
                return Ok(Some(whole.with("content", content)));
            }
            _ => {}
        }
    }
    Ok(None)
}
