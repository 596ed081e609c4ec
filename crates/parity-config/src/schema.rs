//! JSON Schemas of the files that people write, for their editors, made from the declarations of the keys.
//!
//! They give each key's meaning and form. What depends on other keys or files is left to the loader,
//! so a schema never refuses a file that loads. A test walks each one and asks the loader at every place.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value, json};

pub use crate::keys::documented::{DocumentedKey, documented_keys};
use crate::keys::{Form, Presence, YamlKey, form};

/// A description's link to the manual, which would lead nowhere in an editor.
static LINK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[([^\[\]]+)\]\([^()]+\)").expect("the pattern is valid"));

pub fn config() -> String {
    document("parity.yaml", &crate::config::form())
}

pub fn scenarios() -> String {
    document("A scenario file of parity", &crate::scenario::file_form())
}

pub fn rules() -> String {
    document("The rules of `parity diff --rules`", &crate::rules::file_form())
}

pub fn waivers() -> String {
    document("The waivers file of parity", &crate::waivers::form())
}

fn document(title: &str, form: &Form) -> String {
    let mut definitions = Map::new();
    let mut root = of_form(form, &mut definitions);
    // This is the latest draft that every editor reads.
    root["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    root["$comment"] = "Written by `parity schema`.".into();
    root["title"] = title.into();
    root["definitions"] = definitions.into();
    // Users commit it, and one line weighs least in a review.
    format!("{root}\n")
}

fn of_form(form: &Form, definitions: &mut Map<String, Value>) -> Value {
    match form {
        Form::Scalar(schema) => schema.clone(),
        Form::List { item, may_be_empty: true } => {
            json!({ "type": "array", "items": of_form(item, definitions) })
        }
        Form::List { item, .. } => {
            json!({ "type": "array", "items": of_form(item, definitions), "minItems": 1 })
        }
        Form::Map { keys, others } => {
            let mut map = of_keys(keys, definitions);
            if let Some(others) = others {
                map["additionalProperties"] = of_form(others, definitions);
            }
            map
        }
        Form::Top(keys) => {
            let mut map = of_keys(keys, definitions);
            map["patternProperties"] = json!({ "^x-": { "description": "Free, to hold YAML anchors." } });
            map
        }
        Form::Either(forms) => {
            let alternatives = forms.iter().flat_map(|form| match (form, of_form(form, definitions)) {
                (Form::Either(_), schema) => schema["anyOf"].as_array().cloned().unwrap_or_default(),
                (_, schema) => vec![schema],
            });
            json!({ "anyOf": Vec::from_iter(alternatives) })
        }
        Form::Named(name, form) => {
            if !definitions.contains_key(*name) {
                let schema = of_form(form, definitions);
                definitions.insert((*name).to_owned(), schema);
            }
            json!({ "$ref": format!("#/definitions/{name}") })
        }
    }
}

fn of_keys(keys: &[YamlKey], definitions: &mut Map<String, Value>) -> Value {
    let mut map = json!({ "type": "object", "additionalProperties": false });
    for key in keys {
        let form = match (key.presence, (key.form)()) {
            // Draft 7 ignores all that stands beside a reference.
            (Presence::Required, form @ Form::Named(..)) => form::either([form]),
            (Presence::Required, form) => form,
            (_, form) => form::or_null(form),
        };
        let mut schema = of_form(&form, definitions);
        schema["description"] = LINK.replace_all(key.description, "$1").into();
        map["properties"][key.name] = schema;
    }
    let names =
        |presence| Vec::from_iter(keys.iter().filter(|key| key.presence == presence).map(|key| key.name));
    let (required, one_of) = (names(Presence::Required), names(Presence::OneOf));
    if !required.is_empty() {
        map["required"] = required.into();
    }
    if !one_of.is_empty() {
        map["anyOf"] = one_of.iter().map(|name| json!({ "required": [name] })).collect();
    }
    map
}
