//! What a report says about one difference.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use deepsize::DeepSizeOf;
use parity_diff::Identity;
use parity_diff::assertion::Violation;
use serde::{Deserialize, Serialize};

use super::{Change, is_default};

const ASSERTION_PREFIX: &str = "expect:";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Difference {
    /// A target as `compare` spells it, with the path of one file where files pair by name, and then that of an
    /// archive's member. After
    /// `expect:`, it is what an assertion found, on the side that has a value. In a case with several
    /// runs, `#2` after a stream or an exit code means the second.
    pub target: String,
    /// A JSONPath into the target. `$` is the whole target, and the path of every difference in text.
    pub path: String,
    /// The same place with records named by their keys, as in `$[?@.id==7].total`, if it leads through any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub named_path: Option<String>,
    /// The request whose response it lies in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<Box<HttpRequest>>,
    pub kind: DifferenceKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub legacy: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub candidate: Option<String>,
    /// How both values are written, when either is not UTF-8.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encoding: Option<Encoding>,
    /// Whether the values are excerpts, taken around the first byte that differs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub truncated: bool,
    /// Present when the values are lines of text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lines: Option<Lines>,
    /// The first places in which two texts differ, where the difference is of the whole of each: a long
    /// string in structured data, or text that is compared as bytes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hunks: Vec<Hunk>,
    /// In how many more places they differ.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hunks_omitted: usize,
    /// The difference in words, where it lies in a conversation with a model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// What the values alone do not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Present when two images differ.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pictures: Option<Box<Pictures>>,
    /// What sort of change it is, such as `key-order` or `number`. It serves only to find its cause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nature: Option<String>,
    /// Whether `extra: review` lists it without failing the case.
    #[serde(default, skip_serializing_if = "is_default")]
    pub review: bool,
    /// Of its place and its whole values, however much of them is shown. Left out when no waiver can
    /// excuse it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// Whether a waiver lets it through.
    #[serde(default, skip_serializing_if = "is_default")]
    pub waived: bool,
    /// The `id` of one of the report's `groups`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// How it stands to the base.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub change: Option<Change>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct HttpRequest {
    /// Its method and its path, as the case has them.
    pub name: String,
    /// A command that sends it to a server which was started by hand.
    pub curl: String,
    /// Of legacy's response, or of the candidate's where it ran alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
}

/// Each is a small PNG in base64.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Pictures {
    pub legacy: String,
    pub candidate: String,
    /// Legacy's in pale grey, with each place that differs in red.
    pub difference: String,
}

impl Difference {
    /// How a note begins that only says which of several targets on one file found it.
    pub const FOUND_BY: &str = "compared as ";

    pub fn of(target: &str, found: &parity_diff::Difference) -> Self {
        let kind = match found.kind {
            parity_diff::Kind::Missing => DifferenceKind::Missing,
            parity_diff::Kind::Extra => DifferenceKind::Extra,
            parity_diff::Kind::Changed => DifferenceKind::Changed,
        };
        let hunk = |parity_diff::Hunk { legacy, candidate, truncated, lines }| Hunk {
            legacy,
            candidate,
            truncated,
            lines: Lines::of(lines),
        };
        let (path, note) = (found.path.clone(), found.note.clone());
        Self {
            target: found.member.as_ref().map_or(target.to_owned(), |member| format!("{target}/{member}")),
            path,
            pictures: found.pictures.as_deref().map(
                |parity_diff::Pictures { legacy, candidate, difference }| {
                    let [legacy, candidate, difference] =
                        [legacy, candidate, difference].map(|png| BASE64_STANDARD.encode(png));
                    Box::new(Pictures { legacy, candidate, difference })
                },
            ),
            kind,
            truncated: found.truncated,
            named_path: found.named_path.clone(),
            lines: found.lines.clone().map(Lines::of),
            hunks: found.hunks.iter().cloned().map(hunk).collect(),
            hunks_omitted: found.hunks_omitted,
            note,
            nature: found.nature.map(|nature| nature.name().to_owned()),
            review: found.for_review,
            ..Self::default()
        }
        .with_values(found.legacy.as_deref(), found.candidate.as_deref())
    }

    /// An assertion about `source` that `who` missed. The caller adds what was found, on that side.
    pub fn unmet(source: &str, who: &str, violation: &Violation) -> Self {
        Self {
            target: format!("{ASSERTION_PREFIX}{source}"),
            path: violation.path.clone(),
            note: Some(format!("{who} {}", violation.message)),
            ..Self::default()
        }
    }

    /// Stands for all the blocking differences of a case that have no digest of their own.
    pub fn unlisted() -> Self {
        Self {
            target: "(the differences that are not listed)".to_owned(),
            path: "$".to_owned(),
            ..Self::default()
        }
    }

    /// One that repeats gets a digest of its own, so that a waiver covers one occurrence.
    #[must_use]
    pub fn identified(self, identity: Identity, earlier: &mut Occurrences) -> Self {
        let first = identity.and(parity_diff::shown::in_digest(&self.target));
        let own = earlier.0.entry(first).and_modify(|last| *last = last.and("again")).or_insert(first);
        Self { digest: Some(hex::encode(&own.0[..DIGEST_DIGITS / 2])), ..self }
    }

    /// One whose values were left out shows nothing, however small it is, so it counts as the largest.
    pub fn size_as_example(&self) -> usize {
        let sizes = [&self.legacy, &self.candidate].into_iter().flatten().map(String::len);
        Some(sizes.sum()).filter(|sum| *sum > 0).unwrap_or(usize::MAX)
    }

    pub fn is_unmet_assertion(&self) -> bool {
        self.target.starts_with(ASSERTION_PREFIX)
    }

    /// Stores both values, as hexadecimal when either is not UTF-8.
    pub fn with_values(self, legacy: Option<&[u8]>, candidate: Option<&[u8]>) -> Self {
        let is_text = [legacy, candidate].into_iter().flatten().all(|value| str::from_utf8(value).is_ok());
        let write = |value: &[u8]| {
            if is_text { String::from_utf8_lossy(value).into_owned() } else { hex::encode(value) }
        };
        let encoding = (!is_text).then_some(Encoding::Hex);
        Self { legacy: legacy.map(write), candidate: candidate.map(write), encoding, ..self }
    }

    /// Legacy's and the candidate's values as the programs wrote them.
    pub fn values(&self) -> [Option<Vec<u8>>; 2] {
        [&self.legacy, &self.candidate].map(|value| {
            let value = value.as_ref()?;
            let decoded = self.encoding.and_then(|Encoding::Hex| hex::decode(value).ok());
            Some(decoded.unwrap_or_else(|| value.clone().into_bytes()))
        })
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum DifferenceKind {
    /// Only legacy has it.
    Missing,
    /// Only the candidate has it.
    Extra,
    #[default]
    #[serde(other)]
    Changed,
}

impl DifferenceKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::Extra => "extra",
            Self::Changed => "changed",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    /// Two lower-case hexadecimal digits for each byte.
    Hex,
}

/// Blocking differences of one target for which the report has only the digests.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct OmittedDifferences {
    pub target: String,
    /// Whether waivers let them through.
    #[serde(default, skip_serializing_if = "is_default")]
    pub waived: bool,
    /// The `id` of one of the report's `groups`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    pub digests: Vec<String>,
}

/// The differences that have been given a digest so far, each with the identity of its last repetition.
#[derive(Debug, Default)]
pub struct Occurrences(HashMap<Identity, Identity>);

/// How many hexadecimal digits a difference's digest has.
pub const DIGEST_DIGITS: usize = 32;

/// Where differing lines stand in each side's text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Lines {
    /// The first line, counted from 1.
    pub legacy: usize,
    pub candidate: usize,
    /// The lines just before, which both sides share.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub before: String,
    /// The lines just after, which both sides share.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub after: String,
}

impl Lines {
    fn of(parity_diff::Lines { legacy, candidate, before, after }: parity_diff::Lines) -> Self {
        Self { legacy, candidate, before, after }
    }
}

/// A run of lines that differ. A side that has none there is left out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, DeepSizeOf)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Hunk {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub legacy: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub candidate: Option<String>,
    /// Whether those are excerpts, taken around the first byte that differs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub truncated: bool,
    pub lines: Lines,
}
