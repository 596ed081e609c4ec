//! Writes an entry, and the parts of one that an edit replaces. Each line begins with `indent`.

use std::fmt::Write;

use super::entry::{CaseDigests, Example, INPUT_PREFIX, NewWaiver};

/// Few enough that a line fits a review, and that mending one difference changes a short line.
const DIGESTS_IN_A_LINE: usize = 3;
/// YAML allows a key of up to 1,024 characters without a `?` before it.
const MAX_KEY_BYTES: usize = 1000;

pub(super) fn entry(indent: &str, waiver: &NewWaiver, shown: &[Example]) -> String {
    let NewWaiver { title, decision, cases } = waiver;
    let inner = format!("{indent}  ");
    let keys = [
        ("title", title.as_deref()),
        ("cause", decision.cause.as_deref()),
        ("reason", Some(&decision.reason)),
        ("class", Some(decision.class.as_str())),
        ("owner", decision.owner.as_deref()),
        ("expires", decision.expires.as_deref()),
    ];
    let mut text = item(indent, &keys) + &examples(&inner, shown) + &inner + "differences:\n";
    text.extend(cases.iter().map(|it| case(&format!("{inner}  "), it)));
    text
}

/// With their key, unless there are none.
pub(super) fn examples(indent: &str, examples: &[Example]) -> String {
    let each = examples.iter().map(|Example { place, legacy, candidate }| {
        let keys =
            [("in", Some(&**place)), ("legacy", legacy.as_deref()), ("candidate", candidate.as_deref())];
        item(&format!("{indent}  "), &keys)
    });
    examples.first().map(|_| format!("{indent}examples:\n")).into_iter().chain(each).collect()
}

pub(super) fn case(indent: &str, CaseDigests { case, input, digests }: &CaseDigests) -> String {
    let mut text = match scalar(case) {
        key if key.len() > MAX_KEY_BYTES => format!("{indent}? {key}\n{indent}:"),
        key => format!("{indent}{key}:"),
    };
    input.iter().for_each(|input| _ = write!(text, " {INPUT_PREFIX}{input}"));
    match &digests[..] {
        [only] => _ = write!(text, " {only}"),
        _ => digests
            .chunks(DIGESTS_IN_A_LINE)
            .for_each(|line| _ = write!(text, "\n{indent}  {}", line.join(" "))),
    }
    text + "\n"
}

/// A map as an item of a list, without the keys that have no value.
fn item(indent: &str, keys: &[(&str, Option<&str>)]) -> String {
    let filled = keys.iter().filter_map(|(key, value)| Some((key, scalar((*value)?))));
    let leads = ["- "].into_iter().chain(std::iter::repeat("  "));
    filled.zip(leads).map(|((key, value), lead)| format!("{indent}{lead}{key}: {value}\n")).collect()
}

/// Always on one line, so that it can be a key, and so that no line of a text looks like a part of the file.
fn scalar(text: &str) -> String {
    let is_special = |it: char| {
        it.is_control() || matches!(it, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    let usual = serde_yaml::to_string(text).ok().filter(|_| !text.contains(is_special) && text != "<<");
    usual.as_deref().and_then(|line| line.strip_suffix('\n')).map(str::to_owned).unwrap_or_else(|| {
        let escaped = text.chars().map(|it| match it {
            '\n' | '\t' | '"' | '\\' => it.escape_default().to_string(),
            _ if is_special(it) => format!("\\u{:04x}", u32::from(it)),
            _ => it.to_string(),
        });
        format!("\"{}\"", escaped.collect::<String>())
    })
}
