//! One service's part of a cassette, indexed by what each request means under the rules.

use std::collections::{HashMap, HashSet};

use parity_config::cassette::{Cassette, Request, Response};
use parity_diff::rule::{Action, Rule};
use parity_diff::{CompareOptions, Diff, Format, Identity, Input};

use crate::credentials::{self, Credential};
use crate::record::{Reader, RequestRecord};
use crate::scrub;

/// The terms on which two requests to a service are the same.
pub struct Matching {
    pub rules: Vec<Rule>,
    /// The path of the upstream's address, if the requests to it are read as conversations.
    pub conversations_at: Option<String>,
}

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
    pub(crate) asked: RequestRecord,
    pub(crate) response: Response,
    pub(crate) role: Role,
    /// Why an alternative is allowed.
    pub(crate) reason: String,
    /// The entry whose reply it gets, if it has none of its own.
    replier: Option<usize>,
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
    pub(crate) used: HashSet<usize>,
    /// For each meaning, how many of its entries are known to be used.
    passed: HashMap<Identity, usize>,
}

impl Recording {
    pub fn new(cassette: &Cassette, service: &str, Matching { rules, conversations_at }: Matching) -> Self {
        let mut reader = Reader::new(conversations_at.as_deref());
        let mut entry = |request: &Request, response: &Response, role| {
            let mut asked = reader.read(request.clone());
            reader.remember(&mut asked, response);
            Entry { asked, response: response.clone(), role, reason: String::new(), replier: None }
        };
        let own = cassette.exchanges.iter().enumerate().filter(|(_, exchange)| exchange.service == service);
        let mut entries: Vec<_> = own
            .map(|(index, exchange)| entry(&exchange.request, &exchange.response, Role::Exchange(index)))
            .collect();
        for alternative in cassette.alternatives.iter().filter(|alternative| alternative.service == service) {
            let replaced = alternative
                .instead_of
                .and_then(|index| entries.iter().position(|entry| entry.role == Role::Exchange(index)));
            let response = alternative.response.clone().unwrap_or_default();
            entries.push(Entry {
                reason: alternative.reason.clone(),
                replier: replaced.filter(|_| alternative.response.is_none()),
                ..entry(&alternative.request, &response, Role::Alternative(replaced))
            });
        }
        let placeholders = entries.iter().flat_map(|entry| scrub::placeholders_in(&entry.asked.document));
        let placeholders = placeholders.map(str::to_owned).collect();
        let mut recording =
            Self { entries: Vec::new(), rules, by_meaning: HashMap::new(), erased: None, placeholders };
        recording.erased = recording.identify("");
        for (index, entry) in entries.iter().enumerate() {
            recording.by_meaning.entry(recording.meaning(&entry.asked)).or_default().push(index);
        }
        Self { entries, ..recording }
    }

    /// The first entry that fits and that this side has not had.
    pub(crate) fn find(
        &self,
        asked: &RequestRecord,
        cursor: &mut Cursor,
        with_alternatives: bool,
    ) -> Option<usize> {
        let is_open = |index: &usize| {
            !cursor.used.contains(index)
                && (with_alternatives || matches!(self.entries[*index].role, Role::Exchange(_)))
        };
        let meaning = self.meaning(asked);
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
        let mut others = (0..self.entries.len()).take_while(|_| is_loose).filter(is_open);
        alike.get(*passed).copied().or_else(|| others.find(|index| self.fits(*index, asked)))
    }

    pub(crate) fn fits(&self, index: usize, asked: &RequestRecord) -> bool {
        self.compare([&self.entries[index].asked, asked]).is_some_and(|outcome| outcome.blocking() == 0)
    }

    /// The entry whose request got the reply that this one gives.
    pub(crate) fn replier(&self, index: usize) -> &Entry {
        &self.entries[self.entries[index].replier.unwrap_or(index)]
    }

    /// Of the exchange that an entry is, or stands for, counted from 1 in the whole cassette.
    pub(crate) fn number(&self, index: usize) -> Option<usize> {
        match self.entries[index].role {
            Role::Exchange(in_cassette) => Some(in_cassette + 1),
            Role::Alternative(replaced) => self.number(replaced?),
        }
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
                && !self.entries.iter().any(|entry| entry.asked.document.contains(word))
        });
        words.into_iter().map(Credential::plain).collect()
    }

    /// Legacy's request and the candidate's, each as a list of one.
    pub(crate) fn compare(&self, sides: [&RequestRecord; 2]) -> Option<Diff> {
        let rules: Vec<_> = self.rules.iter().collect();
        let [legacy, candidate] = sides.map(|asked| Input::Bytes(asked.document.as_bytes()));
        parity_diff::compare_records(legacy, candidate, &CompareOptions::new(Format::Jsonl, &rules)).ok()
    }

    fn meaning(&self, asked: &RequestRecord) -> Identity {
        match self.identify(&asked.document) {
            meaning if meaning.is_some() && meaning == self.erased => Identity::of([asked.route()]),
            meaning => meaning.unwrap_or_else(|| Identity::of([&asked.document])),
        }
    }

    fn identify(&self, document: &str) -> Option<Identity> {
        let rules: Vec<_> = self.rules.iter().collect();
        Identity::of_artifact(Input::Bytes(document.as_bytes()), &CompareOptions::new(Format::Jsonl, &rules))
            .ok()
    }
}
