//! A cassette as a list that two recordings of the same behaviour share.

use parity_model::cassette::Cassette;

use crate::{document, llm};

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
