//! A layer's `explore`.

use std::time::Duration;

use parity_files::Diagnostic;

use super::self_check::between;
use crate::keys::{Form, YamlKey, form, key};
use crate::values;
use crate::yaml::{Fields, Node};

const KEYS: &[YamlKey] = &[
    key("for", form::duration, "How long to search. The default is 60 seconds, unless `tries` is given."),
    key("tries", form::whole, "How many inputs to try."),
    key("seed", form::whole, "The random seed that chooses the inputs. By default, each run has a new one."),
];
const DEFAULT_DURATION: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ExploreSettings {
    pub duration: Option<Duration>,
    pub tries: Option<u64>,
    pub seed: Option<u32>,
}

impl ExploreSettings {
    pub(super) fn form() -> Form {
        form::map(KEYS)
    }

    pub(super) fn read(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        let fields = Fields::of(node, what, KEYS)?;
        let seed = fields.optional("seed", |node, what| between(node, what, 0, u32::MAX.into()))?;
        Ok(Self {
            duration: fields.optional("for", values::duration)?,
            tries: fields.optional("tries", values::positive)?,
            seed: seed.map(|seed| seed as u32),
        })
    }

    /// Reads a time as `for` does.
    pub fn parse_duration(text: &str) -> Result<Duration, Diagnostic> {
        values::duration(&Node::of_text(text.to_owned()), "it")
    }

    /// `None` when only the number of tries ends the search.
    pub fn time_limit(&self) -> Option<Duration> {
        self.duration.or(self.tries.is_none().then_some(DEFAULT_DURATION))
    }

    /// Whether it searches at least as long as `other`, and is no more predictable.
    pub fn covers(&self, other: &Self) -> bool {
        self.time_limit().is_none_or(|own| other.time_limit().is_some_and(|other| own >= other))
            && self.tries.is_none_or(|own| other.tries.is_some_and(|other| own >= other))
            && (self.seed.is_none() || self.seed == other.seed)
    }
}
