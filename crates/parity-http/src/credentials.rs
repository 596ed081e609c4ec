//! Finds the credentials that a server gives out, and gives each a text to stand in its place, so that none is stored.
//!
//! One that the server made up is known by where it first appeared, so two sides can agree and a mix-up still shows.
//! Any other value that may be one is known by its digest, and so is compared in full.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use parity_diff::{Identity, Replacements};
use parity_replay::is_secret_field;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use regex::Regex;

use crate::cookies::Cookie;

/// What a session cookie's own value and a form's token become. Servers differ in how often they renew one.
pub(crate) const PLACEHOLDER: &str = "<credential>";
/// Besides those that a service's credentials have. They are written without case or separators.
const NAMES: [&str; 14] = [
    "authorization",
    "token",
    "apitoken",
    "bearertoken",
    "jwt",
    "secret",
    "sessionid",
    "sessionkey",
    "csrf",
    "csrftoken",
    "xsrftoken",
    "authenticitytoken",
    "csrfmiddlewaretoken",
    "requestverificationtoken",
];
const SESSION_ENDINGS: [&str; 5] = ["session", "sessionid", "sessid", "token", "jwt"];
const SESSION_WORDS: [&str; 7] = ["sess", "auth", "csrf", "xsrf", "remember", "login", "token"];
const FORM_WORDS: [&str; 4] = ["csrf", "xsrf", "authenticity", "verification"];
/// A cookie with one of these values, such as `has_session`, is a flag.
const FLAGS: [&str; 7] = ["", "true", "false", "yes", "no", "on", "off"];
const ESCAPED: &percent_encoding::AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const MIN_BYTES: usize = 8;
const MIN_TOKEN_BYTES: usize = 16;

/// In a record: a field of compact JSON, a parameter of an address, or an HTML form's field or a `meta` element.
static NAMED: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let forms = [
        r#""([\w-]+)":"([!#-\[\]-~]{8,})""#,
        r"[?&#;]([\w-]+)=([\w.~%+/=-]{8,})",
        r#"name=\\?["']([\w-]+)\\?["'][ -;=?-~]{0,80}?(?:value|content)=\\?["']([\w.~%+/=:#-]{8,})"#,
    ];
    forms.iter().flat_map(|form| Regex::new(&format!("(?-u){form}"))).collect()
});
static WEB_TOKEN: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?-u)eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}").ok());

/// Those that one side has shown so far.
#[derive(Default)]
pub struct Credentials {
    /// Each with its label, if it may have been made up by the server.
    values: BTreeMap<String, Option<String>>,
    /// The values of session cookies.
    sessions: BTreeSet<String>,
    /// The labels of web tokens, by their names and claims. Whether two that claim the same are equal depends on the clock.
    of_claims: BTreeMap<(String, String), String>,
    /// The number of the request that is being made, from 1.
    request: usize,
    /// How many of each name have first appeared with that request.
    counts: BTreeMap<String, usize>,
}

impl Credentials {
    pub fn begin_request(&mut self) {
        self.request += 1;
        self.counts.clear();
    }

    /// Notes a header's, a field's or a saved value, if it is a credential.
    pub fn note(&mut self, name: &str, value: &str) {
        let name = bare(name.strip_prefix("x-").unwrap_or(name));
        // A second token is saved as `csrf_2`.
        let name = name.trim_end_matches(|it: char| it.is_ascii_digit());
        let value = if name == "authorization" { value.rsplit(' ').next().unwrap_or(value) } else { value };
        // `PasswordTooShort` is a message.
        let may_be_words = name == "password" && !has_digit(value);
        if (is_secret_field(name) || NAMES.contains(&name)) && looks_random(value) && !may_be_words {
            self.add(name, value, holds_token(value));
        }
    }

    pub(crate) fn note_all_in(&mut self, record: &str) {
        for found in NAMED.iter().flat_map(|named| named.captures_iter(record)) {
            let (_, [name, value]) = found.extract();
            self.note(name, value);
        }
        for found in WEB_TOKEN.iter().flat_map(|token| token.find_iter(record)) {
            self.add("jwt", found.as_str(), true);
        }
    }

    /// Notes its value if that may be a credential, and says whether it is a session's.
    pub(crate) fn note_cookie(&mut self, cookie: &Cookie) -> bool {
        let (name, value) = (bare(&cookie.name), cookie.value.trim_matches('"'));
        // As in `connect.sid`, and not in `class_id`.
        let last_word = cookie.name.rsplit(['.', '_', '-']).next().unwrap_or_default();
        let is_named = last_word.eq_ignore_ascii_case("sid")
            || SESSION_ENDINGS.iter().any(|ending| name.ends_with(ending));
        let is_likely =
            cookie.attributes.contains_key("httponly") || SESSION_WORDS.iter().any(|it| name.contains(it));
        let is_session = (is_named && !FLAGS.iter().any(|flag| flag.eq_ignore_ascii_case(value)))
            || (is_likely && holds_token(value));
        if holds_token(value) || ((is_named || is_likely) && looks_random(value)) {
            self.add(&name, value, is_session);
        }
        self.sessions.extend(is_session.then(|| value.to_owned()));
        is_session
    }

    fn add(&mut self, name: &str, value: &str, may_be_made_up: bool) {
        let label = self.values.entry(value.to_owned()).or_default();
        if label.is_some() || !may_be_made_up {
            return;
        }
        let mut new_label = || {
            let count = self.counts.entry(name.to_owned()).and_modify(|count| *count += 1).or_insert(1);
            let later = if *count > 1 { format!(".{count}") } else { String::new() };
            format!("<credential:{name}@{}{later}>", self.request)
        };
        *label = Some(match lasting_claims(value) {
            _ if FORM_WORDS.iter().any(|word| name.contains(word)) => PLACEHOLDER.to_owned(),
            Some(claims) => self.of_claims.entry((name.to_owned(), claims)).or_insert_with(new_label).clone(),
            None => new_label(),
        });
    }

    /// Takes each out of a text, also where JSON or an address has escaped it. One that holds any of the `sought`
    /// texts, or is a part of one, stays, since an assertion could not find it otherwise. `is_given` says whether both
    /// sides were given a value, so that neither made it up.
    ///
    /// Also gives the digests of the tokens that got a label, by that label, since they may yet turn out not to be random.
    /// Sessions, forms' tokens and web tokens have none: each framework spells those in a way of its own.
    pub fn replacements(
        &self,
        sought: &[&String],
        is_given: &dyn Fn(&str) -> bool,
    ) -> (Replacements, BTreeMap<String, String>) {
        let (mut replacements, mut digests) = (Replacements::default(), BTreeMap::new());
        let is_sought = |value: &str| {
            sought
                .iter()
                .any(|text| text.contains(value) || (text.len() >= MIN_BYTES && value.contains(*text)))
        };
        for (value, label) in self.values.iter().filter(|(value, _)| !is_sought(value)) {
            let digest = format!("{:.16}", Identity::of([value]).to_hex());
            let placeholder = match label {
                Some(label) if !is_given(value) => {
                    if label != PLACEHOLDER
                        && !self.sessions.contains(value)
                        && lasting_claims(value).is_none()
                    {
                        digests.insert(label.clone(), digest);
                    }
                    label.clone()
                }
                _ => format!("<digest:{digest}>"),
            };
            // In a longer number, or as one, it would leave JSON that cannot be read.
            if value.len() < MIN_TOKEN_BYTES && value.bytes().all(|byte| byte.is_ascii_digit()) {
                replacements.add(format!("\"{value}\"").as_bytes(), format!("\"{placeholder}\""));
                continue;
            }
            let decoded = percent_decode_str(value).decode_utf8_lossy().into_owned();
            let in_json = value.replace('\\', "\\\\").replace('"', "\\\"");
            let mut spellings =
                vec![value.clone(), in_json, decoded, utf8_percent_encode(value, ESCAPED).to_string()];
            spellings.sort();
            spellings.dedup();
            spellings.iter().for_each(|spelling| replacements.add(spelling.as_bytes(), placeholder.as_str()));
        }
        (replacements, digests)
    }
}

/// What a JSON web token says, but for its times and its own id.
fn lasting_claims(token: &str) -> Option<String> {
    let claims = URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?).ok()?;
    let mut claims: BTreeMap<String, serde_json::Value> = serde_json::from_slice(&claims).ok()?;
    claims.retain(|name, _| !["exp", "iat", "jti", "nbf"].contains(&name.as_str()));
    serde_json::to_string(&claims).ok()
}

fn looks_random(value: &str) -> bool {
    let has_both_cases = value.contains(char::is_uppercase) && value.contains(char::is_lowercase);
    let is_hex = value.bytes().all(|byte| byte.is_ascii_hexdigit());
    let least = if has_digit(value) || is_hex { MIN_BYTES } else { MIN_TOKEN_BYTES };
    value.len() >= least
        && (has_digit(value) || is_hex || has_both_cases)
        && !value.contains(char::is_whitespace)
}

/// Whether a long part of it could be hexadecimal, Base64 or a UUID. No part of a date is as long, and what begins
/// with `0x` is a number or an address.
fn holds_token(value: &str) -> bool {
    value
        .split(|it: char| !it.is_ascii_alphanumeric() && !"-_+/%".contains(it))
        .any(|part| part.len() >= MIN_TOKEN_BYTES && looks_random(part) && !is_number(part))
}

fn is_number(part: &str) -> bool {
    part.strip_prefix("0x").is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

fn has_digit(value: &str) -> bool {
    value.contains(|it: char| it.is_ascii_digit())
}

fn bare(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase()).collect()
}
