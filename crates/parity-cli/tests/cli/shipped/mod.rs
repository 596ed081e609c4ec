//! What ships besides the code: the examples, the manual and the release.

pub(crate) mod agent_example;
mod batch_job;
mod debian_12;
pub(crate) mod example;
mod installed;
mod library;
pub(crate) mod manual;
mod python_to_rust;
mod release;
mod sessions;
mod web_service;
