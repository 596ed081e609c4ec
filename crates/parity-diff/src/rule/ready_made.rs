//! Text rules for the noise that most programs make. Each keeps JSON and CSV readable.

use std::sync::OnceLock;

use super::{Pattern, Rewrite, Rewriting};

pub const UUID: &str = "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}";
pub const DATE_AND_TIME: &str = concat!(
    r"[0-9]{4}[-/](?:0[1-9]|1[0-2])[-/](?:0[1-9]|[12][0-9]|3[01])[T ](?:[01][0-9]|2[0-3]):[0-5][0-9]",
    r"(?::[0-6][0-9](?:\.[0-9]+)?)?(?:Z| ?UTC| ?[+-](?:0[0-9]|1[0-4]):?(?:00|30|45))?"
);
/// As Python's logging writes it. What follows keeps a CSV's next cell from passing for the fraction.
const LOG_TIME: &str = r"[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9]{2}:[0-9]{2}:[0-9]{2},[0-9]{3}(\]|:| +(?:[-\[|]|DEBUG|INFO|WARN|ERROR|CRITICAL))";
/// As in HTTP and e-mail, as `date` writes it, and as syslog does.
pub const DATE_IN_WORDS: &str = concat!(
    r"\b(?:(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun), )?[0-9]{1,2} (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) [0-9]{4} ",
    r"[0-9]{2}:[0-9]{2}:[0-9]{2}(?: GMT| UTC| [+-](?:0[0-9]|1[0-4])(?:00|30|45))?",
    r"|(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) [ 0-9]?[0-9] ",
    r"[0-9]{2}:[0-9]{2}:[0-9]{2}(?: [A-Z]{3,4})? [0-9]{4}\b",
    r"|(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) [ 0-9]?[0-9] [0-9]{2}:[0-9]{2}:[0-9]{2})"
);
/// A time of day, but not part of a longer run such as a MAC address.
const CLOCK: &str = r"(^|[^0-9A-Za-z:])(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]+)?($|[^0-9A-Za-z:]|:[^0-9A-Fa-f])";
/// As mktemp, Rust's tempfile, and Python's tempfile under a `tmp` folder name them.
const TEMPORARY_NAME: &str = r"(?:\btmp\.[A-Za-z0-9]{10}|\.tmp[A-Za-z0-9]{6}|(\btmp/)tmp[a-z0-9_]{8})\b";
const SEQUENCE_NUMBER: &str =
    r#"(\b(?i:seq|seqno|seq_no|seq_num|sequence|sequence_number)["']?(?: ?[:=#] ?| )"?)[0-9]+\b"#;

/// The one that needs the programs' names, and so is not a fixed pattern.
pub const PROGRAM_NAME: &str = "program-name";

/// The one that hides nothing, and has [line ends count](super::Rule::ExactLineEnds).
pub const EXACT_LINE_ENDS: &str = "exact-line-ends";

/// Each name, its reason, and its patterns with their replacements.
type ReadyMade = (&'static str, &'static str, &'static [(&'static str, &'static str)]);

const ALL: [ReadyMade; 7] = [
    ("ansi", "colours and styles", &[(r"(?:\x1b|\\u001[bB])\[[0-9;:]*[mK]", "")]),
    (
        "whitespace",
        "the amount of white space, and blank lines",
        &[(r"^[ \t]+|[ \t\r]+$", ""), (r"[ \t]{2,}|\t", " "), (r"\A\n+|\n+\z", ""), (r"\n{2,}", "\n")],
    ),
    (
        "timestamps",
        "dates with a time, and times of day",
        &[
            (LOG_TIME, "<TIME>${1}"),
            (DATE_AND_TIME, "<TIME>"),
            (DATE_IN_WORDS, "<TIME>"),
            // Twice, because two times in a row share the character between them.
            (CLOCK, "${1}<TIME>${2}"),
            (CLOCK, "${1}<TIME>${2}"),
        ],
    ),
    ("uuids", "UUIDs, which must still repeat in the same places", &[(UUID, "<UUID:${#}>")]),
    ("sequence-numbers", "numbers labelled `seq` or `sequence`", &[(SEQUENCE_NUMBER, "${1}0")]),
    ("temp-names", "the random names of temporary files", &[(TEMPORARY_NAME, "${1}<TEMP:${#}>")]),
    (PROGRAM_NAME, "the two programs' own names", &[]),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    ALL.iter().map(|(name, ..)| *name)
}

/// The rewrites called `name`, and what they hide.
pub fn find(name: &str) -> Option<(&'static Rewriting, &'static str)> {
    static COMPILED: [OnceLock<Rewriting>; ALL.len()] = [const { OnceLock::new() }; ALL.len()];
    let index = names().position(|known| known == name)?;
    let (_, reason, patterns) = ALL[index];
    let rewriting = COMPILED[index].get_or_init(|| match name {
        PROGRAM_NAME => Rewriting::ProgramNames,
        _ => Rewriting::Patterns(
            patterns.iter().filter_map(|(pattern, replacement)| compile(pattern, replacement)).collect(),
        ),
    });
    Some((rewriting, reason))
}

/// The rewrite that `program-name` applies. A name counts only where it is not part of a longer one.
pub fn program_names(mut names: Vec<String>) -> Vec<Rewrite> {
    names.retain(|name| !name.is_empty());
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    let names: Vec<_> = names.iter().map(|name| fancy_regex::escape(name)).collect();
    let pattern = format!(r"(?<![0-9A-Za-z_./-])(?:{})(?![0-9A-Za-z_/-]|\.[0-9A-Za-z])", names.join("|"));
    compile(&pattern, "<PROGRAM>").filter(|_| !names.is_empty()).into_iter().collect()
}

fn compile(pattern: &str, replacement: &str) -> Option<Rewrite> {
    Rewrite::new(Pattern::new(pattern).ok()?, replacement).ok()
}
