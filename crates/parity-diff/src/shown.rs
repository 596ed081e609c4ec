//! Bytes as text for people, in which two different names never look alike.

use std::borrow::Cow;
use std::fmt::Write;

/// Each byte that is not UTF-8 is written in hexadecimal, as in `caf⟨E9⟩`.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        shown.push_str(chunk.valid());
        chunk.invalid().iter().for_each(|byte| _ = write!(shown, "⟨{byte:02X}⟩"));
    }
    Cow::Owned(shown)
}

/// A shown name as digests take it. Waivers store those, and in them such bytes are U+FFFD.
pub fn in_digest(name: &str) -> String {
    let mut pieces = name.split('⟨');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        let stray =
            piece.split_once('⟩').filter(|(digits, _)| digits.len() == 2).and_then(|(digits, rest)| {
                Some((u8::from_str_radix(digits, 16).ok().filter(|byte| !byte.is_ascii())?, rest))
            });
        match stray {
            Some((byte, rest)) => bytes.extend([byte].into_iter().chain(rest.bytes())),
            None => bytes.extend("⟨".bytes().chain(piece.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// At most about `limit` bytes, with an ellipsis where there is more. Scrub before cutting.
pub fn start(bytes: &[u8], limit: usize) -> String {
    let text = text(&bytes[..bytes.len().min(limit + 4)]);
    if bytes.len() <= limit {
        text.into_owned()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(limit)])
    }
}
