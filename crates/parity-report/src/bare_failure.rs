//! What a report keeps of a case in which both sides did nothing but fail.

use std::collections::{BTreeSet, HashSet};

use deepsize::DeepSizeOf;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct BareFailure {
    /// The start of legacy's stderr.
    pub message: String,
    /// The words in it that are also in the case's arguments.
    pub arguments: BTreeSet<String>,
}

impl BareFailure {
    pub fn new(message: String, arguments: &str) -> Self {
        let given: HashSet<_> = Self::words(arguments).collect();
        let arguments =
            Self::words(&message).filter(|word| given.contains(word)).map(str::to_owned).collect();
        Self { message, arguments }
    }

    pub fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty())
    }
}
