//! How much a run prints, its JSON, and `parity show`.

mod by_hand;
mod show;
mod summary;

use crate::project::{Project, Run};

fn show(project: &Project, arguments: &[&str]) -> Run {
    project.finish(project.command(&["show"]).args(arguments))
}
