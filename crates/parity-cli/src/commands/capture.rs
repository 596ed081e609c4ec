//! `parity capture`.

use std::path::PathBuf;

use parity_app::capture::{self, CaptureRequest};
use parity_app::{CommandStatus, Failure};
use parity_files::paths;
use parity_production::capture::plain_name;

use crate::terminal::print_lines;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity capture 5f1c9a
  parity capture downloads/5f1c9a0b77e2d431 --name empty-month";

#[derive(Debug, clap::Args)]
pub(crate) struct CaptureArgs {
    /// The first characters of the mismatch's id, or the mismatch's folder if you copied it from a host.
    #[arg(value_name = "ID")]
    sample: PathBuf,
    /// The config file [default: parity.yaml].
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The case's name [default: the id].
    #[arg(long, value_parser = plain_name)]
    name: Option<String>,
    /// The folder for the new scenario file [default: the folder of the project's last scenario file].
    #[arg(long, value_name = "FOLDER")]
    into: Option<PathBuf>,
}

pub(crate) fn capture(arguments: CaptureArgs) -> Result<CommandStatus, Failure> {
    let CaptureArgs { sample, config, name, into } = arguments;
    let request = CaptureRequest { sample, config, name, into };
    let case = capture::capture(&request)?;
    let here = std::env::current_dir().unwrap_or_default();
    let shown = paths::relative(&here, &case.scenario);
    let fixtures = case.fixtures.map(|folder| paths::relative(&here, &folder));
    let written = [Some(shown.clone()), fixtures, case.cassette].into_iter().flatten();
    let mut lines: Vec<_> = written.map(|name| format!("wrote {name}")).collect();
    lines.push(
        "these hold production's data with only the secrets removed, so read them before you commit"
            .to_owned(),
    );
    let config = request.config.iter().flat_map(|config| ["--config", config.to_str().unwrap_or_default()]);
    let command = ["parity", "run"].into_iter().chain(config).chain([shown.as_str()]);
    lines.push(format!("run it with: {}", shlex::try_join(command).unwrap_or_default()));
    print_lines(&lines);
    Ok(CommandStatus::Pass)
}
