//! Guesses whether confinement, and not the case, decided what a program did.
//!
//! Two sides that were stopped alike would match. Not every refusal is seen, as in a container, so
//! this also goes by the words in which programs report one.

use parity_config::scenario::{Ending, Expect};
use parity_diff::assertion::Assertion;
use parity_report::Which;

/// A refused connection reads as one of these too.
const OF_FILES: [&str; 11] = [
    "attempt to write a readonly database",
    "unable to open database file",
    "permission denied",
    "permissiondenied",
    "permissionerror",
    "operation not permitted",
    "read-only file system",
    "accessdeniedexception",
    "eacces",
    "eperm",
    "erofs",
];
const OF_THE_NETWORK: [&str; 18] = [
    "connection refused",
    "connectionrefused",
    "econnrefused",
    "network is unreachable",
    "enetunreach",
    "temporary failure in name resolution",
    "name or service not known",
    "could not resolve",
    "unable to resolve",
    "bad address '",
    "no such host",
    "unknownhostexception",
    "eai_again",
    "enotfound",
    "failed to connect",
    "couldn't connect",
    // How a datagram is refused after its `connect`.
    "destination address required",
    "edestaddrreq",
];

const OF_A_FULL_DISK: [&str; 4] =
    ["no space left on device", "disk quota exceeded", "database or disk is full", "enospc"];

/// One run of a confined side.
pub(crate) struct Confined<'a> {
    pub(crate) guards_files: bool,
    pub(crate) guards_network: bool,
    pub(crate) ending: &'a Ending,
    /// What it printed, or the start and the end of that.
    pub(crate) output: &'a [&'a [u8]],
    /// The connections that are known to have been refused.
    pub(crate) refused: &'a [String],
}

impl Confined<'_> {
    /// The sign that it was stopped, unless `expect` says that the case is about that.
    pub(crate) fn sign(&self, expect: &Expect) -> Option<String> {
        if expect.denied {
            return None;
        }
        let of_files = if self.guards_files || self.guards_network { &OF_FILES[..] } else { &[] };
        let phrases: Vec<_> = [of_files, if self.guards_network { &OF_THE_NETWORK } else { &[] }].concat();
        let (unexpected, has_expected) = search(self.output, &phrases, expect);
        // Programs log to sockets and send statistics as a matter of course, and do as well without.
        let has_failed = *self.ending != Ending::Exited(0);
        let matters =
            |request: &&String| has_failed || request.starts_with("tcp ") || request.ends_with(":53");
        let refused = if has_expected { None } else { self.refused.iter().find(matters) };
        unexpected.or_else(|| refused.map(|refused| format!("was refused `{refused}`")))
    }
}

/// Whether `expect` says that the case is about a file that may not be written.
pub(crate) fn is_expected(output: &[&[u8]], expect: &Expect) -> bool {
    expect.denied || search(output, &OF_FILES, expect).1
}

/// The reason for the error that a `sign` from the side that is the truth makes of its case.
pub(crate) fn reason(which: Which, sign: &str) -> String {
    format!(
        "{which} {sign}, so confinement may have stopped it; `allow` what it needs, or write `expect: {{denied: true}}` if the case is about that"
    )
}

/// A program may have cleaned up since, so that the disk no longer looks full.
pub(crate) fn full_disk(which: Which, output: &[&[u8]], expect: &Expect) -> Option<String> {
    if expect.denied {
        return None;
    }
    let sign = search(output, &OF_A_FULL_DISK, expect).0?;
    Some(format!(
        "{which} {sign}, so the disk may be full; free some space, or write `expect: {{denied: true}}` if \
         the case is about that"
    ))
}

/// The first line with one of the phrases that no assertion asks for, and whether any is asked for.
fn search(output: &[&[u8]], phrases: &[&str], expect: &Expect) -> (Option<String>, bool) {
    let mut has_expected = false;
    for text in output.iter().map(|bytes| String::from_utf8_lossy(bytes)) {
        let lower = text.to_ascii_lowercase();
        if !phrases.iter().any(|phrase| lower.contains(phrase)) {
            continue;
        }
        for (line, lower) in text.lines().zip(lower.lines()) {
            let found: Vec<_> = phrases.iter().filter(|phrase| has_word(lower, phrase)).collect();
            if found.iter().any(|phrase| asks_for(expect, phrase, line)) {
                has_expected = true;
            } else if !found.is_empty() {
                return (Some(format!("printed `{:.200}`", line.trim().replace('`', "'"))), has_expected);
            }
        }
    }
    (None, has_expected)
}

/// `eperm` also stands inside `deepermost`. The `m` that ends a colour code is no letter.
fn has_word(text: &str, phrase: &str) -> bool {
    let is_short = phrase.len() <= "enotfound".len();
    text.match_indices(phrase).any(|(at, _)| {
        let before = &text[..at];
        let follows_colour = before
            .strip_suffix('m')
            .is_some_and(|code| code.ends_with(|it: char| it.is_ascii_digit() || it == '['));
        !is_short
            || !((before.ends_with(char::is_alphabetic) && !follows_colour)
                || text[at + phrase.len()..].starts_with(char::is_alphabetic))
    })
}

/// One expected refusal does not excuse another.
fn asks_for(expect: &Expect, phrase: &str, line: &str) -> bool {
    let names_phrase = |text: &str| text.to_ascii_lowercase().contains(phrase);
    expect.checks.iter().flat_map(|check| &check.assertions).any(|assertion| match assertion {
        Assertion::Contains(text) => text.lines().any(|part| names_phrase(part) && line.contains(part)),
        Assertion::Line(pattern, text) => names_phrase(text) && pattern.is_in(line.as_bytes()),
        _ => false,
    })
}
