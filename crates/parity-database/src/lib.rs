//! Gives each side a database of its own, made from a seed, and reads what the side changed in it.
//!
//! An engine implements [`Seed`], [`Instance`] and [`Reader`]. Finding the changes is the same for all of them.

mod changes;
mod engine;
mod error;
mod gateway;
pub mod postgres;
mod snapshot;
mod sql;
pub mod sqlite;
mod table;

pub use changes::Changes;
pub use engine::{Address, Instance, Seed, SeedFile};
pub use error::{Error, Result};
pub use gateway::Gateway;
pub use snapshot::Snapshot;
pub use table::{Reader, Row, Table};
