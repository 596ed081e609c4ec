//! Adds rows to an inventory in the file's own dialect, and leaves every byte that is there as it is.

use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use parity_files::{Diagnostic, files, store};

use super::{COLUMNS, Claim, Feature, TableKind, decode, parse};
use crate::table;

/// A feature that legacy was seen to have.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NewRow {
    pub id: String,
    pub subsystem: String,
    pub description: String,
    pub source_ref: String,
}

/// An inventory's file, which need not exist yet.
pub struct Sheet {
    path: PathBuf,
    bytes: Vec<u8>,
    text: String,
    encoding: files::Encoding,
    pub features: Vec<Feature>,
}

impl Sheet {
    pub fn open(path: &Path, encoding: files::Encoding) -> Result<Self, Vec<Diagnostic>> {
        let mut bytes = Vec::new();
        if path.symlink_metadata().is_ok() {
            bytes = files::read_limited(path, files::MAX_INPUT_BYTES).map_err(|error| vec![error])?;
        }
        let mut text =
            decode(&bytes, encoding, TableKind::Features).map_err(|error| vec![error.in_file(path)])?;
        if text.trim().is_empty() {
            text = format!("{}\n", COLUMNS.join(","));
            bytes = encode(&text, encoding.0).map_err(|error| vec![error])?;
        }
        let features = parse(&text, TableKind::Features)
            .map_err(|errors| errors.into_iter().map(|error| error.in_file(path)).collect::<Vec<_>>())?;
        Ok(Self { path: path.to_owned(), bytes, text, encoding, features })
    }

    /// Writes the file whole, or leaves it as it was.
    pub fn append(self, rows: &[NewRow], phase: &str) -> Result<(), Diagnostic> {
        let added = self.encode(rows, phase).map_err(|error| error.in_file(&self.path))?;
        // A link stays a link.
        let target = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let read = |draft: &Path| Self::open(draft, self.encoding).map_err(|mut errors| errors.remove(0));
        store::replace(&target, |file| file.write_all(&[self.bytes, added].concat()), read).map_err(|error| {
            Diagnostic::new(format!("cannot write this file: {}", files::describe(&error)))
                .in_file(&self.path)
                .help("check its folder and its permissions")
        })
    }

    fn encode(&self, rows: &[NewRow], phase: &str) -> Result<Vec<u8>, Diagnostic> {
        let table = table::read(&self.text, &TableKind::Features.columns())?;
        let (written, encoding, _) = self.encoding.0.decode(&self.bytes);
        let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| written.contains(end)).unwrap_or("\n");
        let mut text = if written.ends_with(['\n', '\r']) { String::new() } else { line_end.to_owned() };
        for row in rows {
            let cells = table.headers.iter().map(|header| match header.as_str() {
                "feature_id" => &row.id,
                "subsystem" => &row.subsystem,
                "description" => &row.description,
                "source_ref" => &row.source_ref,
                "phase" => phase,
                "status" => Claim::LegacyOnly.as_str(),
                _ => "",
            });
            text += &cells.map(cell).collect::<Vec<_>>().join(&table.delimiter.to_string());
            text += line_end;
        }
        encode(&text, encoding)
    }
}

fn encode(text: &str, encoding: &'static Encoding) -> Result<Vec<u8>, Diagnostic> {
    // The library reads UTF-16, but does not write it.
    if encoding == UTF_16LE || encoding == UTF_16BE {
        let unit = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        return Ok(text.encode_utf16().flat_map(unit).collect());
    }
    match encoding.encode(text) {
        (bytes, _, false) => Ok(bytes.into_owned()),
        _ => Err(Diagnostic::new(format!("a new row has a character that {} lacks", encoding.name()))
            .help("save the inventory as UTF-8, take `encoding` out of the config, and draft again")),
    }
}

/// Text that a spreadsheet shows and never evaluates, whichever delimiter it splits the file by.
fn cell(text: &str) -> String {
    let mut inert = String::new();
    let mut may_begin_a_cell = true;
    for character in text.trim().chars().map(|it| if it.is_control() { ' ' } else { it }) {
        if may_begin_a_cell && "=+-@".contains(character) {
            inert.push('\'');
        }
        may_begin_a_cell = ",;|".contains(character) || (may_begin_a_cell && " \"".contains(character));
        inert.push(character);
    }
    if inert.contains([',', ';', '|', '"']) { format!("\"{}\"", inert.replace('"', "\"\"")) } else { inert }
}
