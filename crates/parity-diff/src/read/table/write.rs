//! Writes values as JSON, so that no two different ones read back the same.

use std::io::Write;

/// A byte that is not UTF-8 becomes a lone surrogate, as it does in Python. No valid text has one.
pub(super) fn string(bytes: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    for chunk in bytes.utf8_chunks() {
        for byte in chunk.valid().bytes() {
            match byte {
                b'"' | b'\\' => out.extend([b'\\', byte]),
                ..b' ' => _ = write!(out, "\\u{byte:04x}"),
                _ => out.push(byte),
            }
        }
        chunk.invalid().iter().for_each(|byte| _ = write!(out, "\\udc{byte:02x}"));
    }
    out.push(b'"');
}

/// A member's name, with its colon.
pub(super) fn key(name: &str) -> Vec<u8> {
    let mut key = Vec::new();
    string(name.as_bytes(), &mut key);
    key.push(b':');
    key
}

/// `scale` says how many of the digits follow the point.
pub(super) fn decimal(is_negative: bool, digits: &[u8], scale: usize, out: &mut Vec<u8>) {
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(scale));
    let whole = &whole[whole.iter().take_while(|digit| **digit == b'0').count()..];
    out.extend(is_negative.then_some(b'-'));
    out.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
    out.extend((scale > 0).then_some(b'.'));
    out.extend(std::iter::repeat_n(b'0', scale - fraction.len()));
    out.extend_from_slice(fraction);
}
