//! One service's part of a cassette, indexed by what each request means under the rules.

use std::collections::{HashMap, HashSet};

use parity_config::cassette::{Cassette, Request, Response};
use parity_diff::rule::{Action, Rule};
use parity_diff::{CompareOptions, Diff, Format, Identity, Input};

use crate::credentials::{self, Credential};
use crate::{document, scrub};

pub struct Recording {
    /// The exchanges, and after them the alternatives.
    pub(crate) entries: Vec<Entry>,
    rules: Vec<Rule>,
    by_meaning: HashMap<Identity, Vec<usize>>,
    /// What a request comes to when the rules ignore all of it.
    erased: Option<Identity>,
    /// Those that its requests hold.
    placeholders: HashSet<String>,
}

pub(crate) struct Entry {
    pub(crate) request: Request,
    pub(crate) document: String,
    pub(crate) response: Response,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// With its index in the whole cassette.
    Exchange(usize),
    /// With the entry that it stands for.
    Alternative(Option<usize>),
}

/// Which entries one side has had.
#[derive(Default)]
pub(crate) struct Cursor {
    pub(crate) is_used: Vec<bool>,
    /// For each meaning, how many of its entries are known to be used.
    passed: HashMap<Identity, usize>,
}

impl Recording {
    pub fn new(cassette: &Cassette, service: &str, rules: Vec<Rule>) -> Self {
        let entry = |request: &Request, response: &Response, role| Entry {
            request: request.clone(),
            document: document::document(request),
            response: response.clone(),
            role,
        };
        let own = cassette.exchanges.iter().enumerate().filter(|(_, exchange)| exchange.service == service);
        let mut entries: Vec<_> = own
            .map(|(index, exchange)| entry(&exchange.request, &exchange.response, Role::Exchange(index)))
            .collect();
        for alternative in cassette.alternatives.iter().filter(|alternative| alternative.service == service) {
            let replaced = alternative
                .instead_of
                .and_then(|index| entries.iter().position(|entry| entry.role == Role::Exchange(index)));
            let response = alternative
                .response
                .clone()
                .or_else(|| Some(entries[replaced?].response.clone()))
                .unwrap_or_default();
            entries.push(entry(&alternative.request, &response, Role::Alternative(replaced)));
        }
        let placeholders = entries.iter().flat_map(|entry| scrub::placeholders_in(&entry.document));
        let placeholders = placeholders.map(str::to_owned).collect();
        let mut recording =
            Self { entries: Vec::new(), rules, by_meaning: HashMap::new(), erased: None, placeholders };
        recording.erased = recording.identify("");
        for (index, entry) in entries.iter().enumerate() {
            let meaning = recording.meaning(&entry.request, &entry.document);
            recording.by_meaning.entry(meaning).or_default().push(index);
        }
        Self { entries, ..recording }
    }

    /// The first entry that fits and that this side has not had.
    pub(crate) fn take(
        &self,
        request: &Request,
        document: &str,
        cursor: &mut Cursor,
        with_alternatives: bool,
    ) -> Option<usize> {
        cursor.is_used.resize(self.entries.len(), false);
        let is_open = |index: &usize| {
            !cursor.is_used[*index]
                && (with_alternatives || matches!(self.entries[*index].role, Role::Exchange(_)))
        };
        let meaning = self.meaning(request, document);
        let (alike, passed) = (
            self.by_meaning.get(&meaning).map_or(&[][..], Vec::as_slice),
            cursor.passed.entry(meaning).or_default(),
        );
        *passed += alike[*passed..].iter().take_while(|index| !is_open(index)).count();
        // No digest can say that two values are near enough.
        let is_loose = self
            .rules
            .iter()
            .any(|rule| matches!(rule, Rule::At(_, Action::Tolerance(_) | Action::Fuzzy(_))));
        let is_near =
            |index: &usize| self.compare(*index, document).is_some_and(|outcome| outcome.blocking() == 0);
        let found = alike
            .get(*passed)
            .copied()
            .or_else(|| (0..self.entries.len()).filter(|_| is_loose).filter(is_open).find(is_near))?;
        cursor.is_used[found] = true;
        Some(found)
    }

    /// The values in a request that were scrubbed everywhere in the recording, because some later
    /// exchange, or a reply, showed them to be credentials.
    pub(crate) fn credentials_in(&self, document: &str) -> Vec<Credential> {
        if self.placeholders.is_empty() {
            return Vec::new();
        }
        let mut words: Vec<_> = credentials::words(document).collect();
        words.sort_unstable();
        words.dedup();
        words.retain(|word| {
            self.placeholders.contains(&scrub::placeholder(word))
                && !self.entries.iter().any(|entry| entry.document.contains(word))
        });
        words.into_iter().map(Credential::plain).collect()
    }

    /// An entry's request on legacy's side, and `document` on the candidate's. Each is a list of one.
    pub(crate) fn compare(&self, index: usize, document: &str) -> Option<Diff> {
        let rules: Vec<_> = self.rules.iter().collect();
        let [recorded, sent] =
            [&self.entries[index].document, document].map(|document| Input::Bytes(document.as_bytes()));
        parity_diff::compare_records(recorded, sent, &CompareOptions::new(Format::Jsonl, &rules)).ok()
    }

    fn meaning(&self, request: &Request, document: &str) -> Identity {
        let by_route = || Identity::of([&request.method, &request.path]);
        match self.identify(document) {
            meaning if meaning.is_some() && meaning == self.erased => by_route(),
            meaning => meaning.unwrap_or_else(|| Identity::of([document])),
        }
    }

    fn identify(&self, document: &str) -> Option<Identity> {
        let rules: Vec<_> = self.rules.iter().collect();
        Identity::of_artifact(Input::Bytes(document.as_bytes()), &CompareOptions::new(Format::Jsonl, &rules))
            .ok()
    }
}
