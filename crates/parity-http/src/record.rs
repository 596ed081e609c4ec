//! Writes a response as one line of JSON, in which all that means the same is spelled the same.

use std::collections::BTreeMap;

use encoding_rs::{Encoding, UTF_8};
use parity_config::scenario::http::is_compared;
use parity_diff::{Identity, Replacements, json};
use parity_replay::{decompress, escaped, object, string};

use crate::cookies::Cookie;
use crate::credentials::{Credentials, PLACEHOLDER};
use crate::{Response, events, lifetime};

/// Lists whose order and case mean nothing.
const SETS: [&str; 4] =
    ["vary", "cache-control", "access-control-allow-headers", "access-control-expose-headers"];
/// The same, but for the case.
const SETS_OF_METHODS: [&str; 2] = ["allow", "access-control-allow-methods"];
const LINES_OF_JSON: [&str; 3] = ["application/x-ndjson", "application/ndjson", "application/jsonl"];
const BOUNDARY: &str = "BOUNDARY";

impl Response {
    /// With its credentials, for taking values from it.
    pub fn whole_record(&self) -> String {
        self.write(&mut |_| false)
    }

    /// It still holds some of the credentials that it adds, which their `replacements` take out.
    pub fn record(&self, credentials: &mut Credentials) -> String {
        let record = self.write(&mut |cookie| credentials.note_cookie(cookie));
        // The order of headers does not count, so it may not decide a credential's label.
        let mut headers = Vec::from_iter(&self.headers);
        headers.sort_by_key(|(name, _)| name.as_str());
        headers.iter().for_each(|(name, value)| credentials.note(name.as_str(), &escaped(value.as_bytes())));
        credentials.note_all_in(&record);
        record
    }

    fn write(&self, is_credential: &mut dyn FnMut(&Cookie) -> bool) -> String {
        let content_type = ContentType::parse(&self.header("content-type"));
        let names = self.headers.keys().map(|name| name.as_str());
        let headers = names.filter(|name| is_compared(name, self.method.as_str())).map(|name| {
            let value = self.header(name);
            let value = match name {
                "content-type" => string(&content_type.spelling()),
                // What is no date has expired.
                "expires" => lifetime::until(&value, self).unwrap_or(0).to_string(),
                _ if SETS.contains(&name) => string(&sorted(&value.to_ascii_lowercase())),
                _ if SETS_OF_METHODS.contains(&name) => string(&sorted(&value)),
                _ => string(&value),
            };
            (name, value)
        });
        let mut cookies: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for cookie in Cookie::all_of(self) {
            let record = cookie_record(&cookie, is_credential(&cookie));
            cookies.entry(cookie.name).or_default().push(record);
        }
        let cookies = cookies.iter().map(|(name, records)| match &records[..] {
            [only] => (name.as_str(), only.clone()),
            _ => (name.as_str(), list(records.iter().cloned())),
        });
        let cookies = (cookies.len() > 0).then(|| ("cookies", object(cookies)));
        let head =
            [("status", self.status.to_string()), ("headers", object(headers.collect::<BTreeMap<_, _>>()))];
        object(head.into_iter().chain(cookies).chain(self.content(&content_type)))
    }

    /// A header that is repeated means the same as one with commas.
    fn header(&self, name: &str) -> String {
        self.headers
            .get_all(name)
            .iter()
            .map(|value| escaped(value.as_bytes()))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// What is not as its type says has a key of its own, so that it cannot equal what is.
    fn content(&self, content_type: &ContentType) -> Option<(&'static str, String)> {
        let Ok(body) = decompress(&self.headers, &self.body) else { return Some(binary(&self.body)) };
        let mut boundary = Replacements::default();
        content_type
            .parameter("boundary")
            .iter()
            .for_each(|it| boundary.add(format!("--{it}").as_bytes(), format!("--{BOUNDARY}")));
        let body = Some(boundary.apply(&body)).filter(|body| !body.is_empty())?;
        let kind = content_type.kind.as_str();
        let is_json = kind.ends_with("/json") || kind.ends_with("+json");
        let charset = content_type.parameter("charset").and_then(|it| Encoding::for_label(it.as_bytes()));
        let text = charset.unwrap_or(UTF_8).decode_without_bom_handling_and_without_replacement(&body);
        let Some(text) = text.filter(|text| !text.contains('\0')) else {
            return Some(
                json::of_binary(&body).map_or_else(|| binary(&body), |it| ("binary_body", object([it]))),
            );
        };
        let structure = if is_json {
            json::compact(text.as_bytes())
        } else if LINES_OF_JSON.contains(&kind) {
            text.lines().map(|line| json::compact(line.as_bytes())).collect::<Option<Vec<_>>>().map(list)
        } else if events::is_stream(&self.headers) {
            Some(event_list(&text, self.events))
        } else {
            Some(string(&text))
        };
        // The record and the list of records each nest it once more.
        let structure =
            structure.filter(|it| !is_json || json::compact(format!("[[{it}]]").as_bytes()).is_some());
        Some(structure.map_or_else(|| ("malformed_body", string(&text)), |structure| ("body", structure)))
    }
}

fn binary(body: &[u8]) -> (&'static str, String) {
    let digest = Identity::of_content(body).map(|(digest, _)| digest.to_hex()).unwrap_or_default();
    ("binary_body", object([("bytes", body.len().to_string()), ("sha256", string(&digest))]))
}

fn event_list(stream: &str, wanted: Option<usize>) -> String {
    let fields = |event: events::Event| {
        object(event.into_iter().map(|(name, value)| {
            let is_structure = name == "data" && value.starts_with(['{', '[']);
            (
                name,
                is_structure
                    .then(|| json::compact(value.as_bytes()))
                    .flatten()
                    .unwrap_or_else(|| string(&value)),
            )
        }))
    };
    let (whole, rest) = events::read(stream);
    let rest = (!rest.is_empty()).then(|| object([("unfinished", fields(rest))]));
    list(whole.into_iter().map(fields).chain(rest).take(wanted.unwrap_or(usize::MAX)))
}

fn cookie_record(cookie: &Cookie, is_credential: bool) -> String {
    let value = match cookie.lifetime {
        // No client keeps what a deleted cookie held.
        Some(0) => "",
        _ if is_credential => PLACEHOLDER,
        _ => &cookie.value,
    };
    let attributes = cookie
        .attributes
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_deref().map_or("true".to_owned(), string)));
    let lifetime = cookie.lifetime.map(|seconds| ("lifetime", seconds.to_string()));
    object([("value", string(value))].into_iter().chain(lifetime).chain(attributes))
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(","))
}

fn sorted(list: &str) -> String {
    let mut items: Vec<_> = list.split(',').map(str::trim).filter(|item| !item.is_empty()).collect();
    items.sort_unstable();
    items.dedup();
    items.join(", ")
}

struct ContentType {
    /// In lower case, as the parameters' names are.
    kind: String,
    parameters: Vec<(String, String)>,
}

impl ContentType {
    fn parse(header: &str) -> Self {
        let mut parts = header.split(';').map(str::trim);
        let kind = parts.next().unwrap_or_default().to_ascii_lowercase();
        let parameters = parts.filter(|part| !part.is_empty()).map(|part| {
            let (name, value) = part.split_once('=').unwrap_or((part, ""));
            (name.to_ascii_lowercase(), value.trim_matches('"').to_owned())
        });
        Self { kind, parameters: parameters.collect() }
    }

    fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    fn spelling(&self) -> String {
        let parameters = self.parameters.iter().map(|(name, value)| match name.as_str() {
            "charset" => format!("; {name}={}", value.to_ascii_lowercase()),
            "boundary" => format!("; {name}={BOUNDARY}"),
            _ => format!("; {name}={value}"),
        });
        self.kind.clone() + &parameters.collect::<String>()
    }
}
