//! `parity inventory check`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use parity_config::project::{self, Request};
use parity_files::{Diagnostic, paths};
use parity_gate::draft;
use parity_report::Report;

use crate::failure::Failure;
use crate::frontend::Frontend;
use crate::history;
use crate::outputs::{REPORT, out_folder};

#[derive(Debug, Default)]
pub struct InventoryCheckRequest {
    pub reports: Vec<PathBuf>,
    pub config: Option<PathBuf>,
    pub since: Option<String>,
}

pub fn check(request: &InventoryCheckRequest, frontend: &dyn Frontend) -> Result<Report, Failure> {
    let to_load = Request { config: request.config.clone(), ..Request::default() };
    let project = history::attach(project::load(&to_load)?, request.since.as_deref())?;
    if project.tables.inventory.is_none() && project.tables.corrections.is_none() {
        let error = Diagnostic::new("the config names no inventory");
        return Err(error.help("add `inventory: features.csv`; `parity inventory draft` writes one").into());
    }
    let last_run = out_folder(None, request.config.as_deref()).join(REPORT);
    let default = Some(&last_run).filter(|file| request.reports.is_empty() && file.exists());
    let (mut earlier, mut files) = (None, Vec::new());
    for path in request.reports.iter().chain(default) {
        let file = if path.is_dir() { path.join(REPORT) } else { path.clone() };
        let absolute = file.canonicalize().ok().filter(|file| file.is_file());
        let absolute = absolute.ok_or_else(|| {
            Diagnostic::new("there is no such report").in_file(&file).help("check the path")
        })?;
        if !is_of_a_run(&file) {
            files.push(paths::relative(&project.root, &absolute));
        } else if earlier.replace(saved_run(&file, frontend)?).is_some() {
            let error =
                Diagnostic::new("only one `report.json` can be given, and this is the second").in_file(&file);
            return Err(error
                .help("name only one; to use the reports of shards, join them with `parity merge`")
                .into());
        }
    }
    let report = parity_runner::judge_saved_reports(&project, earlier, files)
        .map_err(|error| Failure::unproven(Diagnostic::new(error.to_string())))?;
    let features = project.tables.inventory.as_ref().map_or(&[][..], |inventory| &inventory.features);
    let seen = [draft::from_operations(project.operations()), draft::from_run(&report)].concat();
    for row in draft::uncovered(seen, features) {
        frontend.note("uncovered", &row.id);
    }
    Ok(report)
}

/// The other JSON is `go test`'s or CTRF, which have no `format`, and may be called `report.json` too.
fn is_of_a_run(file: &Path) -> bool {
    let mut start = Vec::new();
    let _ = File::open(file).and_then(|file| file.take(64).read_to_end(&mut start));
    let start: String = String::from_utf8_lossy(&start).split_whitespace().collect();
    start.starts_with("{\"format\"")
        || file.ends_with(REPORT)
            && !["Time", "Action", "reportFormat", "results"]
                .iter()
                .any(|key| start.contains(&format!("\"{key}\"")))
}

fn saved_run(file: &Path, frontend: &dyn Frontend) -> Result<Report, Diagnostic> {
    let report = Report::read(file)?;
    if report.cancelled {
        return Err(Diagnostic::new("this run was cancelled").in_file(file).help("run `parity run` again"));
    }
    let commit = report.commit.as_ref().map(|commit| format!(", at commit {commit:.12}")).unwrap_or_default();
    frontend.note("evidence", &format!("{}, from {}{commit}", file.display(), report.started_at));
    Ok(report)
}
