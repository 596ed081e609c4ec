//! An agent's requests of about 2 KB: as a hand-written loop sends them, and as an SDK does in another API.

use serde_json::{Value, json};

/// The path and the body. `client` is `loop`, `responses` or `messages`, and may end in `-stream`.
pub(crate) fn request(client: &str, number: usize) -> (&'static str, Value) {
    let [instructions, task, result] = [("Rule. ", 80), ("Task. ", 30), ("Line. ", 80)]
        .map(|(word, count)| format!("{number} {}", word.repeat(count)));
    let arguments = json!({ "path": "a.txt" });
    let tools = |key: &str, is_strict: bool| {
        ["read_file", "search", "write_note"].map(|name| {
            let mut schema = json!({ "type": "object", "properties": { "path": { "type": "string" } }, "required": ["path"] });
            let mut tool = json!({ "name": name, "description": "Does one thing with a file." });
            if is_strict {
                (schema["title"], schema["additionalProperties"]) = (name.into(), false.into());
                (schema["properties"]["path"]["title"], tool["strict"]) = ("Path".into(), true.into());
            }
            tool[key] = schema;
            tool
        })
    };
    let (path, mut body) = match client.trim_end_matches("-stream") {
        "responses" => {
            let mut tools = tools("parameters", true);
            tools.iter_mut().for_each(|tool| tool["type"] = "function".into());
            let input = json!([
                { "role": "user", "content": task },
                { "type": "function_call", "id": "fc_1", "status": "completed", "call_id": "c", "name": "read_file", "arguments": arguments.to_string() },
                { "type": "function_call_output", "call_id": "c", "output": result },
            ]);
            (
                "/responses",
                json!({ "instructions": instructions, "input": input, "tools": tools, "include": [], "max_output_tokens": 99 }),
            )
        }
        "messages" => {
            let messages = json!([
                { "role": "user", "content": task },
                { "role": "assistant", "content": [{ "type": "tool_use", "id": "c", "name": "read_file", "input": arguments }] },
                { "role": "user", "content": [{ "type": "tool_result", "tool_use_id": "c", "content": result }] },
            ]);
            (
                "/messages",
                json!({ "system": instructions, "messages": messages, "tools": tools("input_schema", false), "max_tokens": 99 }),
            )
        }
        _ => {
            let call = json!({ "id": "c", "type": "function", "function": { "name": "read_file", "arguments": arguments.to_string() } });
            let messages = json!([
                { "role": "system", "content": instructions },
                { "role": "user", "content": task },
                { "role": "assistant", "tool_calls": [call] },
                { "role": "tool", "tool_call_id": "c", "content": result },
            ]);
            let tools =
                tools("parameters", false).map(|tool| json!({ "type": "function", "function": tool }));
            ("/chat/completions", json!({ "messages": messages, "tools": tools, "max_tokens": 99 }))
        }
    };
    (body["model"], body["stream"]) = ("m".into(), client.ends_with("-stream").into());
    (path, body)
}
