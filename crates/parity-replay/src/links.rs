//! Turns the upstream's own address in a reply into the endpoint's, so that a program which follows it comes back.

use hyper::header::{self, HeaderMap, HeaderValue};
use memchr::memmem;
use reqwest::Url;

/// Parts of the content types whose bodies are text. Changing any other could break its lengths and checksums.
const TEXTUAL: [&str; 6] = ["text/", "json", "+xml", "/xml", "yaml", "urlencoded"];

/// Replaces one address with another, in a text that may come in pieces.
#[derive(Clone)]
pub(crate) struct Links {
    /// Each spelling of the one, and the other spelt alike.
    spellings: Vec<(String, String)>,
    /// The end of the text so far, where an address may have begun.
    held: Vec<u8>,
}

impl Links {
    pub(crate) fn new(from: &Url, to: &Url) -> Self {
        let [plain, to] = [from, to].map(|url| url.as_str().trim_end_matches('/').to_owned());
        let with_port = from.port_or_known_default().filter(|_| from.port().is_none()).map(|port| {
            format!("{}:{port}{}", from.origin().ascii_serialization(), from.path().trim_end_matches('/'))
        });
        let in_json = |text: &str| text.replace('/', "\\/");
        let each = with_port.into_iter().chain([plain]);
        let spellings = each.flat_map(|from| [(in_json(&from), in_json(&to)), (from, to.clone())]).collect();
        Self { spellings, held: Vec::new() }
    }

    pub(crate) fn replace(&self, text: &[u8]) -> Vec<u8> {
        let (mut replaced, mut done) = (Vec::with_capacity(text.len()), 0);
        for at in memmem::find_iter(text, "http") {
            let found = self.spellings.iter().find(|(from, _)| {
                // With more of a name or a port after it, it is another address.
                let goes_on = |rest: &[u8]| match rest {
                    [b'.' | b':', next, ..] => next.is_ascii_alphanumeric(),
                    [next, ..] => next.is_ascii_alphanumeric() || b"-_@".contains(next),
                    [] => false,
                };
                at >= done && text[at..].strip_prefix(from.as_bytes()).is_some_and(|rest| !goes_on(rest))
            });
            if let Some((from, to)) = found {
                replaced.extend_from_slice(&text[done..at]);
                replaced.extend_from_slice(to.as_bytes());
                done = at + from.len();
            }
        }
        replaced.extend_from_slice(&text[done..]);
        replaced
    }

    /// As much of the text so far as the next piece cannot change.
    pub(crate) fn take(&mut self, piece: &[u8]) -> Vec<u8> {
        self.held.extend_from_slice(piece);
        let is_open = |end: &[u8]| {
            let end = end.strip_suffix(b".").or(end.strip_suffix(b":")).unwrap_or(end);
            !end.is_empty() && self.spellings.iter().any(|(from, _)| from.as_bytes().starts_with(end))
        };
        let longest = self.spellings.iter().map(|(from, _)| from.len() + 1).max().unwrap_or(0);
        let open =
            (self.held.len().saturating_sub(longest)..self.held.len()).find(|at| is_open(&self.held[*at..]));
        let settled: Vec<_> = self.held.drain(..open.unwrap_or(self.held.len())).collect();
        self.replace(&settled)
    }

    pub(crate) fn finish(&self) -> Vec<u8> {
        self.replace(&self.held)
    }

    pub(crate) fn replace_in_header(&self, value: &mut HeaderValue) {
        if let Ok(replaced) = HeaderValue::from_bytes(&self.replace(value.as_bytes())) {
            *value = replaced;
        }
    }
}

/// Whether a whole body with these headers may be changed. One with no type may, if it is valid text.
pub(crate) fn is_text(headers: &HeaderMap, body: &[u8]) -> bool {
    let kind =
        headers.get(header::CONTENT_TYPE).map(|kind| String::from_utf8_lossy(kind.as_bytes()).to_lowercase());
    let is_textual = kind.is_none_or(|kind| TEXTUAL.iter().any(|part| kind.contains(part)));
    is_textual && !headers.contains_key(header::CONTENT_RANGE) && str::from_utf8(body).is_ok()
}

/// Makes a `Location` whole where the program would resolve it otherwise than the upstream meant.
pub(crate) fn complete_location(headers: &mut HeaderMap, origin: &Url) {
    let written = headers.get(header::LOCATION).and_then(|location| location.to_str().ok());
    let is_misread = |it: &&str| it.starts_with("//") || (it.starts_with('/') && origin.path() != "/");
    let whole =
        written.filter(is_misread).and_then(|it| HeaderValue::try_from(origin.join(it).ok()?.as_str()).ok());
    if let Some(whole) = whole {
        headers.insert(header::LOCATION, whole);
    }
}
