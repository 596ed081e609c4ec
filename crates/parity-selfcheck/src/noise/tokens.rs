//! Splits text into the parts that vary as a whole, and says what kind each is.

use std::sync::LazyLock;

use parity_diff::rule::ready_made::{DATE_AND_TIME, DATE_IN_WORDS, UUID};
use regex::Regex;

const CLOCK: &str = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]+)?";
pub(super) const NUMBER: &str = r"[0-9]+(?:\.[0-9]+)?";
/// Of time. A number before one of these is a token of its own.
const UNITS: [&str; 10] = ["ms", "us", "µs", "ns", "s", "sec", "secs", "seconds", "m", "min"];
const CLOCK_WORDS: [&str; 12] = [
    "ms",
    "us",
    "ns",
    "secs",
    "seconds",
    "millis",
    "duration",
    "elapsed",
    "latency",
    "time",
    "timestamp",
    "took",
];
const ID_WORDS: [&str; 7] = ["id", "ids", "uuid", "guid", "pid", "tid", "ppid"];

static TIME: LazyLock<String> = LazyLock::new(|| format!("{DATE_AND_TIME}|{DATE_IN_WORDS}|{CLOCK}"));

fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).unwrap_or_else(|error| unreachable!("a fixed pattern is wrong: {error}"))
}

/// Together they are the whole text.
pub(super) fn split(text: &str) -> Vec<&str> {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| compiled(&format!(r"{UUID}|{}|[0-9]+\.[0-9]+|[0-9A-Za-z]+|(?s:.)", *TIME)));
    let with_unit_apart = |token| {
        let unit = str::trim_start_matches(token, |it: char| it.is_ascii_digit());
        let (number, unit) = token.split_at(if is_unit(unit) { token.len() - unit.len() } else { 0 });
        [number, unit].into_iter().filter(|part| !part.is_empty())
    };
    TOKEN.find_iter(text).flat_map(|found| with_unit_apart(found.as_str())).collect()
}

pub(super) fn is_word(token: &str) -> bool {
    token.starts_with(char::is_alphanumeric)
}

pub(super) fn has_digit(token: &str) -> bool {
    token.contains(|it: char| it.is_ascii_digit())
}

pub(super) fn is_unit(token: &str) -> bool {
    UNITS.contains(&token)
}

pub(super) fn looks_random(token: &str) -> bool {
    let has_inner_capital = token.chars().skip(1).any(|it| it.is_ascii_uppercase());
    token.len() >= 4 && (has_digit(token) || has_inner_capital)
}

/// Whether a field's name says that it holds a time or a duration.
pub(super) fn names_a_clock(name: &str) -> bool {
    words_of(name).any(|word| CLOCK_WORDS.contains(&&*word)) || name.ends_with("_at")
}

/// A count since 1970, in seconds or in a thousandth of the unit before.
pub(super) fn is_epoch(number: &str) -> bool {
    number.starts_with(['1', '2']) && matches!(number.find('.').unwrap_or(number.len()), 10 | 13 | 16 | 19)
}

/// The part of a time that stays the same for about a day. `None` for a duration or a time of day.
pub(super) fn day_of(time: &str) -> Option<&str> {
    static DAY: LazyLock<Regex> = LazyLock::new(|| {
        compiled(r"\A[0-9]{4}[-/][0-9]{2}[-/][0-9]{2}|[0-9]+ [A-Z][a-z]{2} [0-9]{4}|[A-Z][a-z]{2} +[0-9]+")
    });
    DAY.find(time).map(|day| day.as_str()).or_else(|| time.get(..5).filter(|_| is_epoch(time)))
}

pub(super) fn names_an_id(name: &str) -> bool {
    words_of(name).last().is_some_and(|word| ID_WORDS.contains(&&*word))
}

fn words_of(name: &str) -> impl Iterator<Item = String> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| compiled("[A-Z]?[a-z]+|[A-Z]+"));
    WORD.find_iter(name).map(|word| word.as_str().to_lowercase())
}

/// What all the values of one varying part have in common.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Class {
    Uuid,
    Time,
    Number,
    /// An identifier, with a pattern for its like.
    Random(String),
    /// One of a few words.
    OneOf(Vec<String>),
}

impl Class {
    /// `None` for free text.
    pub(super) fn of(values: &[&str]) -> Option<Self> {
        static WHOLE: LazyLock<[Regex; 3]> = LazyLock::new(|| {
            [UUID, &TIME, &format!("-?{NUMBER}")].map(|pattern| compiled(&format!(r"\A(?:{pattern})\z")))
        });
        let all = |holds: &dyn Fn(char) -> bool| {
            values.iter().all(|value| !value.is_empty() && value.chars().all(holds))
        };
        let mut known = WHOLE.iter().zip([Self::Uuid, Self::Time, Self::Number]);
        if let Some((_, class)) =
            known.find(|(pattern, _)| values.iter().all(|value| pattern.is_match(value)))
        {
            return Some(class);
        }
        let length = values.first()?.len();
        let is_even = values.iter().all(|value| value.len() == length);
        let count = if is_even { format!("{{{length}}}") } else { "+".to_owned() };
        let mut distinct: Vec<_> = values.iter().map(|value| (*value).to_owned()).collect();
        distinct.sort();
        distinct.dedup();
        let never_repeats = is_even && length >= 6 && distinct.len() == values.len();
        let is_random = never_repeats || values.iter().any(|value| has_digit(value) || looks_random(value));
        let stem = values[0].trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
        let is_numbered = |value: &&str| value.strip_prefix(stem).is_some_and(|rest| WHOLE[2].is_match(rest));
        Some(match () {
            () if !is_random && all(&char::is_alphabetic) => Self::OneOf(distinct),
            () if !is_random => return None,
            () if all(&|it| matches!(it, '0'..='9' | 'a'..='f')) => Self::Random(format!("[0-9a-f]{count}")),
            () if stem.chars().all(char::is_alphabetic) && values.iter().all(is_numbered) => {
                Self::Random(format!("{stem}[0-9]+"))
            }
            () if all(&|it| it.is_ascii_alphanumeric()) => Self::Random(format!("[0-9A-Za-z]{count}")),
            () if all(&|it| it.is_ascii_alphanumeric() || "_-+=.".contains(it)) => {
                Self::Random(format!("[0-9A-Za-z_+=.-]{count}"))
            }
            () => return None,
        })
    }

    /// `values` are some of the class.
    pub(super) fn pattern(&self, values: &[&str]) -> String {
        match self {
            Self::Uuid => UUID.to_owned(),
            Self::Time => {
                static RUNS: LazyLock<Regex> = LazyLock::new(|| compiled(" *[0-9]+|[A-Z][a-z]{2}"));
                let like = |found: &regex::Captures<'_>| match found[0].chars().next() {
                    Some(' ') => " +[0-9]+",
                    Some('0'..='9') => "[0-9]+",
                    _ => "[A-Z][a-z]{2}",
                };
                RUNS.replace_all(&escape(values.first().unwrap_or(&"")), like).into_owned()
            }
            Self::Number => {
                let has = |mark: char| values.iter().any(|value| value.contains(mark));
                [if has('-') { "-?" } else { "" }, if has('.') { NUMBER } else { "[0-9]+" }].concat()
            }
            Self::Random(pattern) => pattern.clone(),
            Self::OneOf(words) => format!("(?:{})", words.join("|")),
        }
    }

    pub(super) fn placeholder(&self) -> &'static str {
        match self {
            Self::Uuid => "UUID",
            Self::Time => "TIME",
            Self::Number => "N",
            Self::Random(_) => "ID",
            Self::OneOf(_) => "WORD",
        }
    }

    pub(super) fn noun(&self) -> &'static str {
        match self {
            Self::Uuid | Self::Random(_) => "An identifier",
            Self::Time => "A time",
            Self::Number => "A number",
            Self::OneOf(_) => "A word",
        }
    }
}

/// Only what must be escaped is, so that people can read the pattern.
pub(super) fn escape(text: &str) -> String {
    text.chars()
        .flat_map(|it| r"\.+*?()|[]{}^$".contains(it).then_some('\\').into_iter().chain([it]))
        .collect()
}
