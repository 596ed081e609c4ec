//! `parity inventory draft`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use parity_config::inventory::{NewRow, Sheet};
use parity_config::project::{self, Project, Request};
use parity_files::{Diagnostic, files, paths};
use parity_gate::draft::{self, Pattern};
use parity_report::{Report, count};
use walkdir::WalkDir;

use crate::failure::Failure;
use crate::frontend::Frontend;
use crate::outputs::{REPORT, out_folder};
use crate::status::CommandStatus;
use crate::{coverage, lock};

const DEFAULT_FILE: &str = "features.csv";

#[derive(Debug, Default)]
pub struct DraftRequest {
    pub config: Option<PathBuf>,
    pub legacy: Option<String>,
    pub no_help: bool,
    pub report: Option<PathBuf>,
    pub sources: Vec<String>,
    pub patterns: Vec<Pattern>,
    pub phase: Option<String>,
    pub to: Option<PathBuf>,
}

pub fn draft(request: &DraftRequest, frontend: &dyn Frontend) -> Result<CommandStatus, Failure> {
    let cancel = frontend.cancel_on_interrupt();
    let to_load = Request {
        config: request.config.clone(),
        commands: [request.legacy.clone(), None],
        ..Request::default()
    };
    let (project, configured) = project::load_for_draft(&to_load)?;
    let beside_config = request.config.as_deref().unwrap_or(Path::new("")).with_file_name(DEFAULT_FILE);
    let file = request.to.clone().or(configured.clone()).unwrap_or(beside_config);
    let _lock = lock::folder_of(&file, frontend)?;
    let is_configured =
        configured.as_ref().is_some_and(|it| it.canonicalize().ok() == file.canonicalize().ok());
    let encoding = if is_configured { project.tables.inventory_encoding } else { files::Encoding::default() };
    let sheet = Sheet::open(&file, encoding)?;
    let reports = saved_reports(request)?;
    let mut of_the_run: Vec<_> = reports.iter().flat_map(draft::from_run).collect();
    let measured = reports.iter().filter(|report| report.code_coverage_rate().is_some());
    let coverage = measured.max_by_key(|report| &report.started_at).and_then(Report::code_coverage);
    of_the_run.extend(coverage.iter().flat_map(|coverage| draft::from_coverage(coverage, &sheet.features)));
    let of_the_source = search(&project.root, request, frontend)?;
    let mut seen = Vec::new();
    if project.sides.is_some() && !request.no_help {
        let asking =
            |words: &[String]| frontend.note("asking", format!("{} --help", words.join(" ")).trim_start());
        let asked = parity_runner::draft_from_help(&project, &cancel, &mut frontend.progress(), &asking);
        if cancel.is_set() {
            return Ok(CommandStatus::Cancelled);
        }
        let (rows, warnings) = asked.map_err(|reason| {
            unproven(
                format!("legacy printed no help text: {reason}"),
                "fix that, or draft without it with `--no-help`",
            )
        })?;
        warnings.iter().for_each(|warning| frontend.note("warning", warning));
        seen = rows;
    }
    project.warnings.iter().for_each(|warning| frontend.note("warning", warning));
    seen.extend(draft::from_operations(project.operations()));
    seen.extend(of_the_run.into_iter().chain(of_the_source));
    if seen.is_empty() && coverage.is_none() {
        return Err(unproven(
            "no subcommand, flag, operation, event, output file or match was found".to_owned(),
            "give `--legacy CMD`, run `parity run` first, or give `--source` and `--pattern`",
        ));
    }
    let (new, kept) = (draft::uncovered(seen, &sheet.features), sheet.features.len());
    if !new.is_empty() {
        sheet.append(&new, request.phase.as_deref().unwrap_or_default())?;
    }
    new.iter().for_each(|row| frontend.note("added", &row.id));
    note_unreached(&project, frontend);
    frontend.note("drafted", &format!("{} in {}; {kept} kept", count(new.len(), "new row"), file.display()));
    if configured.is_none() {
        frontend.note("next", &format!("add `inventory: {}` to the config", file.display()));
    }
    if !new.is_empty() {
        frontend.note("next", "give each new row a `test_id`, or a `phase` that is not among `due_phases`");
    }
    Ok(CommandStatus::Pass)
}

fn note_unreached(project: &Project, frontend: &dyn Frontend) {
    let (unreached, all) = (draft::unreached_operations(project), project.operations().len());
    unreached.iter().for_each(|operation| frontend.note("unreached", &operation.name()));
    if all > 0 {
        frontend.note("reached", &format!("{} of {}", all - unreached.len(), count(all, "operation")));
    }
}

/// The one that is named, or else those of the last `parity run` and the last `parity coverage`.
fn saved_reports(request: &DraftRequest) -> Result<Vec<Report>, Diagnostic> {
    let config = request.config.as_deref();
    let usual = [out_folder(None, config), coverage::usual_folder(config)];
    let paths = match &request.report {
        Some(path) => vec![if path.is_dir() { path.join(REPORT) } else { path.clone() }],
        None => usual.iter().map(|folder| folder.join(REPORT)).filter(|file| file.exists()).collect(),
    };
    paths.iter().map(|path| Report::read(path)).collect()
}

fn unproven(message: String, help: &str) -> Failure {
    Failure::unproven(Diagnostic::new(message).help(help))
}

fn search(root: &Path, request: &DraftRequest, frontend: &dyn Frontend) -> Result<Vec<NewRow>, Diagnostic> {
    let mut found = vec![Vec::new(); request.patterns.len()];
    let mut searched = HashSet::new();
    for source in &request.sources {
        let places = paths::expand(root, source)?;
        if places.is_empty() {
            let error = Diagnostic::new(format!("`--source {source}` names no file"));
            return Err(error.help("paths are relative to the config's folder"));
        }
        let is_shown = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in places
            .iter()
            .flat_map(|place| WalkDir::new(place).sort_by_file_name().into_iter().filter_entry(is_shown))
        {
            let path = entry
                .map_err(|error| Diagnostic::new(format!("cannot search `{source}`: {error}")))?
                .into_path();
            if !path.is_file() || !searched.insert(path.clone()) {
                continue;
            }
            let text = files::decode_leniently(&files::read_limited(&path, files::MAX_INPUT_BYTES)?);
            if text.contains('\0') {
                continue;
            }
            for (pattern, rows) in request.patterns.iter().zip(&mut found) {
                rows.extend(pattern.find(&paths::relative(root, &path), &text));
            }
        }
    }
    for (pattern, _) in request.patterns.iter().zip(&found).filter(|(_, rows)| rows.is_empty()) {
        frontend.note("warning", &format!("the pattern for `{}` matches nothing", pattern.kind()));
    }
    Ok(found.concat())
}
