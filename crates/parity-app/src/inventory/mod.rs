//! `parity inventory`.

mod check;
mod draft;

pub use check::{InventoryCheckRequest, check};
pub use draft::{DraftRequest, draft};
