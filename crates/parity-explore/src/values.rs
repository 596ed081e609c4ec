//! The values on which programs most often disagree. In each list the likeliest come first, and `{}` is the old value.

use regex::bytes::Regex;

#[rustfmt::skip]
pub(crate) const NUMBERS: &[&str] = &[
    "0", "-{}", "010", "9007199254740993", "2", "2.5", "2147483648", "1", "-1", "{+1}", "1e3", "10", "1000",
    "08", "9223372036854775808", "{-1}", "", "{}.5", "0{}", "0.1", "+{}", "-0", "4294967296", "-2.5", "100",
    "1234567.125", "0.005", "256", "-2147483649", "{}.0", "0x10", "2147483647", "18446744073709551616",
    "1e21", ".5", "65536", "9223372036854775807", "-9223372036854775808", "1e-7", "1,000", "1_000", "NaN",
    "inf", "{}x", " {}", "٣",
];

/// Plain ones, which a flag is likely to take.
pub(crate) const SMALL_NUMBERS: &[&str] = &["2", "1", "3", "0", "10", "5", "20", "7", "40"];

/// The first has much that is special at once. Shrinking finds which part matters.
#[rustfmt::skip]
pub(crate) const TEXTS: &[&str] = &[
    "{}(é \"x\", 'y' <&> $1 \\z %s", "{}x", "", "{}.*", "{}é", "{upper}", "{} {}", "{}\"x", "{},x", " {}",
    "{} ", "日本語{}", "{}\\x", "-{}", "{}😀", "{}.", "{}'s", "{}\nx", "{}\tx", "{long}", "{lower}", "0",
    "null", "{}$1&", "<{}&>", "{}%s", "{}*", "É{}ß", "#{}", "{}  x", "{}=x", "{}{}", "{};x", "{}:x", "{}-x",
    "{}/x", "({}", "[{}]", "{}|x", "{}+?", "^{}$", "true", "10", "{}\\", "{}\\n", "{}\u{a0}x", "{}e\u{301}",
    "İ{}", "{}\r", "{}\u{1b}", "{}\u{2028}", "__proto__",
];

/// Leap days, the ends of months, years and epochs, week 53, and the days on which clocks change.
#[rustfmt::skip]
pub(crate) const DATES: &[&str] = &[
    "2024-02-29", "2024-01-31", "2023-12-31", "2023-02-29", "2021-01-01", "1969-12-31", "2100-02-28",
    "2000-02-29", "1900-02-29", "2024-03-10", "2024-11-03", "2024-12-30", "2038-01-20", "1900-03-01",
    "2024-04-31", "2024-13-01", "2024-00-00", "0099-01-01", "9999-12-31", "2024-1-5", "2024-08-09",
    "2023-03-31", "2024-08-31",
];

pub(crate) const DELIMITERS: &[&str] = &[",", ";", "\t", " ", ":", "|", ".", "é", "::", "\\", ""];

/// For a format that has more than text and numbers.
pub(crate) const LITERALS: &[&str] =
    &["null", "[]", "{ }", "false", "\"\"", "0", "[{}]", "{\"a\":{}}", "true", "{deep}", "[{},null,{}]"];

const LONG_BYTES: usize = 5000;
const DEPTH: usize = 300;

/// Puts the old value into an entry of one of the lists.
pub(crate) fn fill(entry: &str, old: &str) -> String {
    let step = |by: i64| old.parse::<i64>().map_or(by, |number| number.saturating_add(by)).to_string();
    match entry {
        "-{}" if old.starts_with('-') => old[1..].to_owned(),
        "{+1}" => step(1),
        "{-1}" => step(-1),
        "{upper}" => old.to_uppercase(),
        "{lower}" => old.to_lowercase(),
        "{long}" => old.to_owned() + &"x".repeat(LONG_BYTES),
        "{deep}" => "[".repeat(DEPTH) + old + &"]".repeat(DEPTH),
        "{ }" => "{}".to_owned(),
        _ => entry.replace("{}", old),
    }
}

pub(crate) fn is_number(text: &str) -> bool {
    text.ends_with(|last: char| last.is_ascii_digit()) && text.parse::<f64>().is_ok()
}

/// For the patterns in this crate's source.
pub(crate) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a constant")
}
