//! Tells a recording's clients apart by their cookies.

use std::collections::{BTreeMap, HashMap};

use crate::recording::Exchange;

#[derive(Default)]
pub(crate) struct Clients<'a> {
    /// For each client, the names of its cookies with their paths.
    jars: Vec<BTreeMap<&'a str, &'a str>>,
    /// For each cookie with its value, the client and the request that last got it.
    given: HashMap<(&'a str, &'a str), (usize, usize)>,
    current: usize,
    /// Without that, a request that has none says nothing of who sent it.
    shows_cookies: bool,
}

pub(crate) struct Sender {
    pub(crate) client: usize,
    pub(crate) is_new: bool,
    /// The earliest request that gave it one of the cookies that it sent.
    pub(crate) needs: Option<usize>,
}

impl<'a> Clients<'a> {
    pub(crate) fn of(exchanges: &[&Exchange]) -> Self {
        Self {
            shows_cookies: exchanges.iter().any(|it| it.cookies_sent().next().is_some()),
            ..Self::default()
        }
    }

    /// Says who sent the request of this index, and gives that client the response's cookies.
    pub(crate) fn follow(&mut self, index: usize, exchange: &'a Exchange) -> Sender {
        let known = Vec::from_iter(
            exchange.cookies_sent().filter_map(|it| Some((it.1.len(), *self.given.get(&it)?))),
        );
        let has_none = |client: &usize| {
            self.jars.get(*client).is_some_and(|jar| {
                !self.shows_cookies || jar.values().all(|path| !exchange.path.starts_with(path))
            })
        };
        // A short value, such as a language, may be several clients'.
        let owner = known.iter().max().map(|(_, (client, _))| *client);
        let client = owner.or(Some(self.current).filter(has_none)).unwrap_or(self.jars.len());
        let is_new = client == self.jars.len();
        self.jars.extend(is_new.then(BTreeMap::new));
        self.current = client;
        for (name, value, attributes) in exchange.cookies_set() {
            let attribute = |wanted: &str| {
                let mut each = attributes.split(';').filter_map(|it| it.trim().split_once('='));
                each.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value)
            };
            let is_deleted = attribute("max-age") == Some("0")
                || attribute("expires").is_some_and(|it| it.contains("1970"));
            if is_deleted || value.is_empty() {
                self.jars[client].remove(name);
            } else {
                self.jars[client].insert(name, attribute("path").unwrap_or("/"));
                self.given.insert((name, value), (client, index));
            }
        }
        Sender { client, is_new, needs: known.iter().map(|(_, (_, index))| *index).min() }
    }

    /// Whether a response so far has set this cookie.
    pub(crate) fn gave(&self, cookie: (&'a str, &'a str)) -> bool {
        self.given.contains_key(&cookie)
    }
}
