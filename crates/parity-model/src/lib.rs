//! What people write for parity (config, scenarios, inventory) and what it writes back (reports,
//! waivers, frozen results, cassettes).

mod allow;
pub mod cassette;
pub mod command;
pub mod conditions;
mod config;
pub mod cutover;
mod diagnostic;
pub mod files;
pub mod frozen;
pub mod inventory;
pub mod monitor;
pub mod paths;
pub mod project;
pub mod report;
pub mod rules;
pub mod scenario;
pub mod schema;
pub mod shadow;
pub mod store;
pub mod temporary;
mod values;
pub mod waivers;
pub mod weakening;
mod which;
mod yaml;

pub use allow::Allow;
pub use config::{Measure, Probe, SelfCheck, Service, Side, Step};
pub use diagnostic::{Diagnostic, Position, nearest, suggest};
pub use values::{Env, parse_share};
pub use which::Which;

/// `1 case`, `2 cases`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
