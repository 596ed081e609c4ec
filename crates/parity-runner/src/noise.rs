//! Runs legacy against itself, and proposes rules for what varies.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use parity_config::project::Project;
use parity_files::temporary::TemporaryFolder;
use parity_report::Report;
use parity_selfcheck::noise::{Proposal, Series, propose, propose_for_unanswered};

use crate::{Cancel, Context, Event, Options};

/// A request that varies finds no recorded reply, and hides all that would follow it. So the cases run again once
/// it has a rule, up to this many times in all.
const MAX_ROUNDS: usize = 5;
/// Comparing deeply nested data recurses.
const STACK_BYTES: usize = 64 << 20;

/// What the cases of one round produced.
pub(crate) struct Samples {
    folder: TemporaryFolder,
    files: AtomicUsize,
    /// Those of the cases that ran well, and the requests of the others that had no reply.
    series: Mutex<[Vec<Series>; 2]>,
}

impl Samples {
    pub(crate) fn fresh_path(&self) -> PathBuf {
        self.folder.path().join(self.files.fetch_add(1, Ordering::Relaxed).to_string())
    }

    pub(crate) fn add(&self, series: Vec<Series>) {
        self.series.lock().unwrap_or_else(PoisonError::into_inner)[0].extend(series);
    }

    pub(crate) fn add_unanswered(&self, series: impl Iterator<Item = Series>) {
        self.series.lock().unwrap_or_else(PoisonError::into_inner)[1].extend(series);
    }
}

/// The project's purpose must be `Noise`. The report is that of the last round, and its verdict means nothing.
///
/// No case is reported as finished on the way, since the next round may mend it.
pub fn find_noise(
    mut project: Project,
    options: &Options,
    cancel: &Cancel,
    observe: &mut dyn FnMut(Event<'_>),
) -> io::Result<(Report, Proposal)> {
    let mut for_requests = Vec::new();
    for round in 1.. {
        let folder = TemporaryFolder::new(&std::env::temp_dir(), "parity-noise-")?;
        let samples = Samples { folder, files: AtomicUsize::new(0), series: Mutex::default() };
        let mut context = Context::new(&project, options, cancel);
        context.samples = Some(&samples);
        let report = crate::run_in(&context, &mut |event| {
            if !matches!(event, Event::CaseFinished(_)) {
                observe(event);
            }
        })?;
        let [series, unanswered] =
            std::mem::take(&mut *samples.series.lock().unwrap_or_else(PoisonError::into_inner));
        if cancel.is_set() {
            return Ok((report, Proposal::default()));
        }
        let is_whole = !project.selection.filtered;
        let entries = study(unanswered, move |all| propose_for_unanswered(all, is_whole))?;
        if entries.is_empty() || round == MAX_ROUNDS {
            // A case that did not run may have another format, and must not be given one unseen.
            let has_run_all = report.cases.iter().zip(project.cases()).all(|(run_result, case)| {
                run_result.status == parity_report::CaseStatus::Covered || case.only.is_some()
            });
            let proposal = study(series, move |all| propose(all, is_whole && has_run_all, for_requests))?;
            return Ok((report, context.scrubber.scrub_owned(proposal)?));
        }
        drop(context);
        for case in
            project.layers.iter_mut().flat_map(|layer| &mut layer.tiers).flat_map(|tier| &mut tier.cases)
        {
            entries.iter().for_each(|entry| entry.add_rules_to(case));
        }
        for_requests.extend(entries);
    }
    unreachable!("the last round returns")
}

fn study<T: Send + 'static>(
    mut all: Vec<Series>,
    work: impl FnOnce(Vec<Series>) -> T + Send + 'static,
) -> io::Result<T> {
    all.sort_by(|left, right| left.case.cmp(&right.case));
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || work(all))?;
    thread.join().map_err(|_| io::Error::other("parity itself failed on these outputs; please report it"))
}
