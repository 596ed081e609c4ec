//! The ways in which programs write one character, and what they put between two.

/// The bytes with which an escape, a colour code or a line break can begin.
pub(super) const STARTS: &[u8] = b"\\%&'\"+\x1b\r\n";
/// Those of HTML, shells, SQL, CSV and forms.
const FIXED: [(&str, u8); 10] = [
    ("&amp;", b'&'),
    ("&lt;", b'<'),
    ("&gt;", b'>'),
    ("&quot;", b'"'),
    ("&apos;", b'\''),
    (r"'\''", b'\''),
    (r#"'"'"'"#, b'\''),
    ("''", b'\''),
    ("\"\"", b'"'),
    ("+", b' '),
];
/// How the escape character is written after a backslash.
const ESCAPE_NAMES: [&str; 8] = ["u001b", "u001B", "u{1b}", "x1b", "x1B", "033", "e", "E"];
/// Each level of quoting doubles them.
const MAX_BACKSLASHES: usize = 8;

/// What the escape at the start of `text` stands for, and its length.
pub(super) fn unescape(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    let byte =
        |at, digits, radix| Some((vec![number(text, at, digits, radix)?.try_into().ok()?], at + digits));
    let character = |code, length| Some((char::from_u32(code)?.to_string().into_bytes(), length));
    match text {
        [b'\\', ..] => {
            let at = backslashes(text);
            match *text.get(at)? {
                b'u' => match number(text, at + 1, 4, 16)? {
                    high @ 0xD800..0xDC00 if text[at + 5..].starts_with(&text[..=at]) => {
                        let low = number(text, 2 * at + 6, 4, 16)?.checked_sub(0xDC00)?;
                        character(0x10000 + ((high - 0xD800) << 10) + low, 2 * at + 10)
                    }
                    code => character(code, at + 5),
                },
                b'x' => byte(at + 1, 2, 16),
                b'0'..=b'3' => byte(at, 3, 8),
                b'n' => Some((vec![b'\n'], at + 1)),
                b'r' => Some((vec![b'\r'], at + 1)),
                b't' => Some((vec![b'\t'], at + 1)),
                other => (other == b' ' || other.is_ascii_punctuation()).then(|| (vec![other], at + 1)),
            }
        }
        [b'%', b'2', b'5', ..] => byte(3, 2, 16).or_else(|| byte(1, 2, 16)),
        [b'%', ..] => byte(1, 2, 16),
        [b'&', b'#', rest @ ..] => {
            let (at, radix) = if matches!(rest.first()?, b'x' | b'X') { (3, 16) } else { (2, 10) };
            let digits = text[at..].iter().take(8).position(|byte| *byte == b';')?;
            character(number(text, at, digits, radix)?, at + digits + 1)
        }
        _ => {
            let (escape, byte) = FIXED.iter().find(|(escape, _)| text.starts_with(escape.as_bytes()))?;
            Some((vec![*byte], escape.len()))
        }
    }
}

/// The length of the escape character at the start of `text`, and that of the colour code which it begins.
pub(super) fn colour_code(text: &[u8]) -> Option<(usize, usize)> {
    let start = match (text.first()?, backslashes(text)) {
        (0x1b, _) => 1,
        (_, 0) => return None,
        (_, at) => at + ESCAPE_NAMES.iter().find(|name| text[at..].starts_with(name.as_bytes()))?.len(),
    };
    match &text[start..] {
        [b'(', b'B', ..] => Some((start, start + 2)),
        [b'[', rest @ ..] => {
            let parameters = rest.iter().take_while(|byte| matches!(byte, b'0'..=b';')).count();
            rest.get(parameters)?.is_ascii_alphabetic().then_some((start, start + parameters + 2))
        }
        _ => None,
    }
}

/// The length of the line break at the start of `text`, with the next line's indentation.
pub(super) fn line_break(text: &[u8]) -> Option<usize> {
    let end = match (text, backslashes(text)) {
        ([b'\r' | b'\n', ..], _) => 1,
        (_, at @ 1..) if matches!(text.get(at)?, b'r' | b'n') => at + 1,
        _ => return None,
    };
    Some(end + text[end..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count())
}

pub(super) fn backslashes(text: &[u8]) -> usize {
    text.iter().take(MAX_BACKSLASHES).take_while(|byte| **byte == b'\\').count()
}

fn number(text: &[u8], at: usize, digits: usize, radix: u32) -> Option<u32> {
    let mut digits = text.get(at..at + digits)?.iter().map(|digit| char::from(*digit).to_digit(radix));
    digits.try_fold(0, |number, digit| Some(number * radix + digit?))
}
