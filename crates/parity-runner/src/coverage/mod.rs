//! What measuring legacy's code needs besides running its cases.

mod copy;
mod instrumentation;
mod sources;

pub(crate) use copy::copy_project;
pub(crate) use instrumentation::Instrumentation;
pub(crate) use sources::{Sources, program_paths};
