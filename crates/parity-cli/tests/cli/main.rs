//! Tests of the real `parity` binary, one module a topic.

mod bad_input;
mod case_status;
mod example;
mod files;
mod inventory;
mod layers;
mod manual;
mod processes;
mod project;
mod sandbox;
mod saved_forms;
mod secrets;
mod selection;
mod shared;
mod streams;
mod views;
