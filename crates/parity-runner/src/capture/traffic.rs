//! What one side asked of the services, and what their models told it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use parity_diff::rule::Action;
use parity_diff::{Error, Field, Input, JsonPath, Outcome, Rule, Terms};
use parity_model::cassette::Exchange;
use parity_model::frozen::{Blob, FrozenTraffic};
use parity_model::report::Usage;
use parity_replay::{Miss, Transcript, without_credentials};

/// A POST is left out, since programs send many of those to one path at the same time.
const CHANGES: [&str; 3] = ["PUT", "PATCH", "DELETE"];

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
    /// The same as a frozen result of version 1 holds them. `None` when they are `tool_calls`.
    function_calls: Option<String>,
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
            for call in transcript.turns.iter().flat_map(|turn| &turn.calls) {
                traffic.tool_calls += &(call.document() + "\n");
                let of_version_1 = call.document_of_version_1().map(|call| call + "\n");
                traffic.function_calls.get_or_insert_default().extend(of_version_1);
            }
            for turn in transcript.turns.iter().filter(|turn| turn.is_whole) {
                let usage = traffic.usage.get_or_insert_default();
                usage.input_tokens = usage.input_tokens.saturating_add(turn.input_tokens);
                usage.cached_tokens = usage.cached_tokens.saturating_add(turn.cached_tokens);
                usage.output_tokens = usage.output_tokens.saturating_add(turn.output_tokens);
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

    /// Compares two sides' records. A waiver names a whole request by its digest, so `credentials` is left
    /// out of them unless it makes a difference.
    pub(crate) fn compare_requests(sides: [Input<'_>; 2], terms: &Terms<'_>) -> Result<Outcome, Error> {
        let [legacy, candidate] = sides;
        let whole = parity_diff::compare(legacy, candidate, terms)?;
        if whole.total() == 0 {
            return Ok(whole);
        }
        let bare = |lines: Cow<'_, [u8]>| without_credentials(&String::from_utf8_lossy(&lines));
        let (legacy, candidate) = (bare(legacy.load()?), bare(candidate.load()?));
        let bare =
            parity_diff::compare(Input::Bytes(legacy.as_bytes()), Input::Bytes(candidate.as_bytes()), terms);
        let counts = |outcome: &Outcome| (outcome.blocking(), outcome.total());
        Ok(bare.ok().filter(|bare| counts(bare) == counts(&whole)).unwrap_or(whole))
    }

    /// Compares the order of the requests that change one resource, where the last one decides what is left.
    /// `any_order` is the place of the rule that lets requests be sent at the same time.
    pub(crate) fn compare_order_of_changes(
        sides: [Input<'_>; 2],
        any_order: usize,
        terms: &Terms<'_>,
    ) -> Result<Outcome, Error> {
        let changes = |lines: Cow<'_, [u8]>| -> String {
            let is_change = |line: &&str| {
                CHANGES.iter().any(|method| line.starts_with(&format!("{{\"method\":\"{method}\"")))
            };
            without_credentials(&String::from_utf8_lossy(&lines))
                .split_inclusive('\n')
                .filter(is_change)
                .collect()
        };
        let (legacy, candidate) = (changes(sides[0].load()?), changes(sides[1].load()?));
        let by = ["path", "query"].into_iter().flat_map(Field::parse).collect();
        let by_resource = Rule::At(JsonPath::parse("$").into_iter().collect(), Action::Interleaved { by });
        let mut rules = terms.rules.to_vec();
        rules[any_order] = &by_resource;
        let terms = Terms { rules: &rules, wants_hint: false, ..*terms };
        let mut outcome = parity_diff::compare(
            Input::Bytes(legacy.as_bytes()),
            Input::Bytes(candidate.as_bytes()),
            &terms,
        )?;
        outcome.hint = Some(
            "requests that change one resource came in another order; the rule `unordered: $` allows that"
                .to_owned(),
        );
        Ok(outcome)
    }

    /// Takes out what a frozen result of version 1 lacks: the credential headers, and calls of other tools than functions.
    pub(crate) fn reduce_to_version_1(&mut self) {
        self.requests.values_mut().for_each(|lines| *lines = without_credentials(lines));
        if let Some(function_calls) = self.function_calls.take() {
            self.tool_calls = function_calls;
        }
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
