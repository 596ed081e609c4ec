//! Server-sent events and lines of JSON, in which a model's words come a few letters at a time.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::scrub::Scrubber;

/// The fields whose values, event after event, make up one text.
const PIECEWISE_FIELDS: [&str; 10] = [
    "content",
    "text",
    "delta",
    "arguments",
    "partial_json",
    "thinking",
    "reasoning_content",
    "refusal",
    "reasoning",
    "response",
];

/// The JSON on a `data:` line.
fn data(line: &str) -> Option<Value> {
    serde_json::from_str(line.strip_prefix("data:")?).ok()
}

fn record(line: &str) -> Option<Value> {
    serde_json::from_str(Some(line).filter(|line| line.starts_with('{'))?).ok()
}

pub(crate) fn payloads(stream: &str) -> impl Iterator<Item = Value> {
    stream.lines().filter_map(data)
}

/// A reply's JSON, or the list of its events.
pub(crate) fn whole(body: &[u8]) -> Value {
    serde_json::from_slice(body).unwrap_or_else(|_| payloads(&String::from_utf8_lossy(body)).collect())
}

/// Scrubs what no single event shows. A text that needs it goes whole into the first of its events.
pub(crate) fn scrub_across(stream: &str, scrubber: &Scrubber) -> String {
    let lines: Vec<&str> = stream.split_inclusive('\n').collect();
    let mut events: Vec<Option<Value>> =
        lines.iter().map(|line| data(line).or_else(|| record(line))).collect();
    let mut lanes: BTreeMap<String, Vec<(usize, String, String)>> = BTreeMap::new();
    for (line, event) in events.iter().enumerate() {
        let mut found = |lane: &str, pointer: &str, piece: &str| {
            lanes.entry(lane.to_owned()).or_default().push((line, pointer.to_owned(), piece.to_owned()))
        };
        event.iter().for_each(|event| pieces(event, ("", ""), &mut found));
    }
    // Lines of JSON are as often separate records, which only seem to run on into an address or a token.
    let scrub =
        |text: &str| if stream.starts_with('{') { scrubber.known(text) } else { scrubber.nested(text, 1) };
    let mut is_changed = vec![false; lines.len()];
    for pieces in lanes.values().filter(|pieces| pieces.len() > 1) {
        let mut whole = scrub(&pieces.iter().map(|(.., piece)| piece.as_str()).collect::<String>());
        if whole != pieces.iter().map(|(.., piece)| scrub(piece)).collect::<String>() {
            for (line, pointer, _) in pieces {
                let place = events[*line].as_mut().and_then(|event| event.pointer_mut(pointer));
                place.into_iter().for_each(|place| *place = std::mem::take(&mut whole).into());
                is_changed[*line] = true;
            }
        }
    }
    let rewritten = lines.iter().zip(events).zip(is_changed).map(|((line, event), is_changed)| {
        let field = if line.starts_with('{') { "" } else { "data: " };
        match event.filter(|_| is_changed) {
            Some(event) => format!("{field}{event}{}", &line[line.trim_end().len()..]),
            None => (*line).to_owned(),
        }
    });
    rewritten.collect()
}

/// A lane is a field's path with the `index` of each object on the way, since several texts may grow at once.
fn pieces(value: &Value, (lane, pointer): (&str, &str), found: &mut dyn FnMut(&str, &str, &str)) {
    match value {
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(at, item)| pieces(item, (lane, &format!("{pointer}/{at}")), found)),
        Value::Object(fields) => {
            let indexes = fields.iter().filter(|(name, _)| name.ends_with("index") || *name == "type");
            let lane = indexes.fold(lane.to_owned(), |lane, (_, index)| format!("{lane}#{index}"));
            for (name, field) in fields {
                let (lane, pointer) = (
                    format!("{lane}/{name}"),
                    format!("{pointer}/{}", name.replace('~', "~0").replace('/', "~1")),
                );
                match field.as_str() {
                    Some(piece) if PIECEWISE_FIELDS.contains(&name.as_str()) && !piece.is_empty() => {
                        found(&lane, &pointer, piece)
                    }
                    _ => pieces(field, (&lane, &pointer), found),
                }
            }
        }
        _ => {}
    }
}
