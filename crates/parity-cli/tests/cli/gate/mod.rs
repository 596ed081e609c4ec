//! What opens and closes the gate: statuses, waivers, frozen results, and changes since a base.

mod case_status;
mod causes;
mod empty_proof;
mod frozen;
mod ratchet;
mod upkeep;
mod waivers;
mod weakening;
