//! Reads files as people save them, and writes files whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use encoding_rs::UTF_8;

use crate::{Diagnostic, Position};

/// The size limit of a config, a scenario file and an inventory.
pub const MAX_INPUT_BYTES: u64 = 32 << 20;

/// Reads a regular file of at most `limit` bytes. Anything else could block for ever.
pub fn read_limited(path: &Path, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    let refuse = |message: String| Diagnostic::new(message).in_file(path);
    let unreadable = |error: io::Error| {
        refuse(format!("cannot read this file: {}", describe(&error)))
            .help("check the path and its permissions")
    };
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(refuse("this is not a regular file".to_owned()).help("name a file"));
    }
    if metadata.len() > limit {
        return Err(
            refuse(format!("this file is larger than the limit of {} MiB", limit >> 20)).help("split it")
        );
    }
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes)).map_err(unreadable)?;
    Ok(bytes)
}

/// Reads a file that a person wrote, as text with `\n` line ends.
pub fn read_text(path: &Path) -> Result<String, Diagnostic> {
    decode(&read_limited(path, MAX_INPUT_BYTES)?).and_then(without_nul).map_err(|error| error.in_file(path))
}

/// A NUL is valid UTF-8, but only a binary file has one, or UTF-16 that has no byte order mark.
pub fn without_nul(text: String) -> Result<String, Diagnostic> {
    let Some(offset) = text.find('\0') else { return Ok(text) };
    Err(Diagnostic::new("this is not a text file: it holds a NUL byte")
        .at(end_of(&text[..offset]))
        .help("save it as UTF-8, or as UTF-16 with a byte order mark"))
}

/// Decodes UTF-8, or what a byte order mark says, and makes each line end `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, Diagnostic> {
    Encoding::default().decode(bytes)
}

/// An error of `decode`, in words that complete "the file …".
pub fn undecodable(error: &Diagnostic) -> String {
    format!("cannot be read on line {}: {error}", error.position.map_or(1, |position| position.line))
}

/// Like `decode`, for bytes that nobody can save again, such as a test's output. A stray byte is
/// shown as `⟨E9⟩`.
pub fn decode_leniently(bytes: &[u8]) -> String {
    with_newlines(match encoding_rs::Encoding::for_bom(bytes) {
        Some(_) => UTF_8.decode(bytes).0.into_owned(),
        None => parity_diff::shown::text(bytes).into_owned(),
    })
}

/// The encoding that a file is said to have. A byte order mark overrides it.
#[derive(Debug, Clone, Copy)]
pub struct Encoding(pub &'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(UTF_8)
    }
}

impl Encoding {
    /// By any of its names in the WHATWG Encoding Standard.
    pub fn named(name: &str) -> Option<Self> {
        encoding_rs::Encoding::for_label_no_replacement(name.as_bytes()).map(Self)
    }

    /// For a name that was read as ASCII from the file itself, which therefore cannot be UTF-16.
    pub fn declared(name: &str) -> Option<Self> {
        Self::named(name).map(|named| Self(named.0.output_encoding()))
    }

    /// The text with `\n` line ends, or the place of the first byte that is not valid.
    pub fn decode(self, bytes: &[u8]) -> Result<String, Diagnostic> {
        let mut text = String::with_capacity(bytes.len());
        // Neither reading nor writing memory can fail.
        let fault = parity_diff::exported::decode(bytes, self.0, &mut |piece| {
            text += piece;
            Ok(())
        })
        .unwrap_or(Some(self.0));
        let text = with_newlines(text);
        let Some(encoding) = fault else { return Ok(text) };
        Err(Diagnostic::new(format!("this line has a byte that is not valid {}", encoding.name()))
            .at(end_of(&text))
            .help("type that character again, and save the file as UTF-8"))
    }
}

fn with_newlines(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

fn end_of(text: &str) -> Position {
    let last_line = text.rsplit('\n').next().unwrap_or_default();
    Position { line: text.matches('\n').count() + 1, column: last_line.chars().count() + 1 }
}

/// Replaces `path` with what `write` produces, or leaves it as it was.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let draft = tempfile::Builder::new()
        .prefix(".parity-")
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    let mut buffered = BufWriter::new(draft);
    write(&mut buffered)?;
    let draft = buffered.into_inner()?;
    // Some file systems report a full disk only now.
    draft.as_file().sync_data()?;
    draft.persist(path)?;
    Ok(())
}

/// An I/O error in words, without its number.
pub fn describe(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_owned()
}

/// The text, with CRLF if the file that it is to replace has that.
pub fn with_line_ends_of(path: &Path, text: &str) -> String {
    let had_crlf = std::fs::read(path).is_ok_and(|old| old.windows(2).any(|pair| pair == b"\r\n"));
    if had_crlf { text.replace('\n', "\r\n") } else { text.to_owned() }
}
