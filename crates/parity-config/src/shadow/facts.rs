//! Where a program's own output tells of its tools, findings, errors and tokens, and what tokens cost.

use std::collections::BTreeMap;

use parity_files::Diagnostic;
use parity_report::Usage;

use crate::scenario::Source;
use crate::values;
use crate::yaml::{Fields, Node};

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
        let fields = Fields::of(node, what, &["tools", "findings", "errors", "usage"])?;
        let select = |key, things| fields.read(key, |node, what| Selection::read(node, what, things));
        Ok(Self {
            tools: select("tools", &["name", "ms", "error"])?,
            findings: select("findings", &["name"])?,
            errors: select("errors", &["name"])?,
            usage: select("usage", &["input", "cached", "output", "cost"])?,
        })
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        [&self.tools, &self.findings, &self.errors, &self.usage].into_iter().flatten().map(|it| &it.from)
    }
}

impl Selection {
    fn read(node: &Node, what: &str, things: &[&'static str]) -> Result<Self, Diagnostic> {
        let fields = Fields::of(node, what, &[&["from", "where"], things].concat())?;
        let from = fields.required("from", |node, what| match Source::read(node, what)? {
            source @ (Source::STDOUT | Source::STDERR | Source::Path { .. }) => Ok(source),
            _ => Err(node.error("this holds no records").help("name `stdout`, `stderr` or `fs:PATH`")),
        })?;
        if things.contains(&"name") {
            fields.required("name", Node::filled)?;
        }
        let condition = |(field, allowed): &(Node, Node)| {
            Ok((field.filled("a field")?, values::texts(allowed, "a field's value")?))
        };
        let filter =
            fields.optional("where", |node, what| node.map(what)?.iter().map(condition).collect())?;
        let mut named = BTreeMap::new();
        for thing in things {
            named.extend(fields.read(thing, Node::filled)?.map(|field| (*thing, field)));
        }
        Ok(Self { from, filter: filter.unwrap_or_default(), fields: named })
    }
}

impl Prices {
    pub(super) fn read(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        let fields = Fields::of(node, what, &["input", "cached", "output"])?;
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
