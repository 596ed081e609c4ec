//! The files that a run leaves under `--out`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use parity_model::Diagnostic;
use parity_model::files::{describe, write_atomically};
use parity_model::report::Report;

pub(crate) const DEFAULT_FOLDER: &str = ".parity";
pub(crate) const REPORT: &str = "report.json";
const JUNIT: &str = "junit.xml";
const SUMMARY: &str = "summary.md";
const BOOK: &str = "book";
/// Under the 1 MiB that a GitHub step summary may have.
const MAX_SUMMARY_BYTES: usize = 1_000_000;

pub(crate) struct Outputs {
    pub(crate) folder: PathBuf,
    with_book: bool,
}

impl Outputs {
    /// Removes the last run's files, so that a run which dies cannot leave an old pass behind.
    pub(crate) fn prepare(folder: PathBuf, with_book: bool) -> Result<Self, Diagnostic> {
        let outputs = Self { folder, with_book };
        let book = outputs.folder.join(BOOK);
        let is_ours = parity_render::is_replaceable_by_book(&book);
        if with_book && !is_ours {
            return Err(Diagnostic::new(format!(
                "the report's book would replace `{}`, which parity did not write",
                book.display()
            ))
            .help("choose another folder with `--out`"));
        }
        outputs.clear(is_ours.then_some(&book)).map_err(|error| outputs.unwritable(&describe(&error)))?;
        Ok(outputs)
    }

    fn clear(&self, book: Option<&PathBuf>) -> io::Result<()> {
        if !self.folder.exists() {
            fs::create_dir_all(&self.folder)?;
            // Otherwise the next run would find the work tree dirty.
            fs::write(self.folder.join(".gitignore"), "*\n")?;
        }
        tempfile::tempfile_in(&self.folder)?;
        let files = [REPORT, JUNIT, SUMMARY].map(|name| fs::remove_file(self.folder.join(name)));
        let mut removals = files.into_iter().chain(book.map(fs::remove_dir_all)).filter_map(Result::err);
        removals.find(|error| error.kind() != io::ErrorKind::NotFound).map_or(Ok(()), Err)
    }

    pub(crate) fn write(&self, report: &Report) -> Result<(), Diagnostic> {
        self.write_files(report).map_err(|error| self.unwritable(&describe(&error)))?;
        self.book().map_or(Ok(()), |book| {
            parity_render::write_book(report, &book).map_err(|error| self.unwritable(&error.to_string()))
        })
    }

    fn write_files(&self, report: &Report) -> io::Result<()> {
        // A step such as `git clean` may have removed the folder.
        fs::create_dir_all(&self.folder)?;
        write_atomically(&self.folder.join(REPORT), |file| {
            serde_json::to_writer_pretty(&mut *file, report)?;
            file.write_all(b"\n")
        })?;
        write_atomically(&self.folder.join(JUNIT), |file| parity_render::write_junit(report, file))?;
        let summary = parity_render::summary(report, None, MAX_SUMMARY_BYTES);
        write_atomically(&self.folder.join(SUMMARY), |file| file.write_all(summary.as_bytes()))
    }

    fn book(&self) -> Option<PathBuf> {
        self.with_book.then(|| self.folder.join(BOOK))
    }

    /// The files worth pointing a person to, by label.
    pub(crate) fn highlights(&self) -> Vec<(&'static str, PathBuf)> {
        let here = std::env::current_dir().unwrap_or_default();
        let near = |path: &Path| path.strip_prefix(&here).unwrap_or(path).to_owned();
        let book = self.book().map(|book| ("book", near(&book.join("index.html"))));
        [("report", near(&self.folder.join(REPORT)))].into_iter().chain(book).collect()
    }

    fn unwritable(&self, cause: &str) -> Diagnostic {
        Diagnostic::new(format!("cannot write the report under `{}`: {cause}", self.folder.display()))
            .help("make room there, or choose another folder with `--out`")
    }
}
