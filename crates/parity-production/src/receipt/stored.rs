//! A receipt as it lies in a folder, with its signatures and the files that it rests on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use parity_files::{Diagnostic, files, paths};
use parity_runner::BuildArtifact;

use super::{MAX_BYTES, Receipt};

pub const RECEIPT_ENDING: &str = ".receipt.json";

/// A receipt, and what lies beside it.
pub struct StoredReceipt {
    pub file: String,
    pub bytes: Vec<u8>,
    pub receipt: Receipt,
    /// Each with its file's name.
    pub signatures: Vec<(String, Vec<u8>)>,
    /// The present SHA-256 of each of its files that can be read.
    pub digests: BTreeMap<String, String>,
    /// The text of its evidence, where that is a checklist.
    pub checklist: Option<String>,
}

pub fn read_receipt(path: &Path) -> Result<StoredReceipt, Diagnostic> {
    let bytes = files::read_limited(path, MAX_BYTES)?;
    let receipt = Receipt::parse(&bytes).map_err(|error| error.in_file(path))?;
    // A receipt vouches only for what lies with it.
    let beside =
        |name: &str| Some(path.with_file_name(paths::confine(Path::new(name))?)).filter(|it| it.is_file());
    let digest = |name: &String| Some((name.clone(), BuildArtifact { path: beside(name)? }.sha256().ok()?));
    let checklist = if receipt.command.is_empty() { beside(&receipt.evidence) } else { None };
    let signature = |file: PathBuf| Ok((file.display().to_string(), files::read_limited(&file, MAX_BYTES)?));
    Ok(StoredReceipt {
        file: path.display().to_string(),
        signatures: signatures_of(path).into_iter().map(signature).collect::<Result<_, Diagnostic>>()?,
        digests: receipt.files().filter_map(|(name, _)| digest(name)).collect(),
        checklist: checklist.and_then(|file| files::read_text(&file).ok()),
        bytes,
        receipt,
    })
}

/// An attempt that dies must not leave the last one's pass behind, nor the copies that were made for that.
pub fn withdraw(receipt: &Path, attachments: &[PathBuf]) -> io::Result<()> {
    let name = receipt.file_name().unwrap_or_default().to_string_lossy();
    let (start, earlier) = (name.trim_end_matches("json"), read_receipt(receipt).ok());
    let copies = earlier.iter().flat_map(|filed| filed.digests.keys()).filter(|it| it.starts_with(start));
    let given: Vec<_> = attachments.iter().filter_map(|file| file.canonicalize().ok()).collect();
    let files = [receipt.to_owned()].into_iter().chain(signatures_of(receipt));
    files
        .chain(copies.map(|name| receipt.with_file_name(name)))
        .filter(|file| file.canonicalize().is_ok_and(|real| !given.contains(&real)))
        .try_for_each(fs::remove_file)
}

/// `RECEIPT.sig`, and each `RECEIPT.ANYTHING.sig`.
fn signatures_of(receipt: &Path) -> Vec<PathBuf> {
    let start = format!("{}.", receipt.file_name().unwrap_or_default().to_string_lossy());
    let entries = fs::read_dir(receipt.with_file_name(".")).into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    let mut names: Vec<_> = names.filter(|name| name.starts_with(&start) && name.ends_with(".sig")).collect();
    names.sort();
    names.into_iter().map(|name| receipt.with_file_name(name)).collect()
}
