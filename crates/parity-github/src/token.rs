//! The credential, in a type that cannot be printed.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

#[derive(Clone)]
pub struct Token(String);

impl Token {
    /// `None` unless `text` can stand in an HTTP header; octocrab panics on any other.
    pub fn new(text: &str) -> Option<Self> {
        (!text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic())).then(|| Self(text.to_owned()))
    }

    pub(crate) fn expose(&self) -> &str {
        &self.0
    }

    /// The form in which git sends it.
    pub(crate) fn basic(&self) -> String {
        BASE64_STANDARD.encode(format!("x-access-token:{}", self.0))
    }

    /// Cleans what a server or a proxy said, since either may quote the request.
    pub(crate) fn redact(&self, text: &str) -> String {
        text.replace(&self.basic(), "***").replace(&self.0, "***")
    }
}
