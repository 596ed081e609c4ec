//! Writes a model's reply as the API that asks for it would.
//!
//! A stream is first put together, then read and written in the other API if there is one, and then streamed again.

mod assemble;
mod read;
mod stream;
mod usage;
mod write;

pub(crate) use assemble::whole;
pub use usage::Usage;

use crate::Dialect;
use crate::json::{Json, object};

/// How a request wants its reply.
#[derive(Debug, Clone, PartialEq)]
pub struct Shape {
    pub dialect: Dialect,
    pub is_stream: bool,
    /// Whether a streamed chat completion ends with its token counts.
    has_counts: bool,
}

/// What all three APIs can say.
#[derive(Debug, Clone, Default)]
pub struct Reply {
    pub id: String,
    /// In seconds since 1970.
    pub created: Option<u64>,
    pub model: Json,
    pub parts: Vec<Part>,
    pub stop: Stop,
    pub usage: Usage,
}

#[derive(Debug, Clone)]
pub enum Part {
    Text(String),
    Refusal(String),
    Call { id: String, name: String, arguments: String },
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Stop {
    /// The model has said all, or waits for its tools.
    #[default]
    Finished,
    Length,
    Filter,
}

impl Shape {
    pub fn of(dialect: Dialect, body: &Json) -> Self {
        let is_stream = body["stream"] == Json::Bool(true);
        let has_counts = body["stream_options"]["include_usage"] == Json::Bool(true);
        Self { dialect, is_stream, has_counts: is_stream && dialect == Dialect::Chat && has_counts }
    }

    pub fn content_type(&self) -> &'static str {
        if self.is_stream { "text/event-stream" } else { "application/json" }
    }

    fn text_of(&self, whole: Json) -> String {
        if self.is_stream { stream::events(self, whole) } else { whole.to_string() }
    }
}

impl Reply {
    /// `number` makes the ids that only some APIs have. An error completes "it has …".
    pub fn write(&self, wanted: &Shape, number: usize) -> Result<String, String> {
        Ok(wanted.text_of(write::whole(self, wanted.dialect, number)?))
    }
}

/// Rewrites a successful reply that was given in the API `from`. An error completes "it has …".
pub fn translate(from: Dialect, body: &[u8], wanted: &Shape, number: usize) -> Result<String, String> {
    let whole = whole(from, body)?;
    if from == wanted.dialect {
        return Ok(wanted.text_of(whole));
    }
    let reply = read::reply(from, whole)?;
    let is_broken = |part: &Part| matches!(part, Part::Call { arguments: it, .. } if arguments(it).is_none());
    if wanted.dialect == Dialect::Messages && reply.parts.iter().any(is_broken) {
        return Err("a tool call whose arguments are not a JSON object".to_owned());
    }
    reply.write(wanted, number)
}

/// A call's arguments, if they are an object. Models send no text at all for a tool that takes none.
pub(crate) fn arguments(text: &str) -> Option<Json> {
    if text.is_empty() { Some(object! {}) } else { Json::parse(text).filter(Json::is_object) }
}
