//! What two recordings of the same behaviour share.

use std::collections::HashMap;

use parity_diff::Rule;
use parity_model::cassette::{Cassette, Exchange};

use crate::recording::{Cursor, Recording, Role};
use crate::{document, llm};

/// For each of the `new` exchanges, the index of the old one that replay would answer it from, under
/// the rules that `rules_of` gives for its service.
pub fn counterparts(
    old: &Cassette,
    new: &[Exchange],
    rules_of: impl Fn(&str) -> Vec<Rule>,
) -> Vec<Option<usize>> {
    let mut replays = HashMap::new();
    let each = new.iter().map(|Exchange { service, request, .. }| {
        let (recording, cursor) = replays
            .entry(service)
            .or_insert_with(|| (Recording::new(old, service, rules_of(service)), Cursor::default()));
        let entry = recording.take(request, &document::document(request), cursor, false)?;
        match recording.entries[entry].role {
            Role::Exchange(index) => Some(index),
            Role::Alternative(_) => None,
        }
    });
    each.collect()
}

pub fn is_a_model(cassette: &Cassette, service: &str) -> bool {
    cassette
        .exchanges
        .iter()
        .any(|exchange| exchange.service == service && llm::read(&exchange.response).is_some())
}

/// One line of JSON for each exchange. A model's reply is its text and its calls, without ids, times and counts.
pub fn for_comparing_recordings(cassette: &Cassette) -> String {
    let lines = cassette.exchanges.iter().map(|exchange| {
        let body = &exchange.response.body;
        let reply = match (llm::read(&exchange.response), parity_diff::json::compact(body)) {
            (Some(turn), _) => vec![
                ("text", document::string(&turn.text)),
                ("tool_calls", format!("[{}]", turn.call_documents().collect::<Vec<_>>().join(","))),
            ],
            (None, Some(json)) => vec![("body", json)],
            (None, None) => vec![document::content(body)],
        };
        let reply =
            document::object([("status", exchange.response.status.to_string())].into_iter().chain(reply));
        let request = document::document(&exchange.request);
        document::object([
            ("service", document::string(&exchange.service)),
            ("request", request),
            ("reply", reply),
        ]) + "\n"
    });
    lines.collect()
}
