//! Marks the nodes that rules select.
//!
//! Every path is evaluated before any rule acts, so no rule changes what another selects. Where
//! two rules say how one node is compared, the later wins.

mod extract;
mod reshape;
mod strings;

use std::borrow::Cow;

use bumpalo::Bump;
pub(crate) use extract::{compare_rest, extract};
use foldhash::HashSet;
pub(crate) use reshape::{reshape, total};
pub(crate) use strings::change_strings;

use crate::canonical::{self, Canon, View};
use crate::hash::quick;
use crate::hidden::{Usage, fingerprint};
use crate::node::{Mode, Node, Replaced, RuleIndex, Value};
use crate::path::{self, Document};
use crate::read::json;
use crate::rule::closeness::{MAX_FUZZY_BYTES, characters};
use crate::rule::{Action, Rule, rewrite};
use crate::{CompareOptions, Error};

pub(crate) fn apply<'a>(
    document: Document<'a>,
    options: &CompareOptions<'_>,
    arena: &'a Bump,
    usage: &mut [Usage],
) -> Result<(), Error> {
    let mut selected: Vec<(Phase, RuleIndex, &Action, Vec<&'a Node<'a>>)> = Vec::new();
    for (rule, index) in options.rules.iter().zip(0..) {
        if let Rule::At(paths, action) = rule {
            selected.extend(
                phases(action).iter().map(|phase| (*phase, index, action, path::select(paths, document))),
            );
        }
    }
    selected.sort_by_key(|(phase, ..)| *phase);
    for (phase, rule, action, mut nodes) in selected {
        if phase == Phase::Deduplicate {
            // Whether two items repeat each other depends on the sets inside them.
            nodes.sort_by_cached_key(|node| height(node));
        }
        for node in nodes {
            let applied = match phase {
                Phase::Ignore if matches!(action, Action::Exact) => {
                    node.ignored_by.set(None);
                    continue;
                }
                Phase::Ignore => node.is_kept() && node.ignored_by.replace(Some(rule)).is_none(),
                Phase::Replace => replace(node, rule, action, options, arena)?,
                Phase::Mark => {
                    mode(node, rule, action, document.untyped)?.map(|mode| node.mode.set(mode)).is_some()
                }
                Phase::Deduplicate => deduplicate(node, rule, options),
            };
            usage[usize::from(rule)].matched += usize::from(applied);
        }
    }
    Ok(())
}

/// The order in which rules act, so that a length leaves out what is ignored and can have a tolerance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Ignore,
    Replace,
    Mark,
    Deduplicate,
}

fn phases(action: &Action) -> &'static [Phase] {
    match action {
        Action::Ignore => &[Phase::Ignore],
        Action::Exact => &[Phase::Ignore, Phase::Mark],
        Action::Rewrite(_) | Action::Length | Action::Shape | Action::Presence => &[Phase::Replace],
        Action::Distinct => &[Phase::Deduplicate],
        _ => &[Phase::Mark],
    }
}

/// `None` where the rule does not fit the value, which is then compared exactly.
#[inline]
pub(crate) fn mode(
    node: &Node<'_>,
    rule: RuleIndex,
    action: &Action,
    untyped: bool,
) -> Result<Option<Mode>, Error> {
    Ok(match (action, node.value()) {
        (Action::Exact, _) => Some(Mode::Exact),
        (Action::Mask(like), _) => like.shape_of(node, untyped).map(|shape| Mode::Masked(rule, shape)),
        (Action::Rename, Value::String([_, ..])) => Some(Mode::Renamed(rule)),
        (Action::Rename, _) if node.is_finite_number() => Some(Mode::Renamed(rule)),
        (Action::Unordered { .. }, Value::Array(_)) => Some(Mode::Unordered(rule)),
        (Action::Interleaved { .. }, Value::Array(_)) => Some(Mode::Interleaved(rule)),
        (Action::Tolerance(_), value) if untyped || matches!(value, Value::Number(_)) => {
            node.is_decimal().then_some(Mode::Near(rule))
        }
        (Action::Fuzzy(_), Value::String(text)) if text.len() > MAX_FUZZY_BYTES => {
            return Err(Error::Limit(format!(
                "`fuzzy` takes strings up to the limit of {} MiB",
                MAX_FUZZY_BYTES >> 20
            )));
        }
        (Action::Fuzzy(_), Value::String(_)) => Some(Mode::Similar(rule)),
        _ => None,
    })
}

fn replace<'a>(
    node: &'a Node<'a>,
    rule: RuleIndex,
    action: &Action,
    options: &CompareOptions<'_>,
    arena: &'a Bump,
) -> Result<bool, Error> {
    // Two of a rule's paths may select one node, and the length of a length means nothing.
    if node.replaced.get().is_some_and(|replaced| replaced.rule == rule) {
        return Ok(false);
    }
    let mut original = None;
    let replacement = match (action, node.value()) {
        (Action::Rewrite(rewriting), Value::String(text)) => {
            let mut traces = Vec::new();
            let rewritten = rewrite(Cow::Borrowed(text), (rule, rewriting), options, &mut traces)?;
            if traces.is_empty() {
                return Ok(false);
            }
            original = Some(quick(traces));
            Node::text(rewritten, arena)
        }
        (Action::Length, Value::String(text)) => Node::number(characters(text).len(), arena),
        (Action::Length, Value::Array(_) | Value::Object(_)) => {
            Node::number(node.kept_children().count(), arena)
        }
        (Action::Shape, _) => shape(node, arena),
        (Action::Presence, Value::Null | Value::String([])) => Node::text("empty", arena),
        (Action::Presence, Value::Array(_) | Value::Object(_)) if node.kept_children().next().is_none() => {
            Node::text("empty", arena)
        }
        (Action::Presence, _) => Node::text("not empty", arena),
        _ => return Ok(false),
    };
    let original = original.unwrap_or_else(|| fingerprint(node));
    node.replace(replacement.value(), arena.alloc(Replaced { rule, original, earlier: node.replaced.get() }));
    Ok(true)
}

/// Keys and the names of types. A list's shape is the set of its items' shapes.
fn shape<'a>(node: &Node<'a>, arena: &'a Bump) -> Node<'a> {
    let name = match node.value() {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) if node.is_finite_number() => "number",
        Value::Number(_) => "number that is not finite",
        // Tool calls often carry their arguments as JSON inside a string.
        Value::String(text) => match text.starts_with(b"{").then(|| json::Parser::new(arena).parse(text)) {
            Some(Ok(inner)) => {
                return Node::object(vec![(b"(JSON in a string)", shape(&inner, arena))], arena);
            }
            _ => "string",
        },
        Value::Array(_) => {
            let mut shapes: Vec<_> = node.kept_children().map(|item| shape(item, arena)).collect();
            shapes.sort_by_cached_key(canonical::original);
            shapes.dedup_by(|left, right| left.is_same(right));
            return Node::array(shapes, arena);
        }
        Value::Object(members) => {
            let kept = members.iter().filter(|(_, value)| value.is_kept());
            return Node::object(kept.map(|(key, value)| (*key, shape(value, arena))).collect(), arena);
        }
    };
    Node::new(Value::String(name.as_bytes()))
}

fn height(node: &Node<'_>) -> usize {
    node.children().map(|child| height(child) + 1).max().unwrap_or(0)
}

fn deduplicate(list: &Node<'_>, rule: RuleIndex, options: &CompareOptions<'_>) -> bool {
    if !matches!(list.value(), Value::Array(_)) {
        return false;
    }
    let canon = Canon { rules: options.rules, labels: &[] };
    let mut seen = HashSet::default();
    for repeat in list.kept_children().filter(|item| !seen.insert(canon.digest(item, View::Unrenamed))) {
        repeat.ignored_by.set(Some(rule));
    }
    if list.mode.get() == Mode::Exact {
        list.mode.set(Mode::Unordered(rule));
    }
    true
}
