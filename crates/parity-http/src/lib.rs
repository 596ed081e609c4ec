//! Sends a case's requests to one side's server, and writes each response as a line of JSON.
//!
//! It starts no server, and judges nothing.

mod address;
mod cookies;
mod credentials;
mod events;
mod exchange;
mod lifetime;
mod message;
mod record;

use std::collections::BTreeMap;
use std::io;
use std::time::{Duration, SystemTime};

pub use address::Address;
pub use credentials::Credentials;
pub use exchange::{Failure, Peer};
use hyper::HeaderMap;
use hyper::body::Bytes;
use parity_config::scenario::http::Request;

use crate::cookies::Jar;

pub struct Response {
    pub status: u16,
    headers: HeaderMap,
    /// As it was sent, perhaps compressed.
    body: Bytes,
    /// When the request went out, and when the headers came back.
    times: [SystemTime; 2],
    /// How many of its events count.
    events: Option<usize>,
    /// Of the request.
    method: hyper::Method,
}

/// One side's clients, each with its cookies.
pub struct Clients {
    pub address: Address,
    runtime: tokio::runtime::Runtime,
    jars: BTreeMap<String, Jar>,
}

impl Clients {
    pub fn new(address: Address) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        Ok(Self { address, runtime, jars: BTreeMap::new() })
    }

    /// Sends it once, and follows no redirect. Its variables have been filled in.
    pub fn send(
        &mut self,
        request: &Request,
        timeout: Duration,
        peer: &mut dyn Peer,
    ) -> Result<Response, Failure> {
        let target = self.address.target(request).map_err(Failure::NotSent)?;
        let path = target.split('?').next().unwrap_or_default();
        let jar = self.jars.entry(request.client.clone()).or_default();
        let message =
            message::of(request, &target, &self.address, jar.header(path)).map_err(Failure::NotSent)?;
        let response =
            self.runtime.block_on(exchange::make(&self.address, message, request.events, timeout, peer))?;
        jar.take(path, &response);
        Ok(response)
    }
}
