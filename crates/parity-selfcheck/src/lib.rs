//! Studies captured outputs to check the gate itself: which rules legacy's noise needs, and what the rules hide.
//!
//! This crate only guesses. Each guess is put to the real comparison, and nothing here can make a case pass.

pub mod audit;
pub mod flaky;
pub mod mutation;
pub mod noise;
mod output;
pub mod series;

pub use output::{Comparator, Output};
