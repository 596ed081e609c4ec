//! Views of a report: the book, the Markdown summary, JUnit XML, and the wording that they share.
//!
//! A view shows the report's verdict and never works one out. Whatever a tested program printed
//! stays inert text in each of them.

mod book;
pub mod diff_view;
mod inline;
mod junit;
mod site_index;
mod summary;
mod templates;
pub mod visible;
pub mod words;

pub use book::{is_replaceable_by_book, write_book};
pub use junit::write_junit;
pub use site_index::{IndexEntry, IndexRow, site_index};
pub use summary::summary;
pub use words::headline;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("a template failed: {0:#}")]
    Template(#[from] minijinja::Error),
    #[error("the book could not be built: {0:#}")]
    Book(#[from] mdbook_driver::errors::Error),
}
