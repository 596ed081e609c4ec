//! Keeps a varied call one that its driver can read. Otherwise a search would test the drivers, and not the libraries.

use serde_json::Value;

/// Whether it is one line of JSON, with the keys and the types of the `seed`.
pub(crate) fn is_like(call: &[u8], seed: &[u8]) -> bool {
    let Some(line) = call.strip_suffix(b"\n") else { return false };
    let (Ok(call), seed) = (serde_json::from_slice::<Value>(line), serde_json::from_slice(seed)) else {
        return false;
    };
    let seed = seed.unwrap_or(Value::Null);
    let has_keys = call.as_object().zip(seed.as_object()).is_none_or(|(own, of_seed)| {
        own.len() == of_seed.len() && own.keys().all(|key| of_seed.contains_key(key))
    });
    let is_one_line = line.trim_ascii() == line && !line.iter().any(|byte| b"\r\n".contains(byte));
    // Of a key that is there twice, the parser keeps one.
    let colons = |text: &[u8]| text.iter().filter(|byte| **byte == b':').count();
    let repeats_a_key = colons(line) > colons(call.to_string().as_bytes());
    is_one_line && !repeats_a_key && has_keys && has_types_of(&call, &seed)
}

/// Where the seed has null, an empty list or nothing, any type may stand.
fn has_types_of(value: &Value, seed: &Value) -> bool {
    match (value, seed) {
        (_, Value::Null) => true,
        (Value::Array(items), Value::Array(known)) => {
            let fits = |item| known.is_empty() || known.iter().any(|known| has_types_of(item, known));
            items.iter().all(fits)
        }
        (Value::Object(members), Value::Object(known)) => {
            members.iter().all(|(key, value)| known.get(key).is_none_or(|known| has_types_of(value, known)))
        }
        _ => std::mem::discriminant(value) == std::mem::discriminant(seed),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_values_may_change() {
        let fits = |call: &str| is_like(call.as_bytes(), b"{\"f\": \"add\", \"args\": [1, 2]}\n");
        assert!(fits("{\"args\": [-0.5], \"f\": \"\"}\n"));
        for call in [
            "{\"f\": \"add\", \"args\": []}",
            "{\"f\": \"add\",\n\"args\": []}\n",
            "{\"f\": \"add\", \"args\": [\"1\"]}\n",
            "{\"f\": null, \"args\": []}\n",
            "{\"f\": \"add\"}\n",
            "{\"f\": \"add\", \"f\": \"add\", \"args\": []}\n",
            "{\"f\": \"add\", \"args\": [\n",
        ] {
            assert!(!fits(call), "{call}");
        }
    }
}
