//! Guesses whether confinement, and not the case, decided what a program did.
//!
//! Two sides that were stopped alike would match. The kernel does not say which writes it refused,
//! so this goes by the words in which programs report that.

use parity_diff::assertion::Assertion;
use parity_model::Which;
use parity_model::scenario::{Ending, Expect};

/// A refused connection reads as one of these too.
const OF_FILES: [&str; 9] = [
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
const OF_THE_NETWORK: [&str; 16] = [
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
];

/// One run of a confined side.
pub struct Confined<'a> {
    pub guards_files: bool,
    pub guards_network: bool,
    pub ending: &'a Ending,
    /// What it printed, or the start and the end of that.
    pub output: &'a [&'a [u8]],
    /// The connections that are known to have been refused.
    pub refused: &'a [String],
}

impl Confined<'_> {
    /// The sign that it was stopped, unless `expect` says that the case is about that.
    pub fn sign(&self, expect: &Expect) -> Option<String> {
        if expect.denied {
            return None;
        }
        let of_files = OF_FILES.iter().filter(|_| self.guards_files || self.guards_network);
        let phrases: Vec<_> = of_files.chain(OF_THE_NETWORK.iter().filter(|_| self.guards_network)).collect();
        let mut is_expected = false;
        for output in self.output {
            let text = String::from_utf8_lossy(output);
            let lower = text.to_ascii_lowercase();
            if !phrases.iter().any(|phrase| lower.contains(**phrase)) {
                continue;
            }
            for (line, lower) in text.lines().zip(lower.lines()) {
                let found: Vec<_> = phrases.iter().filter(|phrase| has_word(lower, phrase)).collect();
                if found.iter().any(|phrase| asks_for(expect, phrase)) {
                    is_expected = true;
                } else if !found.is_empty() {
                    return Some(format!("printed `{:.200}`", line.trim().replace('`', "'")));
                }
            }
        }
        let refused = self.refused.first().filter(|_| !is_expected && *self.ending != Ending::Exited(0))?;
        Some(format!("was refused `{refused}`, and ended with {}", self.ending))
    }
}

/// The reason for the error that a `sign` from the side that is the truth makes of its case.
pub fn reason(which: Which, sign: &str) -> String {
    format!(
        "{which} {sign}, so confinement may have stopped it; `allow` what it needs, or write `expect: {{denied: true}}` if the case is about that"
    )
}

/// `eperm` also stands inside `deepermost`.
fn has_word(text: &str, phrase: &str) -> bool {
    let is_short = phrase.len() <= "enotfound".len();
    text.match_indices(phrase).any(|(at, _)| {
        !is_short
            || !(text[..at].ends_with(char::is_alphabetic)
                || text[at + phrase.len()..].starts_with(char::is_alphabetic))
    })
}

fn asks_for(expect: &Expect, phrase: &str) -> bool {
    expect.checks.iter().flat_map(|check| &check.assertions).any(|assertion| match assertion {
        Assertion::Contains(text) | Assertion::Line(_, text) => text.to_ascii_lowercase().contains(phrase),
        _ => false,
    })
}
