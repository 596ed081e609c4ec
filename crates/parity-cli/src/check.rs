//! `parity check`.

use std::io::Write;
use std::time::SystemTime;

use parity_config::project::{self, Project};
use parity_render::{visible, words};
use parity_report::Problem;

use crate::exit::Exit;
use crate::failure::Failure;
use crate::project_args::ProjectArgs;
use crate::terminal::Fenced;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity check
  parity check --config ci/parity.yaml
  parity check --legacy ./old --candidate ./new scenarios/";

#[derive(Debug, clap::Args)]
pub(crate) struct CheckArgs {
    #[command(flatten)]
    project: ProjectArgs,
}

pub(crate) fn check(arguments: CheckArgs) -> Result<Exit, Failure> {
    let project = project::load(&arguments.project.request())?;
    let mut stdout = Fenced::new(anstream::stdout());
    for warning in project.warnings.iter().chain(&expired_rules(&project)) {
        let _ = writeln!(stdout, "warning: {}", visible::line(warning));
    }
    let features = project.tables.inventory.as_ref().map_or(0, |inventory| inventory.features.len());
    let counts = [(project.layers.len(), "layer"), (project.cases().count(), "case"), (features, "feature")];
    let _ = writeln!(stdout, "valid: {}", counts.map(|(number, noun)| words::count(number, noun)).join(", "));
    Ok(Exit::Pass)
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
