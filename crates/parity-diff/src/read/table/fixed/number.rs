//! Zoned and packed decimals.

use super::super::{Subject, write};

pub(super) struct Number {
    digits: Vec<u8>,
    is_negative: bool,
    /// How its sign is written.
    sign: &'static str,
}

/// `text` is in ASCII, in which the signs of EBCDIC's last byte are letters.
pub(super) fn zoned(text: &[u8]) -> Option<Number> {
    let (digits, last, is_negative, sign) = match *text {
        [first @ (b'+' | b'-'), ref digits @ ..] => (digits, None, first == b'-', "before the digits"),
        [ref digits @ .., last @ (b'+' | b'-')] => (digits, None, last == b'-', "after the digits"),
        [ref digits @ .., last @ (b'{' | b'}')] => (digits, Some(b'0'), last == b'}', "in the last digit"),
        [ref digits @ .., last @ b'A'..=b'I'] => {
            (digits, Some(last - b'A' + b'1'), false, "in the last digit")
        }
        [ref digits @ .., last @ b'J'..=b'R'] => {
            (digits, Some(last - b'J' + b'1'), true, "in the last digit")
        }
        [ref digits @ .., last @ b'p'..=b'y'] => (digits, Some(last - b'p' + b'0'), true, "as `p` to `y`"),
        _ => (text, None, false, "no sign"),
    };
    Number::new(digits.iter().copied().chain(last).collect(), is_negative, sign)
}

pub(super) fn packed(bytes: &[u8]) -> Option<Number> {
    let mut halves: Vec<_> = bytes.iter().flat_map(|byte| [byte >> 4, byte & 0xF]).collect();
    let sign = *["A", "B", "C", "D", "E", "F"].get(usize::from(halves.pop()?.checked_sub(0xA)?))?;
    Number::new(halves.into_iter().map(|half| b'0' + half).collect(), matches!(sign, "B" | "D"), sign)
}

impl Number {
    fn new(digits: Vec<u8>, is_negative: bool, sign: &'static str) -> Option<Self> {
        (!digits.is_empty() && digits.iter().all(u8::is_ascii_digit)).then_some(Self {
            digits,
            is_negative,
            sign,
        })
    }

    /// Returns how its sign is written.
    pub(super) fn write(&self, scale: usize, out: &mut Vec<u8>) -> (Subject, &'static str) {
        // As a number, it would equal the zero that has no minus.
        let quote = (self.is_negative && self.digits.iter().all(|digit| *digit == b'0')).then_some(b'"');
        out.extend(quote);
        write::decimal(self.is_negative, &self.digits, scale, out);
        out.extend(quote);
        (if self.is_negative { Subject::MinusSign } else { Subject::PlusSign }, self.sign)
    }
}
