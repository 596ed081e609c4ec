//! Reads a whole reply for another API. What the model said and the other API cannot say is an error.
//!
//! The fields around it, such as `system_fingerprint`, are the server's own, and are left out.

use super::{Part, Reply, Stop, Usage};
use crate::Dialect;
use crate::json::Json;

/// These say nothing that the rest of the reply does not.
const LABELS: [&str; 5] = ["type", "role", "id", "status", "index"];
/// Of the fields around what the model said, these are part of the answer.
const SAID_BESIDE: [&str; 3] = ["error", "citations", "search_results"];

/// An error completes "it has …".
pub(super) fn reply(dialect: Dialect, mut whole: Json) -> Result<Reply, String> {
    for holder in whole["choices"].items().iter().chain([&whole]) {
        if let Some(key) = SAID_BESIDE.into_iter().find(|key| !holder[*key].is_blank()) {
            return Err(format!("the field `{key}`"));
        }
    }
    let (parts, stop) = match dialect {
        Dialect::Chat => completion(&mut whole)?,
        Dialect::Responses => response(&mut whole)?,
        Dialect::Messages => message(&mut whole)?,
    };
    Ok(Reply {
        id: whole.take_text("id").unwrap_or_default(),
        created: whole["created"].as_u64().or(whole["created_at"].as_u64()),
        model: whole.take("model").unwrap_or_default(),
        usage: Usage::read(&whole["usage"]),
        parts,
        stop,
    })
}

fn nothing_left(rest: &Json) -> Result<(), String> {
    let left =
        rest.members().iter().find(|(key, value)| !value.is_blank() && !LABELS.contains(&key.as_str()));
    left.map_or(Ok(()), |(key, _)| Err(format!("the field `{key:.40}`")))
}

fn text(holder: &mut Json, path: &str) -> Result<String, String> {
    holder.take_text(path).ok_or_else(|| format!("no text in `{path}`"))
}

fn list(holder: &mut Json, path: &str) -> Result<Vec<Json>, String> {
    holder.take_list(path).ok_or_else(|| format!("no list in `{path}`"))
}

fn unknown(what: &str, kind: &Json) -> String {
    format!("{what} `{:.40}`", kind.as_str().unwrap_or("null"))
}

fn call(mut call: Json, [id, name]: [&str; 2], arguments: String) -> Result<Part, String> {
    let part = Part::Call { id: text(&mut call, id)?, name: text(&mut call, name)?, arguments };
    call.take_if("caller.type", |caller| *caller == "direct");
    nothing_left(&call).map(|()| part)
}

fn completion(whole: &mut Json) -> Result<(Vec<Part>, Stop), String> {
    let choices = <[Json; 1]>::try_from(list(whole, "choices")?);
    let [mut choice] = choices.map_err(|choices| format!("{} choices", choices.len()))?;
    let mut message = choice.take_if("message", Json::is_object).ok_or("no `message`")?;
    let mut parts = Vec::from_iter(message.take_text("content").map(Part::Text));
    parts.extend(message.take_text("refusal").filter(|it| !it.is_empty()).map(Part::Refusal));
    for mut one in message.take_list("tool_calls").unwrap_or_default() {
        if !one["function"].is_object() {
            return Err(unknown("a tool call of the type", &one["type"]));
        }
        let arguments = text(&mut one, "function.arguments")?;
        parts.push(call(one, ["id", "function.name"], arguments)?);
    }
    // Some servers write an empty text beside the calls, where others write none.
    if parts.len() > 1 {
        parts.retain(|part| !matches!(part, Part::Text(text) if text.is_empty()));
    }
    nothing_left(&message.with("logprobs", &choice["logprobs"]))?;
    let stop = match choice["finish_reason"].as_str() {
        Some("stop" | "tool_calls") | None => Stop::Finished,
        Some("length") => Stop::Length,
        Some("content_filter") => Stop::Filter,
        Some(_) => return Err(unknown("the finish reason", &choice["finish_reason"])),
    };
    Ok((parts, stop))
}

fn response(whole: &mut Json) -> Result<(Vec<Part>, Stop), String> {
    let stop = match (whole["status"].as_str(), whole["incomplete_details"]["reason"].as_str()) {
        (Some("completed") | None, _) => Stop::Finished,
        (Some("incomplete"), Some("max_output_tokens")) => Stop::Length,
        (Some("incomplete"), Some("content_filter")) => Stop::Filter,
        _ => return Err(unknown("the status", &whole["status"])),
    };
    let mut parts = Vec::new();
    for mut item in list(whole, "output")? {
        match item["type"].as_str() {
            Some("function_call") => {
                let arguments = text(&mut item, "arguments")?;
                parts.push(call(item, ["call_id", "name"], arguments)?);
            }
            Some("message") => {
                for mut part in list(&mut item, "content")? {
                    parts.push(match part["type"].as_str() {
                        Some("output_text") => Part::Text(text(&mut part, "text")?),
                        Some("refusal") => Part::Refusal(text(&mut part, "refusal")?),
                        _ => return Err(unknown("content of the type", &part["type"])),
                    });
                    nothing_left(&part)?;
                }
                item.take_if("phase", |phase| *phase == "final_answer");
                nothing_left(&item)?;
            }
            // Unless it is asked for, it holds nothing.
            Some("reasoning") if nothing_left(&item).is_ok() => {}
            _ => return Err(unknown("an item of the type", &item["type"])),
        }
    }
    Ok((parts, stop))
}

fn message(whole: &mut Json) -> Result<(Vec<Part>, Stop), String> {
    let stop = match whole["stop_reason"].as_str() {
        Some("end_turn" | "tool_use" | "stop_sequence") | None => Stop::Finished,
        Some("max_tokens") => Stop::Length,
        Some("refusal") => Stop::Filter,
        Some(_) => return Err(unknown("the stop reason", &whole["stop_reason"])),
    };
    let parts = list(whole, "content")?.into_iter().map(|mut block| match block["type"].as_str() {
        Some("text") => {
            let part = Part::Text(text(&mut block, "text")?);
            nothing_left(&block).map(|()| part)
        }
        Some("tool_use") => {
            let input = block.take_if("input", Json::is_object).ok_or("a tool call without an `input`")?;
            call(block, ["id", "name"], input.to_string())
        }
        _ => Err(unknown("a block of the type", &block["type"])),
    });
    Ok((parts.collect::<Result<_, _>>()?, stop))
}
