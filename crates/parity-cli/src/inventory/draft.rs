//! `parity inventory draft`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use parity_config::inventory::{NewRow, Sheet};
use parity_config::project::{self, Request};
use parity_files::{Diagnostic, files, paths};
use parity_gate::draft::{self, Pattern};
use parity_report::{Report, count};
use parity_runner::Cancel;
use walkdir::WalkDir;

use super::say;
use crate::exit::Exit;
use crate::failure::Failure;
use crate::lock;
use crate::outputs::REPORT;
use crate::project_args::out_folder;
use crate::terminal::Terminal;

const DEFAULT_FILE: &str = "features.csv";

#[derive(Debug, clap::Args)]
pub(crate) struct DraftArgs {
    /// The config file [default: parity.yaml].
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The program that is being replaced, instead of the config's.
    #[arg(long, value_name = "CMD")]
    legacy: Option<String>,
    /// Do not start legacy for its subcommands and flags.
    #[arg(long, conflicts_with = "legacy")]
    no_help: bool,
    /// The run in which to look for events and output files [default: the last one, if any].
    #[arg(long, value_name = "REPORT")]
    report: Option<PathBuf>,
    /// A file, folder or glob of legacy's source, under the project root. May be repeated.
    #[arg(long = "source", value_name = "GLOB", requires = "patterns")]
    sources: Vec<String>,
    /// What to find in the source. The regex's groups are the name. May be repeated.
    #[arg(long = "pattern", value_name = "KIND=REGEX", requires = "sources")]
    patterns: Vec<Pattern>,
    /// The phase of the new rows.
    #[arg(long, value_name = "TEXT")]
    phase: Option<String>,
    /// The file to write [default: the config's inventory, or else features.csv].
    #[arg(long, value_name = "FILE")]
    to: Option<PathBuf>,
}

pub(super) fn draft(arguments: &DraftArgs, cancel: &Cancel) -> Result<Exit, Failure> {
    let request = Request {
        config: arguments.config.clone(),
        commands: [arguments.legacy.clone(), None],
        ..Request::default()
    };
    let (project, configured) = project::load_for_draft(&request)?;
    let beside_config = arguments.config.as_deref().unwrap_or(Path::new("")).with_file_name(DEFAULT_FILE);
    let file = arguments.to.clone().or(configured.clone()).unwrap_or(beside_config);
    let _lock = lock::folder_of(&file)?;
    let is_configured =
        configured.as_ref().is_some_and(|it| it.canonicalize().ok() == file.canonicalize().ok());
    let encoding = if is_configured { project.tables.inventory_encoding } else { files::Encoding::default() };
    let sheet = Sheet::open(&file, encoding)?;
    let last_run =
        Some(out_folder(None, arguments.config.as_deref())).filter(|folder| folder.join(REPORT).exists());
    let run = arguments
        .report
        .clone()
        .or(last_run)
        .map(|path| Report::read(&if path.is_dir() { path.join(REPORT) } else { path }));
    let of_the_run = run.transpose()?.as_ref().map(draft::from_run).unwrap_or_default();
    let of_the_source = search(&project.root, arguments)?;
    let mut seen = Vec::new();
    if project.sides.is_some() && !arguments.no_help {
        let mut terminal = Terminal::new();
        let asking = |words: &[String]| say("asking", format!("{} --help", words.join(" ")).trim_start());
        let asked =
            parity_runner::draft_from_help(&project, cancel, &mut |event| terminal.show(event), &asking);
        if cancel.is_set() {
            return Ok(Exit::Cancelled);
        }
        let (rows, warnings) = asked.map_err(|reason| {
            unproven(
                format!("legacy gave no help: {reason}"),
                "mend that, or draft without it with `--no-help`",
            )
        })?;
        warnings.iter().for_each(|warning| say("warning", warning));
        seen = rows;
    }
    seen.extend(of_the_run.into_iter().chain(of_the_source));
    if seen.is_empty() {
        return Err(unproven(
            "no subcommand, flag, event, output file or match was found".to_owned(),
            "give `--legacy CMD`, run `parity run` first, or give `--source` and `--pattern`",
        ));
    }
    let (new, kept) = (draft::uncovered(seen, &sheet.features), sheet.features.len());
    if !new.is_empty() {
        sheet.append(&new, arguments.phase.as_deref().unwrap_or_default())?;
    }
    new.iter().for_each(|row| say("added", &row.id));
    say("drafted", &format!("{} in {}; {kept} kept", count(new.len(), "new row"), file.display()));
    if configured.is_none() {
        say("next", &format!("add `inventory: {}` to the config", file.display()));
    }
    if !new.is_empty() {
        say("next", "give each new row a `test_id`, or a `phase` that is not among `due_phases`");
    }
    Ok(Exit::Pass)
}

fn unproven(message: String, help: &str) -> Failure {
    Failure { exit: Exit::Unproven, diagnostics: vec![Diagnostic::new(message).help(help)] }
}

fn search(root: &Path, arguments: &DraftArgs) -> Result<Vec<NewRow>, Diagnostic> {
    let mut found = vec![Vec::new(); arguments.patterns.len()];
    let mut searched = HashSet::new();
    for source in &arguments.sources {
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
            for (pattern, rows) in arguments.patterns.iter().zip(&mut found).filter(|_| !text.contains('\0'))
            {
                rows.extend(pattern.find(&paths::relative(root, &path), &text));
            }
        }
    }
    for (pattern, _) in arguments.patterns.iter().zip(&found).filter(|(_, rows)| rows.is_empty()) {
        say("warning", &format!("the pattern for `{}` matches nothing", pattern.kind()));
    }
    Ok(found.concat())
}
