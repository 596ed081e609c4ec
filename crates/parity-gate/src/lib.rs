//! Judgement: what steps, cases, waivers and inventory rows prove, and the verdict that follows.
//!
//! Nothing here starts a process, reads a file or prints.

pub mod accept;
mod audit;
pub mod base;
pub mod conditions;
pub mod cutover;
pub mod draft;
mod empty_proof;
mod groups;
mod inventory;
pub mod layer;
mod lookup;
mod merge;
pub mod monitor;
mod outline;
mod problems;
pub mod statistics;
pub mod test_report;
pub mod toolchain;
mod verdict;
mod warnings;
pub mod weakening;

pub use merge::merge;
pub use outline::Outline;
pub use problems::expired_rules;
pub use verdict::conclude;
