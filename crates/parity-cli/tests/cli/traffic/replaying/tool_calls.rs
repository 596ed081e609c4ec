//! Every kind of tool call in a model's reply is in `tool_calls`, streamed or not.

use serde_json::{Value, json};

use crate::traffic::http::Upstream;

/// The candidate asks nothing, so each of legacy's calls is listed as missing.
#[track_caller]
fn assert_calls(body: String, expected: &[Value]) {
    let project =
        Upstream::saying(move |_| body.clone()).pair("ask POST /model {} >/dev/null; echo hi", "echo hi");
    let run = project.recorded().run().exits(1);
    let differences = run.case()["differences"].as_array().unwrap().iter();
    let calls =
        differences.filter(|it| it["target"] == "tool_calls").map(|it| it["legacy"].as_str().unwrap());
    assert_eq!(calls.map(|call| serde_json::from_str(call).unwrap()).collect::<Vec<Value>>(), expected);
}

fn stream(events: impl IntoIterator<Item = Value>) -> String {
    events.into_iter().map(|event| format!("data: {event}\n\n")).collect()
}

fn call(name: &str, arguments: Value) -> Value {
    json!({ "name": name, "arguments": arguments })
}

#[test]
fn in_openais_responses() {
    let items = [
        json!({ "type": "reasoning", "id": "rs_1", "summary": [] }),
        json!({ "type": "function_call", "call_id": "c0", "name": "read", "arguments": "{\"a\":1}" }),
        json!({ "type": "custom_tool_call", "call_id": "c1", "name": "sql", "input": "select 1" }),
        json!({ "type": "shell_call", "call_id": "c2", "status": "completed", "action": { "commands": ["ls"] } }),
        json!({ "type": "apply_patch_call", "id": "a", "operation": { "type": "delete_file", "path": "a" } }),
        json!({ "type": "computer_call", "call_id": "c4", "action": { "type": "click", "x": 1 } }),
        json!({ "type": "mcp_call", "server_label": "wiki", "name": "find", "arguments": "{}", "output": "x" }),
        json!({ "type": "file_search_call", "id": "f", "queries": ["q"], "results": [] }),
        json!({ "type": "teleport", "id": "t", "to": "Mars" }),
        json!({ "type": "message", "role": "assistant", "content": [{ "type": "output_text", "text": "Hi" }] }),
    ];
    let expected = [
        call("read", json!({ "a": 1 })),
        call("sql", json!("select 1")),
        call("shell", json!({ "action": { "commands": ["ls"] } })),
        call("apply_patch", json!({ "operation": { "type": "delete_file", "path": "a" } })),
        call("computer", json!({ "action": { "type": "click", "x": 1 } })),
        json!({ "name": "find", "arguments": {}, "server": "wiki" }),
        call("file_search", json!({ "queries": ["q"] })),
        call("teleport", json!({ "to": "Mars" })),
    ];
    let response = |items: &[Value]| json!({ "object": "response", "output": items });
    assert_calls(response(&items).to_string(), &expected);
    for (ending, repeated) in [("completed", &items[..]), ("completed", &[]), ("failed", &[])] {
        let done = (0..).zip(&items).map(
            |(at, item)| json!({ "type": "response.output_item.done", "output_index": at, "item": item }),
        );
        let last = json!({ "type": format!("response.{ending}"), "response": response(repeated) });
        assert_calls(stream(done.chain([last])), &expected);
    }
}

#[test]
fn in_anthropics_messages() {
    let blocks = [
        json!({ "type": "thinking", "thinking": "Hm" }),
        json!({ "type": "tool_use", "id": "t", "name": "bash", "input": { "command": "ls" } }),
        json!({ "type": "server_tool_use", "id": "s", "name": "web_search", "input": { "query": "q" } }),
        json!({ "type": "web_search_tool_result", "tool_use_id": "s", "content": [] }),
        json!({ "type": "mcp_tool_use", "id": "m", "name": "find", "server_name": "wiki", "input": { "a": 1 } }),
        json!({ "type": "teleport_use", "id": "u", "name": "beam", "input": { "to": "Mars" } }),
    ];
    let expected = [
        call("bash", json!({ "command": "ls" })),
        call("web_search", json!({ "query": "q" })),
        json!({ "name": "find", "arguments": { "a": 1 }, "server": "wiki" }),
        call("teleport_use", json!({ "name": "beam", "input": { "to": "Mars" } })),
    ];
    assert_calls(json!({ "type": "message", "role": "assistant", "content": blocks }).to_string(), &expected);
    let events = (0..).zip(blocks).flat_map(|(index, mut block)| {
        let input = block.get_mut("input").map(|input| std::mem::replace(input, json!({})).to_string());
        let pieces = input.iter().flat_map(|input| input.split_inclusive(':'));
        let deltas: Vec<_> = pieces.map(|piece| json!({ "type": "content_block_delta", "index": index, "delta": { "partial_json": piece } })).collect();
        [json!({ "type": "content_block_start", "index": index, "content_block": block })].into_iter().chain(deltas)
    });
    assert_calls(stream(events), &expected);
}

#[test]
fn in_chat_completions() {
    let expected = [
        call("sql", json!("select 1")),
        call("teleport", json!({ "teleport": { "to": "Mars" } })),
        call("read", json!({ "a": 1 })),
    ];
    let message = |[name, input, to, function, arguments]: [&str; 5]| {
        let custom = json!({ "index": 0, "type": "custom", "custom": { "name": name, "input": input } });
        let unknown = json!({ "index": 1, "type": "teleport", "teleport": { "to": to } });
        json!({ "tool_calls": [custom, unknown], "function_call": { "name": function, "arguments": arguments } })
    };
    let whole = message(["sql", "select 1", "Mars", "read", "{\"a\":1}"]);
    assert_calls(json!({ "choices": [{ "message": whole }] }).to_string(), &expected);
    let pieces = [["sql", "sel", "Ma", "read", "{\"a\""], ["", "ect 1", "rs", "", ":1}"]];
    assert_calls(stream(pieces.map(|piece| json!({ "choices": [{ "delta": message(piece) }] }))), &expected);
}
