//! The forms that a value can have. The loader guesses no types, so a number is text too, and may have quotes.

use serde_json::json;

use super::{Form, YamlKey};

const NUMBER: &str = r"[-+]?[0-9.]+([eE][-+]?[0-9]+)? *";

/// A map with these keys and no others.
pub(crate) fn map(keys: &[YamlKey]) -> Form {
    Form::Map { keys: keys.to_vec(), others: None }
}

/// A map whose keys are the user's.
pub(crate) fn map_of(value: Form) -> Form {
    Form::Map { keys: Vec::new(), others: Some(value.into()) }
}

pub(crate) fn list(item: Form) -> Form {
    Form::List { item: item.into(), may_be_empty: true }
}

pub(crate) fn filled_list(item: Form) -> Form {
    Form::List { item: item.into(), may_be_empty: false }
}

pub(crate) fn one_or_list(item: Form) -> Form {
    either([item.clone(), list(item)])
}

pub(crate) fn either(forms: impl IntoIterator<Item = Form>) -> Form {
    Form::Either(forms.into_iter().collect())
}

pub(crate) fn or_null(form: Form) -> Form {
    either([form, Form::Scalar(json!({ "type": "null" }))])
}

pub(crate) fn named(name: &'static str, form: Form) -> Form {
    Form::Named(name, form.into())
}

pub(crate) fn anything() -> Form {
    Form::Scalar(json!({}))
}

pub(crate) fn words(words: impl IntoIterator<Item = impl ToString>) -> Form {
    let words: Vec<_> = words.into_iter().map(|word| word.to_string()).collect();
    Form::Scalar(json!({ "type": "string", "enum": words }))
}

/// The words of the table that the reader gives to `Node::choice`.
pub(crate) fn choice<T>(table: &[(&str, T)]) -> Form {
    words(table.iter().map(|(word, _)| word))
}

/// Any scalar: a case may be called `null`.
pub(crate) fn text() -> Form {
    named("text", Form::Scalar(json!({ "type": ["string", "number", "boolean", "null"] })))
}

pub(crate) fn texts() -> Form {
    named("texts", one_or_list(text()))
}

/// `what` ends the message that an editor shows for other text.
pub(crate) fn text_like(pattern: &str, example: &str, what: &str) -> Form {
    Form::Scalar(json!({
        "type": "string",
        "pattern": pattern,
        "examples": [example],
        "patternErrorMessage": format!("Write {what}, such as `{example}`."),
    }))
}

fn number_like(units: &str, example: &str, what: &str) -> Form {
    either([
        text_like(&format!("^ *{NUMBER}({units})? *$"), example, what),
        Form::Scalar(json!({ "type": "number" })),
    ])
}

pub(crate) fn version() -> Form {
    Form::Scalar(json!({ "enum": [1, "1"] }))
}

pub(crate) fn flag() -> Form {
    let either_case = |it: char| format!("[{it}{}]", it.to_ascii_uppercase());
    let spellings = ["true", "false", "yes", "no", "on", "off"];
    let spellings = spellings.map(|word| word.chars().map(either_case).collect::<String>()).join("|");
    let spelt = text_like(&format!("^({spellings})$"), "off", "a truth value");
    named("flag", either([Form::Scalar(json!({ "type": "boolean" })), spelt]))
}

pub(crate) fn whole() -> Form {
    let quoted = Form::Scalar(json!({ "type": "string", "pattern": r"^ *\+?[0-9]+ *$" }));
    named("whole", either([Form::Scalar(json!({ "type": "integer", "minimum": 0 })), quoted]))
}

pub(crate) fn number() -> Form {
    named("number", number_like("%", "0.5", "a number"))
}

pub(crate) fn share() -> Form {
    named("share", number_like("%", "95%", "a fraction or a percentage"))
}

pub(crate) fn duration() -> Form {
    named("duration", number_like("ms|s|m|h", "30s", "seconds, or a number with `ms`, `s`, `m` or `h`"))
}

pub(crate) fn period() -> Form {
    named("period", text_like("^ *[0-9].*[a-zA-Z] *$", "7d", "a number and a unit"))
}

pub(crate) fn size() -> Form {
    named("size", number_like("([kKmMgG][iI]?)?[bB]", "200MB", "bytes, or a number and a unit"))
}

pub(crate) fn env() -> Form {
    map_of(text())
}

pub(crate) fn which() -> Form {
    words(parity_report::Which::BOTH.map(parity_report::Which::key))
}
