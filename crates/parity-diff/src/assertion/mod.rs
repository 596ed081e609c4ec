//! What one artifact must satisfy, whatever the other side's is.
//!
//! No assertion passes for want of something to check: a log without events, or a condition on
//! events that are not there, is a violation.

mod events;
mod tools;

use std::borrow::Cow;
use std::cell::LazyCell;
use std::fmt;

use bumpalo::Bump;
pub use events::Events;
pub use tools::{Call, ToolSource, Tools};

use crate::node::{Node, Value};
use crate::path::Document;
use crate::rule::{self, Pattern};
use crate::{Decimal, Error, Format, Input, Replacements, read, side};

#[derive(Debug, Clone)]
pub enum Assertion {
    Contains(String),
    Lacks(String),
    /// Some whole line matches this [`Pattern::whole`], which was written as the text.
    Line(Pattern, String),
    Events(Events),
    Tools(Tools),
    /// The artifact is a turn's result, and does not report a failure.
    Succeeded,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Violation {
    pub path: String,
    /// Completes "the side …".
    pub message: String,
    /// What stood there instead.
    pub found: Vec<u8>,
}

/// Both ends are included.
#[derive(Debug, Clone, Default)]
pub struct Bounds {
    pub min: Option<Decimal>,
    pub max: Option<Decimal>,
}

/// Checks an artifact, which may be several files in order. `format` is how its records are read.
pub fn check<'i>(
    assertions: &[Assertion],
    inputs: &[Input<'i>],
    format: Format,
    replacements: &Replacements,
) -> Result<Vec<Violation>, Error> {
    // What is damaged stays as it is, and is then in no format.
    let load =
        |input: &Input<'i>| read::table::load(*input, format, &mut Vec::new())?.or_else(|_| input.load());
    let loaded = inputs.iter().map(load).collect::<Result<Vec<_>, _>>()?;
    let written: Vec<_> = loaded
        .iter()
        .map(|text| rule::replace_all(text, b"\r\n", b"\n").map_or(Cow::Borrowed(&**text), Cow::Owned))
        .collect();
    let texts: Vec<_> = written.iter().map(|text| replacements.apply(text)).collect();
    let arena = Bump::new();
    let documents = LazyCell::new(|| {
        if !format.is_read_first() {
            return texts.iter().map(|text| records(text, format, &arena)).collect::<Result<Vec<_>, _>>();
        }
        let mut replace = |text| Ok(replacements.apply(text));
        let read = loaded.iter().map(|bytes| records(bytes, format, &arena));
        read.map(|root| root.inspect(|root| _ = crate::apply::change_strings(root, &arena, &mut replace)))
            .collect()
    });
    let log = LazyCell::new(|| {
        let root = side::join(documents.clone()?, texts.len() != 1, &arena);
        Ok::<_, Violation>(Document { root: arena.alloc(root), untyped: format.is_untyped() })
    });
    let whole = LazyCell::new(|| [&written, &texts].map(|files| files.join(&b'\n')));
    let with_returns = LazyCell::new(|| {
        let exact = loaded.join(&b'\n');
        let shown = replacements.apply(&exact).into_owned();
        [exact, shown]
    });
    let mut violations = Vec::new();
    for assertion in assertions {
        let found = match assertion {
            // With CRLF taken for LF, every output would lack this.
            Assertion::Contains(text) | Assertion::Lacks(text) if text.contains('\r') => {
                Ok(in_text(assertion, &with_returns, replacements).into_iter().collect())
            }
            Assertion::Contains(_) | Assertion::Lacks(_) | Assertion::Line(..) => {
                Ok(in_text(assertion, &whole, replacements).into_iter().collect())
            }
            Assertion::Events(events) => log.clone().map(|log| events.check(log)),
            Assertion::Tools(tools) => log.clone().map(|log| tools.check(log, &arena)),
            // A log of results ends in the last turn's.
            Assertion::Succeeded => documents.clone().map(|all| {
                all.iter().filter_map(|it| reported_failure(it.items().last().unwrap_or(it))).collect()
            }),
        };
        violations.extend(found.unwrap_or_else(|unusable| vec![unusable]));
    }
    violations.dedup();
    Ok(violations)
}

/// An assertion that something never happens would hold of any file that is not a log at all.
fn records<'a>(text: &'a [u8], format: Format, arena: &'a Bump) -> Result<Node<'a>, Violation> {
    let unreadable = |cause: read::Unreadable| {
        Violation::new(
            format!("left output that cannot be read as {}: {cause}", format.name()),
            &cause.excerpt,
        )
    };
    if matches!(format, Format::Command(_)) {
        return Err(Violation::new("cannot be checked through a command; only `compare` runs one", ""));
    }
    let root = read::parse(text, format, arena).map_err(unreadable)?;
    let is_object = |record: &Node<'_>| matches!(record.value(), Value::Object(_));
    if root.children().next().is_none() {
        Err(Violation::new(format!("left output with no records, read as {}", format.name()), text))
    } else if let Some(odd) = root.items().iter().find(|record| format == Format::Jsonl && !is_object(record))
    {
        Err(Violation::new("left a log with a line that is not an object", odd.to_json()))
    } else {
        Ok(root)
    }
}

/// A secret or a root is looked for both as it was written and by its placeholder, and only ever
/// shown by its placeholder.
fn in_text(
    assertion: &Assertion,
    texts @ [_, shown]: &[Vec<u8>; 2],
    replacements: &Replacements,
) -> Option<Violation> {
    let find = |wanted: &str| {
        texts.iter().rev().find_map(|text| Some((text, memchr::memmem::find(text, wanted.as_bytes())?)))
    };
    match assertion {
        Assertion::Contains(wanted) if find(wanted).is_none() => {
            Some(Violation::new(format!("must write `{wanted}`"), shown))
        }
        Assertion::Lacks(unwanted) => {
            let (text, at) = find(unwanted)?;
            let line =
                read::lines(&text[memchr::memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1)..])
                    .next()?;
            Some(Violation::new(format!("must not write `{unwanted}`"), replacements.apply(line)))
        }
        Assertion::Line(pattern, written)
            if !texts.iter().flat_map(|text| read::lines(text)).any(|line| pattern.is_in(line)) =>
        {
            Some(Violation::new(format!("must write a whole line that matches `{written}`"), shown))
        }
        _ => None,
    }
}

/// A turn that ended in an orderly way can still say that it failed, as it does at a turn limit.
fn reported_failure(result: &Node<'_>) -> Option<Violation> {
    let text = |key: &[u8]| {
        result
            .get(key)
            .map(|value| value.scalar_text().map_or_else(|| value.to_json().into_bytes(), <[u8]>::to_vec))
    };
    match result.get(b"is_error").map(Node::value) {
        Some(Value::Bool(false)) => None,
        Some(Value::Bool(true)) => {
            let reason = text(b"error_reason")
                .map(|reason| format!(" (`{}`)", crate::shown::text(&reason)))
                .unwrap_or_default();
            let message =
                format!("reported a failure{reason} in its result, whose partial response is kept here");
            Some(Violation {
                path: "$.response".to_owned(),
                ..Violation::new(message, text(b"response").unwrap_or_default())
            })
        }
        _ => {
            Some(Violation::new("left a result whose `is_error` is neither true nor false", result.to_json()))
        }
    }
}

impl Violation {
    pub fn new(message: impl Into<String>, found: impl AsRef<[u8]>) -> Self {
        const MAX_FOUND_BYTES: usize = 4096;
        Self {
            path: "$".to_owned(),
            message: message.into(),
            found: crate::difference::excerpt(found.as_ref(), 0, MAX_FOUND_BYTES).to_vec(),
        }
    }
}

impl Bounds {
    fn is_exceeded_by(&self, count: usize) -> bool {
        self.max.as_ref().is_some_and(|max| Decimal((count as u64).into()) > *max)
    }

    fn includes(&self, number: impl Into<bigdecimal::BigDecimal>) -> bool {
        let number = Decimal(number.into());
        self.min.as_ref().is_none_or(|min| *min <= number)
            && self.max.as_ref().is_none_or(|max| number <= *max)
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.min, &self.max) {
            (Some(min), Some(max)) if min == max => write!(f, "exactly {min}"),
            (Some(min), Some(max)) => write!(f, "from {min} to {max}"),
            (Some(min), None) => write!(f, "at least {min}"),
            (None, Some(max)) => write!(f, "at most {max}"),
            (None, None) => f.write_str("any number"),
        }
    }
}

/// Checks that a list of names is one of several.
fn among_sequences(what: &str, names: &[String], accepted: &[Vec<String>]) -> Option<Violation> {
    let listed = || {
        accepted.iter().map(|sequence| format!("`{}`", sequence.join(", "))).collect::<Vec<_>>().join(" or ")
    };
    let is_accepted = accepted.is_empty() || accepted.iter().any(|sequence| sequence == names);
    (!is_accepted).then(|| Violation::new(format!("must have {what} {}", listed()), names.join(", ")))
}
