//! Passes a request to the one upstream that its service has, and the reply back as it comes.

use std::error::Error;
use std::io;
use std::time::Duration;

use http_body_util::BodyExt;
use http_body_util::channel::Channel;
use hyper::body::Bytes;
use hyper::header::{self, HeaderMap, HeaderValue};
use parity_model::cassette::{Parameters, Response};
use reqwest::Url;

use crate::credentials::{self, Credential};
use crate::incoming::{self, Sent, escaped};
use crate::outgoing::Outgoing;
use crate::scrub::Scrubber;
use crate::{Hub, MAX_BODY_BYTES, events, llm};

const CONNECT_PATIENCE: Duration = Duration::from_secs(30);
/// These are about one connection, and not about the message.
const OF_A_CONNECTION: [&str; 10] = [
    "connection",
    "keep-alive",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
    "host",
    "expect",
];
/// How the names begin of the headers that differ in every reply, and that no program acts on.
const NOISE: [&str; 9] =
    ["date", "server", "alt-svc", "cf-", "via", "age", "nel", "report-to", "strict-transport-security"];

#[derive(Clone)]
pub struct Upstream {
    client: reqwest::Client,
    origin: Url,
    /// The endpoint's own scheme and host.
    endpoint: String,
}

/// A reply as it came, which is never stored.
pub(crate) struct Received {
    status: u16,
    headers: HeaderMap,
    body: Bytes,
}

impl Hub {
    /// `origin` is what stands before the paths that the program sends to `endpoint`.
    pub fn upstream(&self, origin: &str, endpoint: String) -> Result<Upstream, String> {
        let is_plain = |url: &Url| {
            ["http", "https"].contains(&url.scheme()) && url.username().is_empty() && url.query().is_none()
        };
        let origin = Url::parse(origin)
            .ok()
            .filter(is_plain)
            .ok_or("it is not an HTTP address without credentials")?;
        let make = || {
            // This only fails when a provider is installed already.
            #[expect(deprecated, reason = "the other provider adds minutes to every build of the action")]
            let _ = rustls::crypto::ring::default_provider().install_default();
            // A redirect could lead anywhere, and a retry could do a thing twice.
            let builder = reqwest::Client::builder()
                .redirect(reqwest::redirect::Policy::none())
                .retry(reqwest::retry::never());
            builder
                .connect_timeout(CONNECT_PATIENCE)
                .pool_max_idle_per_host(0)
                .build()
                .map_err(|error| causes(&error))
        };
        Ok(Upstream { client: self.client.get_or_init(make).clone()?, origin, endpoint })
    }
}

impl Upstream {
    /// `done` gets the whole reply, even if the program stops listening to it.
    pub(crate) async fn forward(
        &self,
        sent: &Sent,
        done: impl FnOnce(Result<Received, String>) + Send + 'static,
    ) -> Option<Outgoing> {
        let mut url = self.origin.clone();
        url.set_path(&format!("{}{}", self.origin.path().trim_end_matches('/'), sent.uri.path()));
        url.set_query(sent.uri.query());
        let mut headers = of_the_message(&sent.headers);
        headers.insert(header::ACCEPT_ENCODING, HeaderValue::from_static("identity"));
        let mut reply = match self
            .client
            .request(sent.method.clone(), url)
            .headers(headers)
            .body(sent.wire.clone())
            .send()
            .await
        {
            Ok(reply) => reply,
            Err(error) => {
                done(Err(format!("the upstream gave no reply: {}", causes(&error.without_url()))));
                return None;
            }
        };
        let (status, mut headers) = (reply.status(), of_the_message(reply.headers()));
        self.keep_redirects_here(&mut headers);
        let (mut sender, channel) = Channel::<Bytes, io::Error>::new(16);
        let mut outgoing = hyper::Response::new(channel.boxed());
        (*outgoing.status_mut(), *outgoing.headers_mut()) = (status, headers.clone());
        tokio::spawn(async move {
            let mut wire = Vec::new();
            let outcome = loop {
                match reply.chunk().await {
                    Ok(Some(chunk)) if wire.len() + chunk.len() > MAX_BODY_BYTES => {
                        break Err(incoming::too_large());
                    }
                    Ok(Some(chunk)) => {
                        wire.extend_from_slice(&chunk);
                        let _ = sender.send_data(chunk).await;
                    }
                    Ok(None) => break incoming::decompress(&headers, &wire.into()),
                    Err(error) => {
                        break Err(format!("only part of a reply ({})", causes(&error.without_url())));
                    }
                }
            };
            if outcome.is_err() {
                sender.abort(io::ErrorKind::ConnectionAborted.into());
            }
            done(
                outcome
                    .map(|body| Received { status: status.as_u16(), headers, body })
                    .map_err(|cause| format!("the upstream sent {cause}")),
            );
        });
        Some(outgoing)
    }

    fn keep_redirects_here(&self, headers: &mut HeaderMap) {
        let origin = self.origin.as_str().trim_end_matches('/');
        let location =
            headers.get(header::LOCATION).and_then(|location| location.to_str().ok()?.strip_prefix(origin));
        let here = location
            .filter(|path| path.starts_with('/'))
            .and_then(|path| HeaderValue::try_from(format!("{}{path}", self.endpoint)).ok());
        headers.extend(here.map(|here| (header::LOCATION, here)));
    }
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

fn of_the_message(headers: &HeaderMap) -> HeaderMap {
    let kept = headers.iter().filter(|(name, _)| !OF_A_CONNECTION.contains(&name.as_str()));
    kept.map(|(name, value)| (name.clone(), value.clone())).collect()
}

/// The outermost error alone says only that a request failed.
fn causes(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| (*error).source())
        .last()
        .map(ToString::to_string)
        .unwrap_or_default()
}
