//! Equal conversations have one form, and nothing that a request says is lost in it.

use parity_conversation::History;
use serde_json::{Value, json};

const CHAT: &str = "/v1/chat/completions";
const RESPONSES: &str = "/v1/responses";
const MESSAGES: &str = "/v1/v1/messages";

fn form(path: &str, body: &Value) -> Option<Value> {
    Some(serde_json::from_str(&History::at("/v1").read(path, &body.to_string())?.form).unwrap())
}

fn requests() -> [(&'static str, Value); 3] {
    let (schema, image) = (
        json!({ "type": "object", "properties": { "p": { "type": "string" } } }),
        "data:image/png;base64,AAAA",
    );
    let chat = json!({
        "model": "m", "temperature": 0.5, "top_p": 0.9, "max_completion_tokens": 9, "user": "u", "reasoning_effort": "low",
        "parallel_tool_calls": false, "tool_choice": { "type": "function", "function": { "name": "f" } },
        "response_format": { "type": "json_schema", "json_schema": { "schema": schema } },
        "tools": [{ "type": "function", "function": { "name": "f", "description": "d", "parameters": schema, "strict": true } }],
        "messages": [
            { "role": "system", "content": "s" },
            { "role": "user", "content": [{ "type": "text", "text": "q" }, { "type": "image_url", "image_url": { "url": image } }] },
            { "role": "assistant", "content": "a", "tool_calls": [{ "id": "c", "type": "function", "function": { "name": "f", "arguments": "{\"p\": 1}" } }] },
            { "role": "tool", "tool_call_id": "c", "content": "r" },
            { "role": "user", "content": "more" },
        ],
    });
    let responses = json!({
        "model": "m", "temperature": 0.5, "top_p": 0.9, "max_output_tokens": 9, "user": "u", "reasoning": { "effort": "low" },
        "parallel_tool_calls": false, "tool_choice": { "type": "function", "name": "f" },
        "text": { "format": { "type": "json_schema", "schema": schema } },
        "tools": [{ "type": "function", "name": "f", "description": "d", "parameters": schema, "strict": true }],
        "instructions": "s",
        "input": [
            { "role": "user", "content": [{ "type": "input_text", "text": "q" }, { "type": "input_image", "image_url": image }] },
            { "role": "assistant", "content": [{ "type": "output_text", "text": "a" }] },
            { "type": "function_call", "call_id": "c", "name": "f", "arguments": "{\"p\":1}" },
            { "type": "function_call_output", "call_id": "c", "output": "r" },
            { "role": "user", "content": "more" },
        ],
    });
    let source = json!({ "type": "base64", "media_type": "image/png", "data": "AAAA" });
    let messages = json!({
        "model": "m", "temperature": 0.5, "top_p": 0.9, "max_tokens": 9, "metadata": { "user_id": "u" },
        "tool_choice": { "type": "tool", "name": "f", "disable_parallel_tool_use": true },
        "output_config": { "effort": "low", "format": { "type": "json_schema", "schema": schema } },
        "tools": [{ "name": "f", "description": "d", "input_schema": schema, "strict": true }],
        "system": [{ "type": "text", "text": "s" }],
        "messages": [
            { "role": "user", "content": [{ "type": "text", "text": "q" }, { "type": "image", "source": source }] },
            { "role": "assistant", "content": [{ "type": "text", "text": "a" }, { "type": "tool_use", "id": "c", "name": "f", "input": { "p": 1 } }] },
            { "role": "user", "content": [{ "type": "tool_result", "tool_use_id": "c", "content": "r" }, { "type": "text", "text": "more" }] },
        ],
    });
    [(CHAT, chat), (RESPONSES, responses), (MESSAGES, messages)]
}

#[test]
fn the_three_apis_give_one_form() {
    let [chat, responses, messages] = requests().map(|(path, body)| form(path, &body).unwrap());
    assert_eq!(
        chat["turns"][2],
        json!({ "role": "tool", "call_id": "c", "tool": "f", "content": [{ "text": "r" }] })
    );
    assert_eq!(chat, responses);
    assert_eq!(chat, messages);
}

/// Each value that differs from this one in one place: something is changed, removed, added, repeated or swapped.
fn variations(value: &Value) -> Vec<Value> {
    let mut all = vec![json!("other"), json!(7), Value::Null];
    let mut add = |change: &dyn Fn(&mut Value)| {
        let mut changed = value.clone();
        change(&mut changed);
        all.push(changed);
    };
    match value {
        Value::Object(members) => {
            add(&|it| it["unknown"] = true.into());
            for (key, member) in members {
                add(&|it| _ = it.as_object_mut().unwrap().remove(key));
                variations(member).iter().for_each(|other| add(&|it| it[key] = other.clone()));
            }
        }
        Value::Array(items) => {
            for (at, item) in items.iter().enumerate() {
                add(&|it| _ = it.as_array_mut().unwrap().remove(at));
                add(&|it| it.as_array_mut().unwrap().insert(at, item.clone()));
                add(&|it| it.as_array_mut().unwrap().swap(at, at.saturating_sub(1)));
                variations(item).iter().for_each(|other| add(&|it| it[at] = other.clone()));
            }
        }
        Value::Bool(flag) => add(&|it| *it = (!flag).into()),
        _ => {}
    }
    all.retain(|other| other != value);
    all
}

#[test]
fn any_change_to_a_request_changes_its_form() {
    for (path, body) in requests() {
        let (original, all) = (form(path, &body), variations(&body));
        assert!(all.len() > 250);
        for changed in all {
            assert_ne!(form(path, &changed), original, "{changed:#}");
        }
    }
}

#[test]
fn what_one_api_does_not_accept_equals_nothing_of_another() {
    let all = requests();
    for ((path, body), (_, other)) in all.iter().flat_map(|one| all.iter().map(move |other| (one, other))) {
        for (key, value) in other.as_object().unwrap().iter().filter(|(key, value)| body[*key] != **value) {
            let mut mixed = body.clone();
            mixed[key] = value.clone();
            assert_ne!(form(path, &mixed), form(path, body), "{path} with {key}");
        }
    }
    let seeded = |path, list: &str| form(path, &json!({ list: [], "seed": 1 }));
    assert_ne!(seeded(CHAT, "messages"), seeded(RESPONSES, "input"));
    assert_ne!(
        form("/deployments/a/chat/completions", &all[0].1),
        form("/deployments/b/chat/completions", &all[0].1)
    );
}

#[test]
fn numbers_keep_their_digits_and_what_cannot_be_held_is_not_read() {
    let read = |text: &str| History::default().read(CHAT, text).map(|it| it.form);
    assert!(
        read(r#"{"messages":[],"seed":12345678901234567890123}"#)
            .unwrap()
            .contains("12345678901234567890123")
    );
    let deep = format!(r#"{{"messages":[],"a":{}{}}}"#, "[".repeat(100_000), "]".repeat(100_000));
    for text in [r#"{"messages":[],"a":1,"a":2}"#, r#"{"messages":[],"a":"\ud800"}"#, "{}", "[", &deep] {
        assert_eq!(read(text), None);
    }
}

#[test]
fn a_reply_that_was_not_stored_cannot_be_continued() {
    for (store, is_followed) in [(true, true), (false, false)] {
        let mut history = History::default();
        let mut first =
            history.read(RESPONSES, &json!({ "input": "Hello", "store": store }).to_string()).unwrap();
        history.remember(&mut first, br#"{"id":"r1","output":[]}"#);
        let next = history.read(RESPONSES, r#"{"input":"More","previous_response_id":"r1"}"#).unwrap();
        assert_eq!([next.form.contains("Hello"), !next.form.contains("r1")], [is_followed; 2]);
    }
}
