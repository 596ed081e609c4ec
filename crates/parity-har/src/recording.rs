//! Reads the few fields of a HAR file that matter, as browsers and proxies write them.

use std::fmt;
use std::time::SystemTime;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use parity_config::scenario::http::Pairs;
use parity_files::Diagnostic;
use serde::de::Visitor;
use serde::{Deserialize, Deserializer};

/// A request and its response.
pub(crate) struct Exchange {
    pub(crate) started: Option<SystemTime>,
    pub(crate) method: String,
    /// With its port. Empty unless the address is one of HTTP or of a WebSocket.
    pub(crate) host: String,
    pub(crate) path: String,
    pub(crate) query: Option<String>,
    pub(crate) request: Message,
    /// A form that the recording has only as fields.
    pub(crate) fields: Pairs,
    /// Whether the request had a body that the recording lacks, or has only as bytes.
    pub(crate) lacks_body: bool,
    /// `None` when no response came.
    pub(crate) status: Option<u16>,
    pub(crate) response: Message,
    /// What the browser wanted it for, such as `image`.
    pub(crate) purpose: String,
}

pub(crate) struct Message {
    /// The names are in lower case.
    pub(crate) headers: Pairs,
    pub(crate) content_type: String,
    pub(crate) body: String,
}

impl Message {
    pub(crate) fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        // Chromium joins the lines of a repeated header.
        self.headers.iter().filter(move |(own, _)| own == name).flat_map(|(_, value)| value.lines())
    }

    pub(crate) fn header<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.all(name).next()
    }

    /// The content type without its parameters.
    pub(crate) fn kind(&self) -> String {
        self.content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
    }
}

impl Exchange {
    pub(crate) fn cookies_sent(&self) -> impl Iterator<Item = (&str, &str)> {
        self.request.all("cookie").flat_map(|line| line.split(';')).filter_map(|it| it.trim().split_once('='))
    }

    /// Each with its attributes.
    pub(crate) fn cookies_set(&self) -> impl Iterator<Item = (&str, &str, &str)> {
        self.response.all("set-cookie").filter_map(|line| {
            let (cookie, attributes) = line.split_once(';').unwrap_or((line, ""));
            cookie.trim().split_once('=').map(|(name, value)| (name, value, attributes))
        })
    }

    pub(crate) fn is_write(&self) -> bool {
        !["GET", "HEAD", "OPTIONS"].contains(&&*self.method)
    }
}

/// In the order in which they began.
pub(crate) fn read(text: &str) -> Result<Vec<Exchange>, Diagnostic> {
    let file: File = serde_json::from_str(text).map_err(|error| {
        // Neither the line nor a value is shown, since they may hold credentials.
        let cause = error.to_string().replace(" at line", ":");
        let help = match error.is_eof() {
            true => "the file ends too early; export the recording again",
            false => "export the recording as HAR; to import a test suite, write its command after `--`",
        };
        Diagnostic::new(format!(
            "this is not a HAR file: {} on line {}",
            cause.split(':').next().unwrap_or_default(),
            error.line()
        ))
        .help(help)
    })?;
    let mut exchanges = Vec::from_iter(file.log.entries.into_iter().map(exchange));
    if exchanges.iter().all(|it| it.started.is_some()) {
        exchanges.sort_by_key(|it| it.started);
    }
    Ok(exchanges)
}

fn exchange(Entry { started_date_time, request, response, purpose }: Entry) -> Exchange {
    let (mut post, response) = (request.post_data.unwrap_or_default(), response.unwrap_or_default());
    let (scheme, rest) = request.url.0.split_once("://").unwrap_or_default();
    let rest = rest.split('#').next().unwrap_or_default();
    let (authority, target) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    let (path, query) = target.split_once('?').map_or((target, None), |(path, query)| (path, Some(query)));
    let is_web = ["http", "https", "ws", "wss"].contains(&scheme);
    let fields = pairs(post.params.take().filter(|_| post.text.0.is_empty()));
    let sent = message(request.headers, post);
    let has_body = sent.header("content-length").is_some_and(|length| length != "0")
        || request.body_size.is_some_and(|size| size > 0.0);
    // A recording is made in one time zone.
    let time = &started_date_time.0;
    let zone = time.char_indices().skip(19).find(|(_, it)| "Z+-".contains(*it));
    Exchange {
        started: humantime::parse_rfc3339_weak(zone.map_or(&time[..], |(at, _)| &time[..at])).ok(),
        method: request.method.0.to_ascii_uppercase(),
        host: authority.rsplit('@').next().filter(|_| is_web).unwrap_or_default().to_ascii_lowercase(),
        path: if path.is_empty() { "/" } else { path }.to_owned(),
        query: query.map(str::to_owned),
        lacks_body: (has_body && sent.body.is_empty() && fields.is_empty())
            || sent.body.contains(['\0', char::REPLACEMENT_CHARACTER])
            || sent.header("content-encoding").is_some(),
        purpose: sent.header("sec-fetch-dest").map_or(purpose.0, str::to_owned),
        request: sent,
        fields,
        status: response.status.and_then(|it| u16::try_from(it).ok()).filter(|it| (100..600).contains(it)),
        response: message(response.headers, response.content.unwrap_or_default()),
    }
}

fn message(headers: Option<Vec<Named>>, content: Content) -> Message {
    let mut headers = pairs(headers);
    headers.iter_mut().for_each(|(name, _)| name.make_ascii_lowercase());
    let of_header = headers.iter().find(|(name, _)| name == "content-type").map(|(_, value)| value.clone());
    let body = match &*content.encoding.0 {
        "base64" => {
            let bytes = STANDARD_PAD_INDIFFERENT.decode(content.text.0).ok();
            bytes.and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_default()
        }
        _ => content.text.0,
    };
    Message { headers, content_type: of_header.unwrap_or(content.mime_type.0), body }
}

fn pairs(list: Option<Vec<Named>>) -> Pairs {
    list.into_iter().flatten().map(|it| (it.name.0, it.value.0)).collect()
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `log`")]
struct File {
    log: Log,
}

#[derive(Deserialize)]
struct Log {
    entries: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    #[serde(default)]
    started_date_time: Text,
    request: Request,
    response: Option<Response>,
    #[serde(default, rename = "_resourceType")]
    purpose: Text,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    method: Text,
    url: Text,
    headers: Option<Vec<Named>>,
    post_data: Option<Content>,
    body_size: Option<f64>,
}

#[derive(Default, Deserialize)]
struct Response {
    status: Option<i64>,
    headers: Option<Vec<Named>>,
    content: Option<Content>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Content {
    mime_type: Text,
    text: Text,
    encoding: Text,
    params: Option<Vec<Named>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Named {
    name: Text,
    value: Text,
}

/// A string that may be `null`, and may hold half of a surrogate pair, as a browser's can.
#[derive(Default)]
struct Text(String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_option(Self::default())
    }
}

impl<'de> Visitor<'de> for Text {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("text")
    }

    fn visit_none<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(self)
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self, E> {
        Ok(Self(String::from_utf8_lossy(bytes).into_owned()))
    }
}
