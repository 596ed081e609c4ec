//! Writes text as one word of a command line.

use std::fmt::Write;

/// A word that bash and zsh read back as exactly these bytes. It is on one line, and has nothing invisible.
pub fn shell_word(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) if text.chars().all(is_printable) => posix_word(text),
        _ => format!("$'{}'", escaped(bytes)),
    }
}

/// A word that any POSIX shell reads back as this text.
pub fn posix_word(text: &str) -> String {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "%+,-./:=@_".contains(it);
    // zsh expands a word that begins with `=`.
    if !text.is_empty() && !text.starts_with('=') && text.chars().all(is_plain) {
        return text.into();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

fn is_printable(character: char) -> bool {
    matches!(character, ' '..='~') || character.escape_debug().len() == 1
}

fn escaped(bytes: &[u8]) -> String {
    let in_hex =
        |bytes: &[u8], word: &mut String| bytes.iter().for_each(|it| _ = write!(word, r"\x{it:02x}"));
    let mut word = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\n' => word.push_str(r"\n"),
                '\t' => word.push_str(r"\t"),
                '\\' => word.push_str(r"\\"),
                // After `\'`, some shells take a `!` for a reference to their history.
                _ if character != '\'' && is_printable(character) => word.push(character),
                _ => in_hex(character.encode_utf8(&mut [0; 4]).as_bytes(), &mut word),
            }
        }
        in_hex(chunk.invalid(), &mut word);
    }
    word
}
