//! Lays a receipt's attachments beside it, so that the folder holds all that the receipt rests on.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use parity_config::project::Project;
use parity_files::files::write_atomically;
use parity_files::paths;
use parity_runner::BuildArtifact;

/// How much of a file is scrubbed at once, before the rest of its last line.
const PIECE_BYTES: u64 = 8 << 20;

/// Each file's path from `folder`, and its SHA-256. One from elsewhere is copied, less its secrets.
pub fn attach(
    project: &Project,
    files: &[PathBuf],
    folder: &Path,
    stem: &str,
) -> io::Result<BTreeMap<String, String>> {
    let (folder, mut attached) = (folder.canonicalize()?, BTreeMap::new());
    for (file, number) in files.iter().zip(1..) {
        let mut path = file.canonicalize()?;
        if !path.is_file() {
            return Err(io::Error::other(format!("`{}` is not a file", file.display())));
        }
        if !path.starts_with(&folder) {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            path = folder.join(format!("{stem}.receipt.{number}-{name}"));
            write_atomically(&path, |copy| copy_scrubbed(project, file, copy))?;
        }
        attached.insert(paths::relative(&folder, &path), BuildArtifact { path }.sha256()?);
    }
    Ok(attached)
}

/// A binary file that holds a secret is refused, since a change to it would break it.
fn copy_scrubbed(project: &Project, file: &Path, copy: &mut dyn Write) -> io::Result<()> {
    let mut original = BufReader::new(File::open(file)?);
    loop {
        let mut piece = Vec::new();
        if original.by_ref().take(PIECE_BYTES).read_to_end(&mut piece)? == 0 {
            return Ok(());
        }
        original.read_until(b'\n', &mut piece)?;
        let text = String::from_utf8_lossy(&piece);
        let scrubbed = parity_runner::scrubbed(project, &text);
        if text.as_bytes() == piece && !piece.contains(&0) {
            copy.write_all(scrubbed.as_bytes())?;
        } else if scrubbed == text {
            copy.write_all(&piece)?;
        } else {
            return Err(io::Error::other(format!("`{}` holds a secret, and is not text", file.display())));
        }
    }
}
