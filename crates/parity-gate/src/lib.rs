//! Judgement: what steps, cases, waivers and inventory rows prove, and the verdict that follows.
//!
//! Nothing here starts a process, reads a file or prints.

pub mod accept;
mod audit;
pub mod base;
pub mod conditions;
pub mod coverage;
pub mod draft;
mod empty_proof;
pub mod exploration;
pub mod groups;
mod inventory;
pub mod layer;
mod lookup;
mod merge;
mod performance;
mod plan;
mod problems;
pub mod test_report;
pub mod toolchain;
mod verdict;
mod warnings;
pub mod weakening;
mod xml;

pub use inventory::listed;
pub use lookup::fits;
pub use merge::merge;
pub use plan::RunPlan;
pub use problems::expired_rules;
pub use verdict::conclude;
