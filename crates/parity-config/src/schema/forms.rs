//! The forms that a value can have. The loader guesses no types, so a number is text too, and may have quotes.

use serde_json::{Map, Value, json};

/// A key, its form and its meaning. A key that ends in `!` is required.
pub(super) type Key = (&'static str, Value, &'static str);

const NUMBER: &str = r"[-+]?[0-9.]+([eE][-+]?[0-9]+)? *";

/// A map with these keys and no others. One that is not required may be left empty.
pub(super) fn map(keys: impl IntoIterator<Item = Key>) -> Value {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for (key, form, meaning) in keys {
        let name = key.trim_end_matches('!');
        let mut form = if name == key { or_null(form) } else { form };
        // Draft 7 ignores all that stands beside a reference.
        if form.get("$ref").is_some() {
            form = either([form]);
        }
        form["description"] = meaning.into();
        properties.insert(name.to_owned(), form);
        required.extend((name != key).then_some(name));
    }
    let mut map = json!({ "type": "object", "properties": properties, "additionalProperties": false });
    if !required.is_empty() {
        map["required"] = required.into();
    }
    map
}

/// The top of a file.
pub(super) fn top(keys: impl IntoIterator<Item = Key>) -> Value {
    let mut map = map(keys);
    map["patternProperties"] = json!({ "^x-": { "description": "Free, to hold YAML anchors." } });
    map
}

/// `map`, which must have at least one of these keys.
pub(super) fn with_one_of(keys: &[&str], mut map: Value) -> Value {
    map["anyOf"] = keys.iter().map(|key| json!({ "required": [key] })).collect();
    map
}

/// A map whose keys are the user's.
pub(super) fn map_of(form: Value) -> Value {
    json!({ "type": "object", "additionalProperties": form })
}

pub(super) fn list(item: Value) -> Value {
    json!({ "type": "array", "items": item })
}

pub(super) fn filled_list(item: Value) -> Value {
    json!({ "type": "array", "items": item, "minItems": 1 })
}

pub(super) fn one_or_list(item: Value) -> Value {
    either([item.clone(), list(item)])
}

pub(super) fn either(forms: impl IntoIterator<Item = Value>) -> Value {
    let alternatives = |form: Value| match form.as_object().filter(|members| members.len() == 1) {
        Some(members) if let Some(Value::Array(inner)) = members.get("anyOf") => inner.clone(),
        _ => vec![form],
    };
    json!({ "anyOf": Vec::from_iter(forms.into_iter().flat_map(alternatives)) })
}

pub(super) fn or_null(form: Value) -> Value {
    either([form, json!({ "type": "null" })])
}

/// A form that is written once, however many keys have it.
pub(super) fn named(name: &str, form: Value) -> Value {
    json!({ "$ref": format!("#/definitions/{name}"), "definitions": { name: form } })
}

pub(super) fn anything() -> Value {
    json!({})
}

pub(super) fn choice<'a>(words: impl IntoIterator<Item = &'a str>) -> Value {
    json!({ "type": "string", "enum": Vec::from_iter(words) })
}

/// Any scalar: a case may be called `null`.
pub(super) fn text() -> Value {
    named("text", json!({ "type": ["string", "number", "boolean", "null"] }))
}

pub(super) fn texts() -> Value {
    named("texts", one_or_list(text()))
}

/// `what` ends the message that an editor shows for other text.
pub(super) fn text_like(pattern: &str, example: &str, what: &str) -> Value {
    json!({
        "type": "string",
        "pattern": pattern,
        "examples": [example],
        "patternErrorMessage": format!("Write {what}, such as `{example}`."),
    })
}

fn number_like(units: &str, example: &str, what: &str) -> Value {
    either([text_like(&format!("^ *{NUMBER}({units})? *$"), example, what), json!({ "type": "number" })])
}

pub(super) fn version() -> Value {
    json!({ "enum": [1, "1"] })
}

pub(super) fn flag() -> Value {
    let either_case = |it: char| format!("[{it}{}]", it.to_ascii_uppercase());
    let words = ["true", "false", "yes", "no", "on", "off"];
    let words = words.map(|word| word.chars().map(either_case).collect::<String>()).join("|");
    let spelt = text_like(&format!("^({words})$"), "off", "a truth value");
    named("flag", either([json!({ "type": "boolean" }), spelt]))
}

pub(super) fn whole() -> Value {
    let quoted = json!({ "type": "string", "pattern": r"^ *\+?[0-9]+ *$" });
    named("whole", either([json!({ "type": "integer", "minimum": 0 }), quoted]))
}

pub(super) fn number() -> Value {
    named("number", number_like("%", "0.5", "a number"))
}

pub(super) fn share() -> Value {
    named("share", number_like("%", "95%", "a fraction or a percentage"))
}

pub(super) fn duration() -> Value {
    named("duration", number_like("ms|s|m|h", "30s", "seconds, or a number with `ms`, `s`, `m` or `h`"))
}

pub(super) fn period() -> Value {
    named("period", text_like("^ *[0-9].*[a-zA-Z] *$", "7d", "a number and a unit"))
}

pub(super) fn size() -> Value {
    named("size", number_like("([kKmMgG][iI]?)?[bB]", "200MB", "bytes, or a number and a unit"))
}

/// The keys of whatever lets a difference through.
pub(super) fn upkeep() -> [Key; 2] {
    let date = named("date", text_like("^ *[0-9]{4}-[0-9]{2}-[0-9]{2} *$", "2030-01-31", "a date"));
    [
        ("owner", text(), "Who answers for it."),
        ("expires", date, "Its last day, in UTC. Then the gate fails."),
    ]
}

pub(super) fn env() -> Value {
    map_of(text())
}

pub(super) fn which() -> Value {
    choice(parity_report::Which::BOTH.map(parity_report::Which::key))
}
