//! Writes the words of a script, in which variables stand for the two roots and for secrets.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use parity_diff::Replacements;
use parity_report::shell_word;

use crate::secrets::Scrubber;

/// Stands on each side of a variable's name. No text that a user wrote has it, since it is not UTF-8.
const MARK: u8 = 0xff;

/// What to expand a `${NAME}` to, so that [`Words::expanded`] writes it as a variable.
pub(super) fn variable(name: &str) -> OsString {
    OsString::from_vec([&[MARK], name.as_bytes(), &[MARK]].concat())
}

pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|it: char| !it.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

#[derive(Clone, Copy)]
pub(super) struct Words<'a>(pub(super) &'a Scrubber);

impl Words<'_> {
    /// Secrets go before the text is quoted, since the scrubber would not know a quoted one.
    pub(super) fn literal(self, text: impl AsRef<OsStr>) -> String {
        let text = text.as_ref().as_bytes();
        let (scrubbed, opening) = (self.0.replacements().apply(text), Replacements::SECRET.as_bytes());
        if *scrubbed == *text {
            return shell_word(text);
        }
        let (mut word, mut written) = (String::new(), 0);
        for start in memchr::memmem::find_iter(&scrubbed, opening) {
            let label = scrubbed[start + opening.len()..].split(|byte| *byte == b'>').next();
            if let Some(name) = label.and_then(|it| str::from_utf8(it).ok()).filter(|it| is_identifier(it)) {
                word += &unless_empty(&scrubbed[written..start]);
                word += &format!("\"${{{name}:?set this secret first}}\"");
                written = scrubbed.len().min(start + opening.len() + name.len() + 1);
            }
        }
        word + &unless_empty(&scrubbed[written..])
    }

    /// For text in which [`variable`] has marked names.
    pub(super) fn expanded(self, text: impl AsRef<OsStr>) -> String {
        let pieces = text.as_ref().as_bytes().split(|byte| *byte == MARK).enumerate();
        let word: String = pieces
            .filter(|(_, piece)| !piece.is_empty())
            .map(|(index, piece)| match index % 2 {
                0 => self.literal(OsStr::from_bytes(piece)),
                // The shell would take `$1` for an argument, and no such variable is ever set.
                _ if piece[0].is_ascii_digit() => String::new(),
                _ => format!("\"${}\"", String::from_utf8_lossy(piece)),
            })
            .collect();
        if word.is_empty() { shell_word(b"") } else { word }
    }

    /// A path in the sandbox, which no command can take for an option.
    pub(super) fn path(self, path: &Path) -> String {
        self.literal(Path::new(".").join(path))
    }
}

/// A command that prints `bytes`. `word` writes each stretch between NULs, which no word can hold.
pub(super) fn print(bytes: &[u8], word: impl Fn(&OsStr) -> String) -> String {
    let mut words: Vec<_> = bytes.split(|byte| *byte == 0).map(|it| word(OsStr::from_bytes(it))).collect();
    let last = format!("printf %s {}", words.pop().unwrap_or_default());
    if words.is_empty() { last } else { format!(r"{{ printf '%s\0' {}; {last}; }}", words.join(" ")) }
}

fn unless_empty(bytes: &[u8]) -> String {
    if bytes.is_empty() { String::new() } else { shell_word(bytes) }
}
