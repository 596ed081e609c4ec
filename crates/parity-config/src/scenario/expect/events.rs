//! Reads the assertions on a log's events and tool calls.

use parity_diff::assertion::{Assertion, Bounds, Call, Events, ToolSource, Tools};
use parity_diff::{Decimal, Field, Invalid, JsonPath};
use parity_files::Diagnostic;

use crate::keys::{Form, Presence, YamlKey, form, key};
use crate::rules;
use crate::rules::{field, json_path, literal, number, predicate};
use crate::values::words;
use crate::yaml::{Fields, Node};

const EVENT_KEYS: &[YamlKey] = &[
    key(
        "select",
        rules::path_form,
        "The JSONPath of the events. It must find at least one, unless `count` allows none. The default is \
         `$[*]`.",
    ),
    key(
        "order",
        || form::filled_list(form::text()),
        "These types of event must occur in this order. Other events may come between them.",
    )
    .one_of(),
    key("one_of", sequences_form, "The events' types must be exactly one of these sequences.").one_of(),
    key("count", bounds_form, "How many events there must be, as a number or a range.").one_of(),
    key("sum", bounds_form, "What the selected numbers must add up to, as a number or a range.").one_of(),
    key(
        "every",
        form::texts,
        "A condition that each event must meet, written as in a JSONPath filter. A comparison with an \
         absent field is false here.",
    )
    .one_of(),
    key("unique", form::texts, "A field that each event must have, and whose values must not repeat.")
        .one_of(),
];
const TOOL_KEYS: &[YamlKey] = &[
    key(
        "called",
        || form::one_or_list(call_form()),
        "The tools that must be called, each as a name or a map.",
    )
    .one_of(),
    key("one_of", sequences_form, "The names of all the calls must be exactly one of these sequences.")
        .one_of(),
    key(
        "from",
        || form::map(SOURCE_KEYS),
        "Where the calls are in the log, if they are not in one of the usual places.",
    ),
];
const CALL_KEYS: &[YamlKey] = &[
    key("name", form::text, "The tool's name.").required(),
    key("args", form::anything, "What the call's arguments must include."),
    key(
        "count",
        bounds_form,
        "How often the tool must be called, as a number or a range. The default is at least once.",
    ),
];
const SOURCE_KEYS: &[YamlKey] = &[
    key("select", rules::path_form, "The JSONPath of the calls.").required(),
    key("name", form::text, "The field that holds a call's name.").required(),
    key("args", form::text, "The field that holds a call's arguments.").required(),
];
const BOUND_KEYS: &[YamlKey] = &[
    key("min", form::number, "The lowest value allowed.").one_of(),
    key("max", form::number, "The highest value allowed.").one_of(),
];

const EVERY_EVENT: &str = "$[*]";
/// Where tool calls usually are: the calls, and each one's name and arguments.
const TOOL_SOURCES: [[&str; 3]; 3] = [
    ["$[?@.event_type=='tool.execution.started']", "actor.tool_name", "payload.args"],
    ["$..tool_calls[*]", "name", "arguments"],
    ["$[?@.name && @.arguments]", "name", "arguments"],
];

pub(super) fn events_form() -> Form {
    form::one_or_list(form::named("events", form::map(EVENT_KEYS)))
}

pub(super) fn read_events(node: &Node, what: &str) -> Result<Vec<Assertion>, Diagnostic> {
    node.one_or_more(what)?.iter().map(|node| events(node).map(Assertion::Events)).collect()
}

fn events(node: &Node) -> Result<Events, Diagnostic> {
    let fields = Fields::of(node, "an assertion on events", EVENT_KEYS)?;
    let assertions: Vec<_> =
        EVENT_KEYS.iter().filter(|key| key.presence == Presence::OneOf).map(|key| key.name).collect();
    if assertions.iter().all(|key| fields.raw(key).is_none()) {
        return Err(node
            .error("this asserts nothing about its events")
            .help(format!("add one of `{}`", assertions.join("`, `"))));
    }
    let only_counts = assertions.iter().all(|key| *key == "count" || fields.raw(key).is_none());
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

pub(super) fn tools_form() -> Form {
    form::named("tools", form::either([form::text(), form::list(call_form()), form::map(TOOL_KEYS)]))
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
    let fields = Fields::of(node, what, TOOL_KEYS)?;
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

fn call_form() -> Form {
    form::named("call", form::either([form::text(), form::map(CALL_KEYS)]))
}

fn call(node: &Node) -> Result<Call, Diagnostic> {
    if node.as_map().is_none() {
        return Ok(Call { name: node.filled("a tool's name")?, args: None, count: None });
    }
    let fields = Fields::of(node, "a tool call", CALL_KEYS)?;
    Ok(Call {
        name: fields.required("name", Node::filled)?,
        args: fields.read("args", |node, _| literal(node))?,
        count: fields.read("count", narrow_count)?,
    })
}

fn source(node: &Node, what: &str) -> Result<ToolSource, Diagnostic> {
    let fields = Fields::of(node, what, SOURCE_KEYS)?;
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

fn sequences_form() -> Form {
    form::filled_list(form::list(form::text()))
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

fn bounds_form() -> Form {
    form::named("bounds", form::either([form::number(), form::map(BOUND_KEYS)]))
}

/// A number, or `{ min, max }` with either or both.
fn bounds(node: &Node, what: &str) -> Result<Bounds, Diagnostic> {
    if node.as_map().is_none() {
        let exactly = Some(number(node, what)?);
        return Ok(Bounds { min: exactly.clone(), max: exactly });
    }
    let fields = Fields::of(node, what, BOUND_KEYS)?;
    match (fields.read("min", number)?, fields.read("max", number)?) {
        (None, None) => Err(node.error(format!("{what} has no bound")).help("add `min` or `max`")),
        (Some(min), Some(max)) if min > max => Err(node.error("`min` is above `max`").help("swap them")),
        (min, max) => Ok(Bounds { min, max }),
    }
}
