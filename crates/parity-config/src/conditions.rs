//! What a case, a file or a layer needs, and when it is skipped.

use std::fmt;

use parity_files::Diagnostic;

use crate::keys::{Form, YamlKey, form, key};
use crate::values;
use crate::yaml::{Fields, Node};

/// The event of a run that no workflow started.
pub const LOCAL_EVENT: &str = "local";
/// A misspelt event would skip something for ever, so only these are taken.
const EVENTS: [(&str, &str); 11] = [
    (LOCAL_EVENT, LOCAL_EVENT),
    ("pull_request", "pull_request"),
    ("push", "push"),
    ("merge_group", "merge_group"),
    ("schedule", "schedule"),
    ("nightly", "schedule"),
    ("workflow_dispatch", "workflow_dispatch"),
    ("repository_dispatch", "repository_dispatch"),
    ("pull_request_review", "pull_request_review"),
    ("release", "release"),
    ("deployment", "deployment"),
];

pub(crate) const NEEDS: YamlKey = key(
    "needs",
    || form::one_or_list(form::named("need", form::map(NEED_KEYS))),
    "[Programs and variables](running.md#needs-and-skips) that must be present. A missing one is an error.",
)
.checked();
pub(crate) const SKIP: YamlKey = key(
    "skip",
    skip_form,
    "A reason to skip this always, or [a condition](running.md#needs-and-skips) under which it is skipped.",
)
.checked();
const NEED_KEYS: &[YamlKey] = &[
    key("programs", form::texts, "Programs that must be on parity's own `PATH`.").one_of(),
    key("env", form::texts, "Variables that must be set.").one_of(),
    key(
        "optional",
        form::flag,
        "With `true`, a missing program or variable causes a skip instead of an error.",
    ),
];
const SKIP_KEYS: &[YamlKey] = &[
    key(
        "if_env",
        form::texts,
        "Skips if this variable is on, which means set and not empty, `0` or `false`. `NAME=value` asks for \
         that exact value.",
    ),
    key("unless_env", form::texts, "Skips unless this variable is on, or has the value in `NAME=value`."),
    key("if_event", events_form, "Skips if the run was started by one of these events."),
    key("unless_event", events_form, "Skips unless the run was started by one of these events."),
    key("reason", form::text, "Why it is skipped. The report shows this text."),
];

#[derive(Debug, Clone, Default)]
pub struct Conditions {
    pub needs: Vec<Need>,
    pub skips: Vec<Skip>,
}

#[derive(Debug, Clone)]
pub struct Need {
    pub what: Needed,
    /// Whether its absence only skips.
    pub optional: bool,
}

#[derive(Debug, Clone)]
pub enum Needed {
    Program(String),
    Variable(String),
}

#[derive(Debug, Clone)]
pub struct Skip {
    pub when: When,
    pub reason: Option<String>,
}

/// `holds` is false for the keys that begin with `unless`.
#[derive(Debug, Clone)]
pub enum When {
    Always,
    /// Without a `value`, the variable is on: set, and not empty, `0` or `false`.
    Variable {
        name: String,
        value: Option<String>,
        holds: bool,
    },
    Event {
        among: Vec<&'static str>,
        holds: bool,
    },
}

/// The name by which `skip` knows an event.
pub fn event_named(name: &str) -> &str {
    EVENTS.iter().find(|(spelling, _)| *spelling == name).map_or(name, |(_, event)| event)
}

impl Conditions {
    /// Reads the keys `needs` and `skip`.
    pub(crate) fn read(fields: &Fields<'_>) -> Result<Self, Diagnostic> {
        Ok(Self {
            needs: fields.optional(NEEDS.name, |node, _| read_needs(node))?.unwrap_or_default(),
            skips: fields.optional(SKIP.name, |node, _| read_skips(node))?.unwrap_or_default(),
        })
    }
}

fn skip_form() -> Form {
    form::one_or_list(form::named("skip", form::either([form::text(), form::map(SKIP_KEYS)])))
}

fn events_form() -> Form {
    form::named("event-names", form::one_or_list(form::choice(&EVENTS)))
}

pub(crate) fn read_needs(node: &Node) -> Result<Vec<Need>, Diagnostic> {
    Ok(node.one_or_many().iter().map(needs).collect::<Result<Vec<_>, _>>()?.concat())
}

pub(crate) fn read_skips(node: &Node) -> Result<Vec<Skip>, Diagnostic> {
    Ok(node.one_or_many().iter().map(skips).collect::<Result<Vec<_>, _>>()?.concat())
}

fn needs(node: &Node) -> Result<Vec<Need>, Diagnostic> {
    let example = "write `needs: { programs: [jq], env: [MY_TOKEN] }`";
    if node.as_map().is_none() {
        return Err(node.error("`needs` must say what kind of thing is needed").help(example));
    }
    let fields = Fields::of(node, "`needs`", NEED_KEYS)?;
    let optional = fields.optional("optional", Node::flag)?.unwrap_or(false);
    let each = |key| Ok::<_, Diagnostic>(fields.read(key, Node::one_or_more)?.unwrap_or_default().iter());
    let programs = each("programs")?.map(|name| name.filled("a program's name").map(Needed::Program));
    let variables = each("env")?.map(|name| values::variable_name(name).map(Needed::Variable));
    let needs: Vec<_> = programs
        .chain(variables)
        .map(|what| Ok(Need { what: what?, optional }))
        .collect::<Result<_, Diagnostic>>()?;
    if needs.is_empty() { Err(node.error("`needs` names nothing").help(example)) } else { Ok(needs) }
}

fn skips(node: &Node) -> Result<Vec<Skip>, Diagnostic> {
    let needs_reason = || {
        node.error("`skip` needs a reason or a condition")
            .help("say why, or write one such as `{ unless_event: schedule }`")
    };
    if node.as_map().is_none() {
        return match node.flag("`skip`") {
            Ok(false) => Ok(Vec::new()),
            Ok(true) => Err(needs_reason()),
            Err(_) => Ok(vec![Skip { when: When::Always, reason: Some(node.filled("`skip`")?) }]),
        };
    }
    let fields = Fields::of(node, "`skip`", SKIP_KEYS)?;
    let reason = fields.optional("reason", Node::filled)?;
    let mut whens = Vec::new();
    for (by_variable, by_event, holds) in
        [("if_env", "if_event", true), ("unless_env", "unless_event", false)]
    {
        for node in fields.read(by_variable, Node::one_or_more)?.unwrap_or_default() {
            whens.push(match node.text("a variable")?.split_once('=') {
                Some((name, value)) => When::Variable {
                    name: name.trim().to_owned(),
                    value: Some(value.trim().to_owned()),
                    holds,
                },
                None => When::Variable { name: values::variable_name(node)?, value: None, holds },
            });
        }
        let events = fields.read(by_event, |node, what| {
            node.one_or_more(what)?.iter().map(|event| event.choice(what, &EVENTS)).collect()
        })?;
        whens.extend(events.map(|among| When::Event { among, holds }));
    }
    if whens.is_empty() {
        whens.push(reason.as_ref().map(|_| When::Always).ok_or_else(needs_reason)?);
    }
    Ok(whens.into_iter().map(|when| Skip { when, reason: reason.clone() }).collect())
}

impl fmt::Display for Needed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Program(name) => write!(f, "the program `{name}`"),
            Self::Variable(name) => write!(f, "the variable `{name}`"),
        }
    }
}
