//! Two artifacts and rules in, differences out.
//!
//! Whether two artifacts are equal is always decided in full. Only the explanation is bounded.

mod difference;
mod json;
mod number;
mod rewrite;
mod structure;
mod text;
mod tree;
mod value;

use std::borrow::Cow;

use bumpalo::Bump;

pub use difference::{Difference, Differences, Kind, Lines};
pub use rewrite::{Replacements, Rewrite};
pub use tree::{Entry, Tree, compare_entries};

/// How the bytes of an artifact are read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Lines of text, in which CRLF counts as LF.
    Text,
    /// Lines of text, line ends included.
    ExactText,
    Bytes,
    Json,
    /// JSON when both sides parse, else text.
    Auto,
}

/// The terms on which two artifacts are compared.
#[derive(Debug, Clone, Copy)]
pub struct Terms<'a> {
    pub format: Format,
    pub replacements: &'a Replacements,
    pub rewrites: &'a [Rewrite],
}

/// Why two artifacts could not be compared. This is never a match.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("legacy's output is not valid {format}: {cause}")]
    Unreadable { format: &'static str, cause: String },
    #[error("the pattern `{pattern}` could not be applied: {cause}")]
    Pattern { pattern: String, cause: String },
    #[error("{0}")]
    Limit(String),
    #[error("{0}")]
    Io(#[from] std::io::Error),
}

/// Compares two artifacts held in memory.
pub fn compare(legacy: &[u8], candidate: &[u8], terms: &Terms<'_>) -> Result<Differences, Error> {
    if terms.format == Format::Bytes {
        return Ok(text::compare_bytes(
            &terms.replacements.apply(legacy),
            &terms.replacements.apply(candidate),
        ));
    }
    let had_content = !legacy.is_empty() || !candidate.is_empty();
    let (legacy, candidate) = (normalise(legacy, terms)?, normalise(candidate, terms)?);
    let arena = Bump::new();
    let mut found = match terms.format {
        Format::Json | Format::Auto => {
            match (json::parse(&legacy, &arena), json::parse(&candidate, &arena)) {
                (Ok(legacy), Ok(candidate)) => structure::compare(&legacy, &candidate),
                _ if terms.format == Format::Auto => text::compare(&legacy, &candidate),
                (Err(cause), _) => {
                    return Err(Error::Unreadable { format: "JSON", cause: cause.to_string() });
                }
                (_, Err(cause)) => Differences::one(
                    Difference::new("$", Some(&legacy), Some(&candidate))
                        .with_note(format!("the candidate's output is not valid JSON: {cause}")),
                ),
            }
        }
        _ => text::compare(&legacy, &candidate),
    };
    let is_blank = |text: &[u8]| text.trim_ascii().is_empty();
    found.erased = had_content && !terms.rewrites.is_empty() && is_blank(&legacy) && is_blank(&candidate);
    Ok(found)
}

fn normalise<'a>(bytes: &'a [u8], terms: &Terms<'_>) -> Result<Cow<'a, [u8]>, Error> {
    let mut text = terms.replacements.apply(bytes);
    if terms.format != Format::ExactText
        && let Some(folded) = rewrite::replace_all(&text, b"\r\n", b"\n")
    {
        text = Cow::Owned(folded);
    }
    for rewrite in terms.rewrites {
        if let Some(rewritten) = rewrite.apply(&text)? {
            text = Cow::Owned(rewritten);
        }
    }
    Ok(text)
}
