//! A guess at one kind of noise.

use std::collections::BTreeSet;
use std::ops::Range;

use serde_yaml::{Mapping, Value};

/// What may be an identifier: this part of a rule's pattern, or else all that the rule hides.
pub(super) type IdPart = Option<Range<usize>>;

#[derive(Debug, Clone)]
pub(super) struct Idea {
    /// Rules that may each explain it, the narrowest first.
    pub(super) rungs: Vec<Mapping>,
    /// The members of the trial that it must leave alone.
    pub(super) spared: BTreeSet<usize>,
    /// For an order: a rule that leaves out the stretch in which items moved, and keeps the others in their places.
    pub(super) frame: Option<Mapping>,
    pub(super) id_parts: Vec<IdPart>,
}

impl Idea {
    pub(super) fn new(
        rungs: impl IntoIterator<Item = Mapping>,
        reason: &str,
        spared: BTreeSet<usize>,
    ) -> Self {
        let with_reason = |mut rule: Mapping| {
            rule.insert("reason".into(), reason.into());
            rule
        };
        Self {
            rungs: rungs.into_iter().map(with_reason).collect(),
            spared,
            frame: None,
            id_parts: Vec::new(),
        }
    }
}

pub(super) fn rule<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Mapping {
    fields.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

pub(super) fn one_or_list(texts: &[String]) -> Value {
    match texts {
        [only] => only.as_str().into(),
        _ => texts.iter().map(String::as_str).collect(),
    }
}
