//! Reads what a program sends, and reduces it to what it means.

use std::io::Read;

use brotli_decompressor::Decompressor;
use flate2::read::{MultiGzDecoder, ZlibDecoder};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_ENCODING, CONTENT_TYPE, HeaderMap};
use hyper::{Method, Uri};
use parity_config::cassette::{Body, Parameters, Request};
use parity_diff::{Input, Packing};

use crate::MAX_BODY_BYTES;
use crate::scrub::Scrubber;

/// A request as it came, which is never stored.
pub(crate) struct Sent {
    pub(crate) method: Method,
    pub(crate) uri: Uri,
    pub(crate) headers: HeaderMap,
    pub(crate) wire: Bytes,
    /// `wire`, no longer compressed.
    body: Bytes,
}

pub(crate) enum Unreadable {
    /// The sender went away in the middle, so nothing was asked.
    Abandoned,
    /// Completes "it sent …".
    Refused(String),
}

impl Sent {
    pub(crate) async fn read(request: hyper::Request<Incoming>) -> Result<Self, Unreadable> {
        let (head, body) = request.into_parts();
        if head.method == Method::CONNECT || !head.uri.path().starts_with('/') {
            return Err(Unreadable::Refused(
                "a request for another host, though the endpoint is no proxy".to_owned(),
            ));
        }
        let wire = match Limited::new(body, MAX_BODY_BYTES).collect().await {
            Ok(collected) => collected.to_bytes(),
            Err(error) if error.is::<LengthLimitError>() => return Err(Unreadable::Refused(too_large())),
            Err(_) => return Err(Unreadable::Abandoned),
        };
        let body = decompress(&head.headers, &wire).map_err(Unreadable::Refused)?;
        Ok(Self { method: head.method, uri: head.uri, headers: head.headers, wire, body })
    }

    pub(crate) fn len(&self) -> usize {
        self.body.len()
    }

    pub(crate) fn query(&self) -> Parameters {
        parameters(self.uri.query().unwrap_or_default().as_bytes())
    }

    pub(crate) fn meaning(&self, scrubber: &Scrubber) -> Request {
        // An escaped slash is not a separator, and so stays escaped. So does what was escaped twice.
        let segments = self.uri.path().split('/').map(|segment| unescape(segment.as_bytes()));
        let escape = |text: String| text.replace("%25", "%2525").replace("%2F", "%252F").replace('/', "%2F");
        let segments: Vec<_> = segments.map(|segment| escape(scrubber.text(&segment))).collect();
        Request {
            method: self.method.to_string(),
            path: scrubber.text(&segments.join("/")),
            query: scrubber.parameters(self.query()),
            body: self.body_meaning(scrubber),
        }
    }

    pub(crate) fn text(&self, scrubber: &Scrubber) -> String {
        escaped(&scrubber.body(&self.body))
    }

    fn body_meaning(&self, scrubber: &Scrubber) -> Body {
        if self.body.is_empty() {
            return Body::None;
        }
        let kind = self.headers.get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default();
        let boundary = kind
            .split(';')
            .find_map(|part| part.trim().strip_prefix("boundary="))
            .map(|boundary| boundary.trim_matches('"'));
        let scrubbed = scrubber.body(&self.body);
        // Clients such as curl call every body a form.
        let json = self
            .body
            .trim_ascii_start()
            .first()
            .filter(|first| b"{[".contains(first))
            .and_then(|_| parity_diff::json::compact(&scrubbed));
        match (json, boundary) {
            (Some(json), _) => Body::Json(json),
            _ if kind.starts_with("application/x-www-form-urlencoded") && is_form(&self.body) => {
                Body::Form(scrubber.parameters(parameters(&self.body)))
            }
            // Each client draws a new one for each request.
            (_, Some(boundary)) if !boundary.is_empty() => {
                let mut fixed = parity_diff::Replacements::default();
                fixed.add(format!("--{boundary}").as_bytes(), "--BOUNDARY");
                Body::Other(fixed.apply(&scrubbed).into_owned())
            }
            _ => Body::Other(scrubbed),
        }
    }

    /// Those of the `chosen` headers that it has.
    pub(crate) fn chosen_headers(&self, chosen: &[String], scrubber: &Scrubber) -> Parameters {
        let values = |name: &String| {
            self.headers
                .get_all(name)
                .iter()
                .map(|value| scrubber.header(name, &escaped(value.as_bytes())))
                .collect::<Vec<_>>()
        };
        chosen
            .iter()
            .map(|name| (name.clone(), values(name)))
            .filter(|(_, values)| !values.is_empty())
            .collect()
    }
}

pub(crate) fn too_large() -> String {
    format!("a body larger than the limit of {} MiB", MAX_BODY_BYTES >> 20)
}

/// What cannot be read cannot be scrubbed either, so an unknown encoding is refused.
pub fn decompress(headers: &HeaderMap, wire: &Bytes) -> Result<Bytes, String> {
    let encoding =
        headers.get(CONTENT_ENCODING).map(|name| escaped(name.as_bytes()).trim().to_ascii_lowercase());
    let decoder: Box<dyn Read> = match encoding.as_deref() {
        _ if wire.is_empty() => return Ok(Bytes::new()),
        None | Some("" | "identity") => return Ok(wire.clone()),
        Some("gzip" | "x-gzip") => Box::new(MultiGzDecoder::new(&wire[..])),
        Some("zstd") if Packing::of(wire) == Some(Packing::Zstd) => {
            Input::Bytes(wire).open_unpacked().map_err(|error| error.to_string())?
        }
        Some("deflate") => Box::new(ZlibDecoder::new(&wire[..])),
        Some("br") => Box::new(Decompressor::new(&wire[..], wire.len())),
        Some(other) => {
            return Err(format!(
                "a body in the encoding `{other:.20}`, where only gzip, zstd, deflate and br are read"
            ));
        }
    };
    let mut body = Vec::new();
    decoder
        .take(MAX_BODY_BYTES as u64 + 1)
        .read_to_end(&mut body)
        .map_err(|error| format!("a body that does not decompress ({error})"))?;
    if body.len() > MAX_BODY_BYTES { Err(too_large()) } else { Ok(body.into()) }
}

/// Other text would lose its order and its `+` signs in being read as one.
fn is_form(body: &[u8]) -> bool {
    body.iter().all(u8::is_ascii_graphic) && body.split(|byte| *byte == b'&').all(|pair| pair.contains(&b'='))
}

fn parameters(text: &[u8]) -> Parameters {
    let mut parameters = Parameters::new();
    for pair in text.split(|byte| *byte == b'&').filter(|pair| !pair.is_empty()) {
        let spaced: Vec<u8> = pair.iter().map(|byte| if *byte == b'+' { b' ' } else { *byte }).collect();
        let mut halves = spaced.splitn(2, |byte| *byte == b'=').map(unescape);
        parameters
            .entry(halves.next().unwrap_or_default())
            .or_default()
            .push(halves.next().unwrap_or_default());
    }
    parameters
}

pub(crate) fn unescape(text: &[u8]) -> String {
    escaped(&percent_encoding::percent_decode(text).collect::<Vec<_>>())
}

/// Bytes that are not UTF-8 stay apart from one another.
pub fn escaped(bytes: &[u8]) -> String {
    let invalid = |bytes| percent_encoding::percent_encode(bytes, percent_encoding::CONTROLS);
    bytes
        .utf8_chunks()
        .flat_map(|chunk| [chunk.valid()].into_iter().chain(invalid(chunk.invalid())))
        .collect()
}
