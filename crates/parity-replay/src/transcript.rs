//! What one side asked of one service and was told, once that side has ended.

use parity_config::cassette::{Exchange, Request};
use parity_diff::Diff;

use crate::document;
use crate::llm::{self, Turn};
use crate::recording::{Recording, Role};
use crate::session::{Answer, Answers, Call, Log, Plan};

/// How many recorded requests a miss is weighed against, and how many misses are.
const MAX_RIVALS: usize = 50;
const MAX_EXPLAINED: usize = 20;

#[derive(Default)]
pub struct Transcript {
    /// One line of JSON for each request. An alternative, or a miss that is explained, reads as the
    /// recorded request that it stands for, so that no difference is reported twice.
    pub requests: String,
    /// The method and the path of each.
    pub routes: Vec<String>,
    /// The replies that came from a model.
    pub turns: Vec<Turn>,
    pub misses: Vec<Miss>,
    /// How many requests were answered by an alternative.
    pub alternatives: usize,
    /// What the upstream was asked and said, each with the index of the exchange that it seems to stand for.
    pub forwarded: Vec<(Exchange, Option<usize>)>,
    /// Why all this is not to be trusted.
    pub failure: Option<String>,
}

pub struct Miss {
    /// Completes "it sent …".
    pub what: String,
    /// The request as JSON.
    pub document: String,
    /// The number of the nearest exchange in the cassette, and how the request differs from that one's.
    pub nearest: Option<(usize, Diff)>,
}

impl Transcript {
    pub(crate) fn of(plan: &Plan, log: &mut Log) -> Self {
        let recording = match &plan.answers {
            Answers::Recorded { recording, .. } => Some(&**recording),
            Answers::Forwarded { recording, .. } => recording.as_deref(),
            Answers::Scripted(_) => None,
        };
        if matches!(plan.answers, Answers::Forwarded { .. }) {
            log.scrubber.learn_from_other_services();
        }
        let mut transcript =
            Self { failure: log.failure.take().map(|reason| log.scrubber.text(&reason)), ..Self::default() };
        let mut is_taken = std::mem::take(&mut log.cursor.is_used);
        is_taken.resize(recording.map_or(0, |recording| recording.entries.len()), false);
        for (entry, index) in recording.iter().flat_map(|recording| &recording.entries).zip(0..) {
            if let (Role::Alternative(Some(replaced)), true) = (entry.role, is_taken[index]) {
                is_taken[replaced] = true;
            }
        }
        for Call { mut request, headers, credentials, answer } in std::mem::take(&mut log.calls) {
            let mut stands_for = |request: &Request| {
                recording.and_then(|recording| nearest(recording, request, &mut is_taken))
            };
            let (shown, response) = match (answer, recording) {
                (Answer::Recorded(index), Some(recording)) => {
                    let entry = &recording.entries[index];
                    transcript.alternatives += usize::from(matches!(entry.role, Role::Alternative(_)));
                    let shown = match entry.role {
                        Role::Exchange(_) => Some(&request),
                        Role::Alternative(replaced) => {
                            replaced.map(|replaced| &recording.entries[replaced].request)
                        }
                    };
                    (shown, Some(entry.response.clone()))
                }
                (Answer::Forwarded(sent, Some(received)), _) => {
                    request = sent.meaning(&log.scrubber);
                    let replaced =
                        stands_for(&request).filter(|near| near.was_free).map(|near| near.number - 1);
                    let response = received.scrubbed(&log.scrubber);
                    let exchange = Exchange {
                        service: plan.service.clone(),
                        request: request.clone(),
                        response: response.clone(),
                    };
                    transcript.forwarded.push((exchange, replaced));
                    (Some(&request), Some(response))
                }
                (Answer::Missed, _) => {
                    let near =
                        (transcript.misses.len() < MAX_EXPLAINED).then(|| stands_for(&request)).flatten();
                    let shown = near
                        .as_ref()
                        .filter(|near| near.was_free)
                        .zip(recording)
                        .map(|(near, recording)| &recording.entries[near.entry].request);
                    let what = format!("`{} {}`", request.method, request.path);
                    let document = document::document(&request);
                    transcript.misses.push(Miss {
                        what,
                        document,
                        nearest: near.map(|near| (near.number, near.outcome)),
                    });
                    (shown, None)
                }
                (Answer::Scripted(response), _) => (Some(&request), response),
                (Answer::Recorded(_) | Answer::Forwarded(..), _) => (Some(&request), None),
            };
            transcript.requests.extend(shown.map(|shown| document::of(shown, &headers, &credentials) + "\n"));
            transcript.routes.push(format!("{} {}", request.method, request.path));
            transcript.turns.extend(response.as_ref().and_then(llm::read));
        }
        transcript.misses.extend(log.refused.drain(..).map(|what| Miss {
            document: String::new(),
            what,
            nearest: None,
        }));
        transcript
    }
}

struct Near {
    entry: usize,
    number: usize,
    outcome: Diff,
    /// Whether nothing else had asked for that exchange, so that this request took its place.
    was_free: bool,
}

/// Exchanges that the side never had come first, and among them those at the same path.
fn nearest(recording: &Recording, request: &Request, is_taken: &mut [bool]) -> Option<Near> {
    let document = document::document(request);
    let exchanges = recording.entries.iter().enumerate().filter_map(|(index, entry)| match entry.role {
        Role::Exchange(in_cassette) => Some((
            entry.document != document,
            entry.request.path != request.path,
            is_taken[index],
            index,
            in_cassette + 1,
        )),
        Role::Alternative(_) => None,
    });
    let mut rivals: Vec<_> = exchanges.collect();
    rivals.sort_unstable();
    let compared =
        rivals.into_iter().take(MAX_RIVALS).filter_map(|(_, is_elsewhere, was_taken, entry, number)| {
            let outcome = recording.compare(entry, &document)?;
            Some((
                (outcome.blocking() > 0, is_elsewhere, was_taken, outcome.blocking(), entry),
                Near { entry, number, outcome, was_free: !was_taken },
            ))
        });
    let (_, near) = compared.min_by_key(|(rank, _)| *rank)?;
    is_taken[near.entry] = true;
    Some(near)
}
