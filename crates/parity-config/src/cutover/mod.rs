//! The cutover's gates in the config, and the smoke checklist.

pub mod checklist;
mod gate_keys;
mod gates;
mod limits;
mod names;
mod settings;

pub use gates::{
    BaselineGate, CanaryLimits, Gates, InventoryGate, LayersGate, LiveGate, MutationGate, ShadowGate,
    SignoffGate, SmokeGate, SoakGate,
};
pub use limits::Limit;
pub use names::plain_name;
pub use settings::{CutoverSettings, EVIDENCE_GATE};
