//! The waivers file.

use serde_json::Value;

use super::forms::*;

pub(super) fn file() -> Value {
    let [owner, expires] = upkeep();
    let waiver = map([
        ("case!", text(), "The id of the case."),
        ("digest!", text(), "Of the one difference that it covers. `parity accept` writes it."),
        ("reason!", text(), "Why the difference is accepted."),
        ("class!", choice(["intended", "legacy-bug", "to-do"]), "`to-do` holds back the cutover."),
        owner,
        expires,
        ("target", text(), "What differs. It is for the reviewer, and never matched."),
        ("path", text(), "Where it differs. It is for the reviewer, and never matched."),
        ("legacy", anything(), "Legacy's value. It is for the reviewer, and never matched."),
        ("candidate", anything(), "The candidate's value. It is for the reviewer, and never matched."),
    ]);
    or_null(top([
        ("version!", version(), "The version of this format."),
        ("waivers", list(waiver), "Each lets one exact difference through."),
    ]))
}
