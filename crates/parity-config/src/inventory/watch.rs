//! What the pull-request rule is given: the paths that it watches, and what git says of a change.

use std::path::Path;

use globset::GlobMatcher;

use super::Feature;

#[derive(Debug, Clone, Default)]
pub struct Watch {
    pub globs: Vec<GlobMatcher>,
    /// Whether leaving the inventory alone fails the gate.
    pub required: bool,
}

impl Watch {
    /// A folder stands for all that is in it.
    pub fn covers(&self, file: &str) -> bool {
        let mut places = Path::new(file).ancestors().filter(|place| !place.as_os_str().is_empty());
        places.any(|place| self.globs.iter().any(|glob| glob.is_match(place)))
    }
}

/// How the work tree differs from a base commit.
#[derive(Debug, Clone)]
pub struct History {
    pub base: String,
    /// Relative to the project root.
    pub changed: Vec<String>,
    /// The inventory's rows at the base, as far as they can be read.
    pub features: Vec<Feature>,
    /// Whether some of them cannot.
    pub is_damaged: bool,
}
