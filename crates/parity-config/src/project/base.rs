//! The commit that a change is compared with.

use super::Project;
use crate::inventory::History;
use crate::weakening::{Approvals, WeakeningPolicy};

/// Both are `None` when the run has no base.
#[derive(Debug, Default)]
pub struct Base {
    /// What git says of the change under test, or why it cannot say.
    pub history: Option<Result<History, String>>,
    pub gate: Option<BaseGate>,
}

/// The gate as the base commit defines it.
#[derive(Debug)]
pub struct BaseGate {
    pub policy: WeakeningPolicy,
    pub definition: BaseDefinition,
    pub approvals: Approvals,
}

#[derive(Debug)]
pub enum BaseDefinition {
    /// The base has no config.
    Absent,
    Unreadable(String),
    Loaded(Box<Project>, BaseFiles),
}

/// What the base's files say that its project does not.
#[derive(Debug)]
pub struct BaseFiles {
    /// Those that differ from the work tree's, under each of their names, relative to the project root.
    pub changed: Vec<String>,
    /// Those that legacy's scripts load, relative to the project root.
    pub imports: Vec<String>,
    /// The changed ones that start the gate, relative to the top of the repository.
    pub workflows: Vec<String>,
}
