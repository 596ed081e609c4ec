//! Chooses the host, and says why each other request is left out.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use parity_files::{Diagnostic, suggest};

use crate::names::is_among;
use crate::recording::Exchange;
use crate::secrets::Secrets;
use crate::{names, request};

const ASSET_PURPOSES: &str =
    "audio font image manifest media script serviceworker style stylesheet track video worker";
const ASSET_ENDINGS: &str =
    "avif css eot gif ico jpeg jpg js map mjs mp3 mp4 otf png svg ttf wasm webm webmanifest webp woff woff2";
const ASSET_TYPES: [&str; 6] = ["image/", "font/", "audio/", "video/", "text/css", "javascript"];
const MAX_EXAMPLE_CHARS: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    OtherHost,
    Asset,
    Preflight,
    Unanswered,
    Stream,
    Method,
    Body,
    Credential,
}

impl Reason {
    /// What completes "3 requests that …", and what to do about them.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::OtherHost => ("went to another host", "if that host is legacy, name it with `--host`"),
            Self::Asset => ("fetched a static asset", "to compare one, add a `get` for it to a case"),
            Self::Preflight => {
                ("the browser sent to check CORS", "to compare one, add an `options` to a case")
            }
            Self::Unanswered => ("got no response", "if one matters, record the flow again"),
            Self::Stream => {
                ("opened a stream or a WebSocket", "for server-sent events, add a `get` with `events`")
            }
            Self::Method => (
                "had a method that a case cannot send",
                "compare it in a case with a `command`, such as curl",
            ),
            Self::Body => (
                "had a body that was not recorded, is not text, or is over 1 MiB",
                "add it to its case with the body as a `file`, since later requests may depend on it",
            ),
            Self::Credential => (
                "had a credential in a field's name",
                "add it to its case without that, since later requests may depend on it",
            ),
        }
    }
}

/// The requests that were left out for one reason.
pub struct Omission {
    pub reason: Reason,
    pub requests: usize,
    /// The first of them.
    pub example: String,
}

/// Unless one is named, it is the one with the most requests that a page's own site made.
pub(crate) fn host(exchanges: &[Exchange], named: Option<&str>) -> Result<String, Diagnostic> {
    let mut hosts = BTreeMap::new();
    for (index, exchange) in exchanges.iter().enumerate().filter(|(_, it)| !it.host.is_empty()) {
        let (own, all, _) = hosts.entry(&*exchange.host).or_insert((0, 0, Reverse(index)));
        if !is_asset(exchange) && exchange.status.is_some() {
            *own += usize::from(exchange.request.header("sec-fetch-site") != Some("cross-site"));
            *all += 1;
        }
    }
    let Some(named) = named else {
        return Ok(hosts
            .into_iter()
            .max_by_key(|(_, rank)| *rank)
            .map(|(host, _)| host.to_owned())
            .unwrap_or_default());
    };
    let named = named.rsplit("://").next().unwrap_or(named).trim_end_matches('/').to_ascii_lowercase();
    if !hosts.contains_key(&*named) {
        let error = Diagnostic::new(format!("this recording has no request to `{named}`"));
        return Err(error.help(suggest(&named, &Vec::from_iter(hosts.into_keys()))));
    }
    Ok(named)
}

pub(crate) fn select<'a>(
    exchanges: &'a [Exchange],
    host: &str,
    secrets: &Secrets,
) -> (Vec<&'a Exchange>, Vec<Omission>) {
    let (mut kept, mut omissions) = (Vec::new(), BTreeMap::new());
    for exchange in exchanges {
        let Some(reason) = reason(exchange, host, secrets) else {
            kept.push(exchange);
            continue;
        };
        let first = || Omission { reason, requests: 0, example: describe(exchange, &exchange.host, secrets) };
        omissions.entry(reason).or_insert_with(first).requests += 1;
    }
    (kept, omissions.into_values().collect())
}

fn reason(exchange: &Exchange, host: &str, secrets: &Secrets) -> Option<Reason> {
    Some(match exchange.status {
        _ if exchange.host != host || host.is_empty() => Reason::OtherHost,
        _ if is_asset(exchange) => Reason::Asset,
        _ if exchange.request.header("access-control-request-method").is_some() => Reason::Preflight,
        None => Reason::Unanswered,
        Some(status) if status < 200 || exchange.response.kind() == "text/event-stream" => Reason::Stream,
        // Each value can become a variable, and so the credentials that are left stand elsewhere.
        Some(_) => match request::write(exchange, &mut |_| Some("$".to_owned())) {
            Err(reason) => reason,
            Ok(bare) if secrets.is_in(&format!("{bare:?}")) => Reason::Credential,
            Ok(_) => return None,
        },
    })
}

fn is_asset(exchange: &Exchange) -> bool {
    let has_type = || ASSET_TYPES.iter().any(|it| exchange.response.kind().contains(it));
    exchange.method == "GET"
        && (is_among(ASSET_PURPOSES, &exchange.purpose)
            || exchange.path.rsplit_once('.').is_some_and(|(_, ending)| is_among(ASSET_ENDINGS, ending))
            || (exchange.purpose.is_empty() && has_type()))
}

/// Without what could be a credential.
pub(crate) fn describe(exchange: &Exchange, host: &str, secrets: &Secrets) -> String {
    let is_plain = |segment: &str| !names::looks_random(segment) && secrets.find(segment).is_empty();
    let path =
        Vec::from_iter(exchange.path.split('/').map(|it| if is_plain(it) { it } else { "…" })).join("/");
    format!("{:.MAX_EXAMPLE_CHARS$}", format!("{} {host}{path}", exchange.method))
}
