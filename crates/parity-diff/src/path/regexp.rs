//! I-Regexp (RFC 9485), the patterns of `match()` and `search()`, translated for the `regex` crate.

use std::fmt::Write;

use regex::bytes::Regex;

use super::parse::Cursor;

const CATEGORIES: &str = "L Ll Lm Lo Lt Lu M Mc Me Mn N Nd Nl No P Pc Pd Pe Pf Pi Po Ps Z Zl Zp Zs \
                          S Sc Sk Sm So C Cc Cf Cn Co";
/// What other dialects have, and how it is written in a path.
const SHORTHANDS: [(char, &str); 6] = [
    ('d', "[0-9]"),
    ('D', "[^0-9]"),
    ('w', "[A-Za-z0-9_]"),
    ('W', "[^A-Za-z0-9_]"),
    ('s', r"[ \t\r\n]"),
    ('S', r"[^ \t\r\n]"),
];

/// A pattern that must match all of a text if `whole`. The error gives the cause and the right spelling.
pub(super) fn compile(pattern: &str, whole: bool) -> Result<Regex, String> {
    let translated = translate(&mut Cursor::new(pattern))?;
    Regex::new(&if whole { format!(r"\A(?:{translated})\z") } else { translated })
        .map_err(|_| "this pattern is too large or too deeply nested; make its counts smaller".to_owned())
}

fn translate(cursor: &mut Cursor<'_>) -> Result<String, String> {
    let (mut out, mut open, mut can_repeat) = (String::new(), 0_usize, false);
    while let Some(character) = cursor.next_char() {
        match character {
            '(' if cursor.eat("?") => {
                return Err(
                    "a pattern has no flags or look-around; write a group as `(…)`, and either case \
                            as `[Aa]`"
                        .to_owned(),
                );
            }
            '(' => {
                open += 1;
                out.push_str("(?:");
            }
            ')' if open > 0 => {
                open -= 1;
                out.push(')');
            }
            '*' | '+' | '?' | '{' if !can_repeat => {
                return Err(format!(
                    "this `{character}` has nothing to repeat; write any text as `.*`, and the character as \
                     `[{character}]`"
                ));
            }
            '*' | '+' | '?' | '|' => out.push(character),
            '{' => out.push_str(&counts(cursor)?),
            ')' | ']' | '}' => {
                return Err(format!(
                    "this `{character}` closes nothing; write the character as `\\\\{character}`"
                ));
            }
            '.' => out.push_str(r"[^\n\r]"),
            // The grammar has these as plain characters, but the RFC's own mappings and JSONPath's suite anchor with them.
            '^' => out.push_str(r"\A"),
            '$' => out.push_str(r"\z"),
            '[' => class(cursor, &mut out)?,
            _ => _ = item(character, cursor, &mut out)?,
        }
        can_repeat = !matches!(character, '(' | '|' | '*' | '+' | '?' | '{');
    }
    if open > 0 { Err("a `(` is never closed; write the character as `[(]`".to_owned()) } else { Ok(out) }
}

/// What follows a `{`.
fn counts(cursor: &mut Cursor<'_>) -> Result<String, String> {
    let number = |cursor: &mut Cursor<'_>| cursor.take(|it| it.is_ascii_digit()).parse::<u64>().ok();
    let least = number(cursor);
    let most = if cursor.eat(",") { number(cursor) } else { least };
    match (least.filter(|_| cursor.eat("}")), most) {
        (Some(least), None) => Ok(format!("{{{least},}}")),
        (Some(least), Some(most)) if least <= most => Ok(format!("{{{least},{most}}}")),
        _ => Err("a count is written `{2}`, `{2,}` or `{0,2}`, and the character `{` as `[{]`".to_owned()),
    }
}

/// What follows a `[`.
fn class(cursor: &mut Cursor<'_>, out: &mut String) -> Result<(), String> {
    out.push_str(if cursor.eat("^") { "[^" } else { "[" });
    let start = cursor.at;
    loop {
        let is_first = cursor.at == start;
        if !is_first && cursor.eat("]") {
            out.push(']');
            return Ok(());
        }
        if (is_first && cursor.eat("-")) || (cursor.rest().starts_with("-]") && cursor.eat("-")) {
            out.push_str(r"\-");
            continue;
        }
        let low = class_item(cursor, out)?;
        if !cursor.rest().starts_with("-]") && cursor.eat("-") {
            out.push('-');
            if low.zip(class_item(cursor, out)?).is_none_or(|(low, high)| low > high) {
                return Err("a range leads from a character to a later one, as in `[a-z]`".to_owned());
            }
        }
    }
}

fn class_item(cursor: &mut Cursor<'_>, out: &mut String) -> Result<Option<char>, String> {
    match cursor.next_char() {
        None => Err(r"a `[` is never closed; write the character as `\\[`".to_owned()),
        Some(mark @ ('[' | ']' | '-')) => Err(format!("in a class, this `{mark}` is written `\\\\{mark}`")),
        Some(character) => item(character, cursor, out),
    }
}

/// Writes a character or an escape. Returns the character, unless it is a category.
fn item(first: char, cursor: &mut Cursor<'_>, out: &mut String) -> Result<Option<char>, String> {
    let character = match (first == '\\').then(|| cursor.next_char()) {
        None => first,
        Some(None) => {
            return Err(r"a pattern cannot end in a backslash; write the character as `\\\\`".to_owned());
        }
        Some(Some('n')) => '\n',
        Some(Some('r')) => '\r',
        Some(Some('t')) => '\t',
        Some(Some(mark @ ('('..='+' | '-' | '.' | '?' | '['..='^' | '{'..='}'))) => mark,
        Some(Some(sign @ ('p' | 'P'))) => {
            let name = if cursor.eat("{") { cursor.take(|it| it.is_ascii_alphabetic()) } else { "" };
            if !(CATEGORIES.split(' ').any(|known| known == name) && cursor.eat("}")) {
                return Err(
                    r"expected a general category of Unicode, such as `\\p{L}` or `\\p{Nd}`".to_owned()
                );
            }
            let _ = write!(out, r"\{sign}{{gc={name}}}");
            return Ok(None);
        }
        Some(Some(other)) => return Err(unknown_escape(other)),
    };
    // Spelled out, it means nothing to the `regex` crate, for which `&&` and `~~` are operators.
    let _ = write!(out, r"\x{{{:x}}}", u32::from(character));
    Ok(Some(character))
}

fn unknown_escape(character: char) -> String {
    let advice = match SHORTHANDS.iter().find(|(letter, _)| *letter == character) {
        Some((_, class)) => format!("write `{class}`"),
        None if character.is_ascii_alphanumeric() => "spell out the characters that it stands for".to_owned(),
        None => format!("write `[{character}]`"),
    };
    format!("a pattern in a path has no `\\{character}`; {advice}")
}
