//! Writes the replies that do not come from an upstream.

use std::io;
use std::time::Duration;

use http_body_util::channel::Channel;
use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use hyper::header::{HeaderName, HeaderValue};
use parity_config::cassette::{Parameters, Response};
use parity_config::scenario::{Payload, Reply};
use parity_conversation::reply::Shape;
use parity_diff::Replacements;
use serde_json::json;

pub(crate) type Outgoing = hyper::Response<BoxBody<Bytes, io::Error>>;

/// Long enough for the first half of a body to leave before the connection is closed.
const BEFORE_CUT: Duration = Duration::from_millis(30);
const JSON: &str = "application/json";

/// Clients of OpenAI and Anthropic try such a reply once, and show its message.
pub(crate) fn refusal(status: u16, kind: &str, message: &str) -> Response {
    let mut response = error(status, kind, message);
    response.headers.insert("x-should-retry".to_owned(), vec!["false".to_owned()]);
    response
}

fn error(status: u16, kind: &str, message: &str) -> Response {
    typed(
        status,
        JSON,
        json!({ "type": "error", "error": { "type": kind, "message": message } }).to_string().into_bytes(),
    )
}

fn typed(status: u16, kind: &str, body: Vec<u8>) -> Response {
    Response { status, headers: Parameters::from([("content-type".to_owned(), vec![kind.to_owned()])]), body }
}

/// A model's turn gets its body from the caller, who knows the API that asks.
pub(crate) fn scripted(reply: &Reply) -> Response {
    let mut response = match &reply.payload {
        Payload::None if reply.status >= 400 => {
            let reason =
                hyper::StatusCode::from_u16(reply.status).ok().and_then(|status| status.canonical_reason());
            error(reply.status, "scripted_error", reason.unwrap_or("Error"))
        }
        Payload::None | Payload::Turn { .. } => Response { status: reply.status, ..Response::default() },
        Payload::Json(json) => typed(reply.status, JSON, json.clone().into_bytes()),
        Payload::Bytes(bytes) => typed(
            reply.status,
            if str::from_utf8(bytes).is_ok() {
                "text/plain; charset=utf-8"
            } else {
                "application/octet-stream"
            },
            bytes.clone(),
        ),
    };
    response.headers.extend(reply.headers.clone());
    response
}

/// The same status and headers, with a model's turn as the request `wanted` it.
pub(crate) fn with_turn(response: &Response, wanted: &Shape, body: String) -> Response {
    let mut rewritten =
        Response { status: response.status, headers: response.headers.clone(), body: body.into() };
    rewritten.headers.insert("content-type".to_owned(), vec![wanted.content_type().to_owned()]);
    rewritten
}

pub(crate) fn whole(response: &Response, restore: &Replacements) -> Outgoing {
    let body = Bytes::from(restore.apply(&response.body).into_owned());
    let mut outgoing = head(response, restore, Full::new(body).map_err(|never| match never {}).boxed());
    // Only the reply to a HEAD request has a length that is not its body's.
    if !response.body.is_empty() {
        outgoing.headers_mut().remove(hyper::header::CONTENT_LENGTH);
    }
    outgoing
}

/// Sends the first half of the body, or of its events, and breaks the connection.
pub(crate) fn cut(response: &Response, restore: &Replacements) -> Outgoing {
    let body = restore.apply(&response.body);
    let event_ends: Vec<_> = memchr::memmem::find_iter(&body, b"\n\n").map(|at| at + 2).collect();
    let length = event_ends.len().checked_sub(2).map_or(body.len() / 2, |last| event_ends[last / 2]);
    let (half, (mut sender, channel)) = (Bytes::copy_from_slice(&body[..length]), Channel::new(1));
    tokio::spawn(async move {
        let _ = sender.send_data(half).await;
        tokio::time::sleep(BEFORE_CUT).await;
        sender.abort(io::ErrorKind::ConnectionAborted.into());
    });
    head(response, restore, channel.boxed())
}

/// The status and the headers were checked when they were read.
fn head(response: &Response, restore: &Replacements, body: BoxBody<Bytes, io::Error>) -> Outgoing {
    let mut outgoing = hyper::Response::new(body);
    *outgoing.status_mut() = response.status.try_into().unwrap_or_default();
    for (name, value) in
        response.headers.iter().flat_map(|(name, values)| values.iter().map(move |value| (name, value)))
    {
        if let (Ok(name), Ok(value)) =
            (HeaderName::try_from(name), HeaderValue::from_bytes(&restore.apply(value.as_bytes())))
        {
            // A reply leads to one place. Of two in a cassette, the second is the endpoint's.
            if name == hyper::header::LOCATION {
                outgoing.headers_mut().remove(&name);
            }
            outgoing.headers_mut().append(name, value);
        }
    }
    outgoing
}
