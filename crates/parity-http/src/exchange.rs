//! One request and its response, on a connection of their own.

use std::error::Error;
use std::io;
use std::net::TcpStream;
use std::pin::pin;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant, SystemTime};

use http_body_util::BodyExt;
use hyper::client::conn::http1;
use hyper_util::rt::TokioIo;
use parity_replay::{MAX_BODY_BYTES, root_cause};
use rustls_platform_verifier::BuilderVerifierExt;
use tokio::io::{AsyncRead, AsyncWrite};

use crate::address::Address;
use crate::message::Message;
use crate::{Response, events};

/// How often the peer is looked after during a wait.
const TICK: Duration = Duration::from_millis(2);

/// The way to a server.
pub trait Peer {
    fn connect(&mut self, address: &Address) -> io::Result<TcpStream>;

    /// Whether to go on waiting for it. This must not block.
    fn is_alive(&mut self) -> bool;
}

#[derive(Debug)]
pub enum Failure {
    /// Completes "it was not sent, since …".
    NotSent(String),
    Unreachable(io::Error),
    /// The connection ended too soon, or what came is not HTTP.
    Broken(String),
    TimedOut {
        /// Whether an event stream had begun.
        is_streaming: bool,
    },
    /// The peer said that it is no longer alive.
    Abandoned,
}

pub(crate) async fn make(
    address: &Address,
    message: Message,
    events: Option<usize>,
    timeout: Duration,
    peer: &mut dyn Peer,
) -> Result<Response, Failure> {
    let deadline = Instant::now() + timeout;
    let stream = peer.connect(address).and_then(prepare).map_err(Failure::Unreachable)?;
    let is_streaming = std::cell::Cell::new(false);
    let mut exchange = pin!(async {
        if !address.is_secure {
            return talk(stream, message, events, &is_streaming).await;
        }
        let connector = tokio_rustls::TlsConnector::from(tls_settings().map_err(Failure::Broken)?);
        let name = address.host.clone().try_into().map_err(broken)?;
        let stream = connector.connect(name, stream).await.map_err(Failure::Unreachable)?;
        talk(stream, message, events, &is_streaming).await
    });
    let mut is_alive = true;
    // A server that has just ended may have answered first, so it gets one more tick.
    loop {
        match tokio::time::timeout(TICK, &mut exchange).await {
            Ok(outcome) => return outcome,
            Err(_) if !is_alive => return Err(Failure::Abandoned),
            Err(_) if Instant::now() >= deadline => {
                return Err(Failure::TimedOut { is_streaming: is_streaming.get() });
            }
            Err(_) => is_alive = peer.is_alive(),
        }
    }
}

fn prepare(stream: TcpStream) -> io::Result<tokio::net::TcpStream> {
    // A connection that lingers after its end would keep the next server from binding the port.
    rustix::net::sockopt::set_socket_linger(&stream, Some(Duration::ZERO))?;
    stream.set_nodelay(true)?;
    stream.set_nonblocking(true)?;
    tokio::net::TcpStream::from_std(stream)
}

fn tls_settings() -> Result<Arc<rustls::ClientConfig>, String> {
    static SETTINGS: OnceLock<Result<Arc<rustls::ClientConfig>, String>> = OnceLock::new();
    let make = || {
        #[expect(deprecated, reason = "the other provider adds minutes to every build of the action")]
        let provider = rustls::crypto::ring::default_provider();
        let builder = rustls::ClientConfig::builder_with_provider(provider.into());
        let builder = builder.with_safe_default_protocol_versions()?.with_platform_verifier()?;
        Ok::<_, rustls::Error>(Arc::new(builder.with_no_client_auth()))
    };
    SETTINGS.get_or_init(|| make().map_err(|error| error.to_string())).clone()
}

async fn talk(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    message: Message,
    wanted_events: Option<usize>,
    is_streaming: &std::cell::Cell<bool>,
) -> Result<Response, Failure> {
    let (sent, method) = (SystemTime::now(), message.method().clone());
    let (mut sender, connection) = http1::Builder::new()
        .title_case_headers(true)
        .handshake(TokioIo::new(stream))
        .await
        .map_err(broken)?;
    let read = async {
        let (head, mut incoming) = sender.send_request(message).await.map_err(broken)?.into_parts();
        let (times, mut body) = ([sent, SystemTime::now()], Vec::new());
        is_streaming.set(events::is_stream(&head.headers));
        let (events, mut headers) = (wanted_events.filter(|_| is_streaming.get()), head.headers);
        while events.is_none_or(|wanted| events::read(&String::from_utf8_lossy(&body)).0.len() < wanted)
            && let Some(frame) = incoming.frame().await
        {
            match frame.map_err(broken)?.into_data() {
                Ok(data) => body.extend_from_slice(&data),
                Err(frame) => {
                    let trailers = frame.trailers_ref().into_iter().flatten();
                    trailers.for_each(|(name, value)| _ = headers.append(name, value.clone()));
                }
            }
            if body.len() > MAX_BODY_BYTES {
                return Err(Failure::Broken(format!(
                    "its body is over the limit of {} MiB",
                    MAX_BODY_BYTES >> 20
                )));
            }
        }
        Ok(Response { status: head.status.as_u16(), headers, body: body.into(), times, events, method })
    };
    // Whatever ends the connection also reaches `read`.
    let carry = async {
        drop(connection.without_shutdown().await);
        std::future::pending().await
    };
    tokio::select! {
        biased;
        outcome = read => outcome,
        never = carry => never,
    }
}

fn broken(error: impl Error + 'static) -> Failure {
    Failure::Broken(root_cause(&error))
}
