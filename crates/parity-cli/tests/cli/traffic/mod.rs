//! The HTTP traffic of the sides: recorded, replayed or scripted.

mod conversations;
mod faults;
pub(crate) mod http;
mod llm_clients;
mod recording;
mod replaying;
mod scripted;
mod scrubbing;
mod sdks;
