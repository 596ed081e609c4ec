//! What people write for parity (config, scenarios, inventory), and the files that it keeps in their project
//! (waivers, frozen results, cassettes).

mod allow;
pub mod cassette;
pub mod command;
pub mod conditions;
mod config;
pub mod coverage;
pub mod cutover;
mod database;
pub mod derived;
pub mod frozen;
pub mod imported;
pub mod inventory;
mod keys;
pub mod monitor;
pub mod openapi;
pub mod ownership;
pub mod project;
pub mod rules;
pub mod scenario;
pub mod schema;
mod service;
pub mod shadow;
mod table;
mod values;
pub mod waivers;
pub mod weakening;
mod yaml;

pub use allow::Allow;
pub use config::{ExploreSettings, Measure, Probe, SelfCheck, Server, Side, Step, classified_keys};
pub use database::{Database, Engine};
pub use keys::OnChange;
pub use service::Service;
pub use values::{Env, parse_share, variables_in};
