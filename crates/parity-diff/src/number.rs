//! Numbers as exact decimals.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::io::Write;
use std::str::FromStr;

use bigdecimal::BigDecimal;

/// Arithmetic is done only within these, since `1e999999999 - 1` has a billion digits.
const MAX_DIGITS: usize = 1000;
const MAX_EXPONENT: i64 = 9999;

/// A number that a person wrote in a rule or an assertion.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Decimal(pub(crate) BigDecimal);

impl Decimal {
    pub fn parse(text: &str) -> Option<Self> {
        decimal(text.as_bytes()).map(Self)
    }
}

impl std::fmt::Display for Decimal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.write_plain_string(f)
    }
}

/// `text` as a number to calculate with. Blanks around it are allowed, as a line of text has them.
pub(crate) fn decimal(text: &[u8]) -> Option<BigDecimal> {
    let text = str::from_utf8(text.trim_ascii()).ok().filter(|text| text.len() <= MAX_DIGITS)?;
    Parts::of(text).filter(|parts| parts.written_exponent.abs() <= MAX_EXPONENT)?;
    BigDecimal::from_str(text).ok()
}

/// Whether [`decimal`] takes it.
pub(crate) fn is_decimal(text: &[u8]) -> bool {
    short(text).is_some() || decimal(text).is_some()
}

/// As near as a float gets, give or take its last digit.
pub(crate) fn rough(text: &[u8]) -> Option<f64> {
    short(text).or_else(|| str::from_utf8(text.trim_ascii()).ok()?.parse().ok())
}

/// The commonest kind of number: a few digits, with perhaps a minus and a point.
#[inline]
fn short(text: &[u8]) -> Option<f64> {
    const POWERS: [f64; 16] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    (digits.len() < POWERS.len() && digits.last()?.is_ascii_digit()).then_some(())?;
    let (mut value, mut after_point) = (0i64, 0);
    for (at, byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' => value = value * 10 + i64::from(byte - b'0'),
            b'.' if after_point == 0 => after_point = digits.len() - at - 1,
            _ => return None,
        }
    }
    Some((if digits.len() < text.len() { -value } else { value }) as f64 / POWERS[after_point])
}

/// Where the decimal mark is a comma, a point is none, and `1.234` is left to be compared as text.
#[inline]
pub(crate) fn as_usual(text: &[u8], has_decimal_comma: bool) -> Option<Cow<'_, [u8]>> {
    match has_decimal_comma {
        true if text.contains(&b',') => with_point(text).map(Cow::Owned),
        true if text.contains(&b'.') => None,
        _ => Some(text.into()),
    }
}

/// `1234.5` for `1234,5` and for `1.234,5`.
pub(crate) fn with_point(text: &[u8]) -> Option<Vec<u8>> {
    let (whole, fraction) = text.split_at(text.iter().position(|byte| *byte == b',')?);
    let groups = || whole.split(|byte| *byte == b'.');
    groups().skip(1).all(|group| group.len() == 3).then_some(())?;
    let number: Vec<_> = groups().flatten().chain(b".").chain(&fraction[1..]).copied().collect();
    is_decimal(&number).then_some(number)
}

pub(crate) fn is_number(text: &str) -> bool {
    Parts::of(text).is_some()
}

/// Writes the one form that all spellings of a number share.
pub(crate) fn write_canonical(text: &str, out: &mut Vec<u8>) {
    let is_shortest_integer =
        !text.starts_with('0') && !text.ends_with('0') && text.bytes().all(|byte| byte.is_ascii_digit());
    let Some(parts) = (!is_shortest_integer).then(|| Parts::of(text)).flatten() else {
        return out.extend_from_slice(text.as_bytes());
    };
    let (sign, digits, exponent) = parts.shortest();
    out.extend(if sign < 0 { &b"-"[..] } else { b"" });
    out.extend(if sign == 0 { &b"0"[..] } else { &digits });
    if exponent != 0 {
        let _ = write!(out, "e{exponent}");
    }
}

/// `None` when either is not a decimal, as `.nan` is not.
pub(crate) fn order(left: &str, right: &str) -> Option<Ordering> {
    let [(sign, left), (right_sign, right)] = [Parts::of(left)?, Parts::of(right)?].map(|parts| {
        let (sign, digits, exponent) = parts.shortest();
        (sign, (exponent + digits.len() as i64, digits))
    });
    Some(sign.cmp(&right_sign).then(if sign < 0 { right.cmp(&left) } else { left.cmp(&right) }))
}

struct Parts<'a> {
    negative: bool,
    whole: &'a str,
    fraction: &'a str,
    written_exponent: i64,
}

impl<'a> Parts<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let is_decimal = whole.len() + fraction.len() > 0
            && whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
        let written_exponent = exponent.parse::<i32>().ok().filter(|_| is_decimal)?.into();
        Some(Self { negative: text.starts_with('-'), whole, fraction, written_exponent })
    }

    /// The sign, the digits without a leading or trailing zero, and the power of ten of the last.
    fn shortest(&self) -> (i8, Vec<u8>, i64) {
        let mut digits: Vec<u8> =
            self.whole.bytes().chain(self.fraction.bytes()).skip_while(|digit| *digit == b'0').collect();
        let zeros = digits.iter().rev().take_while(|digit| **digit == b'0').count();
        digits.truncate(digits.len() - zeros);
        if digits.is_empty() {
            return (0, digits, 0);
        }
        (
            if self.negative { -1 } else { 1 },
            digits,
            self.written_exponent - self.fraction.len() as i64 + zeros as i64,
        )
    }
}
