//! Answers one side's requests to one service, and keeps a log of them.

use std::collections::HashSet;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hyper::body::Incoming;
use parity_config::cassette::{Parameters, Request, Response};
use parity_config::scenario::{Fault, Reply};
use tokio::sync::{mpsc, watch};

use crate::forward::Upstream;
use crate::incoming::{Sent, Unreadable};
use crate::outgoing::{self, Outgoing};
use crate::received::Received;
use crate::recording::{Cursor, Recording};
use crate::scrub::{Placeholders, Scrubber};
use crate::{Transcript, credentials, document};

/// How much one side may send to one service in all. A program that asks without end is stopped here.
const MAX_SENT_BYTES: usize = 256 << 20;
/// What a request counts for besides its body.
const REQUEST_BYTES: usize = 2 << 10;
/// Each is looked for in every body.
const MAX_CREDENTIALS: usize = 5000;

pub struct Plan {
    pub service: String,
    pub answers: Answers,
    /// The names of the request headers that are compared.
    pub headers: Vec<String>,
    pub placeholders: Placeholders,
}

pub enum Answers {
    Recorded {
        recording: Arc<Recording>,
        with_alternatives: bool,
    },
    Scripted(Vec<Reply>),
    /// What the `recording` lacks, or everything if there is none, is asked of the upstream.
    Forwarded {
        upstream: Upstream,
        recording: Option<Arc<Recording>>,
    },
}

pub(crate) struct Session {
    pub(crate) plan: Plan,
    ending: watch::Receiver<bool>,
    log: Mutex<Log>,
}

pub(crate) struct Log {
    pub(crate) calls: Vec<Call>,
    pub(crate) cursor: Cursor,
    pub(crate) scrubber: Scrubber,
    /// What was sent that could not even be read.
    pub(crate) refused: Vec<String>,
    /// Why the log is not to be trusted.
    pub(crate) failure: Option<String>,
    sent_bytes: usize,
    /// The reply of the script that is next, and how often it has served.
    script_at: (usize, usize),
}

pub(crate) struct Call {
    pub(crate) request: Request,
    pub(crate) headers: Parameters,
    pub(crate) credentials: Parameters,
    pub(crate) answer: Answer,
}

pub(crate) enum Answer {
    Recorded(usize),
    /// `None` when a fault kept the program from having it.
    Scripted(Option<Response>),
    /// Both are kept as they came, since a later exchange may show that a value in them is a credential.
    Forwarded(Arc<Sent>, Option<Received>),
    Missed,
}

impl Session {
    pub(crate) fn new(plan: Plan, ending: watch::Receiver<bool>) -> Self {
        let scrubber = Scrubber::new(&plan.placeholders);
        let log = Log {
            calls: Vec::new(),
            cursor: Cursor::default(),
            scrubber,
            refused: Vec::new(),
            failure: None,
            sent_bytes: 0,
            script_at: (0, 0),
        };
        Self { plan, ending, log: Mutex::new(log) }
    }

    /// Waits until the side's program has ended.
    pub(crate) async fn ended(&self) {
        let _ = self.ending.clone().wait_for(|has_ended| *has_ended).await;
    }

    pub(crate) fn fail(&self, reason: String) {
        self.log().failure.get_or_insert(reason);
    }

    /// `what` completes "it sent …".
    pub(crate) fn refuse(&self, what: String) {
        let mut log = self.log();
        if !log.refused.contains(&what) {
            log.refused.push(what);
        }
    }

    pub(crate) fn transcript(&self) -> Transcript {
        Transcript::of(&self.plan, &mut self.log())
    }

    /// An error closes the connection without a reply. `busy` lasts as long as any work on it does.
    pub(crate) async fn answer(
        self: Arc<Self>,
        request: hyper::Request<Incoming>,
        busy: mpsc::Sender<()>,
    ) -> io::Result<Outgoing> {
        let restore = &self.plan.placeholders.restore;
        let sent = match Sent::read(request).await.and_then(|sent| self.count(sent)) {
            Ok(sent) => Arc::new(sent),
            Err(Unreadable::Abandoned) => return Err(io::ErrorKind::UnexpectedEof.into()),
            Err(Unreadable::Refused(what)) => {
                let refusal = outgoing::refusal(400, "replay_refused", &format!("parity was sent {what}"));
                self.refuse(what);
                return Ok(outgoing::whole(&refusal, restore));
            }
        };
        match self.choose(&sent) {
            Choice::Ready(outgoing) => Ok(outgoing),
            Choice::Scripted(reply, response) => {
                if let Some(delay) = reply.delay {
                    let _ = tokio::time::timeout(delay, self.ended()).await;
                }
                match reply.fault {
                    None => Ok(outgoing::whole(&response, restore)),
                    Some(Fault::Cut) => Ok(outgoing::cut(&response, restore)),
                    Some(Fault::Drop) => Err(io::ErrorKind::ConnectionAborted.into()),
                }
            }
            Choice::Forward(upstream, index) => {
                let (session, upstream) = (self.clone(), upstream.clone());
                let done = move |received| {
                    session.receive(index, received);
                    drop(busy);
                };
                // As a task of its own, it goes on when the program hangs up.
                let forwarded = tokio::spawn(async move { upstream.forward(&sent, done).await }).await?;
                Ok(forwarded.unwrap_or_else(|| {
                    outgoing::whole(
                        &outgoing::refusal(502, "record_failed", "parity could not reach the upstream"),
                        restore,
                    )
                }))
            }
        }
    }

    fn count(&self, sent: Sent) -> Result<Sent, Unreadable> {
        let mut log = self.log();
        log.sent_bytes = log.sent_bytes.saturating_add(REQUEST_BYTES + sent.len());
        if log.sent_bytes > MAX_SENT_BYTES {
            Err(Unreadable::Refused(format!("more than the limit of {} MiB in all", MAX_SENT_BYTES >> 20)))
        } else {
            Ok(sent)
        }
    }

    fn choose(&self, sent: &Arc<Sent>) -> Choice<'_> {
        let (log, restore) = (&mut *self.log(), &self.plan.placeholders.restore);
        log.scrubber.learn(credentials::of_request(&sent.headers, &sent.query()));
        let (mut request, index) = (sent.meaning(&log.scrubber), log.calls.len());
        let mut replay = |recording: &Recording, with_alternatives| {
            let mut take = |request: &Request| {
                recording.take(request, &document::document(request), &mut log.cursor, with_alternatives)
            };
            let entry = take(&request).or_else(|| {
                let known = log.scrubber.learned();
                log.scrubber.learn(recording.credentials_in(&document::document(&request)));
                log.scrubber.learn_from_other_services();
                (log.scrubber.learned() > known).then(|| request = sent.meaning(&log.scrubber))?;
                take(&request)
            })?;
            Some((
                Answer::Recorded(entry),
                Choice::Ready(outgoing::whole(&recording.entries[entry].response, restore)),
            ))
        };
        let (found, lack) = match &self.plan.answers {
            Answers::Recorded { recording, with_alternatives } => {
                (replay(recording, *with_alternatives), "no recorded reply")
            }
            Answers::Forwarded { upstream, recording } => {
                let forward = || (Answer::Forwarded(sent.clone(), None), Choice::Forward(upstream, index));
                (
                    Some(
                        recording
                            .as_ref()
                            .and_then(|recording| replay(recording, false))
                            .unwrap_or_else(forward),
                    ),
                    "",
                )
            }
            Answers::Scripted(replies) => {
                let next = replies.get(log.script_at.0).map(|reply| {
                    let (at, served) = log.script_at;
                    log.script_at = if served + 1 < reply.times { (at, served + 1) } else { (at + 1, 0) };
                    let response = outgoing::scripted(reply, &request, index + 1);
                    (
                        Answer::Scripted(reply.fault.is_none().then(|| response.clone())),
                        Choice::Scripted(reply, response),
                    )
                });
                (next, "no scripted reply left")
            }
        };
        let (answer, choice) = found.unwrap_or_else(|| {
            let message = format!(
                "parity has {lack} for {} {} to `{}`; its report says more",
                request.method, request.path, self.plan.service
            );
            (
                Answer::Missed,
                Choice::Ready(outgoing::whole(&outgoing::refusal(400, "replay_miss", &message), restore)),
            )
        });
        log.calls.push(Call {
            request,
            headers: sent.chosen_headers(&self.plan.headers, &log.scrubber),
            credentials: credentials::presence(&sent.headers),
            answer,
        });
        choice
    }

    fn receive(&self, index: usize, received: Result<Received, String>) {
        let log = &mut *self.log();
        match (received, log.calls.get_mut(index).map(|call| &mut call.answer)) {
            (Ok(received), Some(Answer::Forwarded(_, slot))) => {
                let granted = received.credentials();
                let new: HashSet<_> = granted.iter().map(|credential| &credential.value).collect();
                if log.scrubber.learned() + new.len() > MAX_CREDENTIALS {
                    let reason =
                        format!("its replies hold more than the limit of {MAX_CREDENTIALS} credentials");
                    log.failure.get_or_insert(reason);
                } else {
                    log.scrubber.learn(granted);
                    *slot = Some(received);
                }
            }
            (Err(reason), _) => _ = log.failure.get_or_insert(reason),
            _ => {}
        }
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

enum Choice<'a> {
    Ready(Outgoing),
    Scripted(&'a Reply, Response),
    /// With the call's place in the log.
    Forward(&'a Upstream, usize),
}
