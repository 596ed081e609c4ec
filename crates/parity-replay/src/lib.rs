//! Stands in for an HTTP service on loopback: from a recording, from a script, or by asking the real one.
//!
//! It reports what a program asked and what it was told, and judges none of it.

mod credentials;
mod document;
mod drift;
mod endpoint;
mod events;
mod forward;
mod ids;
mod incoming;
mod links;
pub mod llm;
mod log;
mod nearest;
mod outgoing;
mod plan;
mod received;
mod record;
mod recording;
mod replay;
mod script;
mod scrub;
mod session;
mod transcript;
mod unchanged;

use std::io;
use std::sync::OnceLock;

pub use credentials::is_secret_field;
pub use document::{document, object, string, with_texts};
pub use drift::{carried_alternatives, counterparts, for_comparing_recordings, for_fingerprint, is_a_model};
pub use endpoint::{Endpoint, Serving};
pub use forward::{Upstream, root_cause};
pub use incoming::{decompress, escaped};
pub use plan::{Answers, Asker, Plan};
pub use recording::{Matching, Recording};
pub use scrub::{Placeholders, Seen, placeholder};
pub use transcript::{Miss, Transcript};
pub use unchanged::is_unchanged;

/// The most that a request or a reply may hold, once it is no longer compressed.
pub const MAX_BODY_BYTES: usize = 32 << 20;
/// Matching under rules recurses into deeply nested data.
const STACK_BYTES: usize = 8 << 20;

/// Serves all the endpoints of a run.
pub struct Hub {
    runtime: tokio::runtime::Runtime,
    /// Made only for recording, so that a replay has no way to reach an upstream.
    client: OnceLock<Result<reqwest::Client, String>>,
}

impl Hub {
    pub fn new(threads: usize) -> io::Result<Self> {
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime =
            builder.worker_threads(threads.max(1)).thread_stack_size(STACK_BYTES).enable_all().build()?;
        Ok(Self { runtime, client: OnceLock::new() })
    }
}
