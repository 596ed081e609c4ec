//! Answers a request from a recording, in the API that asks, and lays the case's faults over that.

use parity_config::cassette::Response;
use parity_config::scenario::LaidFault;
use parity_conversation::reply;

use crate::incoming::Sent;
use crate::log::{Answer, Log, ReadyReply};
use crate::plan::Asker;
use crate::record::RequestRecord;
use crate::recording::Recording;
use crate::{nearest, outgoing};

pub(crate) struct Replay<'a> {
    pub(crate) recording: &'a Recording,
    pub(crate) asker: Asker,
    pub(crate) faults: &'a [LaidFault],
}

impl Replay<'_> {
    /// `asked` is read again if the recording shows that some value in it is a credential.
    pub(crate) fn answer(
        &self,
        sent: &Sent,
        asked: &mut RequestRecord,
        log: &mut Log,
    ) -> Option<(Answer, ReadyReply)> {
        let (entry, apart) = match self.find(sent, asked, log) {
            Some(entry) => (entry, None),
            None => {
                // A conversation goes on after a miss, so that one run shows all that differs.
                let goes_on = match self.asker {
                    Asker::Legacy | Asker::Candidate => asked.conversation.is_some(),
                    Asker::NewAlternatives => true,
                    Asker::Exact => false,
                };
                let near = goes_on
                    .then(|| nearest::to_answer(self.recording, asked, self.asker, &log.cursor.used))??;
                (near.entry, Some(Box::new(near.apart)))
            }
        };
        let fault = self.next_fault(entry, log);
        let was_told = fault.is_none_or(|fault| !fault.answers() && fault.reply.fault.is_none());
        if was_told {
            log.cursor.used.insert(entry);
            log.delayed.extend(fault.map(|_| entry));
        }
        let response = match fault.filter(|fault| fault.answers()) {
            Some(fault) => outgoing::scripted(&fault.reply),
            None => self.response(entry, asked).unwrap_or_else(|reason| {
                let refusal = outgoing::refusal(400, "replay_untranslatable", &reason);
                log.failure.get_or_insert(reason);
                refusal
            }),
        };
        let told = match fault {
            Some(fault) => ReadyReply::as_in(&fault.reply, response),
            None => ReadyReply::plain(response),
        };
        Some((Answer::Recorded { entry, apart, was_told }, told))
    }

    fn find(&self, sent: &Sent, asked: &mut RequestRecord, log: &mut Log) -> Option<usize> {
        let (recording, with_alternatives) = (self.recording, self.asker == Asker::Candidate);
        let found = recording.find(asked, &mut log.cursor, with_alternatives).or_else(|| {
            let known = log.scrubber.learned();
            log.scrubber.learn(recording.credentials_in(&asked.document));
            log.scrubber.learn_from_other_services();
            (log.scrubber.learned() > known)
                .then(|| *asked = log.reader.read(sent.meaning(&log.scrubber)))?;
            recording.find(asked, &mut log.cursor, with_alternatives)
        });
        found.or_else(|| {
            let at = log.delayed.iter().position(|entry| recording.fits(*entry, asked))?;
            Some(log.delayed.remove(at))
        })
    }

    fn next_fault(&self, entry: usize, log: &mut Log) -> Option<&LaidFault> {
        let number = self.recording.number(entry)?;
        let is_due = |(at, fault): &(usize, &LaidFault)| {
            fault.before == number && log.laid.get(at).is_none_or(|laid| *laid < fault.reply.times)
        };
        let (at, fault) = self.faults.iter().enumerate().find(is_due)?;
        *log.laid.entry(at).or_default() += 1;
        Some(fault)
    }

    /// An error goes out as it was recorded, since clients act on its status.
    fn response(&self, entry: usize, asked: &RequestRecord) -> Result<Response, String> {
        let replier = self.recording.replier(entry);
        let [recorded, wanted] = [&replier.asked, asked].map(|it| Some(&it.conversation.as_ref()?.wanted));
        match recorded.zip(wanted) {
            Some((recorded, wanted)) if recorded != wanted && replier.response.status < 300 => {
                let number = self.recording.number(entry);
                let body =
                    reply::translate(recorded.dialect, &replier.response.body, wanted, number.unwrap_or(0));
                body.map(|body| outgoing::with_turn(&replier.response, wanted, body)).map_err(|cause| {
                    let whose =
                        number.map_or("an alternative".to_owned(), |number| format!("exchange {number}"));
                    let shape = if wanted.is_stream { "a stream" } else { "a reply" };
                    format!(
                        "the reply of {whose} cannot be written as {shape} of {}, since it has {cause}",
                        wanted.dialect
                    )
                })
            }
            _ => Ok(replier.response.clone()),
        }
    }
}
