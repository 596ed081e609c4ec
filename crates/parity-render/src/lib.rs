//! Views of a report: the book and the site, the Markdown summary, JUnit XML, and the wording that they share.
//!
//! A view shows the report's verdict and never works one out. Whatever a tested program printed
//! stays inert text in each of them.

pub mod audit;
mod book;
pub mod causes;
mod chart;
pub mod code_coverage;
pub mod diff_view;
mod entry;
pub mod exploration;
mod files;
mod inline;
pub mod input_view;
mod junit;
pub mod measures;
pub mod production;
pub mod site;
mod summary;
pub mod table;
mod templates;
pub mod visible;
mod waivers;
pub mod weakening;
mod widgets;
pub mod words;

pub use book::folder::{is_replaceable_by_book, remove as remove_book, replace as replace_book};
pub use book::{Files, write_book};
pub use junit::write_junit;
pub use summary::{summary, without_link};
pub use words::headline;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("a template failed: {0:#}")]
    Template(#[from] minijinja::Error),
    #[error("the HTML report could not be built: {0:#}")]
    Book(#[from] mdbook_driver::errors::Error),
}
