//! Links each request to the responses before it, and finds where a recording falls into flows.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use parity_config::Env;
use parity_config::imported::NewCase;
use parity_config::scenario::http::{HttpStep, Request, Save, Value};

use crate::clients::Clients;
use crate::recording::Exchange;
use crate::request::{self, Field, Place, literal};
use crate::secrets::Secrets;
use crate::sources::{self, Source};
use crate::writes::Writes;
use crate::{Variable, names, selection};

/// After this long without a request, a new flow may begin.
const PAUSE: Duration = Duration::from_secs(60);
/// How many of the latest places with one value are looked at.
const MAX_CANDIDATES: usize = 200;
/// A case's variables reach its server too, where a plain `SECRET_KEY` could mean something.
const PREFIX: &str = "IMPORTED_";
/// An empty variable. After another, it keeps a JSON string of digits from becoming a number.
const AS_TEXT: &str = "AS_TEXT";
const MAX_NAMING_REQUESTS: usize = 3;
const MAX_NAME_CHARS: usize = 80;

/// Those of the whole recording, so that one credential has one name in all its flows.
#[derive(Default)]
pub(crate) struct Variables {
    pub(crate) listed: Vec<Variable>,
    by_value: HashMap<String, String>,
    numbering: Numbering,
}

#[derive(Default)]
struct Numbering(HashMap<String, usize>);

impl Numbering {
    /// No name has a digit of its own, so none that this gives is given twice.
    fn unique(&mut self, name: String) -> String {
        let count = self.0.entry(name.clone()).or_default();
        *count += 1;
        if *count == 1 { name } else { format!("{name}_{count}") }
    }
}

/// A source, with the index of its request.
struct Candidate {
    index: usize,
    source: Source,
    saved_as: Option<String>,
}

pub(crate) struct Flow<'a> {
    exchanges: &'a [&'a Exchange],
    secrets: &'a Secrets,
    variables: &'a mut Variables,
    requests: Vec<Request>,
    /// For each request, the earliest one that it depends on, and whether it could begin a flow.
    links: Vec<(usize, bool)>,
    candidates: HashMap<String, Vec<Candidate>>,
    /// What the client made up itself, which a response only repeats.
    own_values: HashSet<String>,
    numbering: Numbering,
    env: Env,
}

impl<'a> Flow<'a> {
    pub(crate) fn of(
        exchanges: &'a [&'a Exchange],
        secrets: &'a Secrets,
        variables: &'a mut Variables,
    ) -> Self {
        let (requests, links, candidates, own_values, numbering, env) = Default::default();
        let mut flow =
            Self { exchanges, secrets, variables, requests, links, candidates, own_values, numbering, env };
        let (mut clients, mut writes) = (Clients::of(exchanges), Writes::default());
        for (index, exchange) in exchanges.iter().enumerate() {
            flow.add(index, exchange, &mut clients, &mut writes);
        }
        flow
    }

    /// The index of each flow's first request. No request depends on one in an earlier flow.
    pub(crate) fn starts(&self) -> Vec<usize> {
        let (mut starts, mut earliest) = (Vec::new(), usize::MAX);
        for (index, (needs, may_begin)) in self.links.iter().enumerate().rev() {
            earliest = earliest.min(*needs);
            starts.extend((*may_begin && earliest >= index).then_some(index));
        }
        starts.reverse();
        starts
    }

    /// It is named after its first writes, or else its first requests.
    pub(crate) fn into_case(self) -> (String, NewCase) {
        let has_writes = self.requests.iter().any(|request| !request.is_safe());
        let mut parts: Vec<String> = Vec::new();
        for request in self.requests.iter().filter(|request| request.is_safe() != has_writes) {
            let segments = request.path.split('?').next().unwrap_or_default().split('/');
            let fixed = segments.filter(|it| !it.contains(|it: char| it == '$' || it.is_ascii_digit()));
            let part =
                Vec::from_iter([request.method].into_iter().chain(fixed).flat_map(names::words)).join("-");
            if parts.len() < MAX_NAMING_REQUESTS && !parts.contains(&part) {
                parts.push(part);
            }
        }
        let name = format!("{:.MAX_NAME_CHARS$}", parts.join("-")).trim_end_matches('-').to_owned();
        let http = self.requests.into_iter().map(|request| HttpStep::Request(request.into())).collect();
        (name, NewCase { http, env: self.env, ..NewCase::default() })
    }

    fn add(
        &mut self,
        index: usize,
        exchange: &'a Exchange,
        clients: &mut Clients<'a>,
        writes: &mut Writes<'a>,
    ) {
        // A session from before the recording. Writing the header replaces the client's own cookies.
        let is_older =
            |it: (&'a str, &'a str)| names::is_session_cookie(it.0) && !it.1.is_empty() && !clients.gave(it);
        let has_older = !self.secrets.has_password && exchange.cookies_sent().any(is_older);
        let cookies = Vec::from_iter(
            exchange.cookies_sent().filter(|it| has_older && (is_older(*it) || clients.gave(*it))),
        );
        let sender = clients.follow(index, exchange);
        let previous = index.checked_sub(1).and_then(|previous| self.exchanges[previous].started);
        let pause = exchange.started.zip(previous).and_then(|(now, then)| now.duration_since(then).ok());
        self.links
            .push((sender.needs.unwrap_or(index), sender.is_new || pause.is_some_and(|it| it >= PAUSE)));
        let (mut sent, mut data, mut is_login) = (HashSet::new(), Vec::new(), false);
        let written = request::write(exchange, &mut |field| {
            sent.insert((field.kind.clone(), field.value.to_owned()));
            is_login |= self.secrets.is_password(field);
            if exchange.request.header(field.name).is_none()
                && !self.secrets.is_credential(field)
                && field.place != Place::Path
            {
                data.push(field.value.to_owned());
            }
            self.replacement(field)
        });
        self.links[index].0 = self.links[index].0.min(writes.follow(index, exchange, data, is_login));
        // Those that cannot be written have been left out.
        let mut request = written.unwrap_or_default();
        let cookies = Vec::from_iter(cookies.into_iter().map(|(name, value)| {
            let field =
                Field { name: &format!("{name}_cookie"), kind: String::new(), value, place: Place::Text };
            format!("{}={}", literal(&name.replace(char::is_control, "")), self.credential(&field))
        }));
        request.headers.extend(has_older.then(|| ("cookie".to_owned(), cookies.join("; "))));
        if sender.client > 0 {
            request.client = format!("client-{}", sender.client + 1);
        }
        self.requests.push(request);
        for source in sources::of(exchange) {
            let is_echo =
                source.kind.clone().is_some_and(|kind| sent.contains(&(kind, source.value.clone())));
            if !is_echo && !self.own_values.contains(&source.value) {
                let candidates = self.candidates.entry(source.value.clone()).or_default();
                candidates.push(Candidate { index, source, saved_as: None });
            }
        }
    }

    fn replacement(&mut self, field: &Field<'_>) -> Option<String> {
        let secrets = self.secrets;
        if secrets.is_credential(field) {
            return Some(self.credential(field));
        }
        if let Some(saved) = self.saved(field, false) {
            return Some(saved);
        }
        if field.place != Place::Path && secrets.is_plain(field.value) {
            // A user's name that is also the password need not stay so.
            return Some(self.variable(field, &format!("{}\0{}", field.name, field.value)));
        }
        let (mut written, mut end) = (String::new(), 0);
        for (range, name) in secrets.find(field.value) {
            let place = if range.len() == field.value.len() { field.place } else { Place::Text };
            written += &literal(&field.value[end..range.start]);
            end = range.end;
            written +=
                &self.credential(&Field { name, kind: String::new(), value: &field.value[range], place });
        }
        if names::looks_random(field.value) {
            self.own_values.insert(field.value.to_owned());
        }
        (end > 0).then(|| written + &literal(&field.value[end..]))
    }

    fn credential(&mut self, field: &Field<'_>) -> String {
        self.saved(field, true).unwrap_or_else(|| self.variable(field, field.value))
    }

    /// A token is taken from the latest response that had it, and an id from the write that made it.
    fn saved(&mut self, field: &Field<'_>, is_credential: bool) -> Option<String> {
        let (exchanges, secrets) = (self.exchanges, self.secrets);
        let latest = self.candidates.get_mut(field.value)?.iter_mut().rev().take(MAX_CANDIDATES);
        let fits =
            |it: &&mut Candidate| it.source.explains(field) || (is_credential && it.source.kind.is_none());
        let mut fitting = Vec::from_iter(latest.filter(fits));
        if !is_credential {
            fitting.sort_by_key(|it| (!exchanges[it.index].is_write(), it.saved_as.is_none()));
        }
        for candidate in fitting {
            if candidate.saved_as.is_none() {
                let save = candidate
                    .source
                    .save(&exchanges[candidate.index].response, field.place == Place::JsonNumber);
                let is_clean = |it: &Save| {
                    !secrets.is_in(it.path.as_str())
                        && !it.pattern.as_ref().is_some_and(|it| secrets.is_in(it.as_str()))
                };
                let Some(save) = save.filter(is_clean) else { continue };
                candidate.source.is_json_string &= save.pattern.is_none();
                let name = self.numbering.unique(save.name.clone());
                self.requests[candidate.index].save.push(Save { name: name.clone(), ..save });
                candidate.saved_as = Some(name);
            }
            let (name, is_text) = (candidate.saved_as.clone()?, candidate.source.is_json_string);
            if is_text && field.place == Place::JsonNumber {
                continue;
            }
            let (needs, _) = self.links.last_mut()?;
            *needs = candidate.index.min(*needs);
            return Some(self.reference(&name, field, is_text));
        }
        None
    }

    /// `key` is the same for the fields that are to share it.
    fn variable(&mut self, field: &Field<'_>, key: &str) -> String {
        self.own_values.insert(field.value.to_owned());
        let exchange = self.exchanges[self.requests.len()];
        // So the plain name is the right password's in every recording.
        let is_wrong =
            self.secrets.is_password(field) && matches!(exchange.status, Some(400 | 401 | 403 | 422));
        let prefix = if is_wrong { "IMPORTED_REFUSED_" } else { PREFIX };
        let Variables { listed, by_value, numbering } = &mut *self.variables;
        let name = by_value.entry(key.to_owned()).or_insert_with(|| {
            let name = numbering.unique(format!("{prefix}{}", names::identifier(field.name).to_uppercase()));
            let request = selection::describe(exchange, "", self.secrets);
            listed.push(Variable { name: name.clone(), first_use: [names::identifier(field.name), request] });
            name
        });
        let name = name.clone();
        self.env.insert(name.clone(), format!("${{{name}}}"));
        self.reference(&name, field, false)
    }

    fn reference(&mut self, name: &str, field: &Field<'_>, is_text: bool) -> String {
        if field.place == Place::JsonString && !is_text && !Value::of_text(field.value).json.starts_with('"')
        {
            self.env.insert(AS_TEXT.to_owned(), String::new());
            return format!("${{{name}}}${{{AS_TEXT}}}");
        }
        format!("${{{name}}}")
    }
}
