//! Reads `Set-Cookie`, and keeps one client's cookies.
//!
//! A client talks to one server, which stands in for the real one. So `Domain` and `Secure` are compared, and hold
//! back no cookie.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use parity_replay::escaped;

use crate::{Response, lifetime};

pub(crate) struct Cookie {
    pub(crate) name: String,
    pub(crate) value: String,
    /// In seconds, from `Max-Age` or else `Expires`.
    pub(crate) lifetime: Option<i64>,
    /// The others, by their names in lower case. A flag has no value.
    pub(crate) attributes: BTreeMap<String, Option<String>>,
}

impl Cookie {
    pub(crate) fn all_of(response: &Response) -> impl Iterator<Item = Self> {
        response
            .headers
            .get_all("set-cookie")
            .iter()
            .map(|header| Self::parse(&escaped(header.as_bytes()), response))
    }

    fn parse(header: &str, response: &Response) -> Self {
        let mut parts = header.split(';');
        let first = parts.next().unwrap_or_default();
        let (name, value) = first.split_once('=').unwrap_or(("", first));
        let mut attributes: BTreeMap<_, _> =
            parts.filter(|part| !part.trim().is_empty()).map(attribute).collect();
        let mut take = |name: &str, read: &dyn Fn(&str) -> Option<i64>| {
            let seconds = read(attributes.get(name)?.as_ref()?)?;
            attributes.remove(name).and(Some(seconds))
        };
        let lifetime =
            take("max-age", &lifetime::of_max_age).or(take("expires", &|it| lifetime::until(it, response)));
        Self { name: name.trim().to_owned(), value: value.trim().to_owned(), lifetime, attributes }
    }
}

fn attribute(part: &str) -> (String, Option<String>) {
    let (name, value) = part.split_once('=').map_or((part, None), |(name, value)| (name, Some(value.trim())));
    let name = name.trim().to_ascii_lowercase();
    let value = match name.as_str() {
        "secure" | "httponly" | "partitioned" => None,
        "samesite" | "priority" => value.map(str::to_ascii_lowercase),
        "domain" => value.map(|domain| domain.trim_start_matches('.').to_ascii_lowercase()),
        _ => value.map(str::to_owned),
    };
    (name, value)
}

#[derive(Default)]
pub(crate) struct Jar(Vec<Stored>);

struct Stored {
    name: String,
    value: String,
    path: String,
    expires: Option<Instant>,
}

impl Jar {
    /// `requested` is the path that gave the response.
    pub(crate) fn take(&mut self, requested: &str, response: &Response) {
        for Cookie { name, value, lifetime, mut attributes } in Cookie::all_of(response) {
            let folder = requested.rsplit_once('/').map(|(folder, _)| folder).filter(|it| !it.is_empty());
            let path = attributes.remove("path").flatten().filter(|path| path.starts_with('/'));
            let path = path.unwrap_or_else(|| folder.unwrap_or("/").to_owned());
            self.0.retain(|stored| stored.name != name || stored.path != path);
            let expires =
                lifetime.map(|seconds| Instant::now() + Duration::from_secs(seconds.cast_unsigned()));
            self.0.push(Stored { name, value, path, expires });
        }
        self.0.sort_by_key(|stored| Reverse(stored.path.len()));
    }

    /// The `Cookie` header for a request to this path.
    pub(crate) fn header(&self, requested: &str) -> Option<String> {
        let is_due = |stored: &&Stored| {
            let covers = |rest: &str| rest.is_empty() || rest.starts_with('/') || stored.path.ends_with('/');
            requested.strip_prefix(&stored.path).is_some_and(covers)
                && stored.expires.is_none_or(|expires| Instant::now() < expires)
        };
        let pairs = self.0.iter().filter(is_due).map(|stored| format!("{}={}", stored.name, stored.value));
        pairs.reduce(|header, pair| format!("{header}; {pair}"))
    }
}
