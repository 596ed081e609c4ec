//! `parity check`.

use std::time::SystemTime;

use parity_config::project::{self, Project};
use parity_report::Problem;

use crate::failure::Failure;
use crate::selection::ProjectSelection;

#[derive(Debug)]
pub struct ValidProject {
    pub warnings: Vec<String>,
    pub layers: usize,
    pub cases: usize,
    pub features: usize,
}

pub fn check(selection: &ProjectSelection) -> Result<ValidProject, Failure> {
    let project = project::load(&selection.request())?;
    Ok(ValidProject {
        warnings: project.warnings.iter().cloned().chain(expired_rules(&project)).collect(),
        layers: project.layers.len(),
        cases: project.cases().count(),
        features: project.tables.inventory.as_ref().map_or(0, |inventory| inventory.features.len()),
    })
}

/// A warning for each expired rule of the cases and the shadow, for the commands that give no verdict.
pub(crate) fn expired_rules(project: &Project) -> Vec<String> {
    let of_the_shadow = project.production.shadow.iter().flat_map(|shadow| shadow.targets());
    let targets = project.cases().flat_map(|case| &case.targets).chain(of_the_shadow);
    let today = parity_config::ownership::day_of(SystemTime::now());
    let warning = |problem: Problem| match problem.source {
        Some(source) => format!("{} ({source})", problem.message),
        None => problem.message,
    };
    let expired = parity_gate::expired_rules(targets.flat_map(|target| &target.rules), &today);
    expired.into_iter().map(warning).collect()
}
