//! `parity import`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use parity_app::import_har::{self, HarRequest};
use parity_app::{CommandStatus, Failure};

use crate::console::Console;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity import -- pytest
  parity import --to scenarios/bats.yaml -- bats test/
  parity import --name app -- make check
  parity import -- sh -c '$PROGRAM --version'
  parity import checkout.har

Exit codes:
  0  a case was imported, or all were there already
  3  no call or request could be imported";

#[derive(Debug, clap::Args)]
pub(crate) struct ImportArgs {
    /// A recording from a browser or a proxy. Each flow of requests in it becomes a case for servers.
    #[arg(value_name = "FILE.har", conflicts_with_all = ["command", "name", "legacy", "jobs"])]
    recording: Option<PathBuf>,
    /// Legacy's host in the recording, with its port [default: the host with the most requests].
    #[arg(long, value_name = "HOST", conflicts_with = "command")]
    host: Option<String>,
    /// Add the cases to this scenario file, which may already hold cases and `defaults` [default:
    /// scenarios/imported.yaml].
    #[arg(long, value_name = "FILE")]
    to: Option<PathBuf>,
    /// The name by which the suite finds legacy on PATH [default: the file name of legacy's program].
    #[arg(long, value_name = "NAME", value_parser = file_name)]
    name: Option<String>,
    /// The config file [default: parity.yaml].
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The command of the program that is being replaced. It overrides the config's `legacy`, with all its
    /// settings.
    #[arg(long, value_name = "CMD")]
    legacy: Option<String>,
    /// How many calls are replayed at once [default: the number of processors].
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The test suite or script to run. It must find legacy on PATH, or in `$PROGRAM`.
    #[arg(last = true, required_unless_present = "recording", value_name = "COMMAND")]
    command: Vec<OsString>,
}

fn file_name(text: &str) -> Result<String, &'static str> {
    let is_bare = !["", ".", ".."].contains(&text) && !text.contains('/');
    is_bare
        .then(|| text.to_owned())
        .ok_or("give a name without a folder; for a path, have the suite use `$PROGRAM`")
}

pub(crate) fn import(arguments: ImportArgs, console: &Console) -> Result<CommandStatus, Failure> {
    let ImportArgs { recording: Some(recording), host, config, to, .. } = arguments else {
        return import_suite(arguments, console);
    };
    let (conversion, written) = import_har::import(&HarRequest { recording, host, config, to }, console)?;
    crate::terminal::print_har_import(&conversion, &written);
    Ok(written.status())
}

#[cfg(not(target_os = "linux"))]
fn import_suite(_: ImportArgs, _: &Console) -> Result<CommandStatus, Failure> {
    Err(parity_files::Diagnostic::new(
        "importing a suite needs Linux, where parity can see which files legacy uses",
    )
    .into())
}

#[cfg(target_os = "linux")]
fn import_suite(arguments: ImportArgs, console: &Console) -> Result<CommandStatus, Failure> {
    use parity_app::import::{self, ImportRequest};

    let ImportArgs { to, name, config, legacy, jobs, command, .. } = arguments;
    let completed = import::import(&ImportRequest { config, legacy, jobs, to, name, command }, console)?;
    console.close_view();
    crate::terminal::print_import(completed.as_ref());
    Ok(completed.map_or(CommandStatus::Cancelled, |it| it.written.status()))
}
