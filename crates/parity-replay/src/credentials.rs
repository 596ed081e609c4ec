//! Finds credentials by where they stand, whatever they look like.

use std::sync::LazyLock;

use hyper::HeaderMap;
use parity_config::cassette::Parameters;
use regex::Regex;

use crate::incoming::{escaped, unescape};

/// A shorter credential could be an ordinary word in a body.
pub(crate) const MIN_LEARNED_BYTES: usize = 8;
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

/// A JSON field whose value is text, also inside a JSON string.
static FIELD: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"([A-Za-z_-]+)\\*"\s*:\s*\\*"((?:[^"\\\n]|\\/)+)\\*""#).ok());
/// A parameter of an address or of a form.
static PARAMETER: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?:^|[?&#]|&amp;|\\u0026)([A-Za-z0-9_.-]+)=([A-Za-z0-9_.~%+/=:-]+)").ok());

pub(crate) struct Credential {
    pub(crate) value: String,
    /// How it was spelt, where that was with escapes.
    pub(crate) written: Option<String>,
}

impl Credential {
    pub(crate) fn plain(value: &str) -> Self {
        Self { value: value.to_owned(), written: None }
    }

    /// A password such as `postgres` is also a word, which must not be replaced wherever it stands.
    fn looks_drawn(&self) -> bool {
        self.value.len() >= 2 * MIN_LEARNED_BYTES || self.value.contains(|it: char| it.is_ascii_digit())
    }
}

pub(crate) fn of_request(headers: &HeaderMap, query: &Parameters) -> Vec<Credential> {
    // A parameter such as `key` or `page_token` is as often an ordinary value that the bodies share.
    let certain = query.iter().filter(|(name, _)| is_secret_field(name)).flat_map(|(_, values)| values);
    of_headers(headers).into_iter().chain(certain.map(|value| Credential::plain(value))).collect()
}

/// For each credential header, whether it was `sent` or was `empty`, which is all that is kept of it.
pub(crate) fn presence(headers: &HeaderMap) -> Parameters {
    let names = headers.keys().map(|name| name.as_str());
    let names = names.filter(|name| is_secret_name(name) && !name.ends_with("idempotency-key"));
    let each = names.map(|name| {
        let is_blank = |value: &[u8]| value.is_empty() || value.eq_ignore_ascii_case(b"bearer");
        let is_empty = headers.get_all(name).iter().all(|value| is_blank(value.as_bytes().trim_ascii()));
        (name.to_owned(), vec![if is_empty { "empty" } else { "sent" }.to_owned()])
    });
    each.collect()
}

/// What a reply grants, which the program may send back under any name. A model's addresses are prose.
pub(crate) fn of_reply(headers: &HeaderMap, body: &str, is_prose: bool) -> Vec<Credential> {
    let fields = FIELD.iter().flat_map(|field| field.captures_iter(body));
    let mut granted: Vec<_> = fields
        .filter(|found| is_secret_field(&found[1]))
        .map(|found| Credential::plain(&found[2].replace("\\/", "/")))
        .collect();
    let of_the_head = headers.values().filter_map(|value| value.to_str().ok());
    for text in of_the_head.chain((!is_prose).then_some(body)) {
        let parameters = PARAMETER.iter().flat_map(|parameter| parameter.captures_iter(text));
        for found in parameters.filter(|found| is_granted(&found[1])) {
            let value = unescape(found[2].replace('+', " ").as_bytes());
            granted.push(Credential { written: (value != found[2]).then(|| found[2].to_owned()), value });
        }
    }
    granted.retain(Credential::looks_drawn);
    of_headers(headers).into_iter().chain(granted).collect()
}

/// A `sort_key` names a field, which must not be replaced wherever it stands.
fn is_granted(parameter: &str) -> bool {
    is_secret_field(parameter) || (is_secret_name(parameter) && !bare(parameter).ends_with("key"))
}

fn of_headers(headers: &HeaderMap) -> Vec<Credential> {
    let mut found = Vec::new();
    for (name, value) in headers.iter().filter(|(name, _)| is_secret_name(name.as_str())) {
        let value = escaped(value.as_bytes());
        let ranges = credentials_in(name.as_str(), &value);
        found.extend(ranges.into_iter().map(|range| Credential::plain(&value[range])));
    }
    found
}

/// The stretches of a request's JSON that could each be one credential.
pub(crate) fn words(document: &str) -> impl Iterator<Item = &str> {
    let strings = document.split(['"', '\\']);
    let by = |inner: &'static str| {
        document.split(move |it: char| !it.is_ascii_alphanumeric() && !inner.contains(it))
    };
    // The first letter may belong to an escape such as `\n`.
    let words = ["-_", "-_.", "-_.~+/="].into_iter().flat_map(by);
    let words = words.flat_map(|word| [Some(word), word.strip_prefix(['n', 't'])]).flatten();
    strings.chain(words).filter(|word| word.len() >= MIN_LEARNED_BYTES)
}

pub fn is_secret_field(name: &str) -> bool {
    SECRET_FIELDS.contains(&bare(name).as_str())
}

/// Where in a header's value the credentials are: after the scheme, or each cookie's value.
pub(crate) fn credentials_in(name: &str, value: &str) -> Vec<std::ops::Range<usize>> {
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

pub(crate) fn is_secret_name(name: &str) -> bool {
    let name = bare(name);
    SECRET_ENDINGS.iter().any(|ending| name.ends_with(ending)) && name != "idempotencykey"
}

fn bare(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase()).collect()
}
