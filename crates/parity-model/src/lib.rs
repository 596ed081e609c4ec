//! What people write for parity (config, scenarios, inventory) and what it writes back (the report).

mod config;
mod diagnostic;
pub mod files;
pub mod inventory;
pub mod paths;
pub mod project;
pub mod report;
pub mod rules;
pub mod scenario;
mod values;
mod yaml;

pub use config::{Side, Step};
pub use diagnostic::{Diagnostic, Position, nearest, suggest};
pub use values::Env;

/// `1 case`, `2 cases`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
