//! Runs a layer's cases in the pool, and keeps their reports within a budget of memory.

use std::sync::{Arc, mpsc};
use std::thread::Scope;

use deepsize::DeepSizeOf;
use parity_config::project::Layer;
use parity_report::{CaseReport, CaseStatus, Difference};

use super::summary::drop_excerpts;
use super::{unrun, why_not_run};
use crate::driver::Worker;
use crate::pool::{Lost, Pool, Progress, Serve};
use crate::side::Session;
use crate::{CANCELLED, Context, Event};

/// Once a run's cases hold this much, each further one keeps the values of only its first difference.
const DETAIL_BUDGET_BYTES: usize = 64 << 20;
/// And from here on, nothing of the others.
const DIGEST_BUDGET_BYTES: usize = 192 << 20;

pub(crate) struct Cases<'a, 'e> {
    context: &'a Context<'a>,
    pool: Pool<'a, 'e>,
    retained_bytes: usize,
}

impl<'a, 'e> Cases<'a, 'e> {
    pub(crate) fn new(context: &'a Context<'a>, scope: &'a Scope<'a, 'e>) -> Self {
        Self {
            context,
            pool: Pool { scope, jobs: context.options.jobs, cancel: context.cancel },
            retained_bytes: 0,
        }
    }

    /// Gives exactly one report for each of the layer's cases.
    pub(crate) fn run(
        &mut self,
        layer: &'a Layer,
        session: Option<&Arc<Session<'a>>>,
        observe: &mut dyn FnMut(Event<'_>),
    ) -> Vec<CaseReport> {
        let (context, session, cases) = (self.context, session.cloned(), Vec::from_iter(layer.cases()));
        let (late_sender, late_writes) = mpsc::channel();
        let thread = move |serve: Serve<'_, 'a, CaseReport>| {
            let Some(session) = &session else { return };
            let (mut worker, mut previous) = (Worker::new(session), None);
            serve(&mut |case| {
                let report = match (why_not_run(context, case), &mut worker) {
                    (Some((status, reason)), _) => unrun(context, layer, case, status, &reason),
                    (None, Err(cause)) => unrun(context, layer, case, CaseStatus::Error, cause),
                    (None, Ok(worker)) => super::run(session, layer, case, (worker, &mut previous)),
                };
                context.count_if_failed(&report);
                report
            });
            // The run has been cancelled if nobody receives them.
            let _ =
                late_sender.send(worker.map(|worker| worker.into_late_writes(session)).unwrap_or_default());
        };
        let mut reports = Vec::with_capacity(cases.len());
        self.pool.run(&cases, thread, |progress| match progress {
            Progress::Ended(done) => observe(Event::CaseProgress { done, total: cases.len() }),
            Progress::Next(case, Err(Lost::Abandoned)) => {
                reports.push(unrun(context, layer, case, CaseStatus::Skipped, CANCELLED))
            }
            Progress::Next(case, result) => {
                let report = result.unwrap_or_else(|lost| {
                    let reason = match lost {
                        Lost::NoThread => "no thread could be started for it",
                        _ => "parity itself failed on this case; please report it",
                    };
                    unrun(context, layer, case, CaseStatus::Error, reason)
                });
                let report = retain(&mut self.retained_bytes, report);
                observe(Event::CaseFinished(&context.scrubber.scrub(&report)));
                reports.push(report);
            }
        });
        for (id, which) in late_writes.try_iter().flatten() {
            if let Some(report) = reports.iter_mut().find(|it| it.id == id && !it.status.blocks()) {
                report.status = CaseStatus::Error;
                report.reason = Some(format!(
                    "{which}'s server wrote to its database after the case's last response, so those rows were not \
                     compared; remove `reuse` from that side"
                ));
            }
        }
        reports
    }
}

fn retain(retained_bytes: &mut usize, mut report: CaseReport) -> CaseReport {
    if *retained_bytes > DIGEST_BUDGET_BYTES {
        // The first that nothing excuses is the one to keep.
        report.differences.sort_by_key(|difference| difference.review || difference.waived);
        let dropped = report.differences.split_off(report.differences.len().min(1));
        report.differences_omitted += dropped.len();
        let lost = dropped.iter().chain(report.unlisted.as_deref()).filter(|difference| !difference.review);
        let omitted = std::mem::take(&mut report.omitted).into_iter().map(|omitted| omitted.waived);
        if let Some(waived) = lost.map(|it| it.waived).chain(omitted).reduce(|all, next| all && next) {
            let note = "the run has too many differences to list these; run this case alone".to_owned();
            report.unlisted =
                Some(Box::new(Difference { waived, note: Some(note), ..Difference::unlisted() }));
        }
        report.differences.shrink_to_fit();
    }
    if *retained_bytes > DETAIL_BUDGET_BYTES {
        report.differences.iter_mut().for_each(|difference| difference.pictures = None);
        for difference in report.differences.iter_mut().skip(1) {
            let blank = |value: &Option<String>| value.as_ref().map(|_| String::new());
            (difference.legacy, difference.candidate) =
                (blank(&difference.legacy), blank(&difference.candidate));
            difference.lines.iter_mut().for_each(|lines| (lines.before, lines.after) = Default::default());
            (difference.truncated, difference.hunks, difference.hunks_omitted) = (true, Vec::new(), 0);
        }
        let observed =
            report.observations.iter_mut().flat_map(|it| [&mut it.legacy, &mut it.candidate]).flatten();
        observed.for_each(|observed| (observed.text, observed.truncated) = (String::new(), true));
        report.conversations.clear();
        report.alternative_differences.truncate(1);
        drop_excerpts(&mut report);
    }
    *retained_bytes += report.deep_size_of();
    report
}
