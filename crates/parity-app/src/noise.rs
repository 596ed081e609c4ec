//! `parity noise`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parity_config::project::{self, Purpose, Request};
use parity_files::Diagnostic;
use parity_report::Report;
use parity_runner::Event;
use parity_selfcheck::noise::Proposal;

use crate::failure::Failure;
use crate::frontend::{Frontend, Notice};
use crate::selection::CaseSelection;
use crate::{background, check};

pub struct NoiseStudy {
    pub report: Report,
    pub proposal: Proposal,
    /// Whether legacy ran, and the proposal explains all that varied.
    pub is_complete: bool,
}

/// Runs legacy at least `runs` times in each case. `None` when it is cancelled.
pub fn noise(
    selection: &CaseSelection,
    runs: usize,
    frontend: &dyn Frontend,
) -> Result<Option<NoiseStudy>, Failure> {
    let cancel = frontend.cancel_on_interrupt();
    let project = project::load(&Request { purpose: Purpose::Noise(runs), ..selection.request() })?;
    let (options, warn) = (selection.options(), |warning: &str| frontend.notify(Notice::Warning(warning)));
    if options.allows_side_effects {
        warn("side effects are allowed: whatever legacy does really happens, once for each run");
    }
    check::expired_rules(&project).iter().for_each(|warning| warn(warning));
    // A cancelled command waits for legacy to be stopped, but not for what it printed to be studied.
    let is_running = Arc::new(AtomicBool::new(false));
    let (running, cancelled, mut progress) = (Arc::clone(&is_running), cancel.clone(), frontend.progress());
    let find = move || {
        let found = parity_runner::find_noise(project, &options, &cancelled, &mut |event| {
            running.store(!matches!(event, Event::Concluded(_)), Ordering::SeqCst);
            progress(event);
        })?;
        std::io::Result::Ok(Some(found))
    };
    let gives_up = || (cancel.is_set() && !is_running.load(Ordering::SeqCst)).then_some(None);
    let found = background::abandonable(find, gives_up).map_err(|error| {
        Failure::unproven(Diagnostic::new(format!("legacy cannot be run against itself: {error}")))
    })?;
    let Some((report, proposal)) = found.filter(|(report, _)| !report.cancelled) else { return Ok(None) };
    let is_complete = report.tally().covered > 0
        && proposal.unexplained.is_empty()
        && !report.layers.iter().any(|layer| layer.status.stops_the_run());
    Ok(Some(NoiseStudy { report, proposal, is_complete }))
}
