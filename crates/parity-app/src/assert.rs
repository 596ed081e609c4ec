//! `parity assert`.

use std::path::PathBuf;

use parity_config::scenario::Expect;
use parity_diff::Format;
use parity_diff::assertion::Violation;
use parity_files::Diagnostic;
use parity_report::{Difference, Verdict};

use crate::failure::Failure;
use crate::findings::FileFindings;
use crate::saved::SavedInput;

#[derive(Debug, Default)]
pub struct AssertRequest {
    pub saved: PathBuf,
    pub expect: PathBuf,
    pub format: Option<Format>,
}

pub fn assert(request: &AssertRequest) -> Result<FileFindings, Failure> {
    let expect = Expect::load(&request.expect)?;
    let saved = SavedInput::open(&request.saved)?;
    let refuse = |message: &str, help: &str| {
        Failure::from(Diagnostic::new(message).in_file(&request.expect).help(help))
    };
    let violations = match saved.input() {
        Some(_) if expect.exists.len() + expect.absent.len() > 0 => {
            return Err(refuse("`exists` and `absent` can only be checked in a folder", "name a folder"));
        }
        None if expect.checks.iter().any(|check| check.source.files().is_none()) => {
            return Err(refuse(
                "a folder has no stdout or stderr",
                "name the saved stream itself, or assert on `files`",
            ));
        }
        Some(input) => {
            let format = request.format.or_else(|| Format::of_file(&request.saved));
            parity_evaluate::check_saved(&expect, parity_evaluate::Saved::Single(input), format)
        }
        None => parity_evaluate::check_saved(
            &expect,
            parity_evaluate::Saved::Folder(&request.saved),
            request.format,
        ),
    };
    let difference = |(source, violation): (String, Violation)| {
        let name = if source.is_empty() { request.saved.to_string_lossy().into_owned() } else { source };
        Difference::unmet(&name, "the run", &violation).with_values(None, Some(&violation.found))
    };
    let findings = match violations {
        Ok(violations) => FileFindings {
            verdict: if violations.is_empty() { Verdict::Pass } else { Verdict::Fail },
            differences: violations.into_iter().map(difference).collect(),
            ..FileFindings::default()
        },
        Err(error) => FileFindings::unproven(error.to_string()),
    };
    Ok(findings)
}
