//! The file or folder that stands for one build of a side, and its SHA-256.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use parity_diff::Identity;
use parity_model::files;
use walkdir::WalkDir;

/// What running, checking and releasing a program leaves in its folder, by the usual names.
const BY_PRODUCTS: [&str; 10] = [
    ".git",
    ".mypy_cache",
    ".parity",
    ".pytest_cache",
    ".ruff_cache",
    "__pycache__",
    "parity-evidence",
    "parity.yaml",
    "shadow-samples",
    "shadow.jsonl",
];

pub struct Artifact {
    pub path: PathBuf,
}

impl Artifact {
    /// A file's is what `sha256sum` prints. A folder's covers the names and contents of its files.
    pub fn sha256(&self) -> io::Result<String> {
        let of_file = |path: &Path| io::Result::Ok(Identity::of_content(File::open(path)?)?.0);
        if self.path.is_file() {
            return Ok(of_file(&self.path)?.to_hex());
        }
        let files = self.files()?;
        let each = files.iter().map(|file| {
            let name = file.strip_prefix(&self.path).unwrap_or(file);
            Ok(of_file(file)?.and(name.as_os_str().as_encoded_bytes()))
        });
        Ok(Identity::of(each.collect::<io::Result<Vec<_>>>()?).to_hex())
    }

    fn files(&self) -> io::Result<Vec<PathBuf>> {
        let walk = WalkDir::new(&self.path).follow_links(true).sort_by_file_name().into_iter();
        let mut files = Vec::new();
        let is_by_product = |name: &OsStr| BY_PRODUCTS.map(OsStr::new).contains(&name);
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_by_product(entry.file_name())) {
            let entry =
                entry.map_err(|error| error.into_io_error().unwrap_or(io::ErrorKind::Other.into()))?;
            files.extend(entry.file_type().is_file().then(|| entry.into_path()));
        }
        if files.is_empty() { Err(io::Error::other("it holds no file")) } else { Ok(files) }
    }

    /// Reads the artifact only when it has changed since a call left its digest in `folder`.
    pub(super) fn remembered_sha256(&self, folder: &Path) -> Option<String> {
        let stamp = |file: &PathBuf| {
            let it = file.metadata().ok()?;
            Some(format!("{file:?} {} {} {} {}", it.ino(), it.size(), it.ctime(), it.ctime_nsec()))
        };
        let stamp = Identity::of(self.files().ok()?.iter().map(stamp).collect::<Option<Vec<_>>>()?).to_hex();
        let memo = folder.join("artifact");
        let remembered = fs::read_to_string(&memo).unwrap_or_default();
        if let Some(sha256) = remembered.strip_prefix(&stamp).filter(|sha256| sha256.len() == stamp.len()) {
            return Some(sha256.to_owned());
        }
        let sha256 = self.sha256().ok()?;
        // Without the memo, the next call reads the artifact again.
        let _ = super::slot::create_folder(folder)
            .and_then(|()| files::write_atomically(&memo, |file| write!(file, "{stamp}{sha256}")));
        Some(sha256)
    }
}
