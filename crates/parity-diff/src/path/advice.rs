//! The right spelling for a slip, or for what another dialect of JSONPath allows.

use crate::number;

/// What may stand where the path cannot go on, and what to write instead. Longer signs come first.
const SLIPS: [(&[&str], &str); 10] = [
    (&["=~"], "a pattern is tested with `match(@.name, 'a.*')`, or in part with `search(…)`"),
    (
        &["==", "!=", "<=", ">="],
        "only two values can be compared, as in `[?@.a == 1]`; `match()` and `search()` are tests by themselves",
    ),
    (&["="], "equality is written `==`"),
    (&["and ", "AND ", "&"], "`and` is written `&&`"),
    (&["or ", "OR ", "|"], "`or` is written `||`"),
    (&["not ", "NOT "], "`not` is written `!`"),
    (&["in ", "nin "], "there is no `in`; write `@.a == 1 || @.a == 2`"),
    (
        &["True", "False", "Null", "None", "TRUE", "FALSE", "NULL"],
        "write `true`, `false` and `null` in lower case",
    ),
    (&["‘", "’", "“", "”"], "write plain quotes, `'` or `\"`"),
    (&["()"], "a function is written before its argument, as in `$[?length(@.items) > 1]`"),
];

pub(super) fn for_slip(rest: &str) -> Option<&'static str> {
    if rest.starts_with("&&") || rest.starts_with("||") {
        return None;
    }
    SLIPS
        .iter()
        .find(|(starts, _)| starts.iter().any(|start| rest.starts_with(start)))
        .map(|(_, advice)| *advice)
}

/// For what follows a dot and is no name.
pub(super) fn for_name(rest: &str) -> String {
    let name =
        rest.split(|it: char| it.is_whitespace() || ".[]()=!<>,".contains(it)).next().unwrap_or_default();
    match rest.chars().next() {
        Some('[') => "no dot stands before `[`; write `$.a[0]`".to_owned(),
        Some('\'' | '"') => "a quoted name stands in brackets, as in `$['a b']`".to_owned(),
        Some('0'..='9') => {
            "an index is written as `[0]`, and a name that begins with a digit as `['0']`".to_owned()
        }
        Some(blank) if blank.is_whitespace() => "no blank may follow a dot; write `$.name`".to_owned(),
        _ if name.is_empty() => "expected a name or `*` after the dot".to_owned(),
        _ => format!("this name is written in brackets, as `['{name}']`"),
    }
}

/// For what stands in brackets and is no selector.
pub(super) fn for_selector(rest: &str) -> String {
    let name = rest.split(|it: char| !(it.is_alphanumeric() || "_-".contains(it))).next().unwrap_or_default();
    match rest.chars().next() {
        Some('@' | '$' | '(') => {
            "a filter begins with `?`, as in `[?@.id]`, and the last item is `[-1]`".to_owned()
        }
        _ if name.is_empty() => "expected a quoted name, an index, `*` or `?`".to_owned(),
        _ => format!("a name in brackets has quotes: `['{name}']`"),
    }
}

pub(super) fn for_index(text: &str) -> String {
    match text.parse::<i32>() {
        Ok(plain) => format!("`{text}` is not an index; write `{plain}`"),
        Err(_) => format!(
            "`{text}` is not an index; write a whole number of at most 15 digits, such as `0` or `-1`"
        ),
    }
}

/// `None` for a number as JSON writes it.
pub(super) fn for_number(word: &str) -> Option<String> {
    if !number::is_number(word) {
        return Some(format!("`{word}` is not a number; write one such as `-1.5e3`, or text in quotes"));
    }
    let unsigned = word.trim_start_matches(['+', '-']);
    let (mantissa, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let (sign, dot) =
        (if word.starts_with('-') { "-" } else { "" }, if fraction.is_empty() { "" } else { "." });
    let plain = format!("{sign}{:0>1}{dot}{fraction}{exponent}", whole.trim_start_matches('0'));
    (plain != word).then(|| format!("`{word}` is not a number; write `{plain}`, or `'{word}'` for text"))
}
