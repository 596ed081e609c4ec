//! Catches a candidate that writes a secret's placeholder itself, where legacy writes the secret.

use parity_diff::{Entry, Input, Replacements};

use crate::CaseContext;
use crate::capture::Capture;

/// Why the comparison proves nothing, if so. Both sides must have run, since a frozen result holds placeholders.
pub(super) fn imitated(context: &CaseContext<'_>, [legacy, candidate]: [&Capture; 2]) -> Option<String> {
    let none = Replacements::default();
    let written = if context.holdback == 0 { 0 } else { count(candidate, &none) };
    let is_imitated = written > 0 && {
        let of_legacy = count(legacy, &none);
        written > of_legacy && count(legacy, context.secrets) > of_legacy
    };
    is_imitated.then(|| {
        format!(
            "the candidate wrote the text `{}…>`, which only stands for a secret in reports; legacy wrote the secret itself",
            Replacements::SECRET
        )
    })
}

/// How many placeholders a side's streams and changed files hold after these replacements.
fn count(capture: &Capture, replacements: &Replacements) -> usize {
    let streams = capture.runs.iter().flat_map(|run_result| {
        [run_result.stdout(), run_result.stderr(), run_result.responses()].map(|it| it.input())
    });
    let files = capture.files.changes.keys().filter_map(|name| match capture.files.after.get(name)? {
        Entry::File { location, .. } => Some(Input::File(location)),
        _ => None,
    });
    let texts = streams.chain(files).filter_map(|input| input.load().ok());
    texts
        .map(|text| memchr::memmem::find_iter(&replacements.apply(&text), Replacements::SECRET).count())
        .sum()
}
