//! Answers one side's requests to one service, and keeps a log of them.

use std::collections::HashSet;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hyper::body::Incoming;
use parity_config::cassette::Request;
use parity_config::scenario::Fault;
use tokio::sync::{mpsc, watch};

use crate::forward::Upstream;
use crate::incoming::{Sent, Unreadable};
use crate::log::{Answer, Call, Log, ReadyReply};
use crate::outgoing::{self, Outgoing};
use crate::plan::{Answers, Asker, Plan};
use crate::received::Received;
use crate::record::RequestRecord;
use crate::replay::Replay;
use crate::{Transcript, credentials, script};

/// How much one side may send to one service in all. A program that asks without end is stopped here.
const MAX_SENT_BYTES: usize = 256 << 20;
/// What a request counts for besides its body.
const REQUEST_BYTES: usize = 2 << 10;
/// Each is looked for in every body.
const MAX_CREDENTIALS: usize = 5000;

pub(crate) struct Session {
    pub(crate) plan: Plan,
    ending: watch::Receiver<bool>,
    log: Mutex<Log>,
}

impl Session {
    pub(crate) fn new(plan: Plan, ending: watch::Receiver<bool>) -> Self {
        Self { log: Mutex::new(Log::new(&plan)), plan, ending }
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
            Choice::Ready(ReadyReply { response, delay, fault }) => {
                if let Some(delay) = delay {
                    let _ = tokio::time::timeout(delay, self.ended()).await;
                }
                match fault {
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
        let log = &mut *self.log();
        log.scrubber.learn(credentials::of_request(&sent.headers, &sent.query()));
        let mut asked = log.reader.read(sent.meaning(&log.scrubber));
        let (answer, choice) = match &self.plan.answers {
            Answers::Recorded { recording, asker, faults } => {
                let found = Replay { recording, asker: *asker, faults }.answer(sent, &mut asked, log);
                self.or_refusal(found.ok_or(None), "no recorded reply", &asked)
            }
            Answers::Forwarded { upstream, recording } => {
                let replay = recording.as_ref().map(|recording| Replay {
                    recording,
                    asker: Asker::Exact,
                    faults: &[],
                });
                match replay.and_then(|replay| replay.answer(sent, &mut asked, log)) {
                    Some((answer, told)) => (answer, Choice::Ready(told)),
                    None => {
                        (Answer::Forwarded(sent.clone(), None), Choice::Forward(upstream, log.calls.len()))
                    }
                }
            }
            Answers::Scripted { replies, rules } => {
                self.or_refusal(script::answer(replies, rules, &asked, log), "no scripted reply left", &asked)
            }
        };
        if let Choice::Ready(ReadyReply { response, fault: None, .. }) = &choice {
            log.reader.remember(&mut asked, response);
        }
        // A short request may stand for a long conversation.
        log.sent_bytes =
            log.sent_bytes.saturating_add(asked.document.len().saturating_sub(sent.len() + REQUEST_BYTES));
        let extras = asked.extras(sent, &self.plan.headers, &log.scrubber);
        log.calls.push(Call { asked, extras, answer });
        choice
    }

    /// An error is a miss. It may say what parity lacks, in place of `lack`.
    fn or_refusal(
        &self,
        found: Result<(Answer, ReadyReply), Option<&'static str>>,
        lack: &str,
        asked: &RequestRecord,
    ) -> (Answer, Choice<'_>) {
        let (answer, told) = found.unwrap_or_else(|cause| {
            let (Request { method, path, .. }, service) = (&asked.request, &self.plan.service);
            let lack = cause.unwrap_or(lack);
            let message =
                format!("parity has {lack} for {method} {path} to `{service}`; its report says more");
            (Answer::Missed(cause), ReadyReply::plain(outgoing::refusal(400, "replay_miss", &message)))
        });
        (answer, Choice::Ready(told))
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
    Ready(ReadyReply),
    /// With the call's place in the log.
    Forward(&'a Upstream, usize),
}
