//! Whether a new recording would only renew a model's ids, times and counts.

use parity_config::cassette::{Cassette, Response};
use serde_json::Value;

use crate::{Matching, counterparts, events, ids, llm};

const NOISE: [&str; 6] =
    ["created", "created_at", "completed_at", "usage", "system_fingerprint", "obfuscation"];

/// If so, `old` answers all that `new` was asked, in the same way. `matching_of` gives a service's terms.
pub fn is_unchanged(old: &Cassette, new: &Cassette, matching_of: impl Fn(&str) -> Matching) -> bool {
    let mut pairs = counterparts(old, &new.exchanges, matching_of).into_iter().zip(&new.exchanges);
    (&old.note, old.exchanges.len()) == (&new.note, new.exchanges.len())
        && pairs.all(|(was, new)| {
            was.is_some_and(|was| is_same_reply(&old.exchanges[was].response, &new.response))
        })
}

fn is_same_reply(old: &Response, new: &Response) -> bool {
    if llm::read(new).is_none() {
        return old == new;
    }
    (old.status, old.headers.get("content-type")) == (new.status, new.headers.get("content-type"))
        && is_alike(&events::whole(&old.body), &events::whole(&new.body))
}

fn is_alike(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_alike(old, new))
        }
        (Value::Object(old), Value::Object(new)) => {
            old.len() == new.len()
                && old
                    .iter()
                    .all(|(name, old)| new.get(name).is_some_and(|new| is_alike_field(name, old, new)))
        }
        _ => old == new,
    }
}

fn is_alike_field(name: &str, old: &Value, new: &Value) -> bool {
    (ids::FIELDS.contains(&name) && old.is_string() && new.is_string())
        || NOISE.contains(&name)
        || is_alike(old, new)
}
