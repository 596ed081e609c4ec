//! Judgement: what steps, cases and inventory rows prove, and the verdict that follows.
//!
//! Nothing here starts a process, reads a file or prints.

pub mod case;
mod inventory;
pub mod layer;
mod lookup;
pub mod test_report;
mod verdict;

pub use verdict::conclude;
