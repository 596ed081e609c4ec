//! Evaluates the condition of a filter.

use std::borrow::Cow;
use std::cmp::Ordering;

use regex::bytes::Regex;

use super::{Document, Segment, regexp, walk};
use crate::node::{Node, Value};
use crate::number;

#[derive(Debug, Clone)]
pub(super) enum Condition {
    Any(Vec<Condition>),
    All(Vec<Condition>),
    Not(Box<Condition>),
    Exists(Query),
    Compare(Operand, Comparison, Operand),
    Text(Box<TextTest>),
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Debug, Clone)]
pub(super) struct Query {
    pub(super) from_root: bool,
    pub(super) segments: Vec<Segment>,
}

#[derive(Debug, Clone)]
pub(super) enum Operand {
    Null,
    Bool(bool),
    Number(String),
    String(Vec<u8>),
    Query(Query),
    Length(Box<Operand>),
    Count(Query),
    Value(Query),
}

/// `match()`, or `search()` when it need not be `whole`.
#[derive(Debug, Clone)]
pub(super) struct TextTest {
    text: Operand,
    pattern: Operand,
    /// Present when the pattern is a literal.
    compiled: Option<Regex>,
    whole: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub(super) document: Document<'a>,
    /// Whether a comparison with an absent value is always false.
    pub(super) strict: bool,
}

/// An operand's value. Literals and nodes live for different times, so neither is a `Value`.
enum Found<'o, 'a> {
    Null,
    Bool(bool),
    Number(Cow<'o, str>),
    /// With whether its decimal mark, if it is a number, is a comma.
    String(&'o [u8], bool),
    Container(&'a Node<'a>),
}

impl Condition {
    pub(super) fn holds<'a>(&self, current: &'a Node<'a>, scope: Scope<'a>) -> bool {
        match self {
            Self::Any(parts) => parts.iter().any(|part| part.holds(current, scope)),
            Self::All(parts) => parts.iter().all(|part| part.holds(current, scope)),
            Self::Not(inner) => !inner.holds(current, scope),
            Self::Exists(query) => query.find(current, scope).0 > 0,
            Self::Text(test) => test.holds(current, scope),
            Self::Compare(left, comparison, right) => {
                let (equal, order) = match (left.find(current, scope), right.find(current, scope)) {
                    (Some(left), Some(right)) => relate(&left, &right, scope.document.untyped),
                    _ if scope.strict => return false,
                    (left, right) => (left.is_none() && right.is_none(), None),
                };
                match comparison {
                    Comparison::Equal => equal,
                    Comparison::Unequal => !equal,
                    Comparison::Less => order == Some(Ordering::Less),
                    Comparison::AtMost => equal || order == Some(Ordering::Less),
                    Comparison::Greater => order == Some(Ordering::Greater),
                    Comparison::AtLeast => equal || order == Some(Ordering::Greater),
                }
            }
        }
    }
}

impl Query {
    /// How many nodes it selects, and the last of them.
    fn find<'a>(&self, current: &'a Node<'a>, scope: Scope<'a>) -> (usize, Option<&'a Node<'a>>) {
        let mut found = (0, None);
        let start = if self.from_root { scope.document.root } else { current };
        walk(&self.segments, start, scope, &mut |node| found = (found.0 + 1, Some(node)));
        found
    }
}

impl Operand {
    fn find<'o, 'a: 'o>(&'o self, current: &'a Node<'a>, scope: Scope<'a>) -> Option<Found<'o, 'a>> {
        let counted = |count: usize| Found::Number(count.to_string().into());
        Some(match self {
            Self::Null => Found::Null,
            Self::Bool(value) => Found::Bool(*value),
            Self::Number(text) => Found::Number(text.into()),
            Self::String(text) => Found::String(text, false),
            Self::Count(query) => counted(query.find(current, scope).0),
            Self::Query(query) | Self::Value(query) => match query.find(current, scope) {
                (1, Some(node)) => Found::of(node),
                _ => return None,
            },
            Self::Length(inner) => match inner.find(current, scope)? {
                Found::String(text, _) => counted(String::from_utf8_lossy(text).chars().count()),
                Found::Container(node) => counted(node.children().count()),
                _ => return None,
            },
        })
    }
}

impl<'o, 'a: 'o> Found<'o, 'a> {
    fn of(node: &'a Node<'a>) -> Self {
        match node.value() {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(value),
            Value::Number(text) => Self::Number(text.into()),
            Value::String(text) => Self::String(text, node.has_decimal_comma),
            Value::Array(_) | Value::Object(_) => Self::Container(node),
        }
    }

    fn as_number(&self, untyped: bool) -> Option<Cow<'_, str>> {
        match self {
            Self::Number(text) => Some(Cow::Borrowed(text)),
            Self::String(text, has_comma) if untyped => match number::as_usual(text, *has_comma)? {
                Cow::Borrowed(text) => str::from_utf8(text).ok().map(Cow::Borrowed),
                Cow::Owned(text) => String::from_utf8(text).ok().map(Cow::Owned),
            }
            .filter(|text| number::is_number(text)),
            _ => None,
        }
    }
}

/// Whether two values are equal, and their order if they have one.
fn relate<'a>(left: &Found<'_, 'a>, right: &Found<'_, 'a>, untyped: bool) -> (bool, Option<Ordering>) {
    let order = match (left, right, left.as_number(untyped).zip(right.as_number(untyped))) {
        // Two texts are equal only when they are the same text, so `007` is not `7`.
        (Found::String(old, _), Found::String(new, _), Some((left, right))) => {
            return (old == new, number::order(&left, &right));
        }
        (.., Some((left, right))) => number::order(&left, &right),
        (Found::String(left, _), Found::String(right, _), _) => Some(left.cmp(right)),
        (Found::Null, Found::Null, _) => return (true, None),
        (Found::Bool(left), Found::Bool(right), _) => return (left == right, None),
        (Found::Container(left), Found::Container(right), _) => {
            return (left.is_same(right), None);
        }
        _ => None,
    };
    (order == Some(Ordering::Equal), order)
}

impl TextTest {
    /// For the RFC a wrong pattern only never matches. One that a person wrote is refused, or `!match()` would take everything.
    pub(super) fn new(text: Operand, pattern: Operand, whole: bool) -> Result<Self, String> {
        let compiled =
            if let Operand::String(literal) = &pattern { Some(compile(literal, whole)?) } else { None };
        Ok(Self { text, pattern, compiled, whole })
    }

    fn holds<'a>(&self, current: &'a Node<'a>, scope: Scope<'a>) -> bool {
        match (self.text.find(current, scope), &self.compiled, self.pattern.find(current, scope)) {
            (Some(Found::String(text, _)), Some(pattern), _) => pattern.is_match(text),
            (Some(Found::String(text, _)), None, Some(Found::String(pattern, _))) => {
                compile(pattern, self.whole).is_ok_and(|pattern| pattern.is_match(text))
            }
            _ => false,
        }
    }
}

fn compile(pattern: &[u8], whole: bool) -> Result<Regex, String> {
    regexp::compile(&String::from_utf8_lossy(pattern), whole)
}
