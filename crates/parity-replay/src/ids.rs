//! The ids that a model draws anew in each reply, and that later requests repeat.

use std::collections::{HashMap, HashSet};

use parity_config::cassette::Response;
use serde_json::Value;

use crate::{events, llm};

pub(crate) const FIELDS: [&str; 4] = ["id", "call_id", "item_id", "tool_use_id"];
/// What stands around an id, in JSON and in a path.
const DELIMITERS: [char; 3] = ['"', '\\', '/'];

/// From the ids of one recording to those of another.
#[derive(Default)]
pub(crate) struct Ids(HashMap<String, String>);

impl Ids {
    /// Pairs the ids of two replies to one request, if they have equally many.
    pub(crate) fn learn(&mut self, from: &Response, to: &Response) {
        let [from, to] = [from, to].map(ids_in);
        if from.len() == to.len() {
            self.0.extend(from.into_iter().zip(to));
        }
    }

    pub(crate) fn reversed(self) -> Self {
        Self(self.0.into_iter().map(|(from, to)| (to, from)).collect())
    }

    pub(crate) fn translate(&self, text: &str) -> String {
        let pieces = text.split_inclusive(DELIMITERS).flat_map(|piece| {
            let (word, delimiter) = piece.split_at(piece.trim_end_matches(DELIMITERS).len());
            [self.0.get(word).map_or(word, String::as_str), delimiter]
        });
        pieces.collect()
    }
}

/// Each once, though every event of a stream repeats it.
fn ids_in(response: &Response) -> Vec<String> {
    let (mut ids, mut seen) = (Vec::new(), HashSet::new());
    if llm::read(response).is_some() {
        collect(&events::whole(&response.body), &mut ids);
    }
    ids.retain(|id| !id.is_empty() && seen.insert(id.clone()));
    ids
}

fn collect(value: &Value, ids: &mut Vec<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect(item, ids)),
        Value::Object(fields) => {
            ids.extend(FIELDS.iter().filter_map(|name| Some(fields.get(*name)?.as_str()?.to_owned())));
            // An `id` among a tool's arguments is data.
            fields.iter().filter(|(name, _)| *name != "input").for_each(|(_, field)| collect(field, ids));
        }
        _ => {}
    }
}
