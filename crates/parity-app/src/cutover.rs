//! `parity cutover`. It reads evidence, and writes none.

use std::path::{Path, PathBuf};

use parity_files::Diagnostic;
use parity_production::cutover::{WorkflowEvidence, assess};
use parity_production::release::ReleaseRequest;
use parity_render::production;
use parity_report::cutover::Answer;

use crate::failure::Failure;
use crate::outputs::{BOOK, out_folder};
use crate::publication::{self, Publication};

pub(crate) const DECISION: &str = "cutover.json";
const SUMMARY: &str = "cutover.md";

#[derive(Default)]
pub struct CutoverRequest {
    pub evidence: Vec<PathBuf>,
    pub release: ReleaseRequest,
    pub workflow: WorkflowEvidence,
    /// `None` when nothing is to be written.
    pub out: Option<PathBuf>,
}

pub fn usual_folder(config: Option<&Path>) -> PathBuf {
    out_folder(None, config).join("cutover")
}

pub fn cutover(request: CutoverRequest) -> Result<(Answer, Publication), Failure> {
    let CutoverRequest { evidence, release, workflow, out } = request;
    out.as_deref().map_or(Ok(()), withdraw_decision)?;
    let (decision, logs) = assess(&release, &evidence, workflow, parity_render::is_replaceable_by_book)?;
    let document = production::cutover(&decision);
    let monitor = (logs.lines.records > 0).then(|| production::monitor(&logs));
    let publication = Publication {
        status: decision.decision.verdict().into(),
        folder: out,
        json: (DECISION, publication::json(&decision)),
        text: (SUMMARY, document.to_markdown()),
        documents: [document].into_iter().chain(monitor).collect(),
    };
    Ok((decision.decision, publication))
}

/// A run that stops at a bad config must not leave an old GO behind.
fn withdraw_decision(folder: &Path) -> Result<(), Diagnostic> {
    let book = folder.join(BOOK);
    if book.exists() && !(book.join("cutover.html").exists() && parity_render::is_replaceable_by_book(&book))
    {
        return Err(Diagnostic::new(format!(
            "the decision would replace `{}`, which `parity cutover` did not write",
            book.display()
        ))
        .help("choose another folder with `--out`"));
    }
    // What cannot be removed cannot be written either, and that is reported.
    let _ = [DECISION, SUMMARY].map(|name| std::fs::remove_file(folder.join(name)));
    let _ = std::fs::remove_dir_all(book);
    Ok(())
}
