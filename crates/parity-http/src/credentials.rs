//! Finds the credentials that a server gives out, so that they count by presence and are never stored.
//!
//! What is taken for one is no longer compared, so a value needs both a credential's name and its looks. A cookie that has
//! only the looks is replaced by its digest, which is safe to store and is still compared.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use parity_diff::{Identity, Replacements};
use parity_replay::is_secret_field;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use regex::Regex;

use crate::cookies::Cookie;

pub(crate) const PLACEHOLDER: &str = "<credential>";
/// Besides those that a service's credentials have. They are written without case or separators.
const NAMES: [&str; 12] = [
    "authorization",
    "token",
    "apitoken",
    "bearertoken",
    "jwt",
    "secret",
    "csrf",
    "csrftoken",
    "xsrftoken",
    "authenticitytoken",
    "csrfmiddlewaretoken",
    "requestverificationtoken",
];
const SESSION_ENDINGS: [&str; 5] = ["session", "sessionid", "sessid", "token", "jwt"];
const SESSION_WORDS: [&str; 7] = ["sess", "auth", "csrf", "xsrf", "remember", "login", "token"];
const ESCAPED: &percent_encoding::AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const MIN_BYTES: usize = 8;
const MIN_BYTES_WITHOUT_A_SIGN: usize = 16;

/// A field of compact JSON, or a parameter of an address.
static NAMED: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(?-u)"([\w-]+)":"([\w.~%+/=:$|-]{8,})"|[?&#;]([\w-]+)=([\w.~%+/=-]{8,})"#).ok()
});

/// Those that one side has shown so far, each with the text that stands in its place.
#[derive(Default)]
pub struct Credentials(BTreeMap<String, String>);

impl Credentials {
    /// Notes a header's, a field's or a saved value, if it is a credential.
    pub fn note(&mut self, name: &str, value: &str) {
        let name = bare(name.strip_prefix("x-").unwrap_or(name));
        // A second token is saved as `csrf_2`.
        let name = name.trim_end_matches(|it: char| it.is_ascii_digit()).to_owned();
        let value = if name == "authorization" { value.rsplit(' ').next().unwrap_or(value) } else { value };
        // `PasswordTooShort` is a message.
        let may_be_words = name == "password" && !has_digit(value);
        if (is_secret_field(&name) || NAMES.contains(&name.as_str())) && looks_random(value) && !may_be_words
        {
            self.0.insert(value.to_owned(), PLACEHOLDER.to_owned());
        }
    }

    pub(crate) fn note_all_in(&mut self, record: &str) {
        for found in NAMED.iter().flat_map(|named| named.captures_iter(record)) {
            let (_, [name, value]) = found.extract();
            self.note(name, value);
        }
    }

    /// Notes its value if it is a credential, and says whether it is.
    pub(crate) fn note_cookie(&mut self, cookie: &Cookie) -> bool {
        let (name, value) = (bare(&cookie.name), cookie.value.trim_matches('"'));
        // As in `connect.sid`, and not in `class_id`.
        let last_word = cookie.name.rsplit(['.', '_', '-']).next().unwrap_or_default();
        let is_session = last_word.eq_ignore_ascii_case("sid")
            || SESSION_ENDINGS.iter().any(|ending| name.ends_with(ending));
        let is_guarded =
            cookie.attributes.contains_key("httponly") && value.len() >= MIN_BYTES_WITHOUT_A_SIGN;
        let is_random = looks_random(value)
            && (is_session || is_guarded || SESSION_WORDS.iter().any(|it| name.contains(it)));
        if is_random {
            self.0.insert(value.to_owned(), PLACEHOLDER.to_owned());
        } else if holds_token(value) {
            let digest = || format!("<cookie-{:.16}>", Identity::of(&[value]).to_hex());
            self.0.entry(value.to_owned()).or_insert_with(digest);
        }
        is_random || (is_session && !value.is_empty())
    }

    /// Takes each out of a text, also where JSON or an address has escaped it. One that holds any of the `sought`
    /// texts, or is a part of one, stays, since an assertion could not find it otherwise.
    pub fn replacements(&self, sought: &[&String]) -> Replacements {
        let mut replacements = Replacements::default();
        let is_sought = |value: &str| {
            sought
                .iter()
                .any(|text| text.contains(value) || (text.len() >= MIN_BYTES && value.contains(*text)))
        };
        for (value, placeholder) in self.0.iter().filter(|(value, _)| !is_sought(value)) {
            // In a longer number, or as one, it would leave JSON that cannot be read.
            if value.len() < MIN_BYTES_WITHOUT_A_SIGN && value.bytes().all(|byte| byte.is_ascii_digit()) {
                replacements.add(format!("\"{value}\"").as_bytes(), format!("\"{placeholder}\""));
                continue;
            }
            let decoded = percent_decode_str(value).decode_utf8_lossy().into_owned();
            let in_json = value.replace('\\', "\\\\").replace('"', "\\\"");
            let spellings =
                [value.clone(), in_json, decoded, utf8_percent_encode(value, ESCAPED).to_string()];
            BTreeSet::from(spellings)
                .iter()
                .for_each(|spelling| replacements.add(spelling.as_bytes(), placeholder.as_str()));
        }
        replacements
    }
}

fn looks_random(value: &str) -> bool {
    let has_both_cases = value.contains(char::is_uppercase) && value.contains(char::is_lowercase);
    let is_hex = value.bytes().all(|byte| byte.is_ascii_hexdigit());
    let least = if has_digit(value) || is_hex { MIN_BYTES } else { MIN_BYTES_WITHOUT_A_SIGN };
    value.len() >= least
        && (has_digit(value) || is_hex || has_both_cases)
        && !value.contains(char::is_whitespace)
}

/// Whether a long part of it could be hexadecimal, Base64 or a UUID. No part of a date is as long.
fn holds_token(value: &str) -> bool {
    value
        .split(|it: char| !it.is_ascii_alphanumeric() && !"-_+/%".contains(it))
        .any(|part| part.len() >= MIN_BYTES_WITHOUT_A_SIGN && looks_random(part))
}

fn has_digit(value: &str) -> bool {
    value.contains(|it: char| it.is_ascii_digit())
}

fn bare(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase()).collect()
}
