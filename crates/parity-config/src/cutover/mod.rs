//! The cutover's gates in the config, and the smoke checklist.

pub mod checklist;
mod gates;
mod limits;
mod settings;

pub use gates::{
    Baseline, CanaryLimits, Gates, Inventory, Layers, Live, Mutation, Shadow, Signoff, Smoke, Soak,
};
pub use limits::Limit;
pub use settings::{EVIDENCE_GATE, Settings, plain_name};
