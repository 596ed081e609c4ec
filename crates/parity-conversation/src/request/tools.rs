//! The tools on offer, and the model's calls of them.

use super::{carry, keep};
use crate::Dialect;
use crate::json::{Json, object};

const FIELDS: [&str; 4] = ["name", "description", "parameters", "strict"];

pub(super) fn read(dialect: Dialect, body: &mut Json) -> Vec<Json> {
    list(dialect, body, "tools").into_iter().map(|it| tool(dialect, it)).collect()
}

/// Chat Completions refuses an empty list of tools or of calls, so there it is not the same as none.
pub(super) fn list(dialect: Dialect, holder: &mut Json, key: &str) -> Vec<Json> {
    let is_accepted = dialect != Dialect::Chat || !holder[key].items().is_empty();
    is_accepted.then(|| holder.take_list(key)).flatten().unwrap_or_default()
}

fn tool(dialect: Dialect, mut tool: Json) -> Json {
    let paths = match dialect {
        Dialect::Chat => tool.take_type("function").then_some([
            "function.name",
            "function.description",
            "function.parameters",
            "function.strict",
        ]),
        Dialect::Responses => tool.take_type("function").then_some(FIELDS),
        Dialect::Messages => (tool["input_schema"].is_object()
            && (tool["type"] == Json::Null || tool.take_type("custom")))
        .then_some(["name", "description", "input_schema", "strict"]),
    };
    let mut known = object! {};
    for (path, name) in paths.into_iter().flatten().zip(FIELDS) {
        carry(&mut tool, path, &mut known, name);
    }
    if known["parameters"].is_object() {
        rename_own_titles(known.entry("parameters"));
    }
    keep(dialect, tool, known)
}

/// SDKs make a parameter's title from its name, or from its type's. One that a person wrote gets another key, so that
/// the rule which hides those does not hide it.
fn rename_own_titles(schema: &mut Json) {
    let letters = |text: &str| text.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    match schema {
        Json::List(items) => items.iter_mut().for_each(rename_own_titles),
        Json::Object(members) => {
            for (name, inner) in members {
                let is_own = |title: &str| title.contains(' ') && letters(title) != letters(name);
                if let Some(title) = inner.take_if("title", |title| title.as_str().is_some_and(is_own)) {
                    inner.set("written_title", title);
                }
                rename_own_titles(inner);
            }
        }
        _ => {}
    }
}

pub(super) fn call(dialect: Dialect, mut call: Json) -> Json {
    let (kind, [id, name, arguments]) = match dialect {
        Dialect::Chat => ("function", ["id", "function.name", "function.arguments"]),
        Dialect::Responses => ("function_call", ["call_id", "name", "arguments"]),
        Dialect::Messages => ("tool_use", ["id", "name", "input"]),
    };
    let mut known = object! {};
    if call.take_type(kind) {
        carry(&mut call, id, &mut known, "id");
        carry(&mut call, name, &mut known, "name");
        let arguments = match dialect {
            Dialect::Messages => call.take_if(arguments, Json::is_object),
            _ => call
                .take_text(arguments)
                .map(|text| crate::reply::arguments(&text).unwrap_or(Json::Text(text))),
        };
        arguments.into_iter().for_each(|arguments| known.set("arguments", arguments));
    }
    keep(dialect, call, known)
}
