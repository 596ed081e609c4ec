//! What one side asked of the services, and what their models told it.

use std::collections::BTreeMap;

use parity_model::cassette::Exchange;
use parity_model::frozen::{Blob, FrozenTraffic};
use parity_model::report::Usage;
use parity_replay::{Miss, Transcript};

/// Where a list has pairs that begin with text, that is the service's name.
#[derive(Default)]
pub(crate) struct Traffic {
    /// For each service, one line of JSON for each request.
    pub(crate) requests: BTreeMap<String, String>,
    /// The service, the method and the path of each.
    pub(crate) routes: Vec<String>,
    /// `None` when no model answered.
    pub(crate) usage: Option<Usage>,
    /// One line of JSON for each.
    pub(crate) tool_calls: String,
    pub(crate) misses: Vec<(String, Miss)>,
    pub(crate) alternatives: usize,
    /// Each with the index of the exchange that it seems to stand for.
    pub(crate) forwarded: Vec<(Exchange, Option<usize>)>,
    pub(crate) failures: Vec<(String, String)>,
}

impl Traffic {
    pub(crate) fn of(transcripts: impl Iterator<Item = (String, Transcript)>) -> Self {
        let mut traffic = Self::default();
        for (service, transcript) in transcripts {
            for turn in &transcript.turns {
                let usage = traffic.usage.get_or_insert_default();
                usage.input_tokens = usage.input_tokens.saturating_add(turn.input_tokens);
                usage.cached_tokens = usage.cached_tokens.saturating_add(turn.cached_tokens);
                usage.output_tokens = usage.output_tokens.saturating_add(turn.output_tokens);
                traffic.tool_calls.extend(turn.call_documents().map(|call| call + "\n"));
            }
            traffic.routes.extend(transcript.routes.iter().map(|route| format!("{service} {route}")));
            traffic.misses.extend(transcript.misses.into_iter().map(|miss| (service.clone(), miss)));
            traffic.alternatives += transcript.alternatives;
            traffic.forwarded.extend(transcript.forwarded);
            traffic.failures.extend(transcript.failure.map(|failure| (service.clone(), failure)));
            traffic
                .requests
                .extend((!transcript.requests.is_empty()).then_some((service, transcript.requests)));
        }
        traffic.routes.sort();
        traffic.routes.dedup();
        traffic
    }

    pub(crate) fn frozen(&self) -> FrozenTraffic {
        FrozenTraffic {
            requests: self
                .requests
                .iter()
                .map(|(service, lines)| (service.clone(), Blob::of(lines.as_bytes())))
                .collect(),
            routes: self.routes.clone(),
            usage: self.usage,
            tool_calls: Blob::of(self.tool_calls.as_bytes()),
        }
    }

    pub(crate) fn thawed(frozen: &FrozenTraffic) -> Self {
        let text = |blob: &Blob| String::from_utf8_lossy(&blob.bytes()).into_owned();
        Self {
            requests: frozen.requests.iter().map(|(service, lines)| (service.clone(), text(lines))).collect(),
            routes: frozen.routes.clone(),
            usage: frozen.usage,
            tool_calls: text(&frozen.tool_calls),
            ..Self::default()
        }
    }
}
