//! `parity assert`.

use std::path::PathBuf;

use parity_config::scenario::Expect;
use parity_diff::Format;
use parity_diff::assertion::Violation;
use parity_files::Diagnostic;
use parity_report::{Difference, Verdict};

use crate::exit::Exit;
use crate::failure::Failure;
use crate::findings::Findings;
use crate::saved::{Saved, format_parser};

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity assert events.jsonl --expect expect.yaml
  parity assert saved-run/ --expect expect.yaml --json";

#[derive(Debug, clap::Args)]
pub(crate) struct AssertArgs {
    /// A saved log, `-` for standard input, or a folder that stands for a sandbox.
    saved: PathBuf,
    /// A YAML file with what a case's `expect` would hold.
    #[arg(long, value_name = "FILE")]
    expect: PathBuf,
    /// How to read the records [default: what the file's ending or the assertions say].
    #[arg(long = "as", value_name = "FORMAT", value_parser = format_parser())]
    format: Option<Format>,
    /// Print JSON.
    #[arg(long)]
    json: bool,
}

pub(crate) fn assert(arguments: &AssertArgs) -> Result<Exit, Failure> {
    let expect = Expect::load(&arguments.expect)?;
    let saved = Saved::open(&arguments.saved)?;
    let refuse = |message: &str, help: &str| {
        Failure::from(Diagnostic::new(message).in_file(&arguments.expect).help(help))
    };
    let violations = match saved.input() {
        Some(_) if expect.exists.len() + expect.absent.len() > 0 => {
            return Err(refuse("`exists` and `absent` are about a folder", "name a folder"));
        }
        None if expect.checks.iter().any(|check| check.source.files().is_none()) => {
            return Err(refuse(
                "a folder has no stdout or stderr",
                "name the saved stream itself, or assert on `files`",
            ));
        }
        Some(input) => {
            let format = arguments.format.or_else(|| Format::of_file(&arguments.saved));
            parity_evaluate::check_saved(&expect, parity_evaluate::Saved::Single(input), format)
        }
        None => parity_evaluate::check_saved(
            &expect,
            parity_evaluate::Saved::Folder(&arguments.saved),
            arguments.format,
        ),
    };
    let difference = |(source, violation): (String, Violation)| {
        let name = if source.is_empty() { arguments.saved.to_string_lossy().into_owned() } else { source };
        Difference::unmet(&name, "the run", &violation).with_values(None, Some(&violation.found))
    };
    let findings = match violations {
        Ok(violations) => Findings {
            verdict: if violations.is_empty() { Verdict::Pass } else { Verdict::Fail },
            differences: violations.into_iter().map(difference).collect(),
            ..Findings::default()
        },
        Err(error) => Findings::unproven(error.to_string()),
    };
    Ok(findings.print(arguments.json))
}
