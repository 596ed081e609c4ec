//! The shape of a line of output: its words, with those that vary from case to case left open.

use std::collections::HashSet;
use std::path::Path;

use parity_report::CaseReport;

const MAX_WORDS: usize = 8;
const MAX_WORD_CHARACTERS: usize = 30;
const QUOTES: [(char, char); 5] = [('\'', '\''), ('"', '"'), ('`', '`'), ('‘', '’'), ('“', '”')];

pub(super) struct Shaper<'a> {
    /// A program repeats its arguments in its messages.
    arguments: &'a [String],
}

impl<'a> Shaper<'a> {
    pub(super) fn for_case(case: &'a CaseReport) -> Self {
        Self { arguments: case.input.as_ref().map_or(&[], |input| &input.argv) }
    }

    /// How a line begins, as code.
    pub(super) fn opening(&self, line: &str) -> String {
        code(self.words(line).iter())
    }

    /// What one run of lines has in place of another, by the words that only one of them has.
    pub(super) fn change(&self, old: &str, new: &str) -> String {
        let sorted = |text: &str| {
            let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
            lines.sort_unstable();
            lines
        };
        if old.split_whitespace().eq(new.split_whitespace()) {
            return "blanks or line ends differ".to_owned();
        } else if sorted(old) == sorted(new) {
            return "lines are in another order".to_owned();
        }
        let [old_words, new_words] = [old, new].map(|text| {
            let mut seen = HashSet::new();
            text.lines()
                .flat_map(|line| self.words(line))
                .filter(|word| seen.insert(word.clone()))
                .collect::<Vec<_>>()
        });
        let [mut lost, mut gained] = [(&old_words, &new_words), (&new_words, &old_words)]
            .map(|(own, other)| own.iter().filter(|word| !other.contains(word)).collect::<Vec<_>>());
        // Where messages have codes, those say more than their wording does.
        if lost.iter().chain(&gained).any(|word| is_code(word)) {
            for words in [&mut lost, &mut gained] {
                words.retain(|word| is_code(word));
                words.sort();
            }
        }
        match (&lost[..], &gained[..]) {
            ([], []) if without_numbers(old) == without_numbers(new) => "numbers differ".to_owned(),
            ([], []) => format!("names, numbers or order differ in lines like {}", code(old_words.iter())),
            (_, []) => format!("lines lose {}", code(lost.into_iter())),
            ([], _) => format!("lines gain {}", code(gained.into_iter())),
            _ => format!("{} becomes {}", code(lost.into_iter()), code(gained.into_iter())),
        }
    }

    fn words(&self, line: &str) -> Vec<String> {
        let shape = |word: &str| {
            let core = word.trim_end_matches([':', ',', ';', '.']);
            // A plain word may be there by chance, unless it heads a message as a program's name does.
            let stands_out = word.ends_with(':') || !core.chars().all(char::is_alphabetic);
            let is_argument =
                stands_out && self.arguments.iter().any(|argument| !core.is_empty() && argument == core);
            match core {
                _ if is_argument => format!("ARG{}", &word[core.len()..]),
                _ if is_path(core) => format!("PATH{}", &word[core.len()..]),
                _ => format!("{:.MAX_WORD_CHARACTERS$}", without_numbers(word)),
            }
        };
        without_quoted(line).split_whitespace().map(shape).collect()
    }
}

fn code<'a>(words: impl Iterator<Item = &'a String>) -> String {
    format!("`{}`", words.take(MAX_WORDS).map(|word| word.replace('`', "ˋ")).collect::<Vec<_>>().join(" "))
}

/// Such as `E501`.
fn is_code(word: &str) -> bool {
    let digits = word.trim_end_matches(':').trim_start_matches(|it: char| it.is_ascii_uppercase());
    word.starts_with(|it: char| it.is_ascii_uppercase())
        && digits.len() >= 2
        && digits.bytes().all(|digit| digit.is_ascii_digit())
}

/// With or without a line and a column after it.
fn is_path(word: &str) -> bool {
    let name = word.split(':').next().unwrap_or(word);
    let has_ending = name.rsplit_once('.').is_some_and(|(stem, ending)| {
        !stem.is_empty()
            && (1..=5).contains(&ending.len())
            && ending.starts_with(|first: char| first.is_ascii_lowercase())
    });
    has_ending || (name.contains('/') && name.contains(char::is_alphabetic))
}

/// The quotes stay, since their kind may be what differs.
fn without_quoted(line: &str) -> String {
    let (mut shaped, mut rest) = (String::new(), line);
    while let Some(next) = rest.chars().next() {
        rest = &rest[next.len_utf8()..];
        // An apostrophe inside a word opens nothing.
        let opens = !shaped.ends_with(char::is_alphanumeric);
        shaped.push(next);
        let close = QUOTES.iter().find(|(open, _)| opens && *open == next).map(|(_, close)| *close);
        if let Some((close, (_, after))) = close.and_then(|close| Some((close, rest.split_once(close)?))) {
            shaped.extend(['…', close]);
            rest = after;
        }
    }
    shaped
}

/// Digits that follow a capital, as in the code `E501`, are a name and stay.
pub(super) fn without_numbers(text: &str) -> String {
    let mut shaped = String::new();
    let characters: Vec<char> = text.chars().collect();
    for run in characters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() && !shaped.ends_with(|last: char| last.is_ascii_uppercase()) {
            shaped.push('N');
        } else {
            shaped.extend(run);
        }
    }
    shaped
}

pub(super) fn kind_of_file(file: &str) -> String {
    Path::new(file)
        .extension()
        .map_or_else(|| without_numbers(file), |ending| format!("*.{}", ending.display()))
}

pub(super) fn any_index(path: &str) -> String {
    without_numbers(path).replace("[N]", "[*]").replace('`', "ˋ")
}
