//! Reads and writes users' files: decoding, limits, atomic writes, and errors that name the file, the line and the fix.

mod diagnostic;
pub mod files;
pub mod paths;
pub mod store;
pub mod temporary;

pub use diagnostic::{Diagnostic, Position, nearest, suggest};
