//! `parity assert`.

use std::path::PathBuf;

use parity_app::assert::{self, AssertRequest};
use parity_app::{CommandStatus, Failure};
use parity_diff::Format;

use crate::arguments::format_parser;
use crate::terminal::print_findings;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity assert events.jsonl --expect expect.yaml
  parity assert saved-run/ --expect expect.yaml --json";

#[derive(Debug, clap::Args)]
pub(crate) struct AssertArgs {
    /// A saved log, `-` for standard input, or a folder to check as if it were a sandbox.
    saved: PathBuf,
    /// A YAML file of assertions, written like a case's `expect`.
    #[arg(long, value_name = "FILE")]
    expect: PathBuf,
    /// The format of the records [default: the one that the assertions or the file's extension give].
    #[arg(long = "as", value_name = "FORMAT", value_parser = format_parser())]
    format: Option<Format>,
    /// Print JSON.
    #[arg(long)]
    json: bool,
}

pub(crate) fn assert(arguments: AssertArgs) -> Result<CommandStatus, Failure> {
    let AssertArgs { saved, expect, format, json } = arguments;
    let findings = assert::assert(&AssertRequest { saved, expect, format })?;
    print_findings(&findings, json);
    Ok(findings.verdict.into())
}
