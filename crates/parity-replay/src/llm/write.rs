//! Writes a scripted turn as the API that was called would, streamed if the request asks for that.

use parity_config::cassette::{Body, Request};
use parity_config::scenario::ToolCall;
use serde_json::{Value, json};

/// A usual rule of thumb, which makes a longer prompt count for more.
const BYTES_A_TOKEN: usize = 4;
/// 2020-01-01.
const CREATED: u64 = 1_577_836_800;

struct Writer<'a> {
    asked: Value,
    text: Option<&'a str>,
    calls: &'a [ToolCall],
    number: usize,
    input_tokens: usize,
    output_tokens: usize,
}

/// Whether it is a stream, and the body.
pub(crate) fn write(
    request: &Request,
    text: Option<&str>,
    calls: &[ToolCall],
    number: usize,
) -> (bool, String) {
    let asked = if let Body::Json(json) = &request.body { json.as_str() } else { "" };
    let said = text.map_or(0, str::len)
        + calls.iter().map(|call| call.name.len() + call.arguments.len()).sum::<usize>();
    let [input_tokens, output_tokens] = [asked.len(), said].map(|bytes| bytes.div_ceil(BYTES_A_TOKEN));
    let writer = Writer {
        asked: serde_json::from_str(asked).unwrap_or_default(),
        text,
        calls,
        number,
        input_tokens,
        output_tokens,
    };
    let is_stream = writer.asked["stream"] == true;
    // Anthropic's client drops an event that has no `event:` line.
    let named = |events: Vec<Value>| {
        events
            .iter()
            .map(|event| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap_or_default()))
            .collect()
    };
    let body = match (request.path.rsplit('/').next(), is_stream) {
        (Some("messages"), false) => writer.message(true).to_string(),
        (Some("messages"), true) => named(writer.message_events()),
        (Some("responses"), false) => writer.response(true).to_string(),
        (Some("responses"), true) => named(writer.response_events()),
        (_, false) => writer.completion().to_string(),
        (_, true) => writer
            .completion_chunks()
            .iter()
            .map(|chunk| format!("data: {chunk}\n\n"))
            .chain(["data: [DONE]\n\n".to_owned()])
            .collect(),
    };
    (is_stream, body)
}

/// A word at a time, so that a client which loses pieces shows it.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive([' ', ','])
}

impl Writer<'_> {
    fn id(&self, kind: &str, index: usize) -> String {
        format!("{kind}_{}_{index}", self.number)
    }

    fn chat(&self, object: &str, choices: Value) -> Value {
        json!({ "id": self.id("chatcmpl", 0), "object": object, "created": CREATED, "model": self.asked["model"], "choices": choices })
    }

    fn chat_usage(&self) -> Value {
        json!({ "prompt_tokens": self.input_tokens, "completion_tokens": self.output_tokens, "total_tokens": self.input_tokens + self.output_tokens })
    }

    fn chat_call(&self, index: usize, arguments: &str) -> Value {
        json!({ "id": self.id("call", index), "type": "function", "function": { "name": self.calls[index].name, "arguments": arguments } })
    }

    fn finish_reason(&self) -> &'static str {
        if self.calls.is_empty() { "stop" } else { "tool_calls" }
    }

    fn completion(&self) -> Value {
        let mut message = json!({ "role": "assistant", "content": self.text });
        if !self.calls.is_empty() {
            message["tool_calls"] = self
                .calls
                .iter()
                .enumerate()
                .map(|(index, call)| self.chat_call(index, &call.arguments))
                .collect();
        }
        let mut completion = self.chat(
            "chat.completion",
            json!([{ "index": 0, "message": message, "finish_reason": self.finish_reason() }]),
        );
        completion["usage"] = self.chat_usage();
        completion
    }

    fn completion_chunks(&self) -> Vec<Value> {
        let chunk = |delta: Value, finish: Option<&str>| {
            self.chat(
                "chat.completion.chunk",
                json!([{ "index": 0, "delta": delta, "finish_reason": finish }]),
            )
        };
        let mut chunks = vec![chunk(json!({ "role": "assistant" }), None)];
        chunks.extend(
            self.text.into_iter().flat_map(pieces).map(|piece| chunk(json!({ "content": piece }), None)),
        );
        for (index, call) in self.calls.iter().enumerate() {
            let mut opening = self.chat_call(index, "");
            opening["index"] = index.into();
            let rest = pieces(&call.arguments)
                .map(|piece| json!({ "index": index, "function": { "arguments": piece } }));
            chunks.extend(
                [opening].into_iter().chain(rest).map(|call| chunk(json!({ "tool_calls": [call] }), None)),
            );
        }
        chunks.push(chunk(json!({}), Some(self.finish_reason())));
        if self.asked["stream_options"]["include_usage"] == true {
            let mut last = self.chat("chat.completion.chunk", json!([]));
            last["usage"] = self.chat_usage();
            chunks.push(last);
        }
        chunks
    }

    /// Without `is_whole`, as they are when a stream opens them.
    fn blocks(&self, is_whole: bool) -> Vec<Value> {
        let text = self.text.map(|text| json!({ "type": "text", "text": if is_whole { text } else { "" } }));
        let calls = self.calls.iter().enumerate().map(|(index, call)| {
            let input = if is_whole {
                serde_json::from_str(&call.arguments).unwrap_or_else(|_| call.arguments.as_str().into())
            } else {
                json!({})
            };
            json!({ "type": "tool_use", "id": self.id("toolu", index), "name": call.name, "input": input })
        });
        text.into_iter().chain(calls).collect()
    }

    fn stop_reason(&self) -> &'static str {
        if self.calls.is_empty() { "end_turn" } else { "tool_use" }
    }

    fn message(&self, is_whole: bool) -> Value {
        json!({
            "id": self.id("msg", 0), "type": "message", "role": "assistant", "model": self.asked["model"],
            "content": if is_whole { self.blocks(true) } else { Vec::new() },
            "stop_reason": is_whole.then(|| self.stop_reason()), "stop_sequence": null,
            "usage": { "input_tokens": self.input_tokens, "output_tokens": if is_whole { self.output_tokens } else { 0 } },
        })
    }

    fn message_events(&self) -> Vec<Value> {
        let mut events = vec![json!({ "type": "message_start", "message": self.message(false) })];
        let of_text = self.text.map(|text| (text, "text_delta", "text"));
        let contents = of_text.into_iter().chain(
            self.calls.iter().map(|call| (call.arguments.as_str(), "input_json_delta", "partial_json")),
        );
        for (index, (block, (content, kind, field))) in
            self.blocks(false).into_iter().zip(contents).enumerate()
        {
            events.push(json!({ "type": "content_block_start", "index": index, "content_block": block }));
            events.extend(pieces(content).map(|piece| json!({ "type": "content_block_delta", "index": index, "delta": { "type": kind, field: piece } })));
            events.push(json!({ "type": "content_block_stop", "index": index }));
        }
        let delta = json!({ "stop_reason": self.stop_reason(), "stop_sequence": null });
        events.extend([json!({ "type": "message_delta", "delta": delta, "usage": { "output_tokens": self.output_tokens } }), json!({ "type": "message_stop" })]);
        events
    }

    fn output(&self, is_whole: bool) -> Vec<Value> {
        let status = if is_whole { "completed" } else { "in_progress" };
        let message = self.text.map(|text| {
            let content = Vec::from_iter(is_whole.then(|| output_text(text)));
            json!({ "type": "message", "id": self.id("msg", 0), "role": "assistant", "status": status, "content": content })
        });
        let calls = self.calls.iter().enumerate().map(|(index, call)| {
            let arguments = if is_whole { call.arguments.as_str() } else { "" };
            json!({ "type": "function_call", "id": self.id("fc", index), "call_id": self.id("call", index), "name": call.name, "arguments": arguments, "status": status })
        });
        message.into_iter().chain(calls).collect()
    }

    fn response(&self, is_whole: bool) -> Value {
        let usage = json!({
            "input_tokens": self.input_tokens, "output_tokens": self.output_tokens, "total_tokens": self.input_tokens + self.output_tokens,
            "input_tokens_details": { "cached_tokens": 0 }, "output_tokens_details": { "reasoning_tokens": 0 },
        });
        json!({
            "id": self.id("resp", 0), "object": "response", "created_at": CREATED, "model": self.asked["model"],
            "status": if is_whole { "completed" } else { "in_progress" }, "output": if is_whole { self.output(true) } else { Vec::new() },
            "parallel_tool_calls": true, "tool_choice": "auto", "tools": [], "usage": is_whole.then_some(usage),
        })
    }

    fn response_events(&self) -> Vec<Value> {
        let mut events = vec![json!({ "type": "response.created", "response": self.response(false) })];
        for (index, (opening, whole)) in self.output(false).into_iter().zip(self.output(true)).enumerate() {
            let about = |kind: &str, field: &str, value: Value| json!({ "type": format!("response.{kind}"), "item_id": whole["id"], "output_index": index, "content_index": 0, field: value });
            events.push(about("output_item.added", "item", opening));
            let (kind, field, content) = match whole["arguments"].as_str() {
                Some(arguments) => ("function_call_arguments", "arguments", arguments),
                None => {
                    events.push(about("content_part.added", "part", output_text("")));
                    ("output_text", "text", self.text.unwrap_or_default())
                }
            };
            events
                .extend(pieces(content).map(|piece| about(&format!("{kind}.delta"), "delta", piece.into())));
            events.extend([
                about(&format!("{kind}.done"), field, content.into()),
                about("output_item.done", "item", whole.clone()),
            ]);
        }
        events.push(json!({ "type": "response.completed", "response": self.response(true) }));
        events.iter_mut().zip(0u64..).for_each(|(event, number)| event["sequence_number"] = number.into());
        events
    }
}

fn output_text(text: &str) -> Value {
    json!({ "type": "output_text", "text": text, "annotations": [] })
}
