//! `parity monitor`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parity_config::project;
use parity_files::Diagnostic;
use parity_files::files::describe;
use parity_production::monitor::Tally;
use parity_production::samples::log;
use parity_render::production;
use parity_report::monitor::Health;
use walkdir::WalkDir;

use crate::exit::Exit;
use crate::failure::Failure;
use crate::project_args::out_folder;
use crate::publication::{self, Publication};

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity monitor
  parity monitor logs/ --json
  parity monitor --prometheus > parity.prom

Exit codes: 0 healthy or only for review, 1 an urgent alert, 3 no samples";

#[derive(Debug, clap::Args)]
pub(crate) struct MonitorArgs {
    /// Logs, and folders of them [default: the config's].
    logs: Vec<PathBuf>,
    /// The config file [default: parity.yaml, if there is one].
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Leave out the records of other builds of the candidate.
    #[arg(long, value_name = "SHA256")]
    artifact: Option<String>,
    /// End the window at this time, such as 2026-03-01T00:00:00Z.
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_rfc3339_weak)]
    until: Option<SystemTime>,
    /// Exit 1 for an alert that is only for review, too.
    #[arg(long)]
    strict: bool,
    /// Print JSON, and write no files without --out.
    #[arg(long)]
    json: bool,
    /// Print Prometheus text, and write no files without --out.
    #[arg(long, conflicts_with = "json")]
    prometheus: bool,
    /// Where the files go [default: .parity/monitor beside the config].
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

pub(crate) fn monitor(arguments: &MonitorArgs) -> Result<Exit, Failure> {
    let project = project::load_config(arguments.config.as_deref())?;
    let logs = match &project.production.shadow {
        _ if !arguments.logs.is_empty() => logs_in(&arguments.logs)?,
        // Before the first call there is no log.
        Some(shadow) => {
            let given = std::env::var_os("PARITY_SHADOW_LOG").filter(|it| !it.is_empty());
            let log = given.map_or(shadow.serving.log.clone(), PathBuf::from);
            log::with_rotations(&project.root.join(log))
        }
        None => return Err(Diagnostic::new("there is no log to read").help("name one, or a config").into()),
    };
    let now = arguments.until.unwrap_or_else(SystemTime::now);
    let mut tally = Tally::new(project.production.monitor, now, arguments.artifact.clone());
    logs.iter().try_for_each(|log| read(log, &mut tally))?;
    let summary = tally.summary();
    let exit = match summary.health {
        Health::Urgent => Exit::Fail,
        _ if arguments.strict && !summary.alerts.is_empty() => Exit::Fail,
        Health::Healthy | Health::Review => Exit::Pass,
        Health::Unproven => Exit::Unproven,
    };

    let (json, metrics) = (publication::json(&summary), production::prometheus(&summary));
    let printed = arguments.json.then_some(&json).or(arguments.prometheus.then_some(&metrics));
    let usual = || out_folder(None, arguments.config.as_deref()).join("monitor");
    let publication = Publication {
        folder: arguments.out.clone().or_else(|| printed.is_none().then(usual)),
        files: &[("monitor.json", &json), ("monitor.prom", &metrics)],
        documents: &[production::monitor(&summary)],
    };
    match printed {
        Some(text) => _ = std::io::stdout().write_all(text.as_bytes()),
        None => publication.show(),
    }
    publication.write(exit)
}

fn read(log: &Path, tally: &mut Tally) -> Result<(), Diagnostic> {
    let name = log.to_string_lossy();
    log::read(log, &mut |number, line| _ = tally.add(&name, number, line))
}

fn logs_in(named: &[PathBuf]) -> Result<Vec<PathBuf>, Diagnostic> {
    let (folders, mut logs): (Vec<_>, Vec<_>) = named.iter().cloned().partition(|path| path.is_dir());
    for folder in folders {
        let found =
            files_under(&folder).collect::<Result<Vec<_>, _>>()?.into_iter().filter(|path| log::is_log(path));
        let before = logs.len();
        logs.extend(found);
        if logs.len() == before {
            return Err(Diagnostic::new("this folder holds no log")
                .in_file(&folder)
                .help("a log's name ends in `.jsonl`"));
        }
    }
    Ok(logs)
}

/// In order, less what is in a shadow's own folder, where a program's files lie.
pub(crate) fn files_under(folder: &Path) -> impl Iterator<Item = Result<PathBuf, Diagnostic>> {
    let is_a_shadows = |path: &Path| {
        path.to_string_lossy().ends_with("-samples")
            && ["running", "artifact"].iter().any(|it| path.join(it).exists())
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    walk.filter_entry(move |entry| !is_a_shadows(entry.path())).filter_map(move |entry| match entry {
        Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
        Err(error) => {
            let cause = error.io_error().map_or("it leads back to its own folder".to_owned(), describe);
            let unreadable = Diagnostic::new(format!("cannot read this: {cause}"));
            Some(Err(unreadable
                .in_file(error.path().unwrap_or(folder))
                .help("check its permissions and links")))
        }
    })
}
