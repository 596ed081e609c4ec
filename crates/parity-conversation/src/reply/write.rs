//! Writes a whole reply, with every field that its API's description requires.

use super::{Part, Reply, Stop};
use crate::Dialect;
use crate::json::{Json, NONE, object};

/// 2020-01-01.
const CREATED: u64 = 1_577_836_800;

/// An error completes "it has …".
pub(super) fn whole(reply: &Reply, dialect: Dialect, number: usize) -> Result<Json, String> {
    let whole = match dialect {
        Dialect::Chat => completion(reply)?,
        Dialect::Responses => response(reply, number),
        Dialect::Messages => message(reply)?,
    };
    Ok(whole.with("id", &*reply.id).with("model", &reply.model).with("usage", reply.usage.write(dialect)))
}

fn completion(reply: &Reply) -> Result<Json, String> {
    let mut message = object! { "role": "assistant", "content": Json::Null };
    for part in &reply.parts {
        let (field, text) = match part {
            Part::Call { id, name, arguments } => {
                let function = object! { "name": &**name, "arguments": &**arguments };
                message
                    .entry("tool_calls")
                    .push(object! { "id": &**id, "type": "function", "function": function });
                continue;
            }
            _ if message["tool_calls"].is_list() => return Err("text after a tool call".to_owned()),
            Part::Text(text) => ("content", text),
            Part::Refusal(text) => ("refusal", text),
        };
        message.set(field, message[field].as_str().unwrap_or_default().to_owned() + text);
    }
    let reason = match reply.stop {
        Stop::Finished if message["tool_calls"].is_list() => "tool_calls",
        Stop::Finished => "stop",
        Stop::Length => "length",
        Stop::Filter => "content_filter",
    };
    let choice = object! { "index": 0, "message": message, "finish_reason": reason, "logprobs": Json::Null };
    Ok(
        object! { "object": "chat.completion", "created": reply.created.unwrap_or(CREATED), "choices": vec![choice] },
    )
}

fn response(reply: &Reply, number: usize) -> Json {
    let (mut output, mut messages, mut calls) = (Vec::<Json>::new(), 0.., 0..);
    let id_of = |kind: &str, at: Option<usize>| format!("{kind}_{number}_{}", at.unwrap_or_default());
    for part in &reply.parts {
        let part = match part {
            Part::Call { id, name, arguments } => {
                output.push(object! {
                    "type": "function_call", "id": id_of("fc", calls.next()), "call_id": &**id,
                    "name": &**name, "arguments": &**arguments, "status": "completed",
                });
                continue;
            }
            Part::Text(text) => {
                object! { "type": "output_text", "text": &**text, "annotations": NONE, "logprobs": NONE }
            }
            Part::Refusal(text) => object! { "type": "refusal", "refusal": &**text },
        };
        let mut message = output.pop_if(|last| last["type"] == "message").unwrap_or_else(|| {
            object! { "type": "message", "id": id_of("msg", messages.next()), "role": "assistant", "status": "completed" }
        });
        message.entry("content").push(part);
        output.push(message);
    }
    let lack = match reply.stop {
        Stop::Finished => None,
        Stop::Length => Some("max_output_tokens"),
        Stop::Filter => Some("content_filter"),
    };
    object! {
        "object": "response", "created_at": reply.created.unwrap_or(CREATED), "output": output,
        "status": if lack.is_some() { "incomplete" } else { "completed" },
        "incomplete_details": lack.map(|reason| object! { "reason": reason }),
        "error": Json::Null, "instructions": Json::Null, "metadata": object! {}, "temperature": Json::Null, "top_p": Json::Null,
        "parallel_tool_calls": true, "tool_choice": "auto", "tools": NONE,
    }
}

fn message(reply: &Reply) -> Result<Json, String> {
    let blocks = reply.parts.iter().map(|part| match part {
        Part::Text(text) => Ok(object! { "type": "text", "text": &**text }),
        Part::Refusal(_) => Err("a refusal"),
        Part::Call { id, name, arguments } => {
            // A script may give broken arguments on purpose.
            let input = Json::parse(arguments).or_else(|| super::arguments(arguments));
            Ok(object! { "type": "tool_use", "id": &**id, "name": &**name, "input": input.unwrap_or(arguments.as_str().into()) })
        }
    });
    let content: Vec<_> = blocks.collect::<Result<_, _>>()?;
    let reason = match reply.stop {
        Stop::Finished if content.iter().any(|block| block["type"] == "tool_use") => "tool_use",
        Stop::Finished => "end_turn",
        Stop::Length => "max_tokens",
        Stop::Filter => "refusal",
    };
    Ok(
        object! { "type": "message", "role": "assistant", "content": content, "stop_reason": reason, "stop_sequence": Json::Null },
    )
}
