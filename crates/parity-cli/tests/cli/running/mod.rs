//! How layers, cases and sides are chosen, prepared, run and stopped.

mod class_paths;
mod conditions;
mod fail_fast;
mod inputs;
mod interruption;
mod layers;
mod measures;
mod processes;
mod refs;
mod rows;
mod runs;
mod selection;
mod shards;
mod sides;
