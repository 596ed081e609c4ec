//! `parity coverage`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use parity_config::inventory::{Feature, Inventory};
use parity_config::project::{self, Purpose, Request};
use parity_gate::coverage::{ClaimedRow, unreached_rows};
use parity_report::{CodeCoverage, Report};

use crate::failure::Failure;
use crate::frontend::Frontend;
use crate::outputs::{self, Outputs, out_folder};
use crate::selection::CaseSelection;
use crate::{checkout, run};

#[derive(Debug, Default)]
pub struct CoverageRequest {
    pub selection: CaseSelection,
    /// The name of a shipped recipe, instead of the config's.
    pub recipe: Option<String>,
    pub out: Option<PathBuf>,
    pub no_book: bool,
}

pub struct CompletedCoverage {
    /// Its one layer has the coverage, or else the step that kept it from being measured.
    pub report: Report,
    /// The files worth pointing a person to, by label.
    pub files: Vec<(&'static str, PathBuf)>,
}

pub fn coverage(request: &CoverageRequest, frontend: &dyn Frontend) -> Result<CompletedCoverage, Failure> {
    frontend.cancel_on_interrupt();
    let (started_at, started, selection) = (SystemTime::now(), Instant::now(), &request.selection);
    let to_load =
        Request { purpose: Purpose::Coverage, recipe: request.recipe.clone(), ..selection.request() };
    let mut project = project::load(&to_load)?;
    // Nothing is compared, so there is no evidence to judge these by.
    let inventory = std::mem::take(&mut project.tables).inventory;
    project.waivers = Default::default();
    if request.out.is_none() {
        // It is the parent that git is told to ignore. If it cannot be made, the next line says so.
        let _ = outputs::create(&out_folder(None, selection.config()));
    }
    let folder = request.out.clone().unwrap_or_else(|| usual_folder(selection.config()));
    let outputs = Outputs::prepare(folder, !request.no_book)?;
    let checkout = checkout::describe(&project.root);
    let mut options = selection.options();
    options.invocation[1] = "coverage".to_owned();
    options.invocation.extend(request.recipe.iter().flat_map(|name| ["--recipe".to_owned(), name.clone()]));
    let measured = run::supervise(&Arc::new(project), options, frontend)?;
    let mut report = run::stamp(measured, checkout, (started_at, started));
    let steps = report.layers.iter_mut().flat_map(|layer| &mut layer.steps);
    for (coverage, inventory) in steps.filter_map(|step| step.code_coverage.as_mut()).zip(&inventory) {
        flag_rows(coverage, inventory);
    }
    let files = outputs.write(&report, frontend).map_err(Failure::unproven)?;
    Ok(CompletedCoverage { report, files })
}

/// Apart from the last run's report, which other commands go on reading.
pub(crate) fn usual_folder(config: Option<&Path>) -> PathBuf {
    out_folder(None, config).join("coverage")
}

/// No row is verified here, so it takes those that name a test.
fn flag_rows(coverage: &mut CodeCoverage, inventory: &Inventory) {
    let is_unknown = |row: &Feature| {
        coverage.unknown.iter().any(|it| row.named_by.contains(&it.case) || row.test_id.contains(&it.case))
    };
    let tested = inventory.features.iter().filter(|row| !row.test_id.is_empty() || !row.named_by.is_empty());
    let tested = tested.filter(|row| !row.is_dropped() && !is_unknown(row));
    coverage.unreached_rows =
        unreached_rows(coverage, tested.map(|row| ClaimedRow { id: &row.id, source_ref: &row.source_ref }));
}
