//! What a program's error message says, without what it repeats of its input.

use parity_diff::nature::{is_complaint, is_usual_in_messages};
use parity_report::{CaseReport, SideRun};

use super::input;

const MAX_WORDS: usize = 10;
const MAX_WORD_BYTES: usize = 24;
const OPEN: &str = "…";
const PLACES: [&str; 4] = ["at", "in", "line", "column"];
const QUOTES: [char; 7] = ['\'', '"', '`', '‘', '’', '“', '”'];

#[derive(Default)]
pub(super) struct Message {
    /// With `…` for each run of words that is left open.
    words: Vec<String>,
}

impl Message {
    /// Some programs complain on stdout.
    pub(super) fn of(case: &CaseReport, run: &SideRun) -> Self {
        let [stderr, stdout] =
            [&run.stderr, &run.stdout].map(|it| anstream::adapter::strip_str(it).to_string());
        let is_usage = |line: &&str| line.get(..6).is_some_and(|it| it.eq_ignore_ascii_case("usage:"));
        let complaint = |text: &str| {
            let messages = text.lines().filter(|line| !is_usage(line)).map(|line| Self::in_line(case, line));
            messages.into_iter().find(Self::complains)
        };
        let first = || stderr.lines().find(|line| !line.trim().is_empty()).map(|it| Self::in_line(case, it));
        complaint(&stderr).or_else(first).or_else(|| complaint(stdout.lines().last()?)).unwrap_or_default()
    }

    /// A message is parts between colons: the program, a place, what is wrong, and a value.
    pub(super) fn in_line(case: &CaseReport, line: &str) -> Self {
        let line = without_values(line);
        let parts: Vec<_> = line.split(": ").map(|part| Self::in_part(case, part)).collect();
        let is_sentence = |part: &&Self| part.own_words().count() > 1;
        let mut telling: Vec<_> = parts.iter().filter(|part| part.complains()).collect();
        if telling.is_empty() {
            telling.extend(parts.iter().find(is_sentence).or(parts.get(1)).or(parts.first()));
        }
        let mut words = Vec::<String>::new();
        for part in telling {
            words.last_mut().into_iter().for_each(|last| last.push(':'));
            words.extend(part.words.iter().cloned());
        }
        Self { words }
    }

    fn in_part(case: &CaseReport, part: &str) -> Self {
        let is_own = |word: &&str| {
            let is_word = (1..=MAX_WORD_BYTES).contains(&word.len())
                && word.starts_with(char::is_alphabetic)
                && word.chars().all(|it| it.is_alphabetic() || it == '\'' || it == '-');
            let is_known = || is_complaint(word) || is_usual_in_messages(word);
            is_word && (is_known() || !word.split(['-', '\'']).all(|piece| input::has_word(case, piece)))
        };
        let words = part.split_whitespace().map(|word| word.trim_end_matches([':', ',', ';', '.', '!']));
        let mut words: Vec<_> =
            words.map(|word| Some(word).filter(is_own).unwrap_or(OPEN).to_owned()).collect();
        words.dedup_by(|left, right| left == OPEN && right == OPEN);
        Self { words }
    }

    /// A single letter is most often an option.
    fn own_words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(|word| word.trim_end_matches(':')).filter(|word| word.chars().count() > 1)
    }

    /// A label such as `error` does not say what is wrong.
    fn complains(&self) -> bool {
        self.own_words().count() > 1 && self.own_words().any(is_complaint)
    }

    /// What stays the same when the input changes.
    pub(super) fn key(&self) -> String {
        self.own_words().take(MAX_WORDS).collect::<Vec<_>>().join(" ")
    }

    /// As the end of a title.
    pub(super) fn quoted(&self) -> String {
        let mut words = &self.words[..self.words.len().min(MAX_WORDS + 2)];
        // `… at … line …` says only where in the input it was.
        while let [rest @ .., before, place, open] = words
            && [before, open] == [OPEN; 2]
            && PLACES.contains(&place.as_str())
        {
            words = &words[..=rest.len()];
        }
        self.own_words().next().map_or_else(String::new, |_| format!(": `{}`", words.join(" ")))
    }
}

/// Leaves open what stands in brackets, and all from the first quotation mark to the last, since a
/// value may hold such marks itself.
fn without_values(line: &str) -> String {
    let is_apostrophe = |at: usize| line[..at].ends_with(char::is_alphabetic) && line[at..].starts_with("'t");
    let mut quotes = line.match_indices(QUOTES).filter(|(at, _)| !is_apostrophe(*at));
    let line = match (quotes.next(), quotes.next_back()) {
        (Some((first, _)), Some((last, mark))) => {
            format!("{}{OPEN}{}", &line[..first], &line[last + mark.len()..])
        }
        (Some((first, _)), None) => format!("{}{OPEN}", &line[..first]),
        _ => line.to_owned(),
    };
    let mut depth = 0_usize;
    let outside = line.chars().filter_map(|next| {
        match next {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => return (depth == 0).then_some(next),
        }
        OPEN.chars().next()
    });
    outside.collect()
}
