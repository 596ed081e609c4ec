//! The files that a run leaves under `--out`.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io};

use parity_files::files::{describe, write_atomically};
use parity_files::temporary::TemporaryFolder;
use parity_files::{Diagnostic, store};
use parity_report::{Report, Verdict};

use crate::failure::Failure;
use crate::frontend::{Frontend, Notice};
use crate::status::CommandStatus;
use crate::{background, lock};

pub const DEFAULT_FOLDER: &str = ".parity";
pub(crate) const REPORT: &str = "report.json";
const JUNIT: &str = "junit.xml";
const SUMMARY: &str = "summary.md";
const FOUND: &str = "found.yaml";
const FILES: [&str; 3] = [JUNIT, SUMMARY, REPORT];
pub const BOOK: &str = "book";
/// Under the 1 MiB that a GitHub step summary may have.
const MAX_SUMMARY_BYTES: usize = 1_000_000;
/// The book of a report up to this size takes only a moment, so even a cancelled run builds it.
const MAX_SMALL_REPORT_BYTES: u64 = 128 << 10;

pub(crate) struct Outputs {
    pub(crate) folder: PathBuf,
    with_book: bool,
}

impl Outputs {
    /// Removes the last run's files, so that a run which dies cannot leave an old pass behind.
    pub(crate) fn prepare(folder: PathBuf, with_book: bool) -> Result<Self, Diagnostic> {
        let outputs = Self { folder: std::path::absolute(&folder).unwrap_or(folder), with_book };
        let is_used_folder = outputs.folder.ends_with(DEFAULT_FOLDER) || holds_a_report(&outputs.folder);
        let foreign_file =
            FILES.iter().map(|name| outputs.folder.join(name)).find(|file| !is_used_folder && file.exists());
        let foreign_book = outputs.book().filter(|book| !parity_render::is_replaceable_by_book(book));
        if let Some(foreign) = foreign_file.or(foreign_book) {
            return Err(Diagnostic::new(format!(
                "the report would replace `{}`, which parity did not write",
                foreign.display()
            ))
            .help("choose another folder with `--out`"));
        }
        create(&outputs.folder)
            .and_then(|()| clear(&outputs.folder))
            .map_err(|error| outputs.unwritable(&describe(&error)))?;
        Ok(outputs)
    }

    /// Writes the report's files, and tells its verdict even if they cannot be written.
    pub(crate) fn deliver(&self, report: &Report, frontend: &dyn Frontend) -> Result<(), Failure> {
        let written = self.write(report, frontend);
        frontend.notify(Notice::RunEnded(report, written.as_deref().unwrap_or_default()));
        let status = CommandStatus::of(report).when_unwritten();
        written.map(drop).map_err(|diagnostic| Failure { status, diagnostics: vec![diagnostic] })
    }

    /// Returns the files worth pointing a person to, by label.
    pub(crate) fn write(
        &self,
        report: &Report,
        frontend: &dyn Frontend,
    ) -> Result<Vec<(&'static str, PathBuf)>, Diagnostic> {
        let unwritable = |error| self.unwritable(&describe(&error));
        // A step such as `git clean` may have removed the folder.
        let _lock =
            create(&self.folder).and_then(|()| lock::folder(&self.folder, frontend)).map_err(unwritable)?;
        self.write_files(report).map_err(unwritable)?;
        let page = self.write_book(report, frontend).map_err(|error| self.unwritable(&error.to_string()))?;
        let here = std::env::current_dir().unwrap_or_default();
        let near = |path: &Path| path.strip_prefix(&here).unwrap_or(path).to_owned();
        let book = page.map(|page| ("html", near(&page)));
        Ok([("report", near(&self.folder.join(REPORT)))].into_iter().chain(book).collect())
    }

    fn write_files(&self, report: &Report) -> io::Result<()> {
        store::replace(&self.folder.join(REPORT), |file| file.write_all(&report.to_json()?), Report::read)?;
        write_atomically(&self.folder.join(JUNIT), |file| parity_render::write_junit(report, file))?;
        let summary = parity_render::summary(report, None, MAX_SUMMARY_BYTES);
        write_atomically(&self.folder.join(SUMMARY), |file| file.write_all(summary.as_bytes()))
    }

    /// Returns its first page, unless no book is wanted or the run is cancelled before it is whole.
    fn write_book(
        &self,
        report: &Report,
        frontend: &dyn Frontend,
    ) -> Result<Option<PathBuf>, parity_render::Error> {
        let Some(book) = self.book() else { return Ok(None) };
        let is_large = fs::metadata(self.folder.join(REPORT))?.len() > MAX_SMALL_REPORT_BYTES;
        let report = report.clone();
        let write = move || parity_render::write_book(&report, &book).map(|()| Some(book.join("index.html")));
        background::abandonable(write, || (is_large && frontend.is_cancelled()).then_some(None))
    }

    fn book(&self) -> Option<PathBuf> {
        self.with_book.then(|| self.folder.join(BOOK))
    }

    fn unwritable(&self, cause: &str) -> Diagnostic {
        Diagnostic::new(format!("cannot write the report under `{}`: {cause}", self.folder.display()))
            .help("free some disk space, or choose another folder with `--out`")
    }
}

pub(crate) fn create(folder: &Path) -> io::Result<()> {
    // A step or a build may have made the usual folder first.
    let lacks_ignore = folder.ends_with(DEFAULT_FOLDER) && !folder.join(".gitignore").exists();
    if !folder.exists() || lacks_ignore {
        fs::create_dir_all(folder)?;
        // Otherwise the next run would find the work tree dirty.
        fs::write(folder.join(".gitignore"), "*\n")?;
    }
    TemporaryFolder::new(folder, ".parity-").map(drop)
}

/// For a run that could not start: a failing report is still of use, but a pass no longer holds.
pub(crate) fn withdraw_pass(folder: &Path) {
    if Report::read(&folder.join(REPORT)).is_ok_and(|report| report.verdict == Verdict::Pass) {
        // The run has already failed, and says why.
        let _ = clear(folder);
    }
}

fn holds_a_report(folder: &Path) -> bool {
    let mut start = Vec::new();
    let read = fs::File::open(folder.join(REPORT)).and_then(|file| file.take(200).read_to_end(&mut start));
    read.is_ok() && String::from_utf8_lossy(&start).contains("\"verdict\"")
}

fn clear(folder: &Path) -> io::Result<()> {
    let book = Some(folder.join(BOOK)).filter(|book| parity_render::is_replaceable_by_book(book));
    let files = FILES.map(|name| fs::remove_file(folder.join(name)));
    let mut removals =
        files.into_iter().chain(book.as_deref().map(parity_render::remove_book)).filter_map(Result::err);
    removals.find(|error| error.kind() != io::ErrorKind::NotFound).map_or(Ok(()), Err)
}

/// Where a search writes its finds, as a person would name it from here.
pub(crate) fn found_file(folder: &Path) -> PathBuf {
    folder.strip_prefix(std::env::current_dir().unwrap_or_default()).unwrap_or(folder).join(FOUND)
}

/// Where reports go: `--out`, or else beside the config.
pub(crate) fn out_folder(out: Option<&Path>, config: Option<&Path>) -> PathBuf {
    out.map_or_else(
        || config.and_then(Path::parent).unwrap_or(Path::new("")).join(DEFAULT_FOLDER),
        Path::to_owned,
    )
}
