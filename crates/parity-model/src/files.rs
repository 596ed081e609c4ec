//! Reads files as people save them, and writes files whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Diagnostic;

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
    let text = decode(&read_limited(path, MAX_INPUT_BYTES)?);
    if let Some(offset) = text.find('\0') {
        return Err(Diagnostic::new("this is not a text file: it holds a NUL byte")
            .in_file(path)
            .on_line(text[..offset].matches('\n').count() + 1)
            .help("save it as UTF-8 text"));
    }
    Ok(text)
}

/// Decodes UTF-8 or UTF-16, with or without a byte order mark, or else Windows-1252.
pub fn decode(bytes: &[u8]) -> String {
    let (encoding, mark) = encoding_of(bytes);
    let (text, _) = encoding.decode_without_bom_handling(&bytes[mark..]);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() }
}

/// The encoding, and the length of its byte order mark.
pub(crate) fn encoding_of(bytes: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=127, 0, _, 0, ..] => (UTF_16LE, 0),
        [0, 1..=127, 0, _, ..] => (UTF_16BE, 0),
        _ if str::from_utf8(bytes).is_ok() => (encoding_rs::UTF_8, 0),
        _ => (WINDOWS_1252, 0),
    })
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
