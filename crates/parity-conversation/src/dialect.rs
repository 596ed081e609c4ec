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

    /// That `prefix` without its `/v1`, which Anthropic's clients add to any address, and others to one that lacks it.
    /// A request that would miss the API at the upstream's path keeps all of it.
    pub(crate) fn base<'p>(self, prefix: &'p str, upstream_path: &str) -> &'p str {
        match prefix {
            _ if self == Self::Messages || !upstream_path.ends_with("/v1") || prefix == upstream_path => {
                prefix.trim_end_matches("/v1")
            }
            "" => "/",
            _ => prefix,
        }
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
