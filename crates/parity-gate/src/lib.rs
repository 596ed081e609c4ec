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

/// `1 case`, `2 cases`.
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
