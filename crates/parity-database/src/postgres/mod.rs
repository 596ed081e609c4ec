//! PostgreSQL: each side's database is a copy of a template, on a throwaway server or on the user's.

mod admit;
mod connection;
mod instance;
mod reader;
mod seed;
mod server;
mod throwaway;

pub use seed::PostgresSeed;
pub use server::Server;
pub use throwaway::{Spawn, programs};
