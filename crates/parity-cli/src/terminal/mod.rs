//! All that is printed.

mod brief;
mod causes;
mod coverage;
mod failure;
mod fence;
mod findings;
#[cfg(target_os = "linux")]
mod import;
mod imported;
mod json;
mod lines;
mod progress;
mod results;
mod run_view;
mod search;
mod self_check;
mod show;
mod style;
mod summary;

pub(crate) use failure::print_failure;
pub(crate) use findings::print_findings;
#[cfg(target_os = "linux")]
pub(crate) use import::print_import;
pub(crate) use imported::print_har_import;
pub(crate) use results::{print_conclusion, print_decision, print_file, print_lines};
pub(crate) use run_view::{Detail, RunView, ViewSettings};
pub(crate) use show::print_shown;
