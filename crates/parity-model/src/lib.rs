//! What people write for parity (config, scenarios, inventory) and what it writes back (the report).

mod diagnostic;
pub mod files;
pub mod report;

pub use diagnostic::{Diagnostic, Position, nearest, suggest};
