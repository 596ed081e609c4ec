//! Tests of the real `parity` binary, one folder an area.

mod calls;
mod comparison;
mod config;
mod coverage;
mod data_files;
mod databases;
mod explore;
mod gate;
mod import;
mod inventory;
mod isolation;
mod output;
mod production;
mod project;
mod running;
mod self_check;
mod servers;
mod shipped;
mod stored;
mod traffic;
mod wording;
