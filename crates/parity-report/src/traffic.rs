//! What a report says about services: a side's use of models, and a case's recording.

use deepsize::DeepSizeOf;
use serde::{Deserialize, Serialize};

use super::Difference;
use crate::Which;

/// The sums over all the replies that a side had from OpenAI's and Anthropic's APIs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Usage {
    /// With the cached ones.
    pub input_tokens: u64,
    pub cached_tokens: u64,
    pub output_tokens: u64,
}

/// Two requests to a model, side by side.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Conversation {
    /// Such as `requests:llm`.
    pub target: String,
    pub rows: Vec<ConversationRow>,
}

/// The instructions, the tools, the settings, or one turn. A side that lacks it is left out, and long texts are cut.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ConversationRow {
    pub label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legacy: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidate: Option<String>,
    /// Whether a difference lies in it. What the rules hide is none.
    pub differs: bool,
}

/// What `parity record` did to the case's cassette just before this run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Recording {
    /// Relative to the project root.
    pub file: String,
    pub from: Which,
    pub change: RecordingChange,
    /// The first 20, with the old recording's values as `legacy` and the new one's as `candidate`.
    #[serde(default)]
    pub differences: Vec<Difference>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum RecordingChange {
    New,
    /// Legacy asks what it did, and is told what it was.
    Same,
    #[serde(other)]
    Changed,
}
