//! The places in a response from which a later request may have taken an id or a token.

use std::sync::LazyLock;

use parity_config::scenario::http::{Save, UNCOMPARED_HEADERS};
use parity_diff::JsonPath;
use regex::{Regex, escape};

use crate::json::{self, member};
use crate::names::{self, looks_random};
use crate::recording::{Exchange, Message};
use crate::request::{Field, Place};

/// How many equal places before it a pattern may pass over.
const MAX_SKIPPED: usize = 100;
/// A shorter id is too often another thing's too.
const MIN_UNMISTAKABLE_BYTES: usize = 4;
/// The characters that end a value in an address, in a header and in a page.
const TO_ITS_END: &str = r#"([^/?#&;"'<> ]+)"#;

type Pattern = LazyLock<Option<Regex>>;
static TAG: Pattern = LazyLock::new(|| Regex::new(r"<(?:input|meta|INPUT|META)[ \t\n][^<>]*>").ok());
static ATTRIBUTE: Pattern =
    LazyLock::new(|| Regex::new(r#"([A-Za-z-]+)=(?:"([^"]*)"|'([^']*)'|([^ \n>]+))"#).ok());
static LINK: Pattern = LazyLock::new(|| Regex::new(r#"(?:href|action|hx-[a-z]+)=["']([^"']+)"#).ok());
/// In a script, or in an attribute.
static ASSIGNMENT: Pattern =
    LazyLock::new(|| Regex::new(r#"(([A-Za-z][A-Za-z0-9_-]*)["']? ?[:=] ?["'])([^"' \n]{8,})"#).ok());

pub(crate) struct Source {
    pub(crate) value: String,
    /// What the variable is to be called.
    pub(crate) name: String,
    /// For an id, what it is the id of.
    pub(crate) kind: Option<String>,
    /// Into the response's record.
    path: String,
    /// With one group, and the text that it is for.
    pattern: Option<(String, Text)>,
    pub(crate) is_json_string: bool,
}

enum Text {
    Body,
    Other(String),
}

impl Source {
    /// Whether the field's equal value is more than chance: `quantity: 1` is not order 1.
    pub(crate) fn explains(&self, field: &Field<'_>) -> bool {
        let is_id = field.place == Place::Path || names::is_id(field.name);
        let is_named = is_id || names::kind([field.name].into_iter(), "") == field.kind;
        looks_random(field.value)
            || self.kind.as_ref().is_some_and(|kind| {
                (is_named && *kind == field.kind)
                    || (is_id && field.value.len() >= MIN_UNMISTAKABLE_BYTES && is_number(field.value))
            })
    }

    /// `None` if no pattern picks this very value out of the response. `as_number` reads a string as one.
    pub(crate) fn save(&self, response: &Message, as_number: bool) -> Option<Save> {
        let pattern = match &self.pattern {
            None if as_number && self.is_json_string => Some(Regex::new(".+").ok()?),
            None => None,
            Some((pattern, text)) => {
                let text = if let Text::Other(text) = text { text } else { &response.body };
                let is_own = |found: regex::Captures<'_>| found[1] == *self.value;
                let first = Regex::new(pattern).ok()?;
                let skipped = first.captures_iter(text).take(MAX_SKIPPED).position(is_own)?;
                let later = format!("(?s)(?:{}.*?){{{skipped}}}{pattern}", pattern.replace("([", "(?:["));
                let pattern = if skipped == 0 { first } else { Regex::new(&later).ok()? };
                pattern.captures(text).is_some_and(is_own).then_some(())?;
                Some(pattern)
            }
        };
        Some(Save { name: self.name.clone(), path: JsonPath::parse(&self.path).ok()?, pattern })
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The best come last.
pub(crate) fn of(exchange: &Exchange) -> Vec<Source> {
    let (response, mut sources) = (&exchange.response, Sources { exchange, all: Vec::new() });
    for (name, value, _) in exchange.cookies_set() {
        let path = format!("$.cookies{}.value", member(name));
        sources.push(names::identifier(&format!("{name}_cookie")), None, value, &path, None);
    }
    for (name, value) in response.headers.iter().filter(|(name, _)| !UNCOMPARED_HEADERS.contains(&&**name)) {
        let path = format!("$.headers{}", member(name));
        sources.field(&[name], value, &path, None);
        if ["location", "content-location", "link", "hx-redirect"].contains(&&**name) {
            sources.link(value, &path, false);
        } else if let Some(token) = value.strip_prefix("Bearer ") {
            sources.field(
                &["token"],
                token,
                &path,
                Some((" ([^ ]+)".to_owned(), Text::Other(value.clone()))),
            );
        }
    }
    if response.kind().ends_with("json") {
        json::rewrite(&response.body, &mut |scalar| {
            let (path, before) = (format!("$.body{}", scalar.selectors()), sources.all.len());
            sources.field(&Vec::from_iter(scalar.keys()), scalar.text, &path, None);
            sources.all[before..].iter_mut().for_each(|source| source.is_json_string = scalar.is_string);
            if scalar.text.starts_with('/') || scalar.text.starts_with("http") {
                sources.link(scalar.text, &path, false);
            }
            None
        });
        // Of places with one value, a field is better than a link, and a short path than a long one.
        sources.all.sort_by_key(|it| (it.pattern.is_none(), std::cmp::Reverse(it.path.len())));
    } else {
        sources.page(&response.body);
    }
    sources.all
}

struct Sources<'a> {
    exchange: &'a Exchange,
    all: Vec<Source>,
}

impl Sources<'_> {
    fn push(
        &mut self,
        name: String,
        kind: Option<String>,
        value: &str,
        path: &str,
        pattern: Option<(String, Text)>,
    ) {
        let (value, path) = (value.to_owned(), path.to_owned());
        self.all.push(Source { value, name, kind, path, pattern, is_json_string: false });
    }

    /// `keys` go from the innermost.
    fn field(&mut self, keys: &[&str], value: &str, path: &str, pattern: Option<(String, Text)>) {
        let own = keys.first().copied().unwrap_or_default();
        let kind = names::is_id(own).then(|| names::kind(keys.iter().copied(), &self.exchange.path));
        if !value.is_empty() && (kind.is_some() || looks_random(value) || names::is_credential(own, value)) {
            let of_kind = kind.as_ref().filter(|_| names::words(own).len() == 1);
            let name = names::identifier(&of_kind.map_or(own.to_owned(), |kind| format!("{kind}_{own}")));
            self.push(name, kind, value, path, pattern);
        }
    }

    /// The ids in its path, and its parameters.
    fn link(&mut self, link: &str, path: &str, is_in_page: bool) {
        if link.len() > 2048 {
            return;
        }
        let text = || if is_in_page { Text::Body } else { Text::Other(link.to_owned()) };
        let (address, query) = link.split_once('?').unwrap_or((link, ""));
        let segments = Vec::from_iter(address.split(['/', '#', '>']));
        for (before, segment) in segments.iter().zip(&segments[1..]) {
            if is_number(segment) || looks_random(segment) {
                let kind = names::kind([].into_iter(), before);
                // The host, and an id before this one, are not the same in a run.
                let is_fixed = !before.contains(|it: char| it.is_ascii_digit() || ".:".contains(it));
                let start = if is_fixed && !before.is_empty() {
                    format!("/{}/", escape(before))
                } else {
                    "/".to_owned()
                };
                let pattern = start + if is_number(segment) { r"([0-9]+)\b" } else { TO_ITS_END };
                self.push(
                    names::identifier(&format!("{kind}_id")),
                    Some(kind),
                    segment,
                    path,
                    Some((pattern, text())),
                );
            }
        }
        for (name, value) in query.split(['&', ';', '#', '>']).filter_map(|it| it.split_once('=')) {
            self.field(&[name], value, path, Some((format!("[?&;#]{}={TO_ITS_END}", escape(name)), text())));
        }
    }

    fn page(&mut self, page: &str) {
        for found in ASSIGNMENT.iter().flat_map(|it| it.captures_iter(page)) {
            let (_, [start, name, value]) = found.extract();
            if names::is_credential(name, value) {
                self.field(
                    &[name],
                    value,
                    "$.body",
                    Some((format!(r#"{}([^"' ]+)"#, escape(start)), Text::Body)),
                );
            }
        }
        for found in LINK.iter().flat_map(|it| it.captures_iter(page)) {
            self.link(&found[1], "$.body", true);
        }
        for attributes in tags(page) {
            let find = |names: &[&str]| attributes.iter().position(|it| names.contains(&it.name));
            let (Some(name), Some(value)) = (find(&["name"]), find(&["value", "content"])) else { continue };
            let (is_first, name, value) = (name < value, &attributes[name], &attributes[value]);
            let quote = if value.whole.ends_with('\'') { '\'' } else { '"' };
            let (named, valued) = (escape(name.whole), format!("{}={quote}([^{quote}]*){quote}", value.name));
            let pattern =
                if is_first { format!("{named}[^>]*?{valued}") } else { format!("{valued}[^>]*?{named}") };
            self.field(&[name.value], value.value, "$.body", Some((pattern, Text::Body)));
        }
    }
}

struct Attribute<'a> {
    whole: &'a str,
    name: &'a str,
    value: &'a str,
}

/// The attributes of each `input` and `meta`.
fn tags(page: &str) -> impl Iterator<Item = Vec<Attribute<'_>>> {
    TAG.iter().flat_map(move |tag| tag.find_iter(page)).map(|tag| {
        let each = ATTRIBUTE.iter().flat_map(|attribute| attribute.captures_iter(tag.as_str()));
        each.map(|found| found.extract())
            .map(|(whole, [name, value])| Attribute { whole, name, value })
            .collect()
    })
}

pub(crate) fn password_fields(response: &Message) -> Vec<String> {
    let page = if response.kind().contains("html") { &*response.body } else { "" };
    let masked = tags(page).filter(|tag| tag.iter().any(|it| (it.name, it.value) == ("type", "password")));
    masked.flatten().filter(|it| it.name == "name").map(|it| it.value.to_owned()).collect()
}
