//! A short text that a schema's regular expression matches.

use std::iter::Peekable;
use std::str::Chars;

use regex::RegexBuilder;

const MAX_PATTERN_BYTES: usize = 500;
const MAX_TEXT_BYTES: usize = 4096;

/// `None` for an expression that is beyond this. `least` is the length that the text must have.
pub(super) fn sample(pattern: &str, least: usize) -> Option<String> {
    if pattern.len() > MAX_PATTERN_BYTES {
        return None;
    }
    // In a schema these two are ASCII, and so they are quick to compile.
    let pattern = pattern.replace(r"\d", "[0-9]").replace(r"\w", "[a-zA-Z0-9_]");
    let whole = RegexBuilder::new(&pattern).size_limit(1 << 20).build().ok()?;
    let texts = [1, least].into_iter().filter_map(|repeats| group(&mut pattern.chars().peekable(), repeats));
    texts.into_iter().find(|text| text.len() >= least && whole.is_match(text))
}

/// Reads to the group's end, and gives a text for its first alternative. What may repeat is there `repeats` times.
fn group(rest: &mut Peekable<Chars<'_>>, repeats: usize) -> Option<String> {
    let mut text = String::new();
    while let Some(next) = rest.next() {
        let atom = match next {
            ')' => break,
            '|' => return group(rest, 1).map(|_| text),
            '^' | '$' => continue,
            '(' => {
                if rest.next_if_eq(&'?').is_some() {
                    rest.find(|it| [':', '>'].contains(it));
                }
                group(rest, repeats)?
            }
            '[' => class(rest)?.to_string(),
            '\\' => match rest.next()? {
                's' => " ".to_owned(),
                'S' | 'D' => "a".to_owned(),
                'b' => continue,
                escaped => escaped.to_string(),
            },
            '.' => "a".to_owned(),
            plain => plain.to_string(),
        };
        let count = match rest.next_if(|it| "?*+{".contains(*it)) {
            None => 1,
            Some('?') => 0,
            Some('{') => {
                let range: String = rest.by_ref().take_while(|it| *it != '}').collect();
                let (low, high) = range.split_once(',').unwrap_or((&range, &range));
                repeats.min(high.parse().unwrap_or(usize::MAX)).max(low.parse().ok()?)
            }
            Some(_) => repeats,
        };
        rest.next_if_eq(&'?');
        (text.len().saturating_add(atom.len().saturating_mul(count)) <= MAX_TEXT_BYTES).then_some(())?;
        text += &atom.repeat(count);
    }
    Some(text)
}

/// Reads to the class's end, and gives one of its characters.
fn class(rest: &mut Peekable<Chars<'_>>) -> Option<char> {
    let (is_negated, mut depth, mut members) = (rest.next_if_eq(&'^').is_some(), 1, String::new());
    while depth > 0 {
        match rest.next()? {
            '[' => depth += 1,
            ']' => depth -= 1,
            '\\' => members.extend(rest.next().map(|it| if it == 's' { ' ' } else { it })),
            member => members.push(member),
        }
    }
    match is_negated {
        true => "aA0-_".chars().find(|it| !members.contains(*it)),
        false => members.chars().find(char::is_ascii_alphanumeric).or(members.chars().next()),
    }
}
