//! The text that people read: help, terminal output, errors and the rendered views.

mod book;
mod help;
mod views;
