//! `parity audit`: a run whose passing cases are then mutated.

use std::path::PathBuf;

use crate::failure::Failure;
use crate::frontend::Frontend;
use crate::run::{self, CompletedRun, RunRequest};
use crate::selection::CaseSelection;
use crate::self_check::AuditOverrides;

#[derive(Debug, Default)]
pub struct AuditRequest {
    pub selection: CaseSelection,
    pub overrides: AuditOverrides,
    pub out: Option<PathBuf>,
    pub no_book: bool,
}

pub fn audit(request: AuditRequest, frontend: &dyn Frontend) -> Result<CompletedRun, Failure> {
    let AuditRequest { selection, overrides, out, no_book } = request;
    run::run(
        &RunRequest { selection, out, no_book, audit: Some(overrides), ..RunRequest::default() },
        frontend,
    )
}
