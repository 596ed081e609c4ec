//! Turns the calls that a test suite makes to legacy into cases.
//!
//! A [`Suite`] runs with a stand-in for legacy, which runs the real one and records each call. [`convert`] then drafts a
//! case of each record, and keeps it if legacy does the same in a sandbox. Nothing here writes to the project.

#![cfg(target_os = "linux")]

mod call;
mod convert;
mod draft;
mod names;
mod observe;
mod places;
mod reason;
mod replay;
mod settings;
mod suite;
mod survey;

pub use convert::{Conversion, Destination, Omission, convert};
pub use observe::serve_if_stand_in;
pub use reason::Reason;
pub use settings::program_name;
pub use suite::Suite;
