//! What two recordings of the same behaviour share.

use std::collections::HashMap;

use parity_config::cassette::{Alternative, Cassette, Exchange};

use crate::ids::Ids;
use crate::llm::{Call, Turn};
use crate::record::Reader;
use crate::recording::{Cursor, Matching, Recording, Role};
use crate::{document, llm};

/// For each of the `new` exchanges, the index of the old one that replay would answer it from, under
/// the terms that `matching_of` gives for its service.
pub fn counterparts(
    old: &Cassette,
    new: &[Exchange],
    matching_of: impl Fn(&str) -> Matching,
) -> Vec<Option<usize>> {
    pair(old, new, matching_of).0
}

/// The alternatives whose exchanges are among the `new` ones, with the ids that the new replies have.
pub fn carried_alternatives(
    old: &Cassette,
    new: &[Exchange],
    matching_of: impl Fn(&str) -> Matching,
) -> Vec<Alternative> {
    let (were, ids) = pair(old, new, matching_of);
    let ids = ids.reversed();
    let each = old.alternatives.iter().filter_map(|alternative| {
        let instead_of = match alternative.instead_of {
            Some(index) => Some(were.iter().position(|was| *was == Some(index))?),
            None => None,
        };
        let request = document::with_texts(&alternative.request, |text| ids.translate(text));
        Some(Alternative { instead_of, request, ..alternative.clone() })
    });
    each.collect()
}

/// Also gives the old id for each that a model drew in a new reply.
fn pair(
    old: &Cassette,
    new: &[Exchange],
    matching_of: impl Fn(&str) -> Matching,
) -> (Vec<Option<usize>>, Ids) {
    let (mut replays, mut ids) = (HashMap::new(), Ids::default());
    let each = new.iter().map(|Exchange { service, request, response }| {
        let (recording, cursor, reader) = replays.entry(service).or_insert_with(|| {
            let matching = matching_of(service);
            let reader = Reader::new(matching.conversations_at.as_deref());
            (Recording::new(old, service, matching), Cursor::default(), reader)
        });
        let mut asked = reader.read(document::with_texts(request, |text| ids.translate(text)));
        let index = recording.find(&asked, cursor, false)?;
        cursor.used.insert(index);
        let entry = &recording.entries[index];
        reader.remember(&mut asked, &entry.response);
        ids.learn(response, &entry.response);
        match entry.role {
            Role::Exchange(index) => Some(index),
            Role::Alternative(_) => None,
        }
    });
    (each.collect(), ids)
}

pub fn is_a_model(cassette: &Cassette, service: &str) -> bool {
    cassette
        .exchanges
        .iter()
        .any(|exchange| exchange.service == service && llm::read(&exchange.response).is_some())
}

/// One line of JSON for each exchange. A model's reply is its text and its calls, without ids, times and counts.
pub fn for_comparing_recordings(cassette: &Cassette) -> String {
    lines(cassette, |turn| Some(turn.calls.iter().map(Call::document).collect()))
}

/// The same as version 1 reads the replies. Frozen results store its digest, so it may never change.
pub fn for_fingerprint(cassette: &Cassette) -> String {
    lines(cassette, |turn| {
        turn.is_whole.then(|| turn.calls.iter().filter_map(Call::document_of_version_1).collect())
    })
}

fn lines(cassette: &Cassette, calls_of: impl Fn(&Turn) -> Option<Vec<String>>) -> String {
    let lines = cassette.exchanges.iter().map(|exchange| {
        let body = &exchange.response.body;
        let turn = llm::read(&exchange.response).and_then(|turn| Some((calls_of(&turn)?, turn.text)));
        let reply = match (turn, parity_diff::json::compact(body)) {
            (Some((calls, text)), _) => {
                vec![("text", document::string(&text)), ("tool_calls", format!("[{}]", calls.join(",")))]
            }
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
