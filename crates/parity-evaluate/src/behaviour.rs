//! A behaviour is how a side ended and the shape of what it produced, without the values.
//!
//! Each part of it has few possible forms, so varying an input at random soon gives no new ones.

use std::collections::BTreeSet;

use parity_config::scenario::Ending;
use parity_diff::Identity;
use parity_diff::nature::{is_complaint, is_usual_in_messages};

use crate::capture::{Capture, Change, RunResult};
use crate::responses;

/// How much of a stream is looked at.
const START_BYTES: usize = 4 << 10;
const MAX_MESSAGE_WORDS: usize = 4;

/// The same on every machine, so that shards can be counted together.
pub fn of(capture: &Capture) -> u64 {
    let has_changed = |kind: Change| capture.files.changes.values().any(|change| *change == kind);
    let changes = [Change::Created, Change::Changed, Change::Removed, Change::Attributes].map(has_changed);
    let effects = [how_many(capture.effects.requests.len()), u8::from(!capture.effects.processes.is_empty())];
    let of_runs = Identity::of(capture.runs.iter().map(of_run)).and(changes.map(u8::from)).and(effects);
    let changed = capture.tables.iter().filter(|(_, table)| table.has_changes);
    let Identity(digest) = changed.map(|(_, table)| &table.name).fold(of_runs, Identity::and);
    digest.into_iter().take(8).fold(0, |number, byte| number << 8 | u64::from(byte))
}

fn of_run(run: &RunResult) -> Identity {
    let [stdout, stderr] =
        [run.stdout(), run.stderr()].map(|it| &it.head()[..it.head().len().min(START_BYTES)]);
    let ending = Identity::of(run.exceeded.map(|it| it.to_string())).and(run.ending.to_string());
    if run.exceeded.is_some() || run.ending == Ending::TimedOut {
        // How far it got is a matter of chance.
        return ending;
    }
    if run.responses().size() > 0 {
        let statuses: BTreeSet<_> = responses::statuses(run).collect();
        return ending.and(Identity::of(statuses.into_iter().map(u16::to_be_bytes)));
    }
    // Some programs complain on stdout.
    let complaints = if stderr.is_empty() && run.ending != Ending::Exited(0) { stdout } else { stderr };
    ending.and(shape(stdout)).and([u8::from(stderr.is_empty())]).and(message(complaints))
}

/// How it begins, roughly how many lines it has, and which sorts of token are in them.
fn shape(output: &[u8]) -> [u8; 3] {
    if output.contains(&0) {
        return [u8::MAX; 3];
    }
    let opening = output.trim_ascii_start().first().filter(|byte| b"{[\"<".contains(byte));
    let lines = output.split_inclusive(|byte| *byte == b'\n').count();
    // A path is one token, whatever digits the name of a temporary folder has.
    let is_in_token = |byte: &u8| byte.is_ascii_alphanumeric() || b"-._/".contains(byte);
    let sorts = output.split(|byte| !is_in_token(byte)).fold(0, |sorts, token| sorts | sort_of(token));
    [opening.copied().unwrap_or_default(), how_many(lines), sorts | u8::from(!output.is_ascii()) << 4]
}

/// One bit each for a word, a whole number, a fraction and a negative number.
fn sort_of(token: &[u8]) -> u8 {
    if token.iter().any(u8::is_ascii_alphabetic) {
        1
    } else if !token.last().is_some_and(u8::is_ascii_digit) {
        0
    } else if token.starts_with(b"-") {
        1 << 1
    } else if token.contains(&b'.') {
        1 << 2
    } else {
        1 << 3
    }
}

/// None, one, a few or many.
fn how_many(count: usize) -> u8 {
    match count {
        0 => 0,
        1 => 1,
        2..10 => 2,
        _ => 3,
    }
}

/// The first words of a complaint that are known to be a message's own. Any other may repeat the input.
fn message(stream: &[u8]) -> String {
    let text = String::from_utf8_lossy(stream);
    // What is indented quotes code or input, as in a traceback.
    let mut messages = text.lines().filter(|line| !line.starts_with([' ', '\t'])).map(own_words);
    messages.find(|words| words.iter().any(|word| complains(word))).map_or_else(String::new, |words| {
        words[..words.len().min(MAX_MESSAGE_WORDS)].join(" ").to_ascii_lowercase()
    })
}

/// Leaves out what is quoted, since that is a value.
fn own_words(line: &str) -> Vec<&str> {
    let unquoted = line.split(['"', '`']).step_by(2).flat_map(str::split_whitespace);
    let words = unquoted.map(|word| word.trim_end_matches([':', ',', ';', '.', '!']));
    words.filter(|word| complains(word) || word.len() > 2 && is_usual_in_messages(word)).collect()
}

fn complains(word: &str) -> bool {
    let is_exception = word.ends_with("Error") || word.ends_with("Exception");
    is_complaint(word) || is_exception && word.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'.')
}
