//! Takes credentials, e-mail addresses and this run's own paths out of an exchange.
//!
//! Each value gets a placeholder of its own that is the same in every run, and a placeholder is left
//! as it is. So scrubbing erases no difference, and what a program echoes of a reply still matches.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use hyper::HeaderMap;
use parity_diff::{Identity, Replacements};
use parity_model::cassette::Parameters;
use regex::{Captures, Regex};

use crate::incoming::escaped;

const PREFIX: &str = "scrubbed-";
/// A shorter credential could be an ordinary word in a body.
const MIN_LEARNED_BYTES: usize = 8;
const MAX_NESTING: usize = 3;
/// The names of JSON fields that hold a credential, without their case and separators.
const SECRET_FIELDS: [&str; 10] = [
    "accesstoken",
    "refreshtoken",
    "idtoken",
    "authtoken",
    "sessiontoken",
    "clientsecret",
    "apikey",
    "secretkey",
    "privatekey",
    "password",
];
/// How the names of such headers and parameters end.
const SECRET_ENDINGS: [&str; 11] = [
    "authorization",
    "auth",
    "cookie",
    "key",
    "token",
    "secret",
    "password",
    "passwd",
    "signature",
    "sig",
    "credential",
];

/// A pattern that fails to compile finds nothing, which the tests of each shape would show.
static ADDRESS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?-u)(\\u[0-9a-fA-F]{4}|\\[a-z])?([A-Za-z0-9._+-]+(?:@|%40)[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,})").ok()
});
static TOKEN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let shapes = [
        r"sk-[A-Za-z0-9_-]{20,}",
        r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}",
        r"gh[pousr]_[A-Za-z0-9]{30,}",
        r"github_pat_[A-Za-z0-9_]{30,}",
        r"glpat-[A-Za-z0-9_-]{20,}",
        r"xox[abeprs]-[A-Za-z0-9-]{10,}",
        r"A[KS]IA[A-Z0-9]{16}",
        r"AIza[A-Za-z0-9_-]{35}",
        r"hf_[A-Za-z0-9]{30,}",
        r"eyJ[A-Za-z0-9_-]{8,}\.eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*",
        r"-----BEGIN [A-Z ]*PRIVATE KEY-----[ -,.-~\s]*-----END [A-Z ]*PRIVATE KEY-----",
    ];
    Regex::new(&format!("(?-u){}", shapes.join("|"))).ok()
});

/// The texts that belong to one run, such as its sandbox's path.
#[derive(Debug, Clone, Default)]
pub struct Placeholders {
    /// From those texts, and from the declared secrets, to what stands for them.
    pub hide: Replacements,
    /// From what stands for those texts back to them. Secrets are never put back.
    pub restore: Replacements,
}

#[derive(Clone)]
pub(crate) struct Scrubber {
    hide: Replacements,
    /// The credentials that have been seen in headers and queries, which a body may repeat.
    learned: BTreeSet<String>,
}

impl Scrubber {
    pub(crate) fn new(placeholders: &Placeholders) -> Self {
        Self { hide: placeholders.hide.clone(), learned: BTreeSet::new() }
    }

    pub(crate) fn learn(&mut self, headers: &HeaderMap, query: &Parameters) {
        let of_headers =
            headers.iter().filter(|(name, _)| is_secret_name(name.as_str())).flat_map(|(name, value)| {
                let value = escaped(value.as_bytes());
                credentials_in(name.as_str(), &value)
                    .into_iter()
                    .map(|range| value[range].to_owned())
                    .collect::<Vec<_>>()
            });
        // A parameter such as `key` or `page_token` is as often an ordinary value that the bodies share.
        let is_certain = |name: &str| SECRET_FIELDS.contains(&bare(name).as_str());
        let of_query =
            query.iter().filter(|(name, _)| is_certain(name)).flat_map(|(_, values)| values.iter().cloned());
        for value in of_headers.chain(of_query).filter(|value| value.len() >= MIN_LEARNED_BYTES) {
            let placeholder = self.credential(&value);
            if placeholder != value && self.learned.insert(value.clone()) {
                self.hide.add(value.as_bytes(), placeholder);
            }
        }
    }

    pub(crate) fn text(&self, text: &str) -> String {
        let mut text = self.hide.show(text.as_bytes());
        if let Some(tokens) = TOKEN.as_ref() {
            let whole = text.clone();
            // `task-…` holds `sk-…`, but an escape such as `\n` ends a word.
            let is_inside_word = |at: usize| {
                whole[..at].ends_with(|it: char| it.is_ascii_alphanumeric())
                    && !whole[..at - 1].ends_with('\\')
            };
            let replace = |found: &Captures<'_>| {
                if is_inside_word(found.get_match().start()) {
                    found[0].to_owned()
                } else {
                    placeholder(&found[0])
                }
            };
            text = tokens.replace_all(&whole, replace).into_owned();
        }
        if let Some(addresses) = ADDRESS.as_ref().filter(|_| text.contains('@') || text.contains("%40")) {
            let replace =
                |found: &Captures<'_>| match (found.get(1).map_or("", |escape| escape.as_str()), &found[2]) {
                    (_, address) if address.starts_with(PREFIX) => found[0].to_owned(),
                    (escape, address) if address.contains('@') => {
                        format!("{escape}{}@example.invalid", placeholder(address))
                    }
                    (escape, address) => {
                        format!("{escape}{}%40example.invalid", placeholder(&address.replace("%40", "@")))
                    }
                };
            text = addresses.replace_all(&text, replace).into_owned();
        }
        text
    }

    /// A value that is known to be a credential, whatever it looks like.
    fn credential(&self, value: &str) -> String {
        let hidden = self.hide.show(value.as_bytes());
        let is_placeholder = hidden.starts_with(PREFIX)
            || (hidden.starts_with("<secret:") && hidden.find('>') == Some(hidden.len() - 1));
        if is_placeholder || value.is_empty() { hidden } else { placeholder(&hidden) }
    }

    pub(crate) fn parameters(&self, parameters: Parameters) -> Parameters {
        let mut scrubbed = Parameters::new();
        for (name, values) in parameters {
            let scrub = |value: &String| {
                // A secret with a `+` in it that was sent unescaped has been read with a space.
                let unescaped = value.replace(' ', "+");
                let value = if matches!(self.hide.apply(unescaped.as_bytes()), Cow::Owned(_))
                    && matches!(self.hide.apply(value.as_bytes()), Cow::Borrowed(_))
                {
                    &unescaped
                } else {
                    value
                };
                if is_secret_name(&name) { self.credential(value) } else { self.nested(value, 0) }
            };
            scrubbed.entry(self.text(&name)).or_default().extend(values.iter().map(scrub));
        }
        scrubbed
    }

    pub(crate) fn header(&self, name: &str, value: &str) -> String {
        let mut scrubbed = value.to_owned();
        for range in credentials_in(name, value).into_iter().rev().filter(|_| is_secret_name(name)) {
            scrubbed.replace_range(range.clone(), &self.credential(&value[range]));
        }
        self.text(&scrubbed)
    }

    /// Bytes that need no scrubbing stay as they are.
    pub(crate) fn body(&self, body: &[u8]) -> Vec<u8> {
        match str::from_utf8(body) {
            Ok(text) => self.nested(text, 0).into_bytes(),
            Err(_) => {
                let hidden = self.hide.apply(body);
                hidden
                    .utf8_chunks()
                    .flat_map(|chunk| [self.text(chunk.valid()).as_bytes(), chunk.invalid()].concat())
                    .collect()
            }
        }
    }

    /// JSON strings are scrubbed by what they mean, since an escape can hide anything.
    pub(crate) fn nested(&self, text: &str, depth: usize) -> String {
        let has_json = ["{", "[", "data:", "event:", "id:", "retry:", ":"]
            .iter()
            .any(|start| text.trim_start().starts_with(start));
        if !has_json || depth == MAX_NESTING {
            return self.text(text);
        }
        let (mut scrubbed, mut rest, mut key) = (String::with_capacity(text.len()), text, String::new());
        while let Some((between, literal, after)) = next_string(rest) {
            scrubbed.push_str(between);
            let meaning: Cow<'_, str> = if literal.contains('\\') {
                serde_json::from_str::<String>(literal).map_or(Cow::Borrowed(""), Cow::Owned)
            } else {
                Cow::Borrowed(&literal[1..literal.len() - 1])
            };
            let clean = match &*meaning {
                _ if between.trim() == ":" && SECRET_FIELDS.contains(&key.as_str()) => {
                    Some(self.credential(&meaning))
                }
                // The pass over the whole text finds all that is written plainly.
                _ if literal.contains('\\') => Some(self.nested(&meaning, depth + 1)),
                _ => None,
            };
            match clean.filter(|clean| *clean != meaning) {
                Some(clean) => scrubbed.push_str(&serde_json::Value::from(clean).to_string()),
                None => scrubbed.push_str(literal),
            }
            key = if after.trim_start().starts_with(':') { bare(&meaning) } else { String::new() };
            rest = after;
        }
        self.text(&(scrubbed + rest))
    }
}

/// The text before the next JSON string, that string with its quotes, and the text after it.
fn next_string(text: &str) -> Option<(&str, &str, &str)> {
    let mut start = text.find('"')?;
    let mut end = start + 1;
    loop {
        end += memchr::memchr3(b'"', b'\\', b'\n', text.as_bytes().get(end..)?)?;
        match text.as_bytes()[end] {
            b'\\' => end += 2,
            b'"' => return Some((&text[..start], &text[start..=end], &text[end + 1..])),
            // A stray quote must not turn the lines after it inside out.
            _ => {
                start = end + text[end..].find('"')?;
                end = start + 1;
            }
        }
    }
}

/// Where in a header's value the credentials are: after the scheme, or each cookie's value.
fn credentials_in(name: &str, value: &str) -> Vec<std::ops::Range<usize>> {
    if !name.ends_with("cookie") {
        let scheme = value
            .split_once(' ')
            .filter(|_| name.ends_with("authorization"))
            .map_or(0, |(scheme, _)| scheme.len() + 1);
        return std::iter::once(scheme..value.len()).collect();
    }
    let (mut ranges, mut start) = (Vec::new(), 0);
    // What follows the first part of a `Set-Cookie` only describes the cookie.
    for part in value.split(';').take(if name == "cookie" { usize::MAX } else { 1 }) {
        ranges.push(start + part.find('=').map_or(0, |at| at + 1)..start + part.len());
        start += part.len() + 1;
    }
    ranges
}

fn is_secret_name(name: &str) -> bool {
    let name = bare(name);
    SECRET_ENDINGS.iter().any(|ending| name.ends_with(ending)) && name != "idempotencykey"
}

fn bare(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase()).collect()
}

fn placeholder(value: &str) -> String {
    format!("{PREFIX}{:.12}", Identity::of([value]).to_hex())
}
