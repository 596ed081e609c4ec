//! Assertions on the tools that an agent called.

use bumpalo::Bump;

use super::events::type_of;
use super::{Bounds, Violation, among_sequences};
use crate::node::{Node, Value};
use crate::path::{self, Document};
use crate::read::json;
use crate::rule::Literal;
use crate::{Field, JsonPath};

#[derive(Debug, Clone)]
pub struct Tools {
    /// The one that a person named, or the usual ones, of which the first with a call is used.
    pub sources: Vec<ToolSource>,
    pub called: Vec<Call>,
    /// The names of all the calls must be exactly one of these sequences.
    pub one_of: Vec<Vec<String>>,
}

/// Where a log has its tool calls.
#[derive(Debug, Clone)]
pub struct ToolSource {
    pub select: JsonPath,
    pub name: Field,
    pub args: Field,
}

#[derive(Debug, Clone)]
pub struct Call {
    pub name: String,
    /// What the arguments must include. They may have more.
    pub args: Option<Literal>,
    /// By default, at least once.
    pub count: Option<Bounds>,
}

/// A call's name, which is empty when it has none, and its arguments.
type Made<'a> = (String, Option<Node<'a>>);

impl Tools {
    pub(super) fn check<'a>(&self, document: Document<'a>, arena: &'a Bump) -> Vec<Violation> {
        let mut found: Vec<_> = self
            .sources
            .iter()
            .map(|source| source.calls(document, arena))
            .filter(|calls| !calls.is_empty())
            .collect();
        if found.is_empty() && self.sources.len() > 1 {
            return vec![Violation::new(
                "has no tool call in the usual places; set `from` to where they would be",
                "",
            )];
        }
        found.resize_with(found.len().max(1), Vec::new);
        let names: Vec<String> = found[0].iter().map(|(name, _)| name.clone()).collect();
        if found.iter().flatten().any(|(name, _)| name.is_empty()) {
            return vec![Violation::new(
                "has a tool call with no name; set `from` to the field that has it",
                "",
            )];
        }
        let unmet = self.called.iter().filter_map(|call| {
            // Other sources may repeat the first one's calls, so they count only against a maximum.
            found.iter().enumerate().find_map(|(index, calls)| call.check(calls, index == 0, arena))
        });
        unmet.chain(among_sequences("the tool calls", &names, &self.one_of)).collect()
    }
}

impl Call {
    fn check<'a>(&self, calls: &[Made<'a>], with_minimum: bool, arena: &'a Bump) -> Option<Violation> {
        let wanted = self
            .args
            .as_ref()
            .and_then(|args| json::Parser::new(arena).parse(arena.alloc_str(args.json()).as_bytes()).ok());
        let namesakes: Vec<_> =
            calls.iter().filter(|(name, _)| *name == self.name).map(|(_, args)| args).collect();
        let fits = |args: &Option<Node<'a>>| {
            wanted.as_ref().is_none_or(|wanted| args.as_ref().is_some_and(|args| includes(args, wanted)))
        };
        let count = namesakes.iter().filter(|args| fits(args)).count();
        let is_unmet = match &self.count {
            Some(bounds) => bounds.is_exceeded_by(count) || (with_minimum && !bounds.includes(count as u64)),
            None => with_minimum && count == 0,
        };
        is_unmet.then(|| {
            let with = self.args.as_ref().map(|args| format!(" with `{}`", args.json())).unwrap_or_default();
            let times =
                self.count.as_ref().map(|bounds| format!(" {bounds} times, not {count}")).unwrap_or_default();
            let shown = calls.iter().map(|(name, args)| match args {
                Some(args) if *name == self.name => format!("{name}({})", args.to_json()),
                _ => name.clone(),
            });
            Violation::new(
                format!("must call `{}`{with}{times}", self.name),
                shown.collect::<Vec<_>>().join(", "),
            )
        })
    }
}

impl ToolSource {
    fn calls<'a>(&self, document: Document<'a>, arena: &'a Bump) -> Vec<Made<'a>> {
        // Arguments are often JSON inside a string.
        let decoded = |args: &Node<'a>| match args.value() {
            Value::String(text) => json::Parser::new(arena).parse(text).unwrap_or_else(|_| args.clone()),
            _ => args.clone(),
        };
        let calls = path::select(std::slice::from_ref(&self.select), document).into_iter();
        calls
            .map(|call| {
                (self.name.of(call).map(type_of).unwrap_or_default(), self.args.of(call).map(decoded))
            })
            .collect()
    }
}

fn includes(actual: &Node<'_>, wanted: &Node<'_>) -> bool {
    match (actual.value(), wanted.value()) {
        (Value::Object(_), Value::Object(members)) => {
            members.iter().all(|(key, wanted)| actual.get(key).is_some_and(|actual| includes(actual, wanted)))
        }
        _ => actual.is_same(wanted),
    }
}
