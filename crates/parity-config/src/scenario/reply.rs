//! The replies that a case lists by hand, in place of a recording.

use std::collections::BTreeMap;
use std::time::Duration;

use parity_diff::Identity;
use parity_files::{Diagnostic, files, suggest};

use super::InputContent;
use super::inputs::Inputs;
use crate::cassette::Parameters;
use crate::keys::{Form, YamlKey, form, key};
use crate::yaml::{Fields, Node};
use crate::{Service, values};

const KEYS: &[YamlKey] = &[
    key("text", form::text, "A model's answer, as text."),
    key("tool", form::text, "The name of a tool that the model calls."),
    ARGS,
    key(
        "tools",
        || form::filled_list(form::map(CALL_KEYS)),
        "Several tool calls in one turn, each with its `tool` and `args`.",
    ),
    JSON,
    key("body", InputContent::form, "A body of text or [bytes](running.md#files-and-input)."),
    key(
        "status",
        form::whole,
        "The reply's status. The default is 200. From 400 on, the default body is an error that clients can \
         read.",
    ),
    HEADERS,
    DELAY,
    TIMES,
    FAULT,
];
pub(super) const JSON: YamlKey = key("json", form::anything, "A body of any value, sent as JSON.");
pub(super) const HEADERS: YamlKey = key("headers", || form::map_of(form::texts()), "The reply's headers.");
pub(super) const DELAY: YamlKey = key("delay", form::duration, "How long to wait before replying.");
pub(super) const TIMES: YamlKey = key("times", form::whole, "For how many requests in a row this is used.");
pub(super) const FAULT: YamlKey = key(
    "fault",
    || form::choice(&FAULTS),
    "`drop` closes the connection with no reply. `cut` closes it halfway through the body or its \
         events.",
);
const ARGS: YamlKey =
    key("args", form::anything, "The arguments of the `tool`. Text is sent exactly as it is written.");
const CALL_KEYS: &[YamlKey] = &[key("tool", form::text, "The tool's name.").required(), ARGS];
const FAULTS: [(&str, Fault); 2] = [("drop", Fault::Drop), ("cut", Fault::Cut)];
const UNREACHABLE: &str = "unreachable";

/// By the name of the service.
pub type Scripts = BTreeMap<String, Script>;

#[derive(Debug, Clone)]
pub enum Script {
    /// Nothing listens at the endpoint.
    Unreachable,
    Queue(Vec<Reply>),
}

#[derive(Debug, Clone)]
pub struct Reply {
    pub status: u16,
    pub headers: Parameters,
    pub payload: Payload,
    pub delay: Option<Duration>,
    pub fault: Option<Fault>,
    /// For how many requests in a row it serves.
    pub times: usize,
    /// Of the reply as it was written.
    pub(super) identity: Identity,
}

#[derive(Debug, Clone)]
pub enum Payload {
    /// An error in the form that clients understand, if the status is one.
    None,
    Json(String),
    Bytes(Vec<u8>),
    /// A model's turn, which is written in the form that the request asks for.
    Turn {
        text: Option<String>,
        calls: Vec<ToolCall>,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct ToolCall {
    pub name: String,
    /// JSON, unless a model wrote something else.
    pub arguments: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// The connection is closed without a word.
    Drop,
    /// It is closed halfway through the body.
    Cut,
}

pub(super) fn form() -> Form {
    let queue = form::named("queue", form::either([form::list(form::map(KEYS)), form::words([UNREACHABLE])]));
    form::either([queue.clone(), form::map_of(queue)])
}

/// A map from services to scripts, or one script where there is only one service.
pub(super) fn read(
    node: &Node,
    what: &str,
    services: &[Service],
    inputs: &Inputs,
) -> Result<Scripts, Diagnostic> {
    let names: Vec<_> = services.iter().map(|service| service.name.as_str()).collect();
    let named = |(key, node): &(Node, Node)| match key.text("a service's name")? {
        name if names.contains(&name) => Ok((name.to_owned(), script(node, inputs)?)),
        name => Err(key.error(format!("there is no service named `{name}`")).help(suggest(name, &names))),
    };
    match (node.as_map(), &names[..]) {
        (_, []) => Err(node
            .error(format!("{what} needs a service"))
            .help("add one to the config, such as `services: { llm: { env: OPENAI_BASE_URL } }`")),
        (Some(entries), _) => entries.iter().map(named).collect(),
        (None, [only]) => Ok(Scripts::from([((*only).to_owned(), script(node, inputs)?)])),
        (None, _) => Err(node
            .error("there are several services")
            .help(format!("say which one this is for, as in `replies: {{ {}: […] }}`", names[0]))),
    }
}

fn script(node: &Node, inputs: &Inputs) -> Result<Script, Diagnostic> {
    match node.as_list() {
        Some(items) => {
            items.iter().map(|item| reply(item, inputs)).collect::<Result<_, _>>().map(Script::Queue)
        }
        None if node.as_text() == Some(UNREACHABLE) => Ok(Script::Unreachable),
        None => Err(node
            .error("this is not a list of replies")
            .help("write one such as `[{ status: 429 }, { text: Hello }]`, or `unreachable`")),
    }
}

fn reply(node: &Node, inputs: &Inputs) -> Result<Reply, Diagnostic> {
    from_fields(node, &Fields::of(node, "a reply", KEYS)?, inputs)
}

pub(super) fn from_fields(node: &Node, fields: &Fields<'_>, inputs: &Inputs) -> Result<Reply, Diagnostic> {
    let mut calls: Vec<_> = fields.raw("tool").map(|_| tool_call(fields)).transpose()?.into_iter().collect();
    for item in fields.read("tools", Node::filled_list)?.unwrap_or_default() {
        calls.push(tool_call(&Fields::of(item, "a tool call", CALL_KEYS)?)?);
    }
    if let Some(args) = fields.raw("args")
        && fields.raw("tool").is_none()
    {
        return Err(args.error("`args` needs a `tool`").help("add `tool: NAME`"));
    }
    let text = fields.read("text", Node::text)?.map(str::to_owned);
    let body = fields.read("body", |node, what| InputContent::read(node, what, inputs))?;
    let identity = Identity::of(node.to_json()).and(Identity::of(body.as_ref().map(InputContent::identity)));
    let payloads = [
        (text.is_some() || !calls.is_empty()).then_some(Payload::Turn { text, calls }),
        fields.read("json", json)?.map(Payload::Json),
        body.map(bytes).transpose().map_err(|error| error.at(node.position))?.map(Payload::Bytes),
    ];
    let mut payloads = payloads.into_iter().flatten();
    let (payload, None) = (payloads.next().unwrap_or(Payload::None), payloads.next()) else {
        return Err(node
            .error("a reply has only one body")
            .help("give it `json`, or `body`, or a model's `text` and tools"));
    };
    let fault = |node: &Node, what: &str| match node.as_text() {
        Some(UNREACHABLE) => Err(node
            .error("`unreachable` applies to a whole service, so it cannot be one reply in a list")
            .help("write `unreachable` in place of the list, or use `fault: drop`")),
        _ => node.choice(what, &FAULTS),
    };
    Ok(Reply {
        status: fields.read("status", values::status)?.unwrap_or(200),
        headers: fields.optional("headers", values::headers)?.unwrap_or_default(),
        payload,
        delay: fields.read("delay", values::duration)?,
        fault: fields.read("fault", fault)?,
        times: fields.read("times", above_zero)?.unwrap_or(1),
        identity,
    })
}

pub(super) fn above_zero(node: &Node, what: &str) -> Result<usize, Diagnostic> {
    let number = node.text(what)?.parse().ok().filter(|number| *number > 0);
    number.ok_or_else(|| {
        node.error(format!("{what} must be a number above zero")).help("write one such as `3`")
    })
}

/// Arguments that are given as text go out as they are, so that a case can send broken ones.
fn tool_call(fields: &Fields<'_>) -> Result<ToolCall, Diagnostic> {
    let arguments = fields.optional("args", |node, what| {
        node.as_text().map_or_else(|| json(node, what), |text| Ok(text.to_owned()))
    })?;
    Ok(ToolCall {
        name: fields.required("tool", Node::filled)?,
        arguments: arguments.unwrap_or_else(|| "{}".to_owned()),
    })
}

pub(super) fn json(node: &Node, what: &str) -> Result<String, Diagnostic> {
    node.to_json().ok_or_else(|| {
        node.error(format!("{what} cannot be written as JSON"))
            .help("remove its tags, and use only text as keys")
    })
}

fn bytes(content: InputContent) -> Result<Vec<u8>, Diagnostic> {
    match content {
        InputContent::Text(text) => Ok(text.into_bytes()),
        InputContent::Bytes(bytes) => Ok(bytes),
        InputContent::File(file) => files::read_limited(&file.path, files::MAX_INPUT_BYTES),
    }
}

impl Script {
    /// Whether a program may rightly report a network error.
    pub fn breaks_connections(&self) -> bool {
        match self {
            Self::Unreachable => true,
            Self::Queue(replies) => replies.iter().any(|reply| reply.fault.is_some()),
        }
    }

    pub(super) fn identity(&self) -> Identity {
        match self {
            Self::Unreachable => Identity::default(),
            Self::Queue(replies) => Identity::of(replies.iter().map(|reply| reply.identity)),
        }
    }
}
