//! Finds the file and line of a failure in its message.

use parity_report::{SourceLine, TestResult, TestStatus};

/// How far into a message a place is looked for.
const MAX_WORDS: usize = 5000;
const FOREIGN: [&str; 4] = ["node_modules/", "site-packages/", "/rustc/", "/.cargo/"];

pub(super) fn locate(test: &mut TestResult) {
    if test.status != TestStatus::Failed {
        return;
    }
    let words = test.message.split(|it: char| it.is_whitespace() || "()[]'\"`,".contains(it));
    let frames = test.message.lines().take(MAX_WORDS).filter_map(dotnet_frame);
    let places: Vec<_> = frames.chain(words.take(MAX_WORDS).filter_map(place)).collect();
    // A stack trace begins in the assertion library, so the test's own file is preferred.
    let is_own = |place: &&SourceLine| {
        let name = place.file.rsplit(['/', '\\']).next().unwrap_or_default();
        let stem = name.split('.').next().unwrap_or_default();
        test.file.ends_with(name)
            || test.classname.split(['.', ':', '/', '$', '+', '(']).any(|part| part == stem)
    };
    let defined =
        test.line.filter(|_| !test.file.is_empty()).map(|line| SourceLine { file: test.file.clone(), line });
    test.failed_at = places.iter().find(is_own).cloned().or(defined).or_else(|| places.into_iter().next());
}

/// Reads `path.ext:12`, with anything after it.
fn place(word: &str) -> Option<SourceLine> {
    let word = word.strip_prefix("file://").unwrap_or(word);
    let is_number = |at: usize| word[at + 1..].starts_with(|it: char| it.is_ascii_digit());
    let (colon, _) = word.match_indices(':').find(|(at, _)| is_number(*at))?;
    let (file, rest) = (&word[..colon], &word[colon + 1..]);
    let (_, extension) = file.rsplit_once('.')?;
    let is_source = (1..=6).contains(&extension.len())
        && extension.chars().all(|it| it.is_ascii_alphabetic())
        && !file.contains("://")
        && !FOREIGN.iter().any(|part| file.contains(part));
    let line = rest.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()?;
    is_source.then(|| SourceLine { file: file.to_owned(), line })
}

/// Reads `at Shop.Cart.Add() in /src/Cart.cs:line 12`, whose words are in the machine's language.
fn dotnet_frame(frame: &str) -> Option<SourceLine> {
    let (call, end) = frame.trim_end().trim_end_matches('.').rsplit_once(':')?;
    let (_, number) = end.split_once(' ').filter(|(word, _)| word.starts_with(char::is_alphabetic))?;
    let (_, file) = call.split_once(") ")?.1.split_once(' ')?;
    place(&format!("{file}:{}", number.parse::<usize>().ok().filter(|line| *line > 0)?))
}
