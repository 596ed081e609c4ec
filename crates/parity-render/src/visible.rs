//! Shows the characters that would otherwise be invisible, or would act on whatever displays them.

use std::fmt::Write;

/// One line of text, in which a line break is shown too.
pub fn line(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    text.chars().for_each(|character| push(character, &mut shown));
    shown
}

/// Text that keeps its line breaks and tabs.
pub fn block(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if matches!(character, '\n' | '\t') { shown.push(character) } else { push(character, &mut shown) }
    }
    shown
}

/// Like `line`, with each byte that is not UTF-8 in hexadecimal.
pub(crate) fn bytes(bytes: &[u8]) -> String {
    let mut shown = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        chunk.valid().chars().for_each(|character| push(character, &mut shown));
        for byte in chunk.invalid() {
            let _ = write!(shown, "⟨{byte:02X}⟩");
        }
    }
    shown
}

fn push(character: char, shown: &mut String) {
    const CONTROL_PICTURES: u32 = 0x2400;
    match character {
        '\n' => shown.push('↵'),
        '\t' => shown.push('⇥'),
        '\0'..' ' => shown.extend(char::from_u32(CONTROL_PICTURES + character as u32)),
        // Other controls, odd spaces, zero-width and direction marks, and what XML forbids.
        '\u{7f}'..='\u{a0}'
        | '\u{ad}'
        | '\u{61c}'
        | '\u{2000}'..='\u{200f}'
        | '\u{2028}'..='\u{202f}'
        | '\u{205f}'..='\u{206f}'
        | '\u{feff}'
        | '\u{fffe}'
        | '\u{ffff}'
        | '\u{e0000}'..='\u{e007f}' => _ = write!(shown, "⟨U+{:04X}⟩", character as u32),
        _ => shown.push(character),
    }
}
