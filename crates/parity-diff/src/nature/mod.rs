//! Tells what sort of change a difference is, so that like ones can be grouped. It never bears on
//! whether two artifacts are equal, or on an identity.

mod hunks;
mod json;
mod kinds;
mod message;
mod text;
mod tokens;
mod tree;

pub(crate) use hunks::of_hunks;
pub use kinds::Nature;
pub use message::{is_complaint, is_usual_in_messages};

/// Of both sides together. Larger texts are not looked into.
const MAX_BYTES: usize = 4 << 20;

/// Of two unequal texts, or runs of lines.
pub fn of_texts(legacy: &[u8], candidate: &[u8]) -> Nature {
    let is_binary = |bytes: &[u8]| memchr::memchr(0, bytes).is_some() && str::from_utf8(bytes).is_err();
    if legacy.len() + candidate.len() > MAX_BYTES {
        Nature::Text
    } else if is_binary(legacy) || is_binary(candidate) {
        Nature::Binary
    } else {
        let findings = json::findings([legacy, candidate]).unwrap_or_default();
        findings.iter().map(|it| it.nature).max().unwrap_or_else(|| text::of(legacy, candidate))
    }
}

/// Of the values, written as JSON, that two documents have at `path`.
pub fn of_values(path: &str, values: [Option<&[u8]>; 2]) -> Nature {
    let is_item = path.ends_with(']') && !path.ends_with("']");
    match values {
        [Some(legacy), Some(candidate)] => of_texts(legacy, candidate),
        [Some(_), None] if is_item => Nature::MissingItem,
        [Some(_), None] => Nature::MissingField,
        _ if is_item => Nature::ExtraItem,
        _ => Nature::ExtraField,
    }
}

/// Of two unequal artifacts, each taken as a whole.
pub(crate) fn of_artifacts(legacy: &[u8], candidate: &[u8]) -> Nature {
    match (legacy, candidate) {
        (_, []) => Nature::OnlyLegacyWrites,
        ([], _) => Nature::OnlyCandidateWrites,
        _ => of_texts(legacy, candidate),
    }
}
