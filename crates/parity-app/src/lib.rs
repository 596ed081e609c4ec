//! Each of parity's commands as a function: a request in, and a result or a [`Failure`] out.
//!
//! Nothing here reads arguments, prints or exits. What a command says while it works goes to the
//! caller's [`Frontend`].

pub mod accept;
pub mod action;
pub mod assert;
pub mod audit;
pub mod book;
pub mod check;
pub mod coverage;
pub mod cutover;
pub mod diff;
pub mod explore;
pub mod freeze;
#[cfg(target_os = "linux")]
pub mod import;
pub mod import_har;
pub mod imported;
pub mod init;
pub mod inventory;
pub mod merge;
pub mod monitor;
pub mod noise;
pub mod receipt;
pub mod record;
pub mod run;
pub mod show;

mod background;
mod base_gate;
mod checkout;
mod earlier;
mod failure;
mod findings;
mod frontend;
mod history;
mod lock;
mod outputs;
mod publication;
mod repository;
mod saved;
mod selection;
mod self_check;
mod status;
mod stored;

pub use failure::Failure;
pub use findings::FileFindings;
pub use frontend::{Frontend, Notice};
pub use outputs::{BOOK, DEFAULT_FOLDER};
pub use parity_production::capture;
pub use publication::Publication;
pub use selection::{CaseSelection, ProjectSelection};
pub use self_check::AuditOverrides;
pub use status::CommandStatus;
pub use stored::StoredCases;
