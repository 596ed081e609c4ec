//! JSON Schemas of the files that people write, for their editors.
//!
//! They give each key's meaning and form. What depends on other keys or files is left to the loader,
//! so a schema never refuses a file that loads. A test walks each one and asks the loader at every place.

mod config;
mod cutover;
mod expect;
mod forms;
mod inputs;
mod production;
mod rules;
mod scenarios;
mod waivers;

use serde_json::{Map, Value};

pub fn config() -> String {
    document("parity.yaml", config::file())
}

pub fn scenarios() -> String {
    document("A scenario file of parity", scenarios::file())
}

pub fn rules() -> String {
    document("The rules of `parity diff --rules`", rules::file())
}

pub fn waivers() -> String {
    document("The waivers file of parity", waivers::file())
}

fn document(title: &str, mut root: Value) -> String {
    let mut definitions = Map::new();
    hoist(&mut root, &mut definitions);
    // This is the latest draft that every editor reads.
    root["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    root["$comment"] = "Written by `parity schema`.".into();
    root["title"] = title.into();
    root["definitions"] = definitions.into();
    // Users commit it, and one line weighs least in a review.
    format!("{root}\n")
}

/// Takes out the definitions that `forms::named` left beside each reference.
fn hoist(schema: &mut Value, definitions: &mut Map<String, Value>) {
    match schema {
        Value::Array(items) => items.iter_mut().for_each(|item| hoist(item, definitions)),
        Value::Object(members) => {
            members.values_mut().for_each(|member| hoist(member, definitions));
            if let Some(Value::Object(own)) = members.remove("definitions") {
                definitions.extend(own);
            }
        }
        _ => {}
    }
}
