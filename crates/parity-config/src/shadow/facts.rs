//! Where a program's own output tells of its tools, findings, errors and tokens, and what tokens cost.

use std::collections::BTreeMap;

use parity_files::Diagnostic;
use parity_report::Usage;

use crate::keys::{Form, YamlKey, form, key};
use crate::scenario::Source;
use crate::values;
use crate::yaml::{Fields, Node};

pub(super) const KEYS: &[YamlKey] = &[
    key("tools", || Selection::form(TOOL_KEYS), "Where the records of tool calls are."),
    key("findings", || Selection::form(&[NAME]), "Where the records of findings are."),
    key("errors", || Selection::form(&[NAME]), "Where the records of errors are."),
    key("usage", || Selection::form(USAGE_KEYS), "Where the records of tokens and cost are."),
];
const SELECTION_KEYS: &[YamlKey] = &[
    key("from", Source::form, "The stream or the `fs:PATH` that holds the records.").required(),
    key("where", || form::map_of(form::texts()), "Selects only the records whose fields have these values."),
];
const NAME: YamlKey =
    key("name", form::text, "The field that holds the name of the tool, the finding or the error.")
        .required();
const TOOL_KEYS: &[YamlKey] = &[
    NAME,
    key("ms", form::text, "The field that holds the call's time in milliseconds."),
    key(
        "error",
        form::text,
        "The field that says whether the call failed. It failed unless the field is absent, null, false, 0 \
         or empty.",
    ),
];
const USAGE_KEYS: &[YamlKey] = &[
    key("input", form::text, "The field that counts input tokens."),
    key("cached", form::text, "The field that counts cached tokens."),
    key("output", form::text, "The field that counts output tokens."),
    key("cost", form::text, "The field that holds the cost."),
];
pub(super) const PRICE_KEYS: &[YamlKey] = &[
    key("input", form::number, "The price of a million input tokens.").required(),
    key("cached", form::number, "The price of a million cached tokens. The default is the price of `input`."),
    key("output", form::number, "The price of a million output tokens.").required(),
];

#[derive(Debug, Clone, Default)]
pub struct Facts {
    pub tools: Option<Selection>,
    pub findings: Option<Selection>,
    pub errors: Option<Selection>,
    pub usage: Option<Selection>,
}

/// Some of the JSON records that a program wrote. Fields are named by keys with dots between them.
#[derive(Debug, Clone)]
pub struct Selection {
    pub from: Source,
    /// Each field, and the values of which it must have one.
    pub filter: Vec<(String, Vec<String>)>,
    /// The field that holds each thing, such as `name`.
    pub fields: BTreeMap<&'static str, String>,
}

/// For a million tokens.
#[derive(Debug, Clone, Copy)]
pub struct Prices {
    input: f64,
    cached: f64,
    output: f64,
}

impl Facts {
    pub(super) fn read(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        let fields = Fields::of(node, what, KEYS)?;
        let select = |key, things| fields.read(key, |node, what| Selection::read(node, what, things));
        Ok(Self {
            tools: select("tools", TOOL_KEYS)?,
            findings: select("findings", &[NAME])?,
            errors: select("errors", &[NAME])?,
            usage: select("usage", USAGE_KEYS)?,
        })
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        [&self.tools, &self.findings, &self.errors, &self.usage].into_iter().flatten().map(|it| &it.from)
    }
}

impl Selection {
    fn form(things: &[YamlKey]) -> Form {
        form::map(&[SELECTION_KEYS, things].concat())
    }

    fn read(node: &Node, what: &str, things: &[YamlKey]) -> Result<Self, Diagnostic> {
        let fields = Fields::of(node, what, &[SELECTION_KEYS, things].concat())?;
        let from = fields.required("from", |node, what| match Source::read(node, what)? {
            source @ (Source::STDOUT | Source::STDERR | Source::Path { .. }) => Ok(source),
            _ => Err(node.error("this holds no records").help("name `stdout`, `stderr` or `fs:PATH`")),
        })?;
        if things.iter().any(|thing| thing.name == NAME.name) {
            fields.required("name", Node::filled)?;
        }
        let condition = |(field, allowed): &(Node, Node)| {
            Ok((field.filled("a field")?, values::texts(allowed, "a field's value")?))
        };
        let filter =
            fields.optional("where", |node, what| node.map(what)?.iter().map(condition).collect())?;
        let mut named = BTreeMap::new();
        for thing in things {
            named.extend(fields.read(thing.name, Node::filled)?.map(|field| (thing.name, field)));
        }
        Ok(Self { from, filter: filter.unwrap_or_default(), fields: named })
    }
}

impl Prices {
    pub(super) fn read(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        let fields = Fields::of(node, what, PRICE_KEYS)?;
        let input = fields.required("input", values::amount)?;
        Ok(Self {
            input,
            cached: fields.read("cached", values::amount)?.unwrap_or(input),
            output: fields.required("output", values::amount)?,
        })
    }

    pub fn of(self, usage: Usage) -> f64 {
        let fresh = usage.input_tokens.saturating_sub(usage.cached_tokens);
        let each =
            [(fresh, self.input), (usage.cached_tokens, self.cached), (usage.output_tokens, self.output)];
        each.into_iter().map(|(tokens, price)| tokens as f64 * price).sum::<f64>() / 1e6
    }
}
