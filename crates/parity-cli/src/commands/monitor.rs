//! `parity monitor`.

use std::io::Write;
use std::path::PathBuf;
use std::time::SystemTime;

use parity_app::monitor::{self, MonitorRequest};
use parity_app::{CommandStatus, Failure, Frontend};

use crate::console::Console;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity monitor
  parity monitor logs/ --json
  parity monitor --prometheus > parity.prom

Exit codes: 0 healthy or only for review, 1 an urgent alert, 3 no samples";

#[derive(Debug, clap::Args)]
pub(crate) struct MonitorArgs {
    /// Shadow logs, or folders that hold them [default: the config's log].
    logs: Vec<PathBuf>,
    /// The config file [default: parity.yaml, if there is one].
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Use only the records of this build of the candidate. The first characters of its SHA-256 are enough.
    #[arg(long, value_name = "SHA256")]
    artifact: Option<String>,
    /// End the window at this time, such as 2026-03-01T00:00:00Z [default: now].
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_rfc3339_weak)]
    until: Option<SystemTime>,
    /// Exit 1 for any alert, even one that is only for review.
    #[arg(long)]
    strict: bool,
    /// Print JSON. No files are written unless you also give --out.
    #[arg(long)]
    json: bool,
    /// Print Prometheus metrics. No files are written unless you also give --out.
    #[arg(long, conflicts_with = "json")]
    prometheus: bool,
    /// The folder for the results [default: .parity/monitor beside the config].
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

pub(crate) fn monitor(arguments: MonitorArgs, console: &Console) -> Result<CommandStatus, Failure> {
    let MonitorArgs { logs, config, artifact, until, strict, out, json, prometheus } = arguments;
    let out = out.or_else(|| (!json && !prometheus).then(|| monitor::usual_folder(config.as_deref())));
    let publication = monitor::monitor(MonitorRequest { logs, config, artifact, until, strict, out })?;
    match (json, prometheus) {
        (true, _) => _ = std::io::stdout().write_all(publication.json().as_bytes()),
        (_, true) => _ = std::io::stdout().write_all(publication.text().as_bytes()),
        _ => console.notify(publication.notice()),
    }
    publication.write(console)
}
