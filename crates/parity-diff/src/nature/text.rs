//! The nature of a change to text. The first test that explains all of it decides.

use super::kinds::Nature;
use super::message::{self, Tone};
use super::tokens::{is_word_byte, squeezed, tokens};
use crate::number;
use crate::read::{is_blank, lines};

/// Two numbers this close, relative to their size, differ only as floating point makes them.
const ROUNDING: f64 = 1e-13;
/// From here on, a double cannot hold every whole number.
const LARGE: f64 = (1_u64 << 53) as f64;
/// The marks that may be all that differs, besides white space.
const MARKS: [(&[u8], Nature); 5] = [
    (b"", Nature::SpaceInValue),
    (b",", Nature::Commas),
    (b"'\"`", Nature::Quotes),
    (b"()[]{},", Nature::Brackets),
    (b"\\'\"", Nature::Backslashes),
];

pub(super) fn of(old: &[u8], new: &[u8]) -> Nature {
    white_space(old, new)
        .or_else(|| whole_lines(old, new))
        .or_else(|| values(old, new))
        .or_else(|| messages(old, new))
        .or_else(|| marks(old, new))
        .or_else(|| line_by_line(old, new))
        .or_else(|| characters(old, new))
        .unwrap_or(Nature::Text)
}

pub(super) fn white_space(old: &[u8], new: &[u8]) -> Option<Nature> {
    if !squeezed(old).eq(squeezed(new)) {
        return None;
    }
    let filled = |text| lines(text).filter(|line| !is_blank(line));
    let are_alike = |trim: fn(&[u8]) -> &[u8]| filled(old).map(trim).eq(filled(new).map(trim));
    let is_broken_alike = filled(old).count() == filled(new).count()
        && filled(old).zip(filled(new)).all(|(old, new)| squeezed(old).eq(squeezed(new)));
    Some(if lines(old).eq(lines(new)) {
        Nature::LastNewline
    } else if are_alike(|line| line) {
        Nature::BlankLines
    } else if are_alike(|line| line.strip_suffix(b"\r").unwrap_or(line)) {
        Nature::LineEnds
    } else if are_alike(<[u8]>::trim_ascii_end) {
        Nature::TrailingSpace
    } else if are_alike(<[u8]>::trim_ascii) {
        Nature::Indentation
    } else if is_broken_alike {
        Nature::Spacing
    } else {
        Nature::LineBreaks
    })
}

fn whole_lines(old: &[u8], new: &[u8]) -> Option<Nature> {
    let [old, new] = [old, new].map(|text| lines(text).filter(|line| !is_blank(line)).collect::<Vec<_>>());
    if old.len() == new.len() {
        (old != new && sorted(old) == sorted(new)).then_some(Nature::LineOrder)
    } else if is_within(&new, &old) {
        Some(Nature::MissingLines)
    } else {
        is_within(&old, &new).then_some(Nature::ExtraLines)
    }
}

/// For texts that have as many tokens as each other.
fn values(old: &[u8], new: &[u8]) -> Option<Nature> {
    let [old, new] = [old, new].map(|text| tokens(text).collect::<Vec<_>>());
    if old.len() != new.len() {
        return None;
    }
    let unequal = || old.iter().zip(&new).filter(|(old, new)| old != new).map(|(old, new)| (*old, *new));
    let has_words = |tokens: &[&[u8]]| -> Vec<Vec<u8>> {
        tokens.iter().filter(|it| it.iter().any(|byte| is_word_byte(*byte))).map(|it| it.to_vec()).collect()
    };
    let (lost, gained): (Vec<_>, Vec<_>) = unequal().unzip();
    if has_words(&lost) != has_words(&gained) && sorted(lost) == sorted(gained) {
        return Some(Nature::WordOrder);
    }
    unequal().map(|(old, new)| of_tokens(old, new)).collect::<Option<Vec<_>>>()?.into_iter().max()
}

/// `None` unless they are numbers, or stand where numbers do.
pub(super) fn of_tokens(old: &[u8], new: &[u8]) -> Option<Nature> {
    let [old, new] = [str::from_utf8(old).ok()?, str::from_utf8(new).ok()?];
    let letters = |text: &str| text.replace(|it: char| it.is_ascii_digit(), "");
    match [old, new].map(number::is_number) {
        [true, true] => Some(of_numbers(old, new)),
        _ if matches!([old, new], ["true", "false"] | ["false", "true"]) => Some(Nature::Boolean),
        [true, _] | [_, true] if old == "null" || new == "null" => Some(Nature::Null),
        [true, _] | [_, true] => [old, new]
            .iter()
            .any(|it| it.bytes().all(|byte| byte.is_ascii_alphabetic()))
            .then_some(Nature::Type),
        _ => (letters(old) == letters(new)).then_some(Nature::Number),
    }
}

fn of_numbers(old: &str, new: &str) -> Nature {
    let unsigned = [old, new].map(|text| text.trim_start_matches('-'));
    let is_padded = |text: &&str| matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let [left, right] = [old, new].map(|text| text.parse::<f64>().unwrap_or(f64::NAN));
    if number::order(unsigned[0], unsigned[1]).is_some_and(|order| order.is_eq()) {
        if old.starts_with('-') != new.starts_with('-') {
            Nature::Sign
        } else if unsigned.iter().any(is_padded) {
            Nature::LeadingZeros
        } else {
            Nature::NumberSpelling
        }
    } else if left.is_finite() && (left - right).abs() <= left.abs() * ROUNDING {
        match left.abs() {
            LARGE.. => Nature::LargeNumber,
            _ if old.contains('.') || new.contains('.') => Nature::Precision,
            _ => Nature::Number,
        }
    } else {
        Nature::Number
    }
}

fn messages(old: &[u8], new: &[u8]) -> Option<Nature> {
    match [old, new].map(message::tone) {
        [Tone::Complaint, Tone::Data] => Some(Nature::ValueForError),
        [Tone::Data, Tone::Complaint] => Some(Nature::ErrorForValue),
        [Tone::Complaint, _] | [_, Tone::Complaint] if !message::differ_only_in_quotes(old, new) => {
            Some(Nature::Message)
        }
        _ => None,
    }
}

pub(super) fn marks(old: &[u8], new: &[u8]) -> Option<Nature> {
    let is_all =
        |marks: &[u8]| are_equal_in(old, new, |it| !it.is_ascii_whitespace() && !marks.contains(&it));
    MARKS.into_iter().find(|(marks, _)| is_all(marks)).map(|(_, nature)| nature)
}

fn line_by_line(old: &[u8], new: &[u8]) -> Option<Nature> {
    let count = lines(old).count();
    if count < 2 || count != lines(new).count() {
        return None;
    }
    lines(old).zip(lines(new)).filter(|(old, new)| old != new).map(|(old, new)| of(old, new)).max()
}

fn characters(old: &[u8], new: &[u8]) -> Option<Nature> {
    let lower = |text| str::from_utf8(text).ok().map(str::to_lowercase);
    let [left, right] = [old, new].map(|text| squeezed(text).collect::<Vec<_>>());
    // A question mark is what many programs make of a character that they cannot write.
    if !(old.is_ascii() && new.is_ascii()) && are_equal_in(old, new, |it| it.is_ascii() && it != b'?') {
        Some(Nature::NonAscii)
    } else if lower(old).is_some_and(|old| Some(old) == lower(new)) {
        Some(Nature::LetterCase)
    } else if left.len() == right.len() && sorted(left.clone()) == sorted(right.clone()) {
        Some(Nature::CharacterOrder)
    } else if are_equal_in(old, new, is_word_byte) {
        Some(Nature::Punctuation)
    } else if is_within(&right, &left) {
        Some(Nature::TextLost)
    } else {
        is_within(&left, &right).then_some(Nature::TextAdded)
    }
}

fn are_equal_in(old: &[u8], new: &[u8], counts: impl Fn(u8) -> bool) -> bool {
    old.iter().filter(|byte| counts(**byte)).eq(new.iter().filter(|byte| counts(**byte)))
}

/// Whether `whole` has all of `part`, in order.
fn is_within<T: PartialEq>(part: &[T], whole: &[T]) -> bool {
    let mut rest = whole.iter();
    part.iter().all(|item| rest.any(|other| other == item))
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items
}
