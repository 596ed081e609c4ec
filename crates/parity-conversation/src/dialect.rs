//! The three APIs in which programs talk to models.

use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// OpenAI's Chat Completions.
    Chat,
    /// OpenAI's Responses.
    Responses,
    /// Anthropic's Messages.
    Messages,
}

const ENDINGS: [(&str, Dialect); 3] = [
    ("/chat/completions", Dialect::Chat),
    ("/responses", Dialect::Responses),
    ("/messages", Dialect::Messages),
];

impl Dialect {
    /// Also gives what stands before the API's own path.
    pub fn of_path(path: &str) -> Option<(Self, &str)> {
        let path = path.trim_end_matches('/');
        ENDINGS.into_iter().find_map(|(ending, dialect)| Some((dialect, path.strip_suffix(ending)?)))
    }

    /// The same for every client that was given the upstream's address, to which only Anthropic's add `/v1`.
    /// Any other `prefix` is kept whole, so that a `/v1` which is lost or added shows.
    pub(crate) fn base(self, prefix: &str, upstream_path: &str) -> String {
        let is_usual = if self == Self::Messages { prefix.ends_with("/v1") } else { prefix == upstream_path };
        if is_usual { prefix.trim_end_matches("/v1").to_owned() } else { format!("{prefix}/") }
    }

    /// Begins the name of each field that the form has no place for.
    pub(crate) fn prefix(self) -> &'static str {
        match self {
            Self::Chat => "chat",
            Self::Responses => "responses",
            Self::Messages => "messages",
        }
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Chat => "the Chat Completions API",
            Self::Responses => "the Responses API",
            Self::Messages => "the Messages API",
        })
    }
}
