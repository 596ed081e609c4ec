//! The three APIs in which models answer: OpenAI's chat completions and responses, and Anthropic's messages.

mod read;
mod write;

use parity_model::scenario::ToolCall;

use crate::document;

pub(crate) use read::read;
pub(crate) use write::write;

/// One reply of a model, whether or not it was streamed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Turn {
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// With those that came from a cache.
    pub input_tokens: u64,
    pub cached_tokens: u64,
    pub output_tokens: u64,
}

impl Turn {
    /// Each call as `{"name": …, "arguments": …}`. Arguments that are not JSON are a string.
    pub fn call_documents(&self) -> impl Iterator<Item = String> {
        self.calls.iter().map(|call| {
            let arguments = parity_diff::json::compact(call.arguments.as_bytes())
                .unwrap_or_else(|| document::string(&call.arguments));
            document::object([("name", document::string(&call.name)), ("arguments", arguments)])
        })
    }
}
