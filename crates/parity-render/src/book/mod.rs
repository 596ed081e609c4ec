//! Builds the report's book with mdBook, in this process.

mod chapters;
mod inventory;
mod pages;
mod ratchet;

use std::fs;
use std::path::Path;

use mdbook_driver::MDBook;
use mdbook_driver::config::Config;
use parity_model::report::Report;

use crate::Error;

/// Marks a folder as a book that parity wrote, and so may replace.
const MARKER: &str = "parity-book.txt";
/// The search index is several times the size of the text, and a browser loads it whole.
const MAX_SEARCHED_BYTES: usize = 2 << 20;

/// Whether `folder` is absent, empty, or a book of ours.
pub fn is_replaceable_by_book(folder: &Path) -> bool {
    folder.symlink_metadata().is_err()
        || folder.join(MARKER).is_file()
        || fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none())
}

/// Puts the book in place of `folder` once it is whole.
pub fn write_book(report: &Report, folder: &Path) -> Result<(), Error> {
    if !is_replaceable_by_book(folder) {
        return Err(std::io::Error::other(format!(
            "{} holds something other than a parity book",
            folder.display()
        ))
        .into());
    }
    let parent = std::path::absolute(folder)?.parent().map(Path::to_owned).unwrap_or_default();
    fs::create_dir_all(&parent)?;
    let workshop = tempfile::Builder::new().prefix(".parity-").tempdir_in(parent)?;
    let (sources, built) = (workshop.path().join("src"), workshop.path().join("book"));
    fs::create_dir(&sources)?;
    let pages = chapters::all(report)?;
    let mut contents = String::new();
    for page in &pages {
        let indent = if page.is_continuation { "  " } else { "" };
        contents.push_str(&format!("{indent}- [{}]({}.md)\n", page.title, page.name));
        fs::write(sources.join(format!("{}.md", page.name)), &page.text)?;
    }
    fs::write(sources.join("SUMMARY.md"), contents)?;
    fs::write(workshop.path().join("report.css"), include_str!("../../templates/report.css"))?;
    let is_searchable = pages.iter().map(|page| page.text.len()).sum::<usize>() <= MAX_SEARCHED_BYTES;
    MDBook::load_with_config(workshop.path(), config(is_searchable)?)?.build()?;
    fs::write(built.join(MARKER), "parity wrote this folder, and replaces it whole on each run.\n")?;
    if folder.symlink_metadata().is_ok() {
        fs::rename(folder, workshop.path().join("replaced"))?;
    }
    Ok(fs::rename(built, folder)?)
}

/// Given in full, because `MDBOOK_*` variables could turn on the preprocessor that includes files.
fn config(is_searchable: bool) -> Result<Config, Error> {
    let text = format!(
        r#"
        book.title = "Parity report"
        build.use-default-preprocessors = false
        [output.html]
        additional-css = ["report.css"]
        smart-punctuation = false
        no-section-label = true
        input-404 = ""
        print.enable = false
        playground.runnable = false
        search.enable = {is_searchable}
        "#
    );
    Ok(text.parse()?)
}
