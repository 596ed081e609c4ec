//! All that an evaluation is told besides the captures.

use std::sync::Arc;

use parity_config::scenario::{Case, Target};
use parity_diff::rule::Rewrite;
use parity_diff::{Converter, Replacements};
use parity_gate::toolchain::Place;
use parity_report::{Confinement, WaiverReport};

pub const SANDBOX_PLACEHOLDER: &str = "<SANDBOX_ROOT>";
pub const PROJECT_PLACEHOLDER: &str = "<PROJECT_ROOT>";

#[derive(Clone, Copy)]
pub struct CaseContext<'a> {
    pub case: &'a Case,
    pub sides: &'a [SideContext<'a>; 2],
    /// Puts placeholders for the secrets.
    pub secrets: &'a Replacements,
    /// The same, and also for the paths and addresses that are other ones in each run.
    pub replacements: &'a Replacements,
    /// The length of the longest form of a secret.
    pub holdback: usize,
    /// What the `program-name` rule does in this case.
    pub program_names: &'a [Rewrite],
    /// Runs the commands of formats.
    pub converter: Option<&'a Arc<dyn Converter>>,
    /// Already marked as expired where they are.
    pub waivers: &'a [WaiverReport],
    /// The day by which a known gap expires.
    pub today: &'a str,
    /// Whether people will read the outcome, and so want hints and observations.
    pub explains: bool,
    /// The targets that are known to compare equal already, and need not be compared again.
    pub is_settled: &'a dyn Fn(&Target) -> bool,
}

/// How one side runs.
pub struct SideContext<'a> {
    pub confinement: Confinement,
    pub place: Place<'a>,
}

impl SideContext<'_> {
    pub(crate) fn has_image(&self) -> bool {
        matches!(self.place, Place::Image(_))
    }
}
