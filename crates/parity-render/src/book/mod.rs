//! The book of one report, on its own or as part of a site.

mod audit;
mod cases;
mod chapters;
mod code_coverage;
mod exploration;
pub(crate) mod folder;
pub(crate) mod history;
mod inventory;
mod layers;
pub(crate) mod mdbook;
mod overlooked;
mod overview;
pub(crate) mod pages;
mod ratchet;
pub(crate) mod search;
pub(crate) mod source;
mod weakening;

use std::path::Path;

pub(crate) use chapters::{Rendered, Setting, render};
use parity_report::Report;

use self::mdbook::Item;
use crate::Error;

/// Each file's path from the root of a book, and its content.
pub type Files = Vec<(String, Vec<u8>)>;

/// Puts the book in place of `folder` once it is whole.
pub fn write_book(report: &Report, folder: &Path) -> Result<(), Error> {
    let Rendered { pages, search } = render(report, &Setting::default())?;
    let mut files = mdbook::build("Parity report", pages.into_iter().map(Item::Page).collect())?;
    files.push(search);
    folder::replace(folder, &files)
}
