//! Cassettes: the HTTP exchanges of one case, scrubbed, in one reviewable file.

mod read;
mod write;

use std::collections::BTreeMap;

use parity_files::files;
use parity_files::store::Store;

const MAX_CASSETTE_BYTES: u64 = 128 << 20;
const VERSION: &str = "1";
const HEADING: &str = "# Written by `parity record`.";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cassette {
    /// What its reader should know, such as where the replies came from.
    pub note: Option<String>,
    /// In the order in which legacy's requests arrived.
    pub exchanges: Vec<Exchange>,
    pub alternatives: Vec<Alternative>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Exchange {
    pub service: String,
    pub request: Request,
    pub response: Response,
}

/// A request that only the candidate may make.
#[derive(Debug, Clone, PartialEq)]
pub struct Alternative {
    pub service: String,
    pub reason: String,
    /// The index of the exchange whose request it stands for. Without one it is a further call.
    pub instead_of: Option<usize>,
    pub request: Request,
    /// `None` gives the response of the exchange that it stands for.
    pub response: Option<Response>,
}

/// What a request means, without its spelling or its headers.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub query: Parameters,
    pub body: Body,
}

/// The values of one name keep their order.
pub type Parameters = BTreeMap<String, Vec<String>>;

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Body {
    #[default]
    None,
    /// On one line, with its keys sorted.
    Json(String),
    Form(Parameters),
    Other(Vec<u8>),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Response {
    pub status: u16,
    /// Their names are in lower case.
    pub headers: Parameters,
    /// Not compressed.
    pub body: Vec<u8>,
}

impl Cassette {
    /// `None` when the case has no file. The error completes "the cassette …".
    pub fn read(store: &Store, id: &str) -> Result<Option<Self>, String> {
        let Some(text) = store.read(id, MAX_CASSETTE_BYTES)? else { return Ok(None) };
        read::parse(&text).map(Some).map_err(|error| {
            let line =
                error.position.map(|position| format!(" on line {}", position.line)).unwrap_or_default();
            format!("cannot be read{line}: {}", error.message)
        })
    }

    /// Replaces the case's file whole, or leaves it as it was.
    pub fn write(&self, store: &Store, id: &str) -> Result<(), String> {
        let is_faithful =
            |text: &String| read::parse(&files::decode_leniently(text.as_bytes())).as_ref() == Ok(self);
        let text = [false, true]
            .into_iter()
            .filter_map(|encodes| write::to_text(self, id, encodes))
            .find(is_faithful);
        store.write(id, &text.ok_or("it cannot be written as YAML")?, MAX_CASSETTE_BYTES)
    }

    /// Removes the cassettes of all but these cases, and returns their files' names.
    pub fn keep_only<'a>(
        store: &Store,
        ids: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<String>, parity_files::Diagnostic> {
        store.keep_only(HEADING, ids)
    }
}
