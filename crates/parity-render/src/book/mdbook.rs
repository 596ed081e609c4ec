//! Runs mdBook, in this process.

use std::fs;

use mdbook_driver::MDBook;
use mdbook_driver::book::{Book, BookItem, Chapter};
use mdbook_driver::config::Config;
use parity_files::temporary::{self, TemporaryFolder};
use walkdir::WalkDir;

use super::Files;
use super::pages::Page;
use crate::{Error, visible};

const THEME: [(&str, &str); 6] = [
    ("src/SUMMARY.md", ""),
    ("report.css", include_str!("../../theme/report.css")),
    ("tables.js", include_str!("../../theme/tables.js")),
    ("navigation.js", include_str!("../../theme/navigation.js")),
    ("find.js", include_str!("../../theme/find.js")),
    // mdBook's own fonts are most of a small book's size.
    ("theme/fonts/fonts.css", "/* The reader's own fonts are used. */\n"),
];

const SIDEBAR: &str = "toc.js";

/// Given in full, because `MDBOOK_*` variables could turn on the preprocessor that includes files.
///
/// Styles and scripts are named by their content, so a page keeps its own when another release adds to the site.
/// mdBook's search needs all pages at once, and its index is several times their size, so the theme has its own.
const CONFIG: &str = r#"
build.use-default-preprocessors = false
[output.html]
additional-css = ["report.css"]
additional-js = ["tables.js", "navigation.js", "find.js"]
hash-files = true
smart-punctuation = false
no-section-label = true
sidebar-header-nav = false
input-404 = ""
print.enable = false
playground.runnable = false
search.enable = false
"#;

/// A line of the sidebar.
pub(crate) enum Item {
    Heading(&'static str),
    Page(Page),
}

pub(crate) fn build(title: &str, items: Vec<Item>) -> Result<Files, Error> {
    temporary::finish_before_exit(|| build_in_a_folder(title, items))
}

fn build_in_a_folder(title: &str, items: Vec<Item>) -> Result<Files, Error> {
    let workshop = TemporaryFolder::new(&std::env::temp_dir(), "parity-book-")?;
    for (name, content) in THEME {
        let path = workshop.path().join(name);
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::write(path, content)?;
    }
    let mut config: Config = CONFIG.parse()?;
    config.book.title = Some(title.to_owned());
    let mut mdbook = MDBook::load_with_config(workshop.path(), config)?;
    // With no SUMMARY.md to parse, a title is never markup.
    let item = |item| match item {
        Item::Heading(text) => BookItem::PartTitle(text.to_owned()),
        Item::Page(Page { title, name, text }) => {
            BookItem::Chapter(Chapter::new(&visible::line(&title), text, format!("{name}.md"), Vec::new()))
        }
    };
    mdbook.book = Book::new_with_items(items.into_iter().map(item).collect());
    mdbook.build()?;

    let (built, mut files) = (workshop.path().join("book"), Files::new());
    for entry in WalkDir::new(&built).sort_by_file_name() {
        let entry = entry.map_err(std::io::Error::from)?;
        if entry.file_type().is_file() && entry.file_name() != ".nojekyll" {
            files.push((parity_files::paths::relative(&built, entry.path()), fs::read(entry.path())?));
        }
    }
    share_the_sidebar(&mut files);
    Ok(files)
}

/// Gives it back its plain name, under which pages that are built at different times find the latest.
fn share_the_sidebar(files: &mut Files) {
    let is_sidebar = |path: &str| path.starts_with("toc-") && path.ends_with(".js");
    let Some((path, _)) = files.iter_mut().find(|(path, _)| is_sidebar(path)) else { return };
    let hashed = std::mem::replace(path, SIDEBAR.to_owned());
    for (_, page) in files.iter_mut().filter(|(path, _)| path.ends_with(".html")) {
        if let Some(at) = page.windows(hashed.len()).position(|it| it == hashed.as_bytes()) {
            page.splice(at..at + hashed.len(), SIDEBAR.bytes());
        }
    }
}
