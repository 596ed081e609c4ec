//! What causes need to know of a case's input: its size, and which words a program may have taken from it.

use parity_report::{CaseInput, CaseReport};

/// In bytes.
pub(super) fn size(case: &CaseReport) -> u64 {
    let shown = || texts(case).map(|text| text.len() as u64).sum();
    case.input.as_ref().and_then(|input| input.bytes).unwrap_or_else(shown)
}

pub(super) fn has_word(case: &CaseReport, word: &str) -> bool {
    let mut words = texts(case).flat_map(|text| text.split(|it: char| !it.is_alphabetic()));
    words.any(|other| other.eq_ignore_ascii_case(word))
}

/// Whether the input has it as a key, a column or an argument, and not only inside a sentence.
pub(super) fn has_name(case: &CaseReport, name: &str) -> bool {
    let is_apart = |next: Option<char>| next.is_none_or(|it| !it.is_alphanumeric() && it != '_');
    texts(case).any(|text| {
        text.match_indices(name).any(|(at, _)| {
            let around = [text[..at].chars().next_back(), text[at + name.len()..].chars().next()];
            around.into_iter().all(is_apart) && around != [Some(' '); 2]
        })
    })
}

fn texts(case: &CaseReport) -> impl Iterator<Item = &String> {
    case.input.iter().flat_map(|CaseInput { argv, env, stdin, files, later_runs, .. }| {
        argv.iter().chain(later_runs.iter().flatten()).chain(env.values()).chain([stdin]).chain(files)
    })
}
