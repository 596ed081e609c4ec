//! Reads a model's text, tool calls and token counts from a reply.

use std::collections::BTreeMap;

use parity_model::cassette::Response;
use parity_model::scenario::ToolCall;
use serde_json::Value;

use super::Turn;
use crate::events;

/// `None` for a reply that is not a model's.
pub(crate) fn read(response: &Response) -> Option<Turn> {
    let body = str::from_utf8(&response.body).ok().filter(|_| response.status < 300)?;
    let mut reader = Reader::default();
    match serde_json::from_str(body) {
        Ok(whole) => reader.take(&whole),
        Err(_) => events::payloads(body).for_each(|event| reader.take(&event)),
    }
    let finished = |mut call: ToolCall| {
        call.arguments.push_str(if call.arguments.is_empty() { "{}" } else { "" });
        call
    };
    reader
        .is_a_turn
        .then(|| Turn { calls: reader.calls.into_values().map(finished).collect(), ..reader.turn })
}

#[derive(Default)]
struct Reader {
    turn: Turn,
    /// By their place in the reply, since a stream may fill several at once.
    calls: BTreeMap<(u64, u64), ToolCall>,
    is_a_turn: bool,
}

impl Reader {
    /// Takes a whole reply, or one event of a stream.
    fn take(&mut self, value: &Value) {
        let place = (0, value["index"].as_u64().unwrap_or(0));
        match (text(&value["type"]), text(&value["object"])) {
            ("message_start", _) => return self.take(&value["message"]),
            ("response.completed" | "response.incomplete", _) => return self.take(&value["response"]),
            ("message", _) if value["role"] == "assistant" => {
                items(&value["content"]).for_each(|(at, block)| self.block((0, at), block))
            }
            ("content_block_start", _) => self.block(place, &value["content_block"]),
            ("content_block_delta", _) => {
                self.turn.text += text(&value["delta"]["text"]);
                self.calls
                    .entry(place)
                    .and_modify(|call| call.arguments += text(&value["delta"]["partial_json"]));
            }
            ("message_delta", _) => {}
            (_, "response") => items(&value["output"]).for_each(|(at, item)| self.block((0, at), item)),
            _ if value["choices"].is_array() => {
                items(&value["choices"]).for_each(|(_, choice)| self.choice(choice))
            }
            _ => return,
        }
        self.is_a_turn = true;
        self.usage(&value["usage"]);
    }

    fn choice(&mut self, choice: &Value) {
        let message = if choice["delta"].is_object() { &choice["delta"] } else { &choice["message"] };
        self.turn.text += text(&message["content"]);
        self.turn.text += text(&choice["text"]);
        for (at, call) in items(&message["tool_calls"]) {
            let so_far =
                self.call((choice["index"].as_u64().unwrap_or(0), call["index"].as_u64().unwrap_or(at)));
            so_far.name += text(&call["function"]["name"]);
            so_far.arguments += text(&call["function"]["arguments"]);
        }
    }

    /// A block of Anthropic's, or an output item of OpenAI's.
    fn block(&mut self, place: (u64, u64), block: &Value) {
        let arguments = match text(&block["type"]) {
            "text" | "output_text" => return self.turn.text += text(&block["text"]),
            "message" => return items(&block["content"]).for_each(|(_, part)| self.block(place, part)),
            "function_call" => text(&block["arguments"]).to_owned(),
            // In a stream it is empty here, and comes in pieces later.
            "tool_use" => Some(block["input"].to_string()).filter(|input| input != "{}").unwrap_or_default(),
            _ => return,
        };
        *self.call(place) = ToolCall { name: text(&block["name"]).to_owned(), arguments };
    }

    fn call(&mut self, place: (u64, u64)) -> &mut ToolCall {
        self.calls.entry(place).or_insert_with(|| ToolCall { name: String::new(), arguments: String::new() })
    }

    /// A stream's later counts include its earlier ones.
    fn usage(&mut self, usage: &Value) {
        let count = |names: &[&str]| {
            names.iter().filter_map(|name| usage.pointer(name)?.as_u64()).fold(0, u64::saturating_add)
        };
        // Anthropic counts cached tokens beside the others, and OpenAI among them.
        let input = count(&[
            "/prompt_tokens",
            "/input_tokens",
            "/cache_read_input_tokens",
            "/cache_creation_input_tokens",
        ]);
        let cached = count(&[
            "/prompt_tokens_details/cached_tokens",
            "/input_tokens_details/cached_tokens",
            "/cache_read_input_tokens",
        ]);
        let turn = &mut self.turn;
        (turn.input_tokens, turn.cached_tokens) =
            (turn.input_tokens.max(input), turn.cached_tokens.max(cached));
        turn.output_tokens = turn.output_tokens.max(count(&["/completion_tokens", "/output_tokens"]));
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> impl Iterator<Item = (u64, &Value)> {
    (0..).zip(value.as_array().into_iter().flatten())
}
