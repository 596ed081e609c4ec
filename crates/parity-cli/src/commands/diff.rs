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
    /// What legacy produced: a file, a folder, a pipe, or `-` for standard input.
    legacy: PathBuf,
    /// What the candidate produced, in the same forms.
    candidate: PathBuf,
    /// The format of the files. Without this flag they are read as text whose line ends count, but if a rule
    /// needs structure, each file's extension gives its format.
    #[arg(long = "as", value_name = "FORMAT", value_parser = format_parser())]
    format: Option<Format>,
    /// A YAML file with a list of rules, or with a map of `rule_sets` and `rules`.
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// What to do about anything that only the candidate has: `block` fails the comparison, and `review` only
    /// lists it.
    #[arg(long, value_parser = ["block", "review"], default_value = "block")]
    extra: String,
    /// Read the records of all of a side's files as one list, whatever the files are called. It needs --as.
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
