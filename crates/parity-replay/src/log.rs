//! What one side has asked of one service so far, and how each request was answered.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parity_config::cassette::Response;
use parity_config::scenario::{Fault, Reply};
use parity_diff::Diff;

use crate::incoming::Sent;
use crate::plan::Plan;
use crate::received::Received;
use crate::record::{Extras, Reader, RequestRecord};
use crate::recording::Cursor;
use crate::scrub::Scrubber;

pub(crate) struct Log {
    pub(crate) calls: Vec<Call>,
    pub(crate) reader: Reader,
    pub(crate) cursor: Cursor,
    pub(crate) scrubber: Scrubber,
    /// What was sent that could not even be read.
    pub(crate) refused: Vec<String>,
    /// Why the log is not to be trusted.
    pub(crate) failure: Option<String>,
    pub(crate) sent_bytes: usize,
    /// The reply of the script that is next, and how often it has served.
    pub(crate) script_at: (usize, usize),
    /// How often each of the case's faults has been laid, by its index.
    pub(crate) laid: HashMap<usize, usize>,
    /// The entries whose replies were delayed. A client that did not wait may ask for each once more.
    pub(crate) delayed: Vec<usize>,
}

pub(crate) struct Call {
    pub(crate) asked: RequestRecord,
    pub(crate) extras: Extras,
    pub(crate) answer: Answer,
}

pub(crate) enum Answer {
    Recorded {
        entry: usize,
        /// How the request differs from the entry's, if it was only the nearest.
        apart: Option<Box<Diff>>,
        /// False when a fault kept the program from having the reply.
        was_told: bool,
    },
    /// `None` when a fault kept the program from having it.
    Scripted(Option<Response>),
    /// Both are kept as they came, since a later exchange may show that a value in them is a credential.
    Forwarded(Arc<Sent>, Option<Received>),
    /// With what parity lacks for it, if that is not just a reply.
    Missed(Option<&'static str>),
}

/// A reply that is ready to be sent.
pub(crate) struct ReadyReply {
    pub(crate) response: Response,
    pub(crate) delay: Option<Duration>,
    pub(crate) fault: Option<Fault>,
}

impl ReadyReply {
    pub(crate) fn plain(response: Response) -> Self {
        Self { response, delay: None, fault: None }
    }

    /// With the delay and the fault that a case gave it.
    pub(crate) fn as_in(reply: &Reply, response: Response) -> Self {
        Self { response, delay: reply.delay, fault: reply.fault }
    }
}

impl Log {
    pub(crate) fn new(plan: &Plan) -> Self {
        Self {
            calls: Vec::new(),
            reader: Reader::new(plan.conversations_at.as_deref()),
            cursor: Cursor::default(),
            scrubber: Scrubber::new(&plan.placeholders),
            refused: Vec::new(),
            failure: None,
            sent_bytes: 0,
            script_at: (0, 0),
            laid: HashMap::new(),
            delayed: Vec::new(),
        }
    }
}
