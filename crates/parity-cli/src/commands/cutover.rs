//! `parity cutover`.

use std::io::Write;
use std::path::PathBuf;

use parity_app::cutover::{self, CutoverRequest};
use parity_app::{CommandStatus, Failure, Frontend};
use parity_production::release::ReleaseRequest;

use crate::arguments::ReleaseArgs;
use crate::console::Console;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity cutover
  parity cutover downloads/ /var/log/app/shadow.jsonl --artifact dist/app --json

Exit codes: 0 GO, 1 ROLLBACK, 2 bad usage or a bad config, 3 HOLD";

#[derive(Debug, clap::Args)]
pub(crate) struct CutoverArgs {
    /// Reports, receipts and shadow logs, or folders that hold them [default: the config's evidence folder].
    evidence: Vec<PathBuf>,
    #[command(flatten)]
    release: ReleaseArgs,
    /// Print JSON. No files are written unless you also give --out.
    #[arg(long)]
    json: bool,
    /// The folder for the decision [default: .parity/cutover beside the config].
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

pub(crate) fn cutover(arguments: CutoverArgs, console: &Console) -> Result<CommandStatus, Failure> {
    let CutoverArgs { evidence, release, json, out } = arguments;
    let release = ReleaseRequest::from(release);
    let out = out.or_else(|| (!json).then(|| cutover::usual_folder(release.config.as_deref())));
    let (_, publication) =
        cutover::cutover(CutoverRequest { evidence, release, out, ..CutoverRequest::default() })?;
    if json {
        let _ = std::io::stdout().write_all(publication.json().as_bytes());
    } else {
        console.notify(publication.notice());
    }
    publication.write(console)
}
