//! What the shadow stores: its log, and the samples that it keeps.

pub(crate) mod find;
pub mod kept;
mod lines;
pub mod log;
mod record;

pub use record::{CallDigest, Measured, Record, SampleOutcome, ShowedOnly, ToolUse};
