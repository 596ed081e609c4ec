//! One difference.

use crate::nature::Nature;
use crate::{Identity, Pictures};

/// How many bytes of each value are kept.
const MAX_VALUE_BYTES: usize = 4096;
/// How much of what the values share is kept before the first byte that differs.
const LEAD_IN_BYTES: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Only legacy has it.
    Missing,
    /// Only the candidate has it.
    Extra,
    Changed,
}

impl Kind {
    pub(crate) fn of(in_legacy: bool, in_candidate: bool) -> Self {
        match (in_legacy, in_candidate) {
            (true, true) => Self::Changed,
            (true, false) => Self::Missing,
            (false, _) => Self::Extra,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Difference {
    /// The file, when the artifact is a folder.
    pub file: Option<String>,
    /// The member, when it is an archive.
    pub member: Option<String>,
    /// A JSONPath.
    pub path: String,
    /// The same with records named by their keys, if it leads through any.
    pub named_path: Option<String>,
    pub kind: Kind,
    pub legacy: Option<Vec<u8>>,
    pub candidate: Option<Vec<u8>>,
    /// Whether the values are excerpts.
    pub truncated: bool,
    pub lines: Option<Lines>,
    /// The first places in which two texts differ, where the difference is of the whole of each.
    pub hunks: Vec<Hunk>,
    pub hunks_omitted: usize,
    pub note: Option<String>,
    pub pictures: Option<Box<Pictures>>,
    pub nature: Option<Nature>,
    /// Whether it is only listed, and does not block.
    pub for_review: bool,
    /// Of its place and its whole values. The file's name is no part of it.
    pub identity: Identity,
}

/// Where differing lines stand, counted from 1, and the shared lines around them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Lines {
    pub legacy: usize,
    pub candidate: usize,
    pub before: String,
    pub after: String,
}

/// A run of lines that differ. A side that has none there is `None`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hunk {
    pub legacy: Option<String>,
    pub candidate: Option<String>,
    pub truncated: bool,
    pub lines: Lines,
}

impl Difference {
    /// Long values are cut to the part around the first byte that differs.
    pub fn new(path: impl Into<String>, legacy: Option<&[u8]>, candidate: Option<&[u8]>) -> Self {
        let shared = legacy.zip(candidate).map_or(0, |(legacy, candidate)| shared_prefix(legacy, candidate));
        let truncated = [legacy, candidate].into_iter().flatten().any(|value| value.len() > MAX_VALUE_BYTES);
        let start = if truncated { shared.saturating_sub(LEAD_IN_BYTES) } else { 0 };
        let keep = |value: &[u8]| excerpt(value, start, MAX_VALUE_BYTES).to_vec();
        let path = path.into();
        Self {
            file: None,
            member: None,
            identity: Identity::of_pair(path.as_bytes(), [legacy, candidate]),
            path,
            named_path: None,
            kind: Kind::of(legacy.is_some(), candidate.is_some()),
            legacy: legacy.map(keep),
            candidate: candidate.map(keep),
            truncated,
            lines: None,
            hunks: Vec::new(),
            hunks_omitted: 0,
            note: None,
            pictures: None,
            nature: None,
            for_review: false,
        }
    }

    #[must_use]
    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    #[must_use]
    pub(crate) fn of_nature(self, nature: Nature) -> Self {
        Self { nature: Some(nature), ..self }
    }
}

pub(crate) fn shared_prefix(left: &[u8], right: &[u8]) -> usize {
    left.iter().zip(right).take_while(|(left, right)| left == right).count()
}

/// About `length` bytes from `start`, moved so as not to split a UTF-8 character.
pub(crate) fn excerpt(bytes: &[u8], start: usize, length: usize) -> &[u8] {
    let boundary = |at: usize| {
        let at = at.min(bytes.len());
        let begins_character = |at: &usize| *at == 0 || bytes.get(*at).is_none_or(|byte| byte & 0xC0 != 0x80);
        (at.saturating_sub(3)..=at).rev().find(begins_character).unwrap_or(at)
    };
    &bytes[boundary(start)..boundary(start + length)]
}
