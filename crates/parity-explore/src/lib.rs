//! Varies a project's cases to find inputs on which its sides differ, and shrinks what it finds.
//!
//! Nothing here starts a process, reads a file or judges a case: an [`Executor`] does.

mod call;
mod choices;
mod containment;
mod edit;
mod executor;
mod features;
mod help;
mod input;
mod layout;
mod options;
mod plain;
mod progress;
mod requests;
mod search;
mod seed;
mod shrink;
mod values;

pub use executor::{Comparison, Executor, LegacyOutput, Machine, SeedContent, Task, Ticket, Trial};
pub use search::{FoundCase, search};
