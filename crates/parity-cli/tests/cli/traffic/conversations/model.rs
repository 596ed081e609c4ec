//! A conversation of three requests, in each API, and an upstream that answers it in Chat Completions.

use serde_json::{Value, json};

use crate::project::Project;
use crate::traffic::http::{Upstream, reply};

const PROMPT: &str = "One.\nTwo.\nThe third line is long enough for a prompt to be shown by its lines.\n";

pub(crate) fn upstream() -> Upstream {
    Upstream::raw(|asked, stream| {
        let call = |id: &str, name: &str, arguments: &str| json!({ "id": id, "type": "function", "function": { "name": name, "arguments": arguments } });
        let request: Value = serde_json::from_slice(&asked.body).unwrap();
        let said = request["messages"].as_array().unwrap().iter().filter(|it| it["role"] == "assistant");
        let (text, calls) = match said.count() {
            0 => (
                json!("Let me look."),
                json!([
                    call("c1", "read_file", r#"{"path": "a"}"#),
                    call("c2", "search", r#"{"title": "b"}"#)
                ]),
            ),
            1 => (Value::Null, json!([call("c3", "read_file", r#"{"path": "c"}"#)])),
            _ => (json!("All done, at last."), Value::Null),
        };
        let reason = if calls.is_null() { "stop" } else { "tool_calls" };
        let message = json!({ "role": "assistant", "content": text, "tool_calls": calls, "refusal": null, "annotations": [] });
        let body = json!({
            "id": format!("chatcmpl-{}", asked.index), "object": "chat.completion", "created": 1, "model": "m",
            "choices": [{ "index": 0, "message": message, "finish_reason": reason, "logprobs": null }],
            "usage": { "prompt_tokens": 120, "completion_tokens": 30, "total_tokens": 150, "prompt_tokens_details": { "cached_tokens": 100 } },
        });
        reply(stream, 200, "content-type: application/json\r\n", body.to_string().as_bytes());
    })
}

fn schema(parameter: &str) -> Value {
    json!({ "type": "object", "properties": { parameter: { "type": "string" } } })
}

fn bodies(head: &Value, list: &str, steps: [Vec<Value>; 3]) -> Vec<Value> {
    let body = |count: usize| {
        let mut body = head.clone();
        body[list] = steps[..count].concat().into();
        body
    };
    (1..=3).map(body).collect()
}

pub(super) fn chat() -> Vec<Value> {
    let tool = |name: &str, parameter| json!({ "type": "function", "function": { "name": name, "parameters": schema(parameter) } });
    let call = |id: &str, name: &str, arguments: Value| json!({ "id": id, "type": "function", "function": { "name": name, "arguments": arguments.to_string() } });
    let result = |id: &str| json!({ "role": "tool", "tool_call_id": id, "content": format!("result {id}") });
    let head = json!({ "model": "m", "temperature": 0.2, "tools": [tool("read_file", "path"), tool("search", "title")] });
    let calls =
        [call("c1", "read_file", json!({ "path": "a" })), call("c2", "search", json!({ "title": "b" }))];
    let steps = [
        vec![json!({ "role": "system", "content": PROMPT }), json!({ "role": "user", "content": "Go" })],
        vec![
            json!({ "role": "assistant", "content": "Let me look.", "tool_calls": calls }),
            result("c1"),
            result("c2"),
        ],
        vec![
            json!({ "role": "assistant", "tool_calls": [call("c3", "read_file", json!({ "path": "c" }))] }),
            result("c3"),
        ],
    ];
    bodies(&head, "messages", steps)
}

pub(super) fn responses() -> Vec<Value> {
    let tool =
        |name: &str, parameter| json!({ "type": "function", "name": name, "parameters": schema(parameter) });
    let call = |id: &str, name: &str, arguments: Value| json!({ "type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string() });
    let result =
        |id: &str| json!({ "type": "function_call_output", "call_id": id, "output": format!("result {id}") });
    let tools = [tool("read_file", "path"), tool("search", "title")];
    let head = json!({ "model": "m", "temperature": 0.2, "instructions": PROMPT, "tools": tools });
    let steps = [
        vec![json!({ "role": "user", "content": "Go" })],
        vec![
            json!({ "role": "assistant", "content": "Let me look." }),
            call("c1", "read_file", json!({ "path": "a" })),
            call("c2", "search", json!({ "title": "b" })),
            result("c1"),
            result("c2"),
        ],
        vec![call("c3", "read_file", json!({ "path": "c" })), result("c3")],
    ];
    bodies(&head, "input", steps)
}

/// It stops at the first reply that is no success, and prints whether the last has the answer.
pub(super) fn script(path: &str, bodies: &[Value]) -> String {
    let each = bodies
        .iter()
        .map(|body| format!("ask POST {path} '{body}' >tmp/reply; grep -q ^200 tmp/reply || exit 1\n"));
    each.collect::<String>() + "grep -c 'last' tmp/reply"
}

/// Legacy speaks Chat Completions, and has been recorded.
pub(super) fn recorded(upstream: &Upstream, keys: &str) -> Project {
    let legacy = script("/chat/completions", &chat());
    upstream.twins(&legacy).config(&(upstream.service(keys) + "reruns: 0")).recorded()
}
