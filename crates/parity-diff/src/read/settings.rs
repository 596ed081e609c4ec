//! The settings of the formats that hold other formats.

use std::path::Path;

use globset::{Glob, GlobMatcher};

use super::Format;

/// The format of those members of an archive whose names fit a glob.
#[derive(Debug)]
pub struct MemberFormat {
    pub(super) names: GlobMatcher,
    pub(super) format: Format,
}

impl MemberFormat {
    pub fn new(names: &Glob, format: Format) -> Self {
        Self { names: names.compile_matcher(), format }
    }

    /// The first that fits wins.
    pub(crate) fn of(all: &[Self], name: &Path) -> Option<Format> {
        all.iter().find(|it| it.names.is_match(name)).map(|it| it.format)
    }
}

impl PartialEq for MemberFormat {
    fn eq(&self, other: &Self) -> bool {
        (self.names.glob(), self.format) == (other.names.glob(), other.format)
    }
}

impl Eq for MemberFormat {}

/// A program of the user's, and the format of what it prints for a file.
#[derive(Debug, PartialEq, Eq)]
pub struct Conversion {
    pub command: Vec<String>,
    pub format: Format,
}
