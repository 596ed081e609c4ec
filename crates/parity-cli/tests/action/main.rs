//! Runs `parity action` as GitHub's runner does, against a stand-in for GitHub.
//!
//! The modules `docker`, `act`, `starter` and `shared` need more than git, so their tests are ignored by default.

mod act;
mod annotations;
mod browser;
mod builds;
mod cancelling;
mod comment;
mod cutover;
mod docker;
mod events;
mod faults;
mod inputs;
mod job;
mod modes;
mod pages;
mod pull_request;
mod relay;
mod review;
mod same_head;
mod shared;
mod site;
mod stand_in;
mod starter;
mod step;
mod stored;
mod toolchains;
mod untested;
mod weakening;
