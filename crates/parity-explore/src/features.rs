//! What is special about an input, against its seed. This names a find, and tells two finds of one cause apart.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexSet};

use crate::edit::Knowledge;
use crate::input::{Condition, Input, Item, Place};
use crate::options::CommandLine;
use crate::requests::{self, Step};

/// Each completes "with …".
pub(crate) type Features = BTreeSet<String>;

const EMPTY_INPUT: &str = "empty input";
pub(crate) const EMPTY_ARGUMENT: &str = "an empty argument";
pub(crate) const COMMAND: &str = "the command";
const REQUEST: &str = "the request";
pub(crate) const HEADER: &str = "the header";
pub(crate) const ABSENT: &str = "absent";
const NON_ASCII: &str = "non-ASCII text";
const INVALID: &str = "invalid UTF-8";
pub(crate) const NO_LAST_NEWLINE: &str = "no last newline";
const LONG_BYTES: usize = 1000;
/// Where only a part of a match is special, that is the group `it`.
const OF_TEXT: [(&str, &str); 17] = [
    ("CRLF", r"\r\n"),
    ("a carriage return", r"(?<it>\r)([^\n]|$)"),
    ("a byte order mark", r"^\xEF\xBB\xBF"),
    ("a control character", r"[\x00-\x08\x0B\x0C\x0E-\x1F\x7F]"),
    ("a tab", r"\t"),
    ("a blank line", r"(^|\n)[ \t]*\r?\n"),
    ("a leading space", r"(^|\n)(?<it> +)\S"),
    ("a trailing space", r"\S(?<it> +)(\r?\n|$)"),
    ("a quote", r#"\\"|\w"\w|\w""|""[\w"]|[\w\x80-\xFF] "\w|'"#),
    ("a backslash", r#"\\[^"]"#),
    ("null", r"\bnull\b"),
    ("a negative number", r"\B(?<it>-)\.?\d"),
    ("zero", r"(^|[^\w.])(?<it>0)($|[^\w.])"),
    ("a leading zero", r"(^|[^\w.:-])(?<it>0+)\d"),
    ("a large number", r"(^|[^\d.])\d(?<it>\d{9,})"),
    ("a fraction", r"\d(?<it>\.)\d"),
    ("an exponent", r"\d(?<it>e[-+]?)\d"),
];
static PATTERNS: LazyLock<RegexSet> = LazyLock::new(|| {
    RegexSet::new(OF_TEXT.map(|(_, pattern)| format!("(?-u){pattern}"))).expect("the patterns are constants")
});

pub(crate) fn of(input: &Input, seed: &Input, knowledge: &Knowledge) -> Features {
    let (mut all, mut known) = (BTreeSet::new(), BTreeSet::new());
    for place in input.places().filter(|place| !matches!(place, Place::Variable(_))) {
        let (text, old) = (input.get(&place), seed.get(&place));
        if let Place::Request(..) = place {
            all.extend(of_text(text, &place));
        } else if place.is_content() && text != old {
            let own = of_text(old, &place);
            all.extend(of_text(text, &place).into_iter().filter(|it| old.is_empty() || !own.contains(it)));
        } else if !place.is_content() && !seed.argv.iter().any(|it| it.as_bytes() == text) {
            all.extend(of_text(text, &place));
            known.extend(
                seed.argv.iter().filter(|it| it.contains(' ')).flat_map(|it| of_text(it.as_bytes(), &place)),
            );
        }
    }
    let of_seeds_requests = seed.places().filter(|place| matches!(place, Place::Request(..)));
    known.extend(of_seeds_requests.flat_map(|place| of_text(seed.get(&place), &place)));
    let mut features: Features = all.difference(&known).map(|it| (*it).to_owned()).collect();
    features.extend(of_requests(input).difference(&of_requests(seed)).cloned());
    let [line, own] = [input, seed].map(|it| CommandLine::read(&knowledge.command, &it.argv));
    if line.prefix != own.prefix {
        features.insert(format!("{COMMAND} {}", line.prefix.trim()));
    }
    features.extend(line.options.iter().filter_map(|used| match used.flag {
        Some(flag) if knowledge.seed_flags.contains(&line.name_of(flag)) => None,
        Some(flag) => Some(flag.name().to_owned()),
        None => Some("an unknown flag".to_owned()),
    }));
    let has = |input: &Input, word: &str| input.argv.iter().any(|own| own.contains(word));
    let directives = line
        .command()
        .help
        .words
        .iter()
        .filter(|word| word.len() > 1 && !word.starts_with(char::is_alphanumeric));
    features.extend(directives.filter(|word| has(input, word) && !has(seed, word)).cloned());
    features.extend(of_files(input, seed, knowledge).map(str::to_owned));
    let is_absent = |name: &&String| {
        !input.files.contains_key(*name) && !seed.argv.iter().any(|word| word.ends_with(*name))
    };
    features.extend(seed.files.keys().filter(is_absent).map(|name| format!("{ABSENT} {name}")));
    let variables = input.env.iter().filter(|(name, value)| seed.env.get(*name) != Some(value));
    features.extend(variables.map(|(name, _)| match name.as_str() {
        "TZ" => "another time zone".to_owned(),
        "LC_ALL" => "another locale".to_owned(),
        name => name.to_owned(),
    }));
    features.extend(input.condition.map(|condition| match condition {
        Condition::Umask(_) => "another umask".to_owned(),
        Condition::Terminal => "a terminal".to_owned(),
        Condition::SlowStdin(_) => "slow stdin".to_owned(),
        Condition::ClosedStdout => "a closed stdout".to_owned(),
    }));
    features
}

/// Whether shrinking may bring it about, as it only says that something is gone.
pub(crate) fn is_a_lack(feature: &str) -> bool {
    feature == EMPTY_INPUT || feature.starts_with(ABSENT)
}

/// What finds a feature of a text.
pub(crate) fn pattern(feature: &str) -> Option<Regex> {
    let others = [(NON_ASCII, r"(?u)[^\x00-\x7F]"), (INVALID, r"[\x80-\xFF]")];
    let (_, source) = OF_TEXT.into_iter().chain(others).find(|(name, _)| *name == feature)?;
    Some(crate::values::pattern(&format!("(?-u){source}")))
}

pub(crate) fn of_text(text: &[u8], place: &Place) -> Vec<&'static str> {
    if text.is_empty() {
        return vec![if place.is_content() { EMPTY_INPUT } else { EMPTY_ARGUMENT }];
    }
    let unmarked = text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text);
    let others = [
        (INVALID, str::from_utf8(text).is_err()),
        (NON_ASCII, str::from_utf8(unmarked).is_ok_and(|it| !it.is_ascii())),
        (NO_LAST_NEWLINE, matches!(place, Place::Stdin | Place::File(_)) && !text.ends_with(b"\n")),
        ("a long line", text.split(|byte| *byte == b'\n').any(|line| line.len() > LONG_BYTES)),
        ("many lines", text.iter().filter(|byte| **byte == b'\n').count() > LONG_BYTES),
    ];
    let matching = PATTERNS.matches(text).into_iter().map(|index| OF_TEXT[index].0);
    matching.chain(others.into_iter().filter(|(_, holds)| *holds).map(|(name, _)| name)).collect()
}

/// Which routes, headers, fields and clients its requests use.
fn of_requests(input: &Input) -> Features {
    let mut features = Features::new();
    for request in input.requests.iter().filter_map(Step::request) {
        features.insert(format!("{REQUEST} {}", requests::route(request)));
        features.extend(request.headers.iter().map(|(name, _)| format!("{HEADER} {name}")));
        features.extend(request.query.iter().map(|(name, _)| format!("the parameter {name}")));
        features.extend((!request.client.is_empty()).then(|| format!("the client {}", request.client)));
    }
    features
}

fn of_files<'a>(
    input: &'a Input,
    seed: &'a Input,
    knowledge: &'a Knowledge,
) -> impl Iterator<Item = &'static str> {
    let is_missing = |name: &String| !input.files.contains_key(name) && input.argv.contains(name);
    let new = input.files.iter().filter(|(name, item)| seed.files.get(*name) != Some(item));
    let of_new = new.filter_map(|(name, item)| match item {
        Item::Folder => Some("a folder"),
        Item::Link(_) => Some("a link"),
        Item::ReadOnly(_) => Some("a read-only file"),
        Item::File(_) if seed.files.contains_key(name) => None,
        Item::File(_) if knowledge.outputs.contains(name) => Some("an output that exists"),
        Item::File(_) if name.contains(' ') => Some("a space in a name"),
        Item::File(_) => None,
    });
    seed.files.keys().any(is_missing).then_some("a missing file").into_iter().chain(of_new)
}

/// For a case: its arguments or its last request, or else its seed's name, and what else is special about it.
pub(crate) fn name(seed_name: &str, input: &Input, seed: &Input, features: &Features) -> String {
    let words = |text: &str| {
        let words = text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        format!("{:.40}", words.take(6).collect::<Vec<_>>().join("-").to_lowercase())
    };
    let arguments = match &input.argv[..] {
        _ if let Some(last) = input.requests.iter().rev().find_map(Step::request) => words(&last.name()),
        own if own == seed.argv => String::new(),
        [] => "no-arguments".to_owned(),
        other => words(&other.join(" ")),
    };
    let is_in_arguments = |feature: &&String| {
        !feature.starts_with(char::is_alphabetic)
            || feature.starts_with(COMMAND)
            || feature.starts_with(REQUEST)
    };
    let special = features.iter().filter(|feature| !is_in_arguments(feature)).take(3).map(|it| words(it));
    let special = special.collect::<Vec<_>>().join("-and-");
    let has_other_content =
        input.contents().any(|it| !input.get(&it).is_empty() && input.get(&it) != seed.get(&it));
    let name = match (arguments.is_empty(), special.is_empty()) {
        (false, false) => format!("{arguments}-with-{special}"),
        (false, true) => arguments,
        (true, false) => format!("{}-with-{special}", words(seed_name)),
        (true, true) if has_other_content => format!("{}-with-other-content", words(seed_name)),
        (true, true) => format!("{}-shrunk", words(seed_name)),
    };
    name.trim_start_matches('-').to_owned()
}
