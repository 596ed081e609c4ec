//! Who answers for a rule or a known gap, and until when.

use deepsize::DeepSizeOf;
use serde::{Deserialize, Serialize};

use super::is_default;

/// Who answers for a rule or a known gap, and until when.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Ownership {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    /// The last day on which it holds, in UTC.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires: Option<String>,
    /// Whether that day had passed when the run began.
    #[serde(default, skip_serializing_if = "is_default")]
    pub expired: bool,
}

impl Ownership {
    /// `today` is a date as `expires` has it.
    #[must_use]
    pub fn on(&self, today: &str) -> Self {
        Self { expired: self.expires.as_deref().is_some_and(|last_day| last_day < today), ..self.clone() }
    }

    pub fn outlasts(&self, other: &Self) -> bool {
        other.expires.as_ref().is_some_and(|end| self.expires.as_ref().is_none_or(|own| own > end))
    }

    /// The last day, if it has passed.
    pub fn expired_on(&self) -> Option<&str> {
        if self.expired { self.expires.as_deref() } else { None }
    }
}
