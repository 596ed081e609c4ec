//! Tests of the real `parity` binary, one module a topic.

mod agent_harness;
mod assertions;
mod bad_input;
mod case_status;
mod example;
mod explaining;
mod files;
mod formats;
mod inventory;
mod layers;
mod manual;
mod processes;
mod project;
mod rules;
mod sandbox;
mod saved;
mod saved_forms;
mod secrets;
mod selection;
mod shared;
mod streams;
mod targets;
mod views;
