//! Takes credentials, e-mail addresses and this run's own paths out of an exchange.
//!
//! Each value gets a placeholder of its own that is the same in every run, and a placeholder is left
//! as it is. So scrubbing erases no difference, and what a program echoes of a reply still matches.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use parity_config::cassette::Parameters;
use parity_diff::{Identity, Replacements};
use regex::{Captures, Regex};

use crate::credentials::{Credential, MIN_LEARNED_BYTES, credentials_in, is_secret_field, is_secret_name};

const PREFIX: &str = "scrubbed-";
const DIGEST_DIGITS: usize = 12;
const MAX_NESTING: usize = 3;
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
#[derive(Clone, Default)]
pub struct Placeholders {
    /// From those texts, and from the declared secrets, to what stands for them.
    pub hide: Replacements,
    /// From what stands for those texts back to them. Secrets are never put back.
    pub restore: Replacements,
    /// Clones share it, since a side may pass one service's credential to another.
    pub seen: Seen,
}

/// The credentials that any of one side's services has met, each spelling with its placeholder.
#[derive(Clone, Default)]
pub struct Seen(Arc<Mutex<Vec<(String, String)>>>);

pub(crate) struct Scrubber {
    hide: Replacements,
    /// The credentials that are replaced wherever they stand.
    learned: BTreeSet<String>,
    seen: Seen,
}

impl Scrubber {
    pub(crate) fn new(placeholders: &Placeholders) -> Self {
        Self { hide: placeholders.hide.clone(), learned: BTreeSet::new(), seen: placeholders.seen.clone() }
    }

    pub(crate) fn learn(&mut self, credentials: impl IntoIterator<Item = Credential>) {
        for Credential { value, written } in credentials {
            if value.len() < MIN_LEARNED_BYTES {
                continue;
            }
            let placeholder = self.credential(&value);
            for spelling in written.into_iter().chain([value]).filter(|it| *it != placeholder) {
                if self.add(&spelling, &placeholder) {
                    let mut seen = self.seen.0.lock().unwrap_or_else(PoisonError::into_inner);
                    seen.push((spelling, placeholder.clone()));
                }
            }
        }
    }

    pub(crate) fn learn_from_other_services(&mut self) {
        let seen = self.seen.0.lock().unwrap_or_else(PoisonError::into_inner).clone();
        for (spelling, placeholder) in seen {
            self.add(&spelling, &placeholder);
        }
    }

    pub(crate) fn learned(&self) -> usize {
        self.learned.len()
    }

    fn add(&mut self, spelling: &str, placeholder: &str) -> bool {
        let is_new = self.learned.insert(spelling.to_owned());
        if is_new {
            self.hide.add(spelling.as_bytes(), placeholder);
        }
        is_new
    }

    /// Without the paths, secrets and credentials that are known by their values.
    pub(crate) fn known(&self, text: &str) -> String {
        self.hide.show(text.as_bytes())
    }

    pub(crate) fn text(&self, text: &str) -> String {
        let mut text = self.known(text);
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
        if let Some(addresses) = ADDRESS.as_ref()
            && (text.contains('@') || text.contains("%40"))
        {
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
                _ if between.trim() == ":" && is_secret_field(&key) => Some(self.credential(&meaning)),
                // The pass over the whole text finds all that is written plainly.
                _ if literal.contains('\\') => Some(self.nested(&meaning, depth + 1)),
                _ => None,
            };
            match clean.filter(|clean| *clean != meaning) {
                Some(clean) => scrubbed.push_str(&serde_json::Value::from(clean).to_string()),
                None => scrubbed.push_str(literal),
            }
            key = if after.trim_start().starts_with(':') { meaning.into_owned() } else { String::new() };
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

/// What stands for a credential that no variable holds.
pub fn placeholder(value: &str) -> String {
    format!("{PREFIX}{:.DIGEST_DIGITS$}", Identity::of([value]).to_hex())
}

pub(crate) fn placeholders_in(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices(PREFIX).filter_map(|(at, _)| text.get(at..at + PREFIX.len() + DIGEST_DIGITS))
}
