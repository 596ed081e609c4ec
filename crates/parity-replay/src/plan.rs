//! How one side's requests to one service are to be answered.

use std::sync::Arc;

use parity_config::scenario::{LaidFault, Reply};
use parity_diff::Rule;

use crate::forward::Upstream;
use crate::recording::Recording;
use crate::scrub::Placeholders;

pub struct Plan {
    pub service: String,
    pub answers: Answers,
    /// The names of the request headers that are compared.
    pub headers: Vec<String>,
    /// The path of the upstream's address, if the requests to it are read as conversations.
    pub conversations_at: Option<String>,
    pub placeholders: Placeholders,
}

pub enum Answers {
    Recorded {
        recording: Arc<Recording>,
        asker: Asker,
        /// All of the case's, whichever service they concern.
        faults: Vec<LaidFault>,
    },
    /// What the `rules` hide in a request counts for no tokens.
    Scripted { replies: Vec<Reply>, rules: Vec<Rule> },
    /// What the `recording` lacks, or everything if there is none, is asked of the upstream.
    Forwarded { upstream: Upstream, recording: Option<Arc<Recording>> },
}

/// Who is answered from a recording.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Asker {
    Legacy,
    /// It may also send the alternatives.
    Candidate,
    /// The candidate, while its alternatives are recorded. What it asks differently gets the nearest exchange's reply.
    NewAlternatives,
    /// The same, where what it asks differently goes to the upstream.
    Exact,
}
