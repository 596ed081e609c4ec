//! The text that people read: help, terminal output, errors and the rendered views.

mod book;
mod errors;
mod help;
mod snapshot;
mod terminal;
mod views;
