//! All of a request besides its model, its turns and its tools.

use super::{carry, keep};
use crate::Dialect;
use crate::json::{Json, object};

/// Each setting's name in the form, and its paths in Chat Completions, Responses and Messages. An API that lacks it has `""`.
const RENAMED: [(&str, [&str; 3]); 6] = [
    ("max_tokens", ["max_completion_tokens", "max_output_tokens", "max_tokens"]),
    ("stop", ["stop", "", "stop_sequences"]),
    ("user", ["user", "user", "metadata.user_id"]),
    ("reasoning_effort", ["reasoning_effort", "reasoning.effort", "output_config.effort"]),
    ("verbosity", ["verbosity", "text.verbosity", ""]),
    ("parallel_tool_calls", ["parallel_tool_calls", "parallel_tool_calls", ""]),
];
const IN_ALL: [&str; 4] = ["temperature", "top_p", "stream", "service_tier"];
const IN_OPENAI: [&str; 7] = [
    "metadata",
    "store",
    "prompt_cache_key",
    "prompt_cache_options",
    "prompt_cache_retention",
    "safety_identifier",
    "top_logprobs",
];
const SCHEMA_FIELDS: [&str; 4] = ["name", "description", "schema", "strict"];

pub(super) fn read(dialect: Dialect, mut body: Json) -> Json {
    let mut settings = object! {};
    if dialect == Dialect::Chat {
        // With both limits, the older one is kept apart.
        if body["max_completion_tokens"] == Json::Null {
            carry(&mut body, "max_tokens", &mut settings, "max_tokens");
        }
        body.take_text("stop").into_iter().for_each(|stop| settings.set("stop", vec![Json::Text(stop)]));
    }
    let renamed = RENAMED.into_iter().map(|(name, paths)| (name, paths[dialect as usize]));
    let shared = IN_ALL.into_iter().chain(IN_OPENAI.into_iter().filter(|_| dialect != Dialect::Messages));
    for (name, path) in renamed.chain(shared.map(|name| (name, name))) {
        if !path.is_empty() && settings[name] == Json::Null {
            carry(&mut body, path, &mut settings, name);
        }
    }
    if dialect == Dialect::Messages
        && let Some(flag) =
            body.take_if("tool_choice.disable_parallel_tool_use", |it| matches!(it, Json::Bool(_)))
    {
        settings.set("parallel_tool_calls", flag == Json::Bool(false));
    }
    tool_choice(dialect, &mut body).into_iter().for_each(|choice| settings.set("tool_choice", choice));
    format(dialect, &mut body).into_iter().for_each(|format| settings.set("response_format", format));
    keep(dialect, body, settings)
}

/// `auto`, `none`, `required`, or the tool's name in an object.
fn tool_choice(dialect: Dialect, body: &mut Json) -> Option<Json> {
    let choice = &body["tool_choice"];
    let named = |name: &Json| name.is_text().then(|| object! { "name": name });
    let (known, name) = match (dialect, choice["type"].as_str()) {
        (Dialect::Chat | Dialect::Responses, None) => return body.take_if("tool_choice", Json::is_text),
        (Dialect::Chat, Some("function")) => {
            (named(&choice["function"]["name"])?, Some("tool_choice.function.name"))
        }
        (Dialect::Responses, Some("function")) | (Dialect::Messages, Some("tool")) => {
            (named(&choice["name"])?, Some("tool_choice.name"))
        }
        (Dialect::Messages, Some("any")) => ("required".into(), None),
        (Dialect::Messages, Some(mode @ ("auto" | "none"))) => (mode.into(), None),
        _ => return None,
    };
    name.into_iter().chain(["tool_choice.type"]).for_each(|path| _ = body.take(path));
    Some(known)
}

pub(super) fn format(dialect: Dialect, body: &mut Json) -> Option<Json> {
    let (holder, details) = match dialect {
        Dialect::Chat => ("response_format", "response_format.json_schema"),
        Dialect::Responses => ("text.format", "text.format"),
        Dialect::Messages => ("output_config.format", "output_config.format"),
    };
    let mut format = object! { "type": body.take_text(&format!("{holder}.type"))? };
    for field in SCHEMA_FIELDS {
        carry(body, &format!("{details}.{field}"), &mut format, field);
    }
    Some(format)
}
