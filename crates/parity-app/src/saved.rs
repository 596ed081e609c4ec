//! A saved file, folder or pipe that a command is given.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use parity_diff::Input;
use parity_files::Diagnostic;
use parity_files::files::describe;

const MAX_PIPED_BYTES: u64 = 256 << 20;

pub(crate) enum SavedInput {
    Folder(PathBuf),
    File(PathBuf),
    /// All that came through a pipe, which cannot be read twice.
    Piped(Vec<u8>),
}

impl SavedInput {
    /// `-` is standard input.
    pub(crate) fn open(path: &Path) -> Result<Self, Diagnostic> {
        let path = if path == "-" { Path::new("/dev/stdin") } else { path };
        let unreadable = |error| {
            Diagnostic::new(format!("cannot read this: {}", describe(&error)))
                .in_file(path)
                .help("name a file or a folder")
        };
        let metadata = fs::metadata(path).map_err(unreadable)?;
        if metadata.is_dir() {
            return Ok(Self::Folder(path.to_owned()));
        }
        let file = File::open(path).map_err(unreadable)?;
        // Files under /proc claim to be empty.
        if metadata.is_file() && metadata.len() > 0 {
            return Ok(Self::File(path.to_owned()));
        }
        let mut bytes = Vec::new();
        if file.take(MAX_PIPED_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64
            > MAX_PIPED_BYTES
        {
            return Err(Diagnostic::new("this pipe gives more than the limit of 256 MiB")
                .in_file(path)
                .help("save it to a file first"));
        }
        Ok(Self::Piped(bytes))
    }

    /// `None` for a folder.
    pub(crate) fn input(&self) -> Option<Input<'_>> {
        match self {
            Self::Folder(_) => None,
            Self::File(path) => Some(Input::File(path)),
            Self::Piped(bytes) => Some(Input::Bytes(bytes)),
        }
    }
}
