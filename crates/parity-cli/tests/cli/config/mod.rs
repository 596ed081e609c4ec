//! The files that people write: how they are generated, described, read and refused.

mod bad_input;
pub(crate) mod init;
mod saved_forms;
mod schemas;
