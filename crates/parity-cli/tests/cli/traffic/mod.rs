//! The HTTP traffic of the sides: recorded, replayed or scripted.

pub(crate) mod http;
mod llm_clients;
mod recording;
mod replaying;
mod scripted;
mod scrubbing;
