//! The credentials of a whole recording, so that each is known wherever else it stands.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use parity_files::Diagnostic;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use regex::{Regex, RegexBuilder};

use crate::recording::Exchange;
use crate::request::{self, Field, Place};
use crate::{json, names, sources};

/// A shorter one is too often equal to an ordinary value.
const MIN_BYTES: usize = 4;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// A name and its value inside a text, as in XML, GraphQL, an address, or JSON in a string.
static NAMED: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let name = r"[A-Za-z][A-Za-z0-9_.-]*";
    let forms = [
        format!(r"<(?:[A-Za-z0-9]+:)?({name})(?: [^<>]*)?>\s*([^<>\n]+?)\s*</"),
        format!(r"<(?:[A-Za-z0-9]+:)?({name})(?: [^<>]*)?><!\[CDATA\[(.+?)\]\]>"),
        format!(r#"({name})["']? *[:=] *(?:"((?:[^"\\\n]|\\.)+)"|'([^'\n]+)')"#),
        format!(r#"({name})(?:=|: +| += +)(?:(?i:bearer|basic) +)?([^\s&;,"'<>?]+)"#),
    ];
    Regex::new(&forms.join("|")).ok()
});

/// The credentials that are known by their shape, each with the name that it gets.
static SHAPED: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let shapes = [
        (r#"://[^\s:/@"']*:([^\s/@"']+)@"#, "password"),
        // A line of YAML or of an INI file.
        (r#"(?mi)^[ \t-]*[a-z_.-]*pass(?:word|phrase) *[:=] +([^\s"'][^\r\n]*)"#, "password"),
        (r#"(?i)name=["'][a-z_.-]*password["'] +value=["']([^"']+)"#, "password"),
        // In JSON that has been put into a string twice.
        (r#"(?i)password\\+" *: *\\+"([^"\\]+)"#, "password"),
        (r"://[^ /]+[^ ]*/(?:reset|verify|confirm|invite|activate)/([A-Za-z0-9_-]{16,})", "token"),
        (r"Bearer +([A-Za-z0-9_.~+/=-]{16,})", "token"),
        (r"(eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*)", "token"),
        (r"(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----.+?-----END [A-Z ]*-----)", "private_key"),
    ];
    shapes.into_iter().filter_map(|(shape, name)| Some((Regex::new(shape).ok()?, name))).collect()
});

static WORD: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r#"[^\s"'<>(),]+"#).ok());

pub(crate) struct Secrets {
    /// Each with the name that it first had.
    known: BTreeMap<String, String>,
    /// Finds those that are no ordinary words.
    finder: Option<Regex>,
    /// The fields that a page shows as dots, whatever they are called.
    masked_fields: HashSet<String>,
    /// Whether the recording has a login, and so needs no session from before it.
    pub(crate) has_password: bool,
}

impl Secrets {
    pub(crate) fn of(exchanges: &[Exchange], declared: &[(String, String)]) -> Result<Self, Diagnostic> {
        let masked_fields = exchanges.iter().flat_map(|it| sources::password_fields(&it.response)).collect();
        let mut secrets = Self { known: BTreeMap::new(), finder: None, masked_fields, has_password: false };
        declared.iter().for_each(|(name, value)| secrets.learn(name, value));
        exchanges.iter().for_each(|exchange| secrets.learn_from(exchange));
        let is_rare = |value: &&String| {
            value.len() >= if value.bytes().all(|byte| byte.is_ascii_lowercase()) { 12 } else { 8 }
        };
        let mut rare = Vec::from_iter(secrets.known.keys().filter(is_rare).map(|it| regex::escape(it)));
        rare.sort_by_key(|value| Reverse(value.len()));
        let finder =
            (!rare.is_empty()).then(|| RegexBuilder::new(&rare.join("|")).size_limit(1 << 29).build());
        secrets.finder = finder.transpose().map_err(|_| {
            Diagnostic::new("this recording has too many credentials to look for")
                .help("record a shorter one")
        })?;
        Ok(secrets)
    }

    fn learn(&mut self, name: &str, value: &str) {
        let decoded = percent_decode_str(value).decode_utf8_lossy().into_owned();
        for value in [value.to_owned(), utf8_percent_encode(&decoded, ESCAPED).to_string(), decoded] {
            // A password of `password` must not take the `grant_type` with it.
            if value.len() >= MIN_BYTES && value != "password" {
                self.known.entry(value).or_insert_with(|| name.to_owned());
            }
        }
    }

    fn learn_from(&mut self, exchange: &Exchange) {
        let _ = request::write(exchange, &mut |field| {
            if self.is_credential(field) {
                self.has_password |= self.is_password(field);
                self.learn(field.name, field.value);
            } else {
                named(field.value).for_each(|(range, name)| self.learn(name, &field.value[range]));
            }
            None
        });
        for (name, value) in exchange.cookies_sent().chain(exchange.cookies_set().map(|it| (it.0, it.1))) {
            if names::looks_random(value) || (names::is_session_cookie(name) && value.len() >= 8) {
                self.learn(&format!("{name}_cookie"), value.trim_matches('"'));
            }
        }
        // A response may as well have `"password": "Required"`.
        let mut given = |name: &str, value: &str| {
            if names::looks_random(value) && names::is_credential(name, value) {
                self.learn(name, value);
            }
        };
        for (name, value) in exchange.response.headers.iter().filter(|(name, _)| name != "set-cookie") {
            given(name, value);
            named(value).for_each(|(range, name)| given(name, &value[range]));
        }
        if exchange.response.kind().ends_with("json") {
            json::rewrite(&exchange.response.body, &mut |scalar| {
                given(scalar.keys().next().unwrap_or_default(), scalar.text);
                None
            });
        }
    }

    pub(crate) fn is_password(&self, field: &Field<'_>) -> bool {
        field.place != Place::Path
            && (names::is_password(field.name) || self.masked_fields.contains(field.name))
    }

    pub(crate) fn is_credential(&self, field: &Field<'_>) -> bool {
        match field.place {
            // What follows `/auth/` is most often a word.
            Place::Path => names::looks_random(field.value) && names::is_credential(field.name, field.value),
            _ if self.masked_fields.contains(field.name) => !field.value.is_empty(),
            _ => names::is_credential(field.name, field.value),
        }
    }

    /// Whether it is a credential that is too short or too plain to be looked for inside other values.
    pub(crate) fn is_plain(&self, value: &str) -> bool {
        self.known.contains_key(value) && !self.is_in(value)
    }

    pub(crate) fn is_in(&self, text: &str) -> bool {
        self.finder.as_ref().is_some_and(|finder| finder.is_match(text))
    }

    /// Where the credentials in a text are, in order, each with a name.
    pub(crate) fn find<'a>(&'a self, text: &'a str) -> Vec<(Range<usize>, &'a str)> {
        let known = self.finder.iter().flat_map(|finder| finder.find_iter(text));
        let known =
            known.map(|it| (it.range(), self.known.get(it.as_str()).map_or("secret", String::as_str)));
        let mut found = Vec::from_iter(named(text).chain(known).chain(self.words_in(text)));
        found.sort_by_key(|(range, _)| (range.start, Reverse(range.end)));
        found.dedup_by(|(next, _), (kept, _)| {
            let overlaps = next.start < kept.end;
            if overlaps {
                kept.end = kept.end.max(next.end);
            }
            overlaps
        });
        found
    }

    /// The plain credentials that are words of a sentence. In an address or a name, one is most likely a coincidence.
    fn words_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (Range<usize>, &'a str)> {
        let words =
            WORD.iter().filter(|_| text.contains(char::is_whitespace)).flat_map(|it| it.find_iter(text));
        words.filter_map(|word| {
            let trimmed = word.as_str().trim_matches(|it: char| it.is_ascii_punctuation());
            let (value, name) =
                self.known.get_key_value(word.as_str()).or(self.known.get_key_value(trimmed))?;
            let start = word.start() + word.as_str().find(value)?;
            Some((start..start + value.len(), name.as_str()))
        })
    }
}

/// The values in a text that have a credential's name before them, or its shape.
fn named(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let pattern = NAMED.as_ref().filter(|_| text.contains(['=', ':', '<']));
    let shaped = SHAPED.iter().flat_map(move |(shape, name)| {
        shape.captures_iter(text).filter_map(|found| Some((found.get(1)?.range(), *name)))
    });
    let fields =
        pattern.into_iter().flat_map(move |pattern| pattern.captures_iter(text)).filter_map(|found| {
            let mut groups = found.iter().skip(1).flatten();
            let (name, value) = (groups.next()?.as_str(), groups.next()?);
            names::is_credential(name, value.as_str()).then(|| (value.range(), name))
        });
    fields.chain(shaped)
}
