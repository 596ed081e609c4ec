//! `http`: the requests that a case sends to a server.

mod check;
mod curl;
mod read;
mod variables;
mod write;

use parity_diff::{Identity, JsonPath};
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use regex::Regex;

pub(super) use self::check::check;
pub use self::curl::BY_HAND_PORT;
pub(super) use self::read::{form, read, reads_corpus, resolve};
pub use self::variables::Value;
pub use self::write::can_write_json;
pub(crate) use self::write::to_node;
use super::InputContent;

/// What stands for a server's own address in all that is compared or stored.
pub const SERVER_PLACEHOLDER: &str = "<SERVER>";
/// These say nothing of what a server did, or stand elsewhere in a response's record.
pub const UNCOMPARED_HEADERS: [&str; 7] =
    ["date", "server", "content-length", "transfer-encoding", "connection", "keep-alive", "set-cookie"];
pub const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// What a request line cannot hold.
const NOT_IN_A_PATH: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'<').add(b'>').add(b'`');
const NOT_IN_A_FIELD: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'*');

/// Names with their values, in order. A name may be repeated.
pub type Pairs = Vec<(String, String)>;

/// Of a response to this method. The answer to HEAD has no body to frame, so its length is what the client asked for.
pub fn is_compared(header: &str, method: &str) -> bool {
    !UNCOMPARED_HEADERS.contains(&header) || (method == "HEAD" && header == "content-length")
}

#[derive(Debug, Clone)]
pub enum HttpStep {
    Request(Box<Request>),
    /// The server is stopped, and started again on the same data.
    Restart,
}

/// Its texts may hold variables, as `${NAME}`. `$${` is a plain `${`.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// One of [`METHODS`].
    pub method: &'static str,
    /// It may have a query of its own.
    pub path: String,
    pub query: Pairs,
    /// The names are in lower case.
    pub headers: Pairs,
    pub body: Body,
    /// Whose cookies it uses. The usual client has no name.
    pub client: String,
    /// After how many server-sent events the response is no longer read.
    pub events: Option<usize>,
    pub save: Vec<Save>,
    pub expect: ResponseExpect,
}

#[derive(Debug, Clone, Default)]
pub enum Body {
    #[default]
    None,
    /// As text, so that its numbers stay as they were written.
    Json(String),
    Form(Pairs),
    Multipart(Vec<Part>),
    Raw(InputContent),
}

#[derive(Debug, Clone)]
pub struct Part {
    pub name: String,
    pub filename: Option<String>,
    pub content_type: Option<String>,
    pub content: InputContent,
}

/// A value that later requests take from a response.
#[derive(Debug, Clone)]
pub struct Save {
    pub name: String,
    /// Into the response's record.
    pub path: JsonPath,
    /// Picks its first group, or its whole match, out of that text.
    pub pattern: Option<Regex>,
}

#[derive(Debug, Clone, Default)]
pub struct ResponseExpect {
    pub status: Option<u16>,
    pub headers: Pairs,
    /// Of the body.
    pub contains: Vec<String>,
    pub lacks: Vec<String>,
}

impl HttpStep {
    pub fn request(&self) -> Option<&Request> {
        if let Self::Request(request) = self { Some(request) } else { None }
    }

    /// Of what is sent and what is read. What is expected is no part of it.
    pub fn identity(&self) -> Identity {
        let Self::Request(request) = self else { return Identity::default() };
        let pairs = |pairs: &Pairs| Identity::of(pairs.iter().flat_map(|(name, value)| [name, value]));
        let part = |part: &Part| {
            let about = [&part.filename, &part.content_type].map(Identity::of);
            part.content.identity().and(&part.name).and(Identity::of(about))
        };
        let body = match &request.body {
            Body::None => Identity::default(),
            Body::Json(json) => Identity::of([json]).and("json"),
            Body::Form(fields) => pairs(fields).and("form"),
            Body::Multipart(parts) => Identity::of(parts.iter().map(part)).and("multipart"),
            Body::Raw(content) => content.identity(),
        };
        let save = |it: &Save| {
            Identity::of(it.pattern.as_ref().map(Regex::as_str)).and(&it.name).and(it.path.as_str())
        };
        Identity::of([pairs(&request.query), pairs(&request.headers), body])
            .and(Identity::of([request.method, &request.path, &request.client]))
            .and(Identity::of(request.events.map(|count| count.to_string())))
            .and(Identity::of(request.save.iter().map(save)))
    }
}

impl Request {
    pub fn get(path: &str) -> Self {
        Self { method: "GET", path: path.to_owned(), ..Self::default() }
    }

    /// Such as `POST /orders`.
    pub fn name(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    /// Whether its method promises to change nothing.
    pub fn is_safe(&self) -> bool {
        ["GET", "HEAD", "OPTIONS"].contains(&self.method)
    }

    /// The path and the query, as the request line has them.
    pub fn target(&self) -> String {
        let mut target = utf8_percent_encode(&self.path, NOT_IN_A_PATH).to_string();
        if !self.query.is_empty() {
            target.push(if target.contains('?') { '&' } else { '?' });
            target += &encode_fields(&self.query);
        }
        target
    }

    /// Its path, its values and its body, as far as those are text.
    pub fn texts(&self) -> Vec<&str> {
        fn values(pairs: &Pairs) -> impl Iterator<Item = &str> {
            pairs.iter().map(|(_, value)| value.as_str())
        }
        fn text(content: &InputContent) -> Option<&str> {
            if let InputContent::Text(text) = content { Some(text) } else { None }
        }
        let mut texts = vec![self.path.as_str()];
        texts.extend(values(&self.query).chain(values(&self.headers)));
        match &self.body {
            Body::None => {}
            Body::Json(json) => texts.push(json),
            Body::Form(fields) => texts.extend(values(fields)),
            Body::Multipart(parts) => texts.extend(parts.iter().filter_map(|part| text(&part.content))),
            Body::Raw(content) => texts.extend(text(content)),
        }
        texts
    }

    pub fn has_header(&self, name: &str) -> bool {
        self.headers.iter().any(|(own, _)| own == name)
    }
}

impl Body {
    /// Whether `json:` in a scenario file can give exactly this text.
    pub fn can_be_written_as_json(text: &str) -> bool {
        let node = crate::yaml::parse_one(text).ok().flatten();
        node.and_then(|node| node.to_json()).is_some_and(|json| json == text)
    }
}

/// As a query or a form.
pub fn encode_fields(fields: &Pairs) -> String {
    let encode = |text| utf8_percent_encode(text, NOT_IN_A_FIELD);
    let each = fields.iter().map(|(name, value)| format!("{}={}", encode(name), encode(value)));
    each.collect::<Vec<_>>().join("&")
}

impl Save {
    /// `record` is the response as JSON.
    pub fn find(&self, record: &[u8]) -> Option<Value> {
        let (json, text) =
            parity_diff::json::select(record, &self.path).filter(|(json, _)| json != "null")?;
        let Some(pattern) = &self.pattern else { return Some(Value { text, json }) };
        let found = pattern.captures(&text)?;
        Some(Value::of_text(found.get(usize::from(found.len() > 1))?.as_str()))
    }
}

impl ResponseExpect {
    pub fn is_empty(&self) -> bool {
        self.status.is_none() && self.headers.is_empty() && self.contains.is_empty() && self.lacks.is_empty()
    }

    /// Each assertion by itself, in the file's words.
    pub(super) fn in_words(&self) -> impl Iterator<Item = String> {
        let status = self.status.map(|status| format!("status: {status}"));
        status
            .into_iter()
            .chain(self.headers.iter().map(|(name, value)| format!("headers.{name}: {value}")))
            .chain(self.contains.iter().map(|text| format!("body.contains: {text}")))
            .chain(self.lacks.iter().map(|text| format!("body.lacks: {text}")))
    }
}
