//! Learns what is released, reads the evidence for it, and decides.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parity_config::project::{self, Purpose, Request};
use parity_files::Diagnostic;
use parity_report::cutover::{Answer, Blocker, Decision};
use parity_report::monitor::Summary;

use super::evidence::Reviews;
use super::gather::gather;
use super::{Dossier, decide};
use crate::locations::evidence_folder;
use crate::release::ReleaseRequest;

/// What a workflow knows besides.
#[derive(Default)]
pub struct WorkflowEvidence {
    pub reviews: Option<Result<Reviews, Blocker>>,
    pub faults: Vec<Blocker>,
}

/// Returns the decision, and the summary of the logs among the evidence.
///
/// It reads the config's folder of evidence if nothing is `named`, and passes over each folder that `is_book`.
pub fn assess(
    request: &ReleaseRequest,
    named: &[PathBuf],
    workflow: WorkflowEvidence,
    is_book: fn(&Path) -> bool,
) -> Result<(Decision, Summary), Vec<Diagnostic>> {
    let load =
        |purpose| project::load(&Request { config: request.config.clone(), purpose, ..Request::default() });
    let (config, now) = (request.project().map_err(|error| vec![error])?, SystemTime::now());
    let usual = [evidence_folder(&config)];
    let places = if named.is_empty() { &usual } else { named };
    let mut release = request.release(&config, places, None);
    release.faults.extend(workflow.faults);
    let loaded = load(Purpose::Compare);
    if let Ok(project) = &loaded {
        // A run with `--live` leaves the frozen results out of its digest.
        let live = project.frozen.in_use.then(|| load(Purpose::CompareLive).ok()).flatten();
        release.definitions = live.iter().chain([project]).map(|it| it.definition.sha256.clone()).collect();
    }
    let mut evidence = gather(&config, places, (&release.builds, &request.paths(&config)), now, is_book);
    evidence.reviews = workflow.reviews;
    evidence.faults.extend(loaded.as_ref().err().into_iter().flatten().cloned().map(Blocker::from));
    let smoke = loaded.as_ref().map_or(&[][..], |project| &project.production.smoke);
    let decision = decide(&Dossier {
        settings: &config.production.cutover,
        smoke,
        shadow: config.production.shadow.as_ref(),
        release: &release,
        evidence: &evidence,
        now,
    });
    // A rollback stands whatever else is missing.
    if decision.decision != Answer::Rollback {
        loaded?;
    }
    Ok((decision, evidence.monitor))
}
