//! What one side asked of one service and was told, once that side has ended.

use std::collections::HashSet;

use parity_config::cassette::{Exchange, Response};
use parity_diff::Diff;

use crate::llm::{self, Turn};
use crate::log::{Answer, Call, Log};
use crate::nearest::{self, NearMatch};
use crate::plan::{Answers, Asker, Plan};
use crate::record::RequestRecord;
use crate::recording::{Recording, Role};

/// For how many misses the nearest exchange is sought.
const MAX_EXPLAINED: usize = 20;

#[derive(Default)]
pub struct Transcript {
    /// One line of JSON for each request. An alternative, or a miss that is explained, reads as the
    /// recorded request that it stands for, so that no difference is reported twice.
    pub requests: String,
    /// The same, with each request as it was sent.
    pub sent: String,
    /// The method and the path of each.
    pub routes: Vec<String>,
    /// The replies that came from a model.
    pub turns: Vec<Turn>,
    pub misses: Vec<Miss>,
    /// The requests that an alternative answered, or that are to become alternatives.
    pub alternatives: Vec<Miss>,
    /// What is to be recorded, each with the index of the exchange that it seems to stand for.
    pub forwarded: Vec<(Exchange, Option<usize>)>,
    /// The indexes of the case's faults that were laid.
    pub faults: Vec<usize>,
    /// Why all this is not to be trusted.
    pub failure: Option<String>,
}

/// A request that equals none of legacy's recorded ones.
#[derive(Default)]
pub struct Miss {
    /// Completes "it sent …".
    pub what: String,
    /// The request as JSON.
    pub document: String,
    /// The number of the nearest exchange in the cassette, and how the request differs from that one's.
    pub nearest: Option<(usize, Diff)>,
    /// That exchange's request as JSON.
    pub recorded: String,
    /// Its cause, where the differences do not show that. For an alternative, its reason.
    pub reason: Option<String>,
}

struct Writer<'a> {
    transcript: Transcript,
    plan: &'a Plan,
    recording: Option<&'a Recording>,
    asker: Asker,
    /// The entries that some request was, or stood for.
    taken: HashSet<usize>,
}

impl Transcript {
    pub(crate) fn of(plan: &Plan, log: &mut Log) -> Self {
        let (recording, asker) = match &plan.answers {
            Answers::Recorded { recording, asker, .. } => (Some(&**recording), *asker),
            Answers::Forwarded { recording, .. } => {
                log.scrubber.learn_from_other_services();
                (recording.as_deref(), Asker::Exact)
            }
            Answers::Scripted { .. } => (None, Asker::Exact),
        };
        let mut taken = std::mem::take(&mut log.cursor.used);
        let replaced = taken.iter().filter_map(|entry| match recording?.entries[*entry].role {
            Role::Alternative(replaced) => replaced,
            Role::Exchange(_) => None,
        });
        taken.extend(replaced.collect::<Vec<_>>());
        let failure = log.failure.take().map(|reason| log.scrubber.text(&reason));
        let transcript = Self { failure, faults: log.laid.keys().copied().collect(), ..Self::default() };
        let mut writer = Writer { transcript, plan, recording, asker, taken };
        for call in std::mem::take(&mut log.calls) {
            writer.add(call, log);
        }
        writer.transcript.misses.extend(log.refused.drain(..).map(|what| Miss { what, ..Miss::default() }));
        writer.transcript
    }
}

impl<'a> Writer<'a> {
    fn add(&mut self, Call { mut asked, extras, answer }: Call, log: &mut Log) {
        let (shown, turn) = match (answer, self.recording) {
            (Answer::Recorded { entry, apart, was_told }, Some(recording)) => {
                let response = &recording.replier(entry).response;
                let shown = match (recording.entries[entry].role, apart) {
                    (Role::Exchange(_), None) => Some(&asked),
                    (Role::Exchange(_), Some(apart)) => {
                        let near = Some(NearMatch { entry, apart: *apart });
                        match self.asker {
                            Asker::NewAlternatives => self.add_new(&asked, response.clone(), near),
                            _ => self.transcript.misses.push(self.miss(&asked, near)),
                        }
                        Some(&recording.entries[entry].asked)
                    }
                    (Role::Alternative(replaced), _) => {
                        let near = replaced.and_then(|entry| {
                            Some(NearMatch {
                                entry,
                                apart: recording.compare([&recording.entries[entry].asked, &asked])?,
                            })
                        });
                        let reason = Some(recording.entries[entry].reason.clone());
                        self.transcript.alternatives.push(Miss { reason, ..self.miss(&asked, near) });
                        replaced.map(|replaced| &recording.entries[replaced].asked)
                    }
                };
                (shown, llm::read(response).filter(|_| was_told))
            }
            (Answer::Forwarded(sent, Some(received)), _) => {
                asked = log.reader.read(sent.meaning(&log.scrubber));
                let response = received.scrubbed(&log.scrubber);
                log.reader.remember(&mut asked, &response);
                let (near, turn) =
                    (self.explain(&asked).filter(|it| it.1).map(|it| it.0), llm::read(&response));
                self.add_new(&asked, response, near);
                (Some(&asked), turn)
            }
            (Answer::Missed(lack), _) => (self.add_miss(&asked, lack), None),
            (Answer::Scripted(response), _) => (Some(&asked), response.as_ref().and_then(llm::read)),
            (Answer::Recorded { .. } | Answer::Forwarded(..), _) => (Some(&asked), None),
        };
        self.transcript.requests.extend(shown.map(|shown| shown.with(&extras) + "\n"));
        self.transcript.sent += &(asked.with(&extras) + "\n");
        self.transcript.routes.push(asked.route());
        self.transcript.turns.extend(turn);
    }

    /// Also says whether nothing else had asked for that exchange, so that this request took its place.
    fn explain(&mut self, asked: &RequestRecord) -> Option<(NearMatch, bool)> {
        let near = nearest::to_explain(self.recording?, asked, self.asker, &self.taken)?;
        let was_free = self.taken.insert(near.entry);
        Some((near, was_free))
    }

    /// Gives the recorded request whose place it took.
    fn add_miss(&mut self, asked: &RequestRecord, lack: Option<&str>) -> Option<&'a RequestRecord> {
        let near = (self.transcript.misses.len() < MAX_EXPLAINED).then(|| self.explain(asked)).flatten();
        let recorded = near.as_ref().zip(self.recording).map(|((near, _), it)| &it.entries[near.entry].asked);
        let dialects = recorded.and_then(RequestRecord::dialect).zip(asked.dialect());
        let is_conversation = self.plan.conversations_at.is_some();
        let other_dialect = dialects.filter(|(old, new)| old != new && !is_conversation).map(|(old, new)| {
            let service = &self.plan.service;
            format!("the request uses {new}, but the cassette uses {old}; give `{service}` the key `conversation: true`")
        });
        let unknown_path = lack.map(|lack| {
            format!(
                "parity has {lack} at `{}`; give that request a reply with `json` or `body`",
                asked.request.path
            )
        });
        let is_unread = is_conversation && dialects.is_some() && asked.conversation.is_none();
        let unread = (is_unread && asked.request.method == "POST").then(|| {
            "the request cannot be read as a conversation: it has no list of turns, or has a repeated key or half of a surrogate pair".to_owned()
        });
        let was_free = near.as_ref().is_some_and(|it| it.1);
        // A further request of a conversation is no change to an earlier one.
        let near = near.map(|it| it.0).filter(|_| was_free || asked.conversation.is_none());
        self.transcript
            .misses
            .push(Miss { reason: other_dialect.or(unknown_path).or(unread), ..self.miss(asked, near) });
        recorded.filter(|_| was_free)
    }

    /// An exchange for the cassette, or an alternative if there is a recording already.
    fn add_new(&mut self, asked: &RequestRecord, response: Response, near: Option<NearMatch>) {
        let miss = self.recording.map(|_| self.miss(asked, near));
        let replaced = miss.as_ref().and_then(|miss| Some(miss.nearest.as_ref()?.0 - 1));
        let request = if miss.is_some() { asked.standalone() } else { asked.request.clone() };
        self.transcript
            .forwarded
            .push((Exchange { service: self.plan.service.clone(), request, response }, replaced));
        self.transcript.alternatives.extend(miss);
    }

    fn miss(&self, asked: &RequestRecord, near: Option<NearMatch>) -> Miss {
        let near = near.zip(self.recording);
        Miss {
            what: format!("`{} {}`", asked.request.method, asked.request.path),
            document: asked.document.clone(),
            recorded: near
                .as_ref()
                .map(|(near, it)| it.entries[near.entry].asked.document.clone())
                .unwrap_or_default(),
            nearest: near.and_then(|(near, it)| Some((it.number(near.entry)?, near.apart))),
            reason: None,
        }
    }
}
