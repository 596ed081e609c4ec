//! An upstream's reply, and what is stored of it.

use hyper::body::Bytes;
use hyper::header::{self, HeaderMap};
use parity_config::cassette::{Parameters, Response};

use crate::credentials::{self, Credential};
use crate::incoming::escaped;
use crate::scrub::Scrubber;
use crate::{events, llm};

/// How the names begin of the headers that differ in every reply, and that no program acts on.
const NOISE: [&str; 9] =
    ["date", "server", "alt-svc", "cf-", "via", "age", "nel", "report-to", "strict-transport-security"];

/// A reply as it came, which is never stored.
pub(crate) struct Received {
    pub(crate) status: u16,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Bytes,
    /// Whether a link in the body was changed.
    pub(crate) is_rewritten: bool,
}

impl Received {
    pub(crate) fn credentials(&self) -> Vec<Credential> {
        let response = Response { status: self.status, body: self.body.to_vec(), ..Response::default() };
        credentials::of_reply(
            &self.headers,
            &String::from_utf8_lossy(&self.body),
            llm::read(&response).is_some(),
        )
    }

    /// Its headers are true to the body as it is stored, which is not compressed.
    pub(crate) fn scrubbed(&self, scrubber: &Scrubber) -> Response {
        let keeps_length = self.body.is_empty() && !self.headers.contains_key(header::CONTENT_ENCODING);
        let mut headers = Parameters::new();
        for (name, value) in &self.headers {
            let is_noise = NOISE
                .iter()
                .any(|noise| name == noise || (noise.ends_with('-') && name.as_str().starts_with(noise)));
            if !is_noise
                && name != header::CONTENT_ENCODING
                && (name != header::CONTENT_LENGTH || (keeps_length && value != "0"))
            {
                headers
                    .entry(name.to_string())
                    .or_default()
                    .push(scrubber.header(name.as_str(), &escaped(value.as_bytes())));
            }
        }
        let whole_texts = str::from_utf8(&self.body)
            .ok()
            .filter(|text| text.contains("data:") || text.contains("\n{"))
            .map(|stream| events::scrub_across(stream, scrubber));
        Response {
            status: self.status,
            headers,
            body: scrubber.body(whole_texts.as_ref().map_or(&self.body[..], String::as_bytes)),
        }
    }
}
