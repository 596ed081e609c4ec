//! The shapes that a mask accepts.

use std::sync::LazyLock;

use bumpalo::Bump;

use super::Pattern;
use super::ready_made::{DATE_AND_TIME, UUID};
use crate::node::{Node, Value};
use crate::read::json;

#[derive(Debug, Clone)]
pub enum Like {
    Uuid,
    Timestamp,
    Number,
    String,
    /// Must be a [`Pattern::whole`].
    Regex(Pattern),
    OneOf(Vec<Literal>),
}

/// A value that a person wrote.
#[derive(Debug, Clone)]
pub struct Literal {
    json: String,
    form: Vec<u8>,
}

impl Literal {
    pub fn from_json(json: &str) -> Option<Self> {
        let arena = Bump::new();
        let node = json::Parser::new(&arena).parse(json.as_bytes()).ok()?;
        Some(Self { json: json.to_owned(), form: node.plain_form() })
    }

    pub(crate) fn json(&self) -> &str {
        &self.json
    }

    pub(crate) fn is(&self, node: &Node<'_>) -> bool {
        self.form == node.plain_form()
    }
}

impl Like {
    /// Which of this mask's shapes the node has. Two different ones, such as a time as text and a
    /// time as a number, are not equal.
    pub(crate) fn shape_of(&self, node: &Node<'_>, untyped: bool) -> Option<u8> {
        static UUIDS: LazyLock<Vec<Pattern>> = LazyLock::new(|| whole(&[UUID, "[0-9a-fA-F]{32}"]));
        // Counts since 1970 are told apart by their unit: seconds, milli-, micro- and nanoseconds.
        static TIMES: LazyLock<Vec<Pattern>> = LazyLock::new(|| {
            whole(&[
                DATE_AND_TIME,
                r"[1-9][0-9]{9}(\.[0-9]+)?",
                r"[1-9][0-9]{12}(\.[0-9]+)?",
                "[1-9][0-9]{15}",
                "[1-9][0-9]{18}",
            ])
        });
        let is_number = matches!(node.value(), Value::Number(_));
        let among = |patterns: &[Pattern]| {
            let text = node.scalar_text()?;
            let text = if untyped { text.strip_suffix(b"\n").unwrap_or(text) } else { text };
            patterns
                .iter()
                .position(|pattern| pattern.is_in(text))
                .map(|shape| shape as u8 * 2 + u8::from(is_number))
        };
        match self {
            Self::Uuid => among(&UUIDS),
            Self::Timestamp => among(&TIMES),
            Self::Regex(pattern) => among(std::slice::from_ref(pattern)),
            Self::Number => (node.is_finite_number() || (untyped && node.is_decimal())).then_some(0),
            Self::String => matches!(node.value(), Value::String(_)).then_some(0),
            Self::OneOf(values) => values.iter().any(|value| value.is(node)).then_some(0),
        }
    }
}

fn whole(patterns: &[&str]) -> Vec<Pattern> {
    patterns.iter().filter_map(|pattern| Pattern::whole(pattern).ok()).collect()
}
