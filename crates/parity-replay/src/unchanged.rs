//! Whether a new recording would only renew a model's ids, times and counts.

use std::collections::HashMap;

use parity_diff::{Replacements, Rule};
use parity_model::cassette::{Cassette, Response};
use serde_json::Value;

use crate::recording::{Cursor, Recording};
use crate::{document, events, llm};

const IDS: [&str; 3] = ["id", "call_id", "item_id"];
const NOISE: [&str; 6] =
    ["created", "created_at", "completed_at", "usage", "system_fingerprint", "obfuscation"];

/// If so, `old` answers all that `new` was asked, in the same way. `rules_of` gives a service's rules.
pub fn is_unchanged(old: &Cassette, new: &Cassette, rules_of: impl Fn(&str) -> Vec<Rule>) -> bool {
    if (&old.note, &old.alternatives, old.exchanges.len())
        != (&new.note, &new.alternatives, new.exchanges.len())
    {
        return false;
    }
    let mut replays = HashMap::new();
    // From the ids in the new replies, which later requests repeat, to the old ones.
    let mut ids = Replacements::default();
    new.exchanges.iter().all(|exchange| {
        let service = &exchange.service;
        let (recording, cursor) = replays
            .entry(service)
            .or_insert_with(|| (Recording::new(old, service, rules_of(service)), Cursor::default()));
        let asked = ids.show(document::document(&exchange.request).as_bytes());
        let entry = recording.take(&exchange.request, &asked, cursor, false);
        entry.is_some_and(|entry| {
            is_same_reply(&recording.entries[entry].response, &exchange.response, &mut ids)
        })
    })
}

fn is_same_reply(old: &Response, new: &Response, ids: &mut Replacements) -> bool {
    if llm::read(new).is_none() {
        return old == new;
    }
    let [before, after] = [old, new].map(|response| {
        let text = String::from_utf8_lossy(&response.body);
        serde_json::from_str(&text).unwrap_or_else(|_| events::payloads(&text).collect())
    });
    (old.status, old.headers.get("content-type")) == (new.status, new.headers.get("content-type"))
        && is_alike(&before, &after, ids)
}

fn is_alike(old: &Value, new: &Value, ids: &mut Replacements) -> bool {
    match (old, new) {
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_alike(old, new, ids))
        }
        (Value::Object(old), Value::Object(new)) => {
            old.len() == new.len()
                && old
                    .iter()
                    .all(|(name, old)| new.get(name).is_some_and(|new| is_alike_field(name, old, new, ids)))
        }
        _ => old == new,
    }
}

fn is_alike_field(name: &str, old: &Value, new: &Value, ids: &mut Replacements) -> bool {
    if IDS.contains(&name) && old.is_string() && new.is_string() {
        // Each event of a stream repeats its id.
        let quoted = new.to_string();
        if old != new && ids.show(quoted.as_bytes()) == quoted {
            ids.add(quoted.as_bytes(), old.to_string());
        }
        return true;
    }
    NOISE.contains(&name) || is_alike(old, new, ids)
}
