//! Reads server-sent events as a browser does.

use std::collections::BTreeMap;

use hyper::HeaderMap;

/// By the names of its fields.
pub(crate) type Event = BTreeMap<&'static str, String>;

pub(crate) fn is_stream(headers: &HeaderMap) -> bool {
    let kind = headers.get("content-type").map(|kind| kind.as_bytes().to_ascii_lowercase());
    kind.is_some_and(|kind| kind.starts_with(b"text/event-stream"))
}

/// The events that are whole, and the fields of one that is not. Comments are left out.
pub(crate) fn read(stream: &str) -> (Vec<Event>, Event) {
    let stream = stream.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let (mut events, mut event) = (Vec::new(), Event::new());
    for line in stream.lines() {
        let (name, value) = line.split_once(':').unwrap_or((line, ""));
        let value = value.strip_prefix(' ').unwrap_or(value);
        match ["data", "event", "id", "retry"].into_iter().find(|known| *known == name) {
            Some("data") if let Some(data) = event.get_mut("data") => data.extend(["\n", value]),
            Some("event") if value == "message" => _ = event.remove("event"),
            Some(name) => _ = event.insert(name, value.to_owned()),
            None if line.is_empty() && !event.is_empty() => events.push(std::mem::take(&mut event)),
            None => {}
        }
    }
    (events, event)
}
