//! One of the two sides, as an index into pairs.

use std::fmt;
use std::ops::{Index, IndexMut};

use deepsize::DeepSizeOf;
use serde::{Deserialize, Serialize};

/// One of the two sides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Which {
    Legacy,
    Candidate,
}

impl Which {
    pub const BOTH: [Self; 2] = [Self::Legacy, Self::Candidate];

    /// As a key or a flag spells it.
    pub fn key(self) -> &'static str {
        ["legacy", "candidate"][self]
    }

    #[must_use]
    pub fn other(self) -> Self {
        [Self::Candidate, Self::Legacy][self]
    }
}

/// As a sentence has it.
impl fmt::Display for Which {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["legacy", "the candidate"][*self])
    }
}

impl<T> Index<Which> for [T; 2] {
    type Output = T;

    fn index(&self, which: Which) -> &T {
        &self[which as usize]
    }
}

impl<T> IndexMut<Which> for [T; 2] {
    fn index_mut(&mut self, which: Which) -> &mut T {
        &mut self[which as usize]
    }
}
