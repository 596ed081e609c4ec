//! Reads a model's text, tool calls and token counts from a reply.

use std::collections::BTreeMap;

use parity_config::cassette::Response;
use parity_conversation::Json;
use parity_conversation::reply::Usage;
use serde_json::Value;

use super::Turn;
use super::call::{Call, Kind};
use crate::events;

/// `None` for a reply that is not a model's.
pub(crate) fn read(response: &Response) -> Option<Turn> {
    let body = str::from_utf8(&response.body).ok().filter(|_| response.status < 300)?;
    let mut reader = Reader::default();
    match serde_json::from_str(body) {
        Ok(whole) => reader.take(&whole),
        Err(_) => events::payloads(body).for_each(|event| reader.take(&event)),
    }
    let Reader { turn, parts } = reader;
    let calls: Vec<_> = parts.into_values().filter_map(Part::call).collect();
    (turn.is_whole || !calls.is_empty()).then_some(Turn { calls, ..turn })
}

#[derive(Default)]
struct Reader {
    turn: Turn,
    /// By their place in the reply, since a stream may fill several at once.
    parts: BTreeMap<(u64, u64), Part>,
}

/// What may be a call, as far as it has come.
enum Part {
    /// An entry of a chat completion's `tool_calls`.
    Chat(Value),
    /// A chat completion's single `function_call`.
    Function(Value),
    /// A block of Anthropic's or an output item of OpenAI's, and the input that was streamed after it.
    Block(Value, String),
    /// An output item that a stream gave, and that its last event does not repeat.
    Streamed(Value),
}

impl Part {
    fn call(self) -> Option<Call> {
        match self {
            Self::Chat(call) => Some(Call::of_chat(&call)),
            Self::Function(function) => Some(Call::named(&function, Kind::Other)),
            Self::Block(block, streamed) => Call::of_block(&block, streamed),
            Self::Streamed(item) => Some(Call { kind: Kind::Other, ..Call::of_block(&item, String::new())? }),
        }
    }
}

impl Reader {
    /// Takes a whole reply, or one event of a stream.
    fn take(&mut self, value: &Value) {
        let place = (0, value["index"].as_u64().unwrap_or(0));
        match (text(&value["type"]), text(&value["object"])) {
            ("message_start", _) => return self.take(&value["message"]),
            ("response.completed" | "response.incomplete", _) => return self.take(&value["response"]),
            // A program may act on it at once, whatever becomes of the stream.
            ("response.output_item.done", _) if value["item"]["type"] != "message" => {
                let at = value["output_index"].as_u64().unwrap_or(self.parts.len() as u64);
                self.parts.insert((1, at), Part::Streamed(value["item"].clone()));
                return;
            }
            ("message", _) if value["role"] == "assistant" => {
                items(&value["content"]).for_each(|(at, block)| self.block((0, at), block))
            }
            ("content_block_start", _) => self.block(place, &value["content_block"]),
            ("content_block_delta", _) => {
                self.turn.text += text(&value["delta"]["text"]);
                if let Some(Part::Block(_, streamed)) = self.parts.get_mut(&place) {
                    *streamed += text(&value["delta"]["partial_json"]);
                }
            }
            ("message_delta", _) => {}
            (_, "response") => {
                if value["output"].get(0).is_some() {
                    self.parts.retain(|_, part| !matches!(part, Part::Streamed(_)));
                }
                items(&value["output"]).for_each(|(at, item)| self.block((0, at), item))
            }
            _ if value["choices"].is_array() => {
                items(&value["choices"]).for_each(|(_, choice)| self.choice(choice))
            }
            _ => return,
        }
        self.turn.is_whole = true;
        self.usage(&value["usage"]);
    }

    fn choice(&mut self, choice: &Value) {
        let message = if choice["delta"].is_object() { &choice["delta"] } else { &choice["message"] };
        self.turn.text += text(&message["content"]);
        self.turn.text += text(&choice["text"]);
        let mut add = |at: u64, blank: fn(Value) -> Part, piece: &Value| {
            let part =
                self.parts.entry((choice["index"].as_u64().unwrap_or(0), at)).or_insert(blank(Value::Null));
            if let Part::Chat(so_far) | Part::Function(so_far) = part {
                append(so_far, piece);
            }
        };
        for (at, call) in items(&message["tool_calls"]) {
            add(call["index"].as_u64().unwrap_or(at), Part::Chat, call);
        }
        if message["function_call"].is_object() {
            add(u64::MAX, Part::Function, &message["function_call"]);
        }
    }

    fn block(&mut self, place: (u64, u64), block: &Value) {
        match text(&block["type"]) {
            "text" | "output_text" => self.turn.text += text(&block["text"]),
            "message" => items(&block["content"]).for_each(|(_, part)| self.block(place, part)),
            _ => _ = self.parts.insert(place, Part::Block(block.clone(), String::new())),
        }
    }

    /// A stream's later counts include its earlier ones.
    fn usage(&mut self, usage: &Value) {
        let usage = Usage::read(&Json::parse(&usage.to_string()).unwrap_or_default());
        let turn = &mut self.turn;
        turn.input_tokens = turn.input_tokens.max(usage.input);
        turn.cached_tokens = turn.cached_tokens.max(usage.cache_read);
        turn.output_tokens = turn.output_tokens.max(usage.output);
    }
}

/// Adds a piece of a streamed object to it. Each piece may repeat its `type`.
fn append(so_far: &mut Value, piece: &Value) {
    match (so_far, piece) {
        (_, Value::Null) => {}
        (Value::String(text), Value::String(more)) => *text += more,
        (Value::Object(fields), Value::Object(more)) => {
            for (name, piece) in more {
                let field = fields.entry(name).or_insert(Value::Null);
                if name != "type" || field.is_null() {
                    append(field, piece);
                }
            }
        }
        (so_far, piece) => *so_far = piece.clone(),
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> impl Iterator<Item = (u64, &Value)> {
    (0..).zip(value.as_array().into_iter().flatten())
}
