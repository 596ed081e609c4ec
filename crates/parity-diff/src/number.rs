//! Numbers as exact decimals.

/// A decimal in its one shortest form, so that equal numbers are equal values.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Decimal {
    negative: bool,
    /// With no leading or trailing zero. Empty for zero.
    digits: Vec<u8>,
    exponent: i64,
}

impl Decimal {
    /// `text` is a JSON number whose exponent the parser has bounded.
    pub(crate) fn parse(text: &str) -> Self {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let mut digits: Vec<u8> =
            mantissa.bytes().filter(u8::is_ascii_digit).skip_while(|d| *d == b'0').collect();
        let zeros = digits.iter().rev().take_while(|digit| **digit == b'0').count();
        digits.truncate(digits.len() - zeros);
        if digits.is_empty() {
            return Self { negative: false, digits, exponent: 0 };
        }
        let exponent = exponent.parse::<i64>().unwrap_or_default() - places as i64 + zeros as i64;
        Self { negative: text.starts_with('-'), digits, exponent }
    }
}
