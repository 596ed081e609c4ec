//! Writes a recorded request as a case has it, and lets the caller replace each of its values.

use std::collections::HashMap;

use parity_config::scenario::InputContent;
use parity_config::scenario::http::{self, Body, METHODS, Pairs, Part, Request, ResponseExpect};
use percent_encoding::percent_decode_str;

use crate::recording::Exchange;
use crate::selection::Reason;
use crate::{json, names};

const MAX_BODY_BYTES: usize = 1 << 20;
const JSON: &str = "application/json";
const FORM: &str = "application/x-www-form-urlencoded";
/// What a browser, a proxy or a tracer adds by itself, and what follows from the body.
const UNWRITTEN_HEADERS: &str = "accept-encoding accept-language baggage cache-control connection content-length \
    content-type cookie dnt expect forwarded host if-modified-since keep-alive origin postman-token pragma priority \
    purpose referer sentry-trace te traceparent tracestate transfer-encoding upgrade upgrade-insecure-requests \
    user-agent via x-real-ip";
const UNWRITTEN_PREFIXES: [&str; 3] = ["sec-", "proxy-", "x-forwarded-"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    /// A segment of the path, which is named after the one before it.
    Path,
    Text,
    JsonString,
    JsonNumber,
}

pub(crate) struct Field<'a> {
    pub(crate) name: &'a str,
    /// What it would be the id of.
    pub(crate) kind: String,
    pub(crate) value: &'a str,
    pub(crate) place: Place,
}

/// Gives what is to be written in a value's place, if that is not the value.
pub(crate) type Replace<'a> = &'a mut dyn FnMut(&Field<'_>) -> Option<String>;

/// So that a request takes none of it for a variable.
pub(crate) fn literal(text: &str) -> String {
    text.replace("${", "$${")
}

pub(crate) fn write(exchange: &Exchange, replace: Replace<'_>) -> Result<Request, Reason> {
    let mut writer = Writer { exchange, replace };
    let mut request = Request { path: writer.path(), headers: writer.headers(), ..Request::default() };
    if let Some(query) = &exchange.query {
        let fields = decode_fields(query);
        let written = writer.fields(&fields);
        // As it was sent, unless a variable in it must be escaped.
        match written == fields {
            true => request.path += &format!("?{}", literal(query).replace(char::is_control, " ")),
            false => request.query = written,
        }
    }
    request.body = writer.body()?;
    let is_implied = match &request.body {
        Body::Json(_) => exchange.request.kind() == JSON,
        Body::Raw(_) => exchange.request.content_type.is_empty(),
        _ => true,
    };
    if !is_implied {
        let content_type = exchange.request.content_type.replace(char::is_control, " ");
        request.headers.push(("content-type".to_owned(), literal(&content_type)));
    }
    // Without it, two sides that both refuse a login would match. A 304 was the browser's cache's doing.
    request.expect = ResponseExpect { status: exchange.status.filter(|it| *it != 304), ..Default::default() };
    request.method = METHODS.into_iter().find(|it| *it == exchange.method).ok_or(Reason::Method)?;
    Ok(request)
}

struct Writer<'a, 'r> {
    exchange: &'a Exchange,
    replace: Replace<'r>,
}

impl Writer<'_, '_> {
    fn text(&mut self, name: &str, value: &str) -> String {
        let kind = names::kind([name].into_iter(), &self.exchange.path);
        (self.replace)(&Field { name, kind, value, place: Place::Text }).unwrap_or_else(|| literal(value))
    }

    fn fields(&mut self, fields: &Pairs) -> Pairs {
        fields.iter().map(|(name, value)| (name.clone(), self.text(name, value))).collect()
    }

    fn path(&mut self) -> String {
        let (mut written, mut name) = (String::new(), "");
        for segment in self.exchange.path.split('/').skip(1) {
            let (value, kind) =
                (percent_decode_str(segment).decode_utf8_lossy(), names::kind([].into_iter(), name));
            let replaced = (self.replace)(&Field { name, kind, value: &value, place: Place::Path });
            written += &format!("/{}", replaced.unwrap_or_else(|| literal(segment)));
            name = segment;
        }
        written.replace(char::is_control, " ")
    }

    fn headers(&mut self) -> Pairs {
        let (exchange, mut headers) = (self.exchange, Pairs::new());
        for (name, value) in &exchange.request.headers {
            let is_unwritten = names::is_among(UNWRITTEN_HEADERS, name)
                || UNWRITTEN_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
                || (name == "if-none-match" && !exchange.is_write())
                // Such as `:path` in HTTP/2.
                || name.is_empty()
                || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
            let value = value.replace(char::is_control, " ");
            let written = match (&**name, value.split_once(' ')) {
                _ if is_unwritten => continue,
                ("accept", _) if value == "*/*" => continue,
                ("accept", _) if value.starts_with("text/html,") => "text/html".to_owned(),
                ("authorization", Some((scheme, rest)))
                    if scheme.chars().all(|it| it.is_ascii_alphabetic()) =>
                {
                    let name =
                        if scheme.eq_ignore_ascii_case("basic") { "basic_credentials" } else { "token" };
                    format!("{scheme} {}", self.text(name, rest.trim()))
                }
                _ => self.text(name, &value),
            };
            headers.push((name.clone(), written));
        }
        headers
    }

    fn body(&mut self) -> Result<Body, Reason> {
        let exchange = self.exchange;
        let (text, kind) = (&exchange.request.body, exchange.request.kind());
        if exchange.lacks_body || text.len() > MAX_BODY_BYTES {
            return Err(Reason::Body);
        }
        if kind == "multipart/form-data" {
            return self.parts().map(Body::Multipart).ok_or(Reason::Body);
        }
        if text.is_empty() {
            let fields = self.fields(&exchange.fields);
            return Ok(if fields.is_empty() { Body::None } else { Body::Form(fields) });
        }
        if let Some(json) =
            (kind.ends_with("json") || text.starts_with(['{', '['])).then(|| self.json(text)).flatten()
        {
            return Ok(if http::can_write_json(&json) {
                Body::Json(json)
            } else {
                Body::Raw(InputContent::Text(json))
            });
        }
        if kind == FORM && text.contains('=') {
            // In another encoding it would not be sent as it was.
            percent_decode_str(text).decode_utf8().map_err(|_| Reason::Body)?;
            return Ok(Body::Form(self.fields(&decode_fields(text))));
        }
        Ok(Body::Raw(InputContent::Text(self.text("body", text))))
    }

    fn json(&mut self, text: &str) -> Option<String> {
        let mut labels = HashMap::new();
        json::rewrite(text, &mut |scalar| {
            let is_label = matches!(scalar.keys().next(), Some("name" | "key"));
            labels.extend(is_label.then(|| (scalar.holder(), scalar.text.to_owned())));
            None
        })?;
        json::rewrite(text, &mut |scalar| {
            // A `value` is called by the `name` or the `key` beside it, or else by the key above it.
            let own = scalar.keys().next().unwrap_or_default();
            let is_value = ["value", "data"].contains(&own);
            let label = is_value.then(|| labels.get(&scalar.holder())).flatten().map(String::as_str);
            let others = label.into_iter().chain(scalar.keys().nth(1)).filter(|_| is_value);
            let own = { others }.find(|name| names::is_credential(name, scalar.text)).unwrap_or(own);
            let field = Field {
                name: scalar.keys().take(2).find(|key| names::is_password(key)).unwrap_or(own),
                kind: names::kind(scalar.keys(), &self.exchange.path),
                value: scalar.text,
                place: if scalar.is_string { Place::JsonString } else { Place::JsonNumber },
            };
            (self.replace)(&field).or_else(|| scalar.is_string.then(|| literal(scalar.text)))
        })
    }

    /// `None` when it is not whole. A browser records an upload without its file's content.
    fn parts(&mut self) -> Option<Vec<Part>> {
        let request = &self.exchange.request;
        let boundary = request.content_type.split_once("boundary=")?.1.split(';').next()?.trim_matches('"');
        let (all, _) = request.body.rsplit_once(&format!("--{boundary}--"))?;
        let mut parts = Vec::new();
        for part in all.split(&format!("--{boundary}\r\n")).skip(1) {
            let (head, content) = part.strip_suffix("\r\n")?.split_once("\r\n\r\n")?;
            let after = |start: &str, end: char| head.split_once(start)?.1.split(end).next();
            let (name, filename) =
                (after(" name=\"", '"').filter(|it| !it.trim().is_empty())?, after(" filename=\"", '"'));
            if content.is_empty() && filename.is_some_and(|it| !it.is_empty()) {
                return None;
            }
            let content_type = after("Content-Type: ", '\r').or(after("content-type: ", '\r'));
            parts.push(Part {
                name: name.to_owned(),
                filename: filename.map(literal),
                content_type: content_type.filter(|it| !it.trim().is_empty()).map(str::to_owned),
                content: InputContent::Text(self.text(name, content)),
            });
        }
        Some(parts)
    }
}

pub(crate) fn decode_fields(text: &str) -> Pairs {
    let decode = |text: &str| percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned();
    let fields =
        text.split('&').filter(|field| !field.is_empty()).map(|it| it.split_once('=').unwrap_or((it, "")));
    fields.map(|(name, value)| (decode(name), decode(value))).collect()
}
