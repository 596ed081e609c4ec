//! `parity diff`.

use std::path::PathBuf;

use parity_app::diff::{self, DiffRequest};
use parity_app::{CommandStatus, Failure};
use parity_diff::Format;

use crate::arguments::format_parser;
use crate::terminal::print_findings;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity diff old.txt new.txt
  parity diff old/events.jsonl new/events.jsonl --as jsonl --rules rules.yaml
  parity diff old/ new/ --json";

#[derive(Debug, clap::Args)]
pub(crate) struct DiffArgs {
    /// What the legacy program produced: a file, a folder, or `-` for standard input.
    legacy: PathBuf,
    /// What the candidate produced.
    candidate: PathBuf,
    /// How to read the files [default: as text whose line ends count, or as what a file's ending says when a rule needs structure].
    #[arg(long = "as", value_name = "FORMAT", value_parser = format_parser())]
    format: Option<Format>,
    /// A YAML list of rules.
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Whether what only the candidate has fails the comparison, or is only listed.
    #[arg(long, value_parser = ["block", "review"], default_value = "block")]
    extra: String,
    /// Read the records of all the files in a folder as one list, whatever the files are called.
    #[arg(long, requires = "format")]
    merge: bool,
    /// Print JSON.
    #[arg(long)]
    json: bool,
}

pub(crate) fn diff(arguments: DiffArgs) -> Result<CommandStatus, Failure> {
    let DiffArgs { legacy, candidate, format, rules, merge, extra, json } = arguments;
    let findings = diff::diff(&DiffRequest {
        legacy,
        candidate,
        format,
        rules,
        merge,
        reviews_extras: extra == "review",
    })?;
    print_findings(&findings, json);
    Ok(findings.verdict.into())
}
