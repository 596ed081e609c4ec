//! Passes a request to the one upstream that its service has, and the reply back as it comes.

use std::error::Error;
use std::io;
use std::time::Duration;

use http_body_util::channel::{Channel, Sender};
use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use hyper::header::{self, HeaderMap, HeaderValue};
use reqwest::Url;

use crate::incoming::{self, Sent};
use crate::links::{self, Links};
use crate::outgoing::Outgoing;
use crate::received::Received;
use crate::{Hub, MAX_BODY_BYTES};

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

#[derive(Clone)]
pub struct Upstream {
    client: reqwest::Client,
    origin: Url,
    /// The endpoint's own scheme and host.
    endpoint: Url,
    /// Whether the program's results count, as in production, so that what it is told must stay true.
    keeps_content: bool,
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
            .ok_or("it must be an HTTP or HTTPS address, without credentials or a query")?;
        let endpoint = Url::parse(&endpoint).map_err(|error| error.to_string())?;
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
                .map_err(|error| root_cause(&error))
        };
        Ok(Upstream { client: self.client.get_or_init(make).clone()?, origin, endpoint, keeps_content: true })
    }
}

impl Upstream {
    /// Has every link to the upstream lead to the endpoint, and not only redirects and `Link` headers.
    #[must_use]
    pub fn rewriting_all_links(self) -> Self {
        Self { keeps_content: false, ..self }
    }

    /// `done` gets the whole reply, even if the program stops listening to it.
    pub(crate) async fn forward(
        &self,
        sent: &Sent,
        done: impl FnOnce(Result<Received, String>) + Send + 'static,
    ) -> Option<Outgoing> {
        let reply = match self.request(sent).send().await {
            Ok(reply) => reply,
            Err(error) => {
                done(Err(format!("the upstream gave no reply: {}", root_cause(&error.without_url()))));
                return None;
            }
        };
        let (status, links) = (reply.status(), Links::new(&self.origin, &self.endpoint));
        let mut headers = of_the_message(reply.headers());
        links::complete_location(&mut headers, &self.origin);
        for (name, value) in &mut headers {
            if !self.keeps_content
                || name == header::LINK
                || (name == header::LOCATION && status.is_redirection())
            {
                links.replace_in_header(value);
            }
        }
        let links = if !self.keeps_content && links::is_text(&headers, b"") { Some(links) } else { None };
        let done = |received: Result<_, String>| {
            done(received.map_err(|cause| format!("the upstream sent {cause}")))
        };
        // A changed body has another length, and a compressed one cannot be changed as it comes.
        let is_whole =
            [header::CONTENT_LENGTH, header::CONTENT_ENCODING].iter().any(|it| headers.contains_key(it));
        let body = if links.is_some() && is_whole {
            let (wire, received) = match receive(reply, headers.clone(), links.as_ref(), None).await {
                Ok(whole) => whole,
                Err(cause) => {
                    done(Err(cause));
                    return None;
                }
            };
            let body = if received.is_rewritten {
                headers.remove(header::CONTENT_ENCODING);
                headers.remove(header::CONTENT_LENGTH);
                received.body.clone()
            } else {
                wire
            };
            done(Ok(received));
            Full::new(body).map_err(|never| match never {}).boxed()
        } else {
            let ((mut sender, channel), headers) = (Channel::new(16), headers.clone());
            tokio::spawn(async move {
                let outcome = receive(reply, headers, links.as_ref(), Some(&mut sender)).await;
                if outcome.is_err() {
                    sender.abort(io::ErrorKind::ConnectionAborted.into());
                }
                done(outcome.map(|(_, received)| received));
            });
            channel.boxed()
        };
        let mut outgoing = hyper::Response::new(body);
        (*outgoing.status_mut(), *outgoing.headers_mut()) = (status, headers);
        Some(outgoing)
    }

    fn request(&self, sent: &Sent) -> reqwest::RequestBuilder {
        let mut url = self.origin.clone();
        url.set_path(&format!("{}{}", self.origin.path().trim_end_matches('/'), sent.uri.path()));
        url.set_query(sent.uri.query());
        let (mut headers, mut body) = (of_the_message(&sent.headers), sent.wire.clone());
        headers.insert(header::ACCEPT_ENCODING, HeaderValue::from_static("identity"));
        // A link that the program sends back is the upstream's own again.
        if !self.keeps_content && !body.is_empty() && str::from_utf8(&body).is_ok() {
            body = Links::new(&self.endpoint, &self.origin).replace(&body).into();
            headers.insert(header::CONTENT_LENGTH, body.len().into());
        }
        self.client.request(sent.method.clone(), url).headers(headers).body(body)
    }
}

/// Reads a reply to its end, and passes it on to the `sender` as it comes. Also gives its body as it was sent.
async fn receive(
    mut reply: reqwest::Response,
    headers: HeaderMap,
    links: Option<&Links>,
    mut sender: Option<&mut Sender<Bytes, io::Error>>,
) -> Result<(Bytes, Received), String> {
    let (mut wire, mut stream) = (Vec::new(), links.cloned());
    let cut = |error: reqwest::Error| format!("only part of a reply ({})", root_cause(&error.without_url()));
    while let Some(chunk) = reply.chunk().await.map_err(cut)? {
        if wire.len() + chunk.len() > MAX_BODY_BYTES {
            return Err(incoming::too_large());
        }
        wire.extend_from_slice(&chunk);
        if let Some(sender) = &mut sender {
            let _ = sender.send_data(stream.as_mut().map(|it| it.take(&chunk).into()).unwrap_or(chunk)).await;
        }
    }
    if let Some((sender, stream)) = sender.zip(stream) {
        let _ = sender.send_data(stream.finish().into()).await;
    }
    let wire = Bytes::from(wire);
    let body = incoming::decompress(&headers, &wire)?;
    let rewritten = links.filter(|_| links::is_text(&headers, &body)).map(|links| links.replace(&body));
    let rewritten = rewritten.filter(|rewritten| *rewritten != body);
    let (status, is_rewritten) = (reply.status().as_u16(), rewritten.is_some());
    Ok((wire, Received { status, headers, body: rewritten.map_or(body, Bytes::from), is_rewritten }))
}

fn of_the_message(headers: &HeaderMap) -> HeaderMap {
    let kept = headers.iter().filter(|(name, _)| !OF_A_CONNECTION.contains(&name.as_str()));
    kept.map(|(name, value)| (name.clone(), value.clone())).collect()
}

/// The outermost error alone says only that a request failed.
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| (*error).source())
        .last()
        .map(ToString::to_string)
        .unwrap_or_default()
}
