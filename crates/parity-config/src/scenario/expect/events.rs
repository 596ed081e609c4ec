//! Reads the assertions on a log's events and tool calls.

use parity_diff::assertion::{Assertion, Bounds, Call, Events, ToolSource, Tools};
use parity_diff::{Decimal, Field, Invalid, JsonPath};
use parity_files::Diagnostic;

use crate::rules::{field, json_path, literal, number, predicate};
use crate::values::words;
use crate::yaml::{Fields, Node};

const EVERY_EVENT: &str = "$[*]";
/// Where tool calls usually are: the calls, and each one's name and arguments.
const TOOL_SOURCES: [[&str; 3]; 3] = [
    ["$[?@.event_type=='tool.execution.started']", "actor.tool_name", "payload.args"],
    ["$..tool_calls[*]", "name", "arguments"],
    ["$[?@.name && @.arguments]", "name", "arguments"],
];

pub(super) fn read_events(node: &Node, what: &str) -> Result<Vec<Assertion>, Diagnostic> {
    node.one_or_more(what)?.iter().map(|node| events(node).map(Assertion::Events)).collect()
}

fn events(node: &Node) -> Result<Events, Diagnostic> {
    let keys = ["select", "order", "one_of", "count", "sum", "every", "unique"];
    let fields = Fields::of(node, "an assertion on events", &keys)?;
    if keys[1..].iter().all(|key| fields.raw(key).is_none()) {
        return Err(node
            .error("this asserts nothing about its events")
            .help(format!("add one of `{}`", keys[1..].join("`, `"))));
    }
    let only_counts = keys[1..].iter().all(|key| *key == "count" || fields.raw(key).is_none());
    Ok(Events {
        select: fields
            .read("select", json_path)?
            .map_or_else(|| JsonPath::parse(EVERY_EVENT).map_err(shipped), Ok)?,
        written: fields.read("select", Node::text)?.unwrap_or(EVERY_EVENT).to_owned(),
        order: fields
            .read("order", |node, what| node.filled_list(what).and_then(|_| words(node, what)))?
            .unwrap_or_default(),
        one_of: fields.read("one_of", sequences)?.unwrap_or_default(),
        count: fields.read("count", if only_counts { narrow_count } else { bounds })?,
        sum: fields.read("sum", bounds)?,
        every: fields
            .read("every", |node, what| {
                node.one_or_more(what)?.iter().map(|item| predicate(item, what)).collect()
            })?
            .unwrap_or_default(),
        unique: fields
            .read("unique", |node, what| {
                node.one_or_more(what)?.iter().map(|item| field(item, what)).collect()
            })?
            .unwrap_or_default(),
    })
}

pub(super) fn read_tools(node: &Node, what: &str) -> Result<Assertion, Diagnostic> {
    let calls =
        |node: &Node, what: &str| node.one_or_more(what)?.iter().map(call).collect::<Result<Vec<_>, _>>();
    if node.as_map().is_none() {
        return Ok(Assertion::Tools(Tools {
            sources: usual_sources()?,
            called: calls(node, what)?,
            one_of: Vec::new(),
        }));
    }
    let fields = Fields::of(node, what, &["called", "one_of", "from"])?;
    let tools = Tools {
        sources: fields.read("from", source)?.map_or_else(usual_sources, |source| Ok(vec![source]))?,
        called: fields.read("called", calls)?.unwrap_or_default(),
        one_of: fields.read("one_of", sequences)?.unwrap_or_default(),
    };
    if tools.called.is_empty() && tools.one_of.is_empty() {
        return Err(node.error("`tools` asserts nothing").help("add `called` or `one_of`"));
    }
    Ok(Assertion::Tools(tools))
}

fn call(node: &Node) -> Result<Call, Diagnostic> {
    if node.as_map().is_none() {
        return Ok(Call { name: node.filled("a tool's name")?, args: None, count: None });
    }
    let fields = Fields::of(node, "a tool call", &["name", "args", "count"])?;
    Ok(Call {
        name: fields.required("name", Node::filled)?,
        args: fields.read("args", |node, _| literal(node))?,
        count: fields.read("count", narrow_count)?,
    })
}

fn source(node: &Node, what: &str) -> Result<ToolSource, Diagnostic> {
    let fields = Fields::of(node, what, &["select", "name", "args"])?;
    Ok(ToolSource {
        select: fields.required("select", json_path)?,
        name: fields.required("name", field)?,
        args: fields.required("args", field)?,
    })
}

fn usual_sources() -> Result<Vec<ToolSource>, Diagnostic> {
    let source = |[select, name, args]: [&str; 3]| {
        Ok(ToolSource {
            select: JsonPath::parse(select)?,
            name: Field::parse(name)?,
            args: Field::parse(args)?,
        })
    };
    TOOL_SOURCES.into_iter().map(source).collect::<Result<_, _>>().map_err(shipped)
}

fn shipped(invalid: Invalid) -> Diagnostic {
    Diagnostic::new(format!("a default path is wrong: {invalid}"))
}

fn sequences(node: &Node, what: &str) -> Result<Vec<Vec<String>>, Diagnostic> {
    node.filled_list(what)?.iter().map(|sequence| words(sequence, "a sequence")).collect()
}

/// A count that is all that is asserted.
fn narrow_count(node: &Node, what: &str) -> Result<Bounds, Diagnostic> {
    let bounds = bounds(node, what)?;
    if bounds.max.is_none() && bounds.min <= Decimal::parse("0") {
        return Err(node
            .error("every count is at least 0, so this could never fail")
            .help("raise `min`, or add `max`"));
    }
    Ok(bounds)
}

/// A number, or `{ min, max }` with either or both.
fn bounds(node: &Node, what: &str) -> Result<Bounds, Diagnostic> {
    if node.as_map().is_none() {
        let exactly = Some(number(node, what)?);
        return Ok(Bounds { min: exactly.clone(), max: exactly });
    }
    let fields = Fields::of(node, what, &["min", "max"])?;
    match (fields.read("min", number)?, fields.read("max", number)?) {
        (None, None) => Err(node.error(format!("{what} has no bound")).help("add `min` or `max`")),
        (Some(min), Some(max)) if min > max => Err(node.error("`min` is above `max`").help("swap them")),
        (min, max) => Ok(Bounds { min, max }),
    }
}
