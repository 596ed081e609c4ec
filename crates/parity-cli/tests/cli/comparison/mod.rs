//! How two outputs are compared: targets, formats, rules and assertions.

mod agent_harness;
mod assertions;
mod attributes;
mod context;
mod encodings;
mod explaining;
mod files;
mod formats;
mod line_ends;
mod odd_names;
mod paths;
mod repeatable;
mod rules;
pub(crate) mod saved;
mod streams;
mod tables;
mod targets;
