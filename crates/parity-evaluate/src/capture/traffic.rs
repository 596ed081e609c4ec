//! What one side asked of the services, and what their models told it.

use parity_config::cassette::Exchange;
use parity_config::frozen::{Blob, FrozenTraffic};
use parity_config::scenario::Source;
use parity_report::Usage;

use super::Artifacts;

/// How a record begins that says which credential headers its request had.
const CREDENTIALS: &str = r#"{"credentials":{"#;

/// Where a list has pairs that begin with text, that is the service's name.
#[derive(Default)]
pub struct Traffic {
    /// Each service's requests, by the service's name, and the tool calls. Each has one line of JSON.
    pub artifacts: Artifacts,
    /// A service's requests as they were sent, where a recorded one stands for some of them in the `artifacts`.
    pub sent: Artifacts,
    /// The service, the method and the path of each request.
    pub routes: Vec<String>,
    /// `None` when no model answered.
    pub usage: Option<Usage>,
    /// The tool calls as a frozen result of version 1 holds them, where that is another way.
    pub function_calls: Option<String>,
    pub misses: Vec<(String, Miss)>,
    /// The requests that an alternative answered, or that are to become alternatives.
    pub alternatives: Vec<(String, Miss)>,
    /// The indexes of the case's faults that were laid.
    pub faults: Vec<usize>,
    /// Each with the index of the exchange that it seems to stand for.
    pub forwarded: Vec<(Exchange, Option<usize>)>,
    pub failures: Vec<(String, String)>,
}

/// A request that equals none of legacy's recorded ones.
#[derive(Default)]
pub struct Miss {
    /// Completes "it sent …".
    pub what: String,
    /// The request as JSON.
    pub document: String,
    /// The number of the nearest exchange in the cassette, and how the request differs from that one's.
    pub nearest: Option<(usize, parity_diff::Diff)>,
    /// That exchange's request as JSON.
    pub recorded: String,
    /// Its cause, where the differences do not show that. For an alternative, its reason.
    pub reason: Option<String>,
}

impl Traffic {
    /// Each service that was asked anything, with its requests.
    pub fn requests(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.artifacts.iter().filter_map(|(source, lines)| Some((source.service()?, lines.head())))
    }

    pub fn tool_calls(&self) -> &[u8] {
        self.artifacts.or_empty(&Source::TOOL_CALLS).head()
    }

    /// Takes out what a frozen result of version 1 lacks: the credential headers, and calls of other tools than functions.
    pub fn reduce_to_version_1(&mut self) {
        let bare = |(service, lines)| (Source::requests(service), Self::without_credentials(lines).into());
        for (source, lines) in self.requests().map(bare).collect::<Vec<_>>() {
            *self.artifacts.entry(&source) = lines;
        }
        if let Some(function_calls) = self.function_calls.take() {
            *self.artifacts.entry(&Source::TOOL_CALLS) = function_calls.into();
        }
    }

    pub fn frozen(&self) -> FrozenTraffic {
        FrozenTraffic {
            requests: self.requests().map(|(service, lines)| (service.to_owned(), Blob::of(lines))).collect(),
            routes: self.routes.clone(),
            usage: self.usage,
            tool_calls: Blob::of(self.tool_calls()),
        }
    }

    pub fn from_frozen(frozen: &FrozenTraffic) -> Self {
        let requests = frozen.requests.iter().map(|(service, lines)| (Source::requests(service), lines));
        let all = requests.chain([(Source::TOOL_CALLS, &frozen.tool_calls)]);
        Self {
            artifacts: all.map(|(source, blob)| (source, blob.bytes().to_vec().into())).collect(),
            routes: frozen.routes.clone(),
            usage: frozen.usage,
            ..Self::default()
        }
    }

    /// These records, one on each line, without their `credentials`.
    pub(crate) fn without_credentials(lines: &[u8]) -> String {
        let lines = String::from_utf8_lossy(lines);
        let each = lines.split_inclusive('\n').flat_map(|line| {
            // A header's name holds no brace.
            let rest = line.strip_prefix(CREDENTIALS).and_then(|rest| rest.split_once("},"));
            rest.map_or(["", line], |(_, rest)| ["{", rest])
        });
        each.collect()
    }
}
