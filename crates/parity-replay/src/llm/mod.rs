//! The three APIs in which models answer: OpenAI's chat completions and responses, and Anthropic's messages.

mod call;
mod read;

pub use call::Call;
pub(crate) use read::read;

/// One reply of a model, whether or not it was streamed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Turn {
    pub text: String,
    pub calls: Vec<Call>,
    /// False for a stream that failed after some calls. Its text and its tokens are not known.
    pub is_whole: bool,
    /// With those that came from a cache.
    pub input_tokens: u64,
    pub cached_tokens: u64,
    pub output_tokens: u64,
}
