//! The faults that a case lays over its recording.

use parity_files::Diagnostic;

use super::inputs::Inputs;
use super::reply::{self, Payload, Reply};
use crate::keys::{Form, YamlKey, form, key};
use crate::yaml::{Fields, Node};

const KEYS: &[YamlKey] = &[
    key("before", form::whole, "The number of an exchange in the case's cassette.").required(),
    key("status", form::whole, "Answers with this status, and keeps the recorded reply for the next try."),
    reply::HEADERS,
    reply::JSON,
    reply::DELAY,
    reply::TIMES,
    reply::FAULT,
];

/// What happens when a side asks for one of the cassette's replies, before it gets that.
#[derive(Debug, Clone)]
pub struct LaidFault {
    /// The exchange's number, counted from 1.
    pub before: usize,
    pub reply: Reply,
}

impl LaidFault {
    /// Whether it has a reply of its own. Any other delays, cuts or drops the recorded one.
    pub fn answers(&self) -> bool {
        self.reply.status != 200 || !matches!(self.reply.payload, Payload::None)
    }

    pub(super) fn list_form() -> Form {
        form::list(form::map(KEYS))
    }

    pub(super) fn read_all(node: &Node, what: &str, inputs: &Inputs) -> Result<Vec<Self>, Diagnostic> {
        let read = |node: &Node| {
            let fields = Fields::of(node, "a fault", KEYS)?;
            let before = fields.required("before", reply::above_zero)?;
            let fault = Self { before, reply: reply::from_fields(node, &fields, inputs)? };
            if !fault.answers() && fault.reply.delay.is_none() && fault.reply.fault.is_none() {
                return Err(node
                    .error("nothing goes wrong in this fault")
                    .help("add `status: 429`, `delay: 2s` or `fault: cut`"));
            }
            Ok(fault)
        };
        node.list(what)?.iter().map(read).collect()
    }
}
