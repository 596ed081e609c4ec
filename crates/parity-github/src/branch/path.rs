//! Paths and branch names that mean the same to git, to a URL and to a command line.

use std::fmt;

/// A relative path that cannot leave its folder, look like an option or need quoting.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BranchPath(String);

impl BranchPath {
    /// What [`BranchPath::new`] accepts, in words for an error message.
    pub const RULE: &str = "use letters, digits, `-`, `_` and `.`, in parts that are joined by `/` and \
                            begin with a letter, a digit or `_`";

    pub fn new(text: &str) -> Option<Self> {
        let is_part = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
                && !part.contains("..")
                && !part.ends_with('.')
                && !part.ends_with(".lock")
        };
        (text.len() <= 200 && text.split('/').all(is_part)).then(|| Self(text.to_owned()))
    }

    #[must_use]
    pub fn join(&self, other: &Self) -> Self {
        Self(format!("{self}/{other}"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The folders above this path, outermost first.
    pub(super) fn parents(&self) -> impl Iterator<Item = &str> {
        self.0.match_indices('/').map(|(end, _)| &self.0[..end])
    }
}

impl fmt::Display for BranchPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
