//! Runs a layer's cases in parallel, and reports them in their written order.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::thread::{self, Scope};

use deepsize::DeepSizeOf;
use parity_model::project::Layer;
use parity_model::report::{CaseReport, CaseStatus, Difference};
use parity_model::scenario::Case;

use super::queue::Queue;
use super::summary::drop_excerpts;
use super::{abandon, hindrance, unrun};
use crate::side::Stage;
use crate::turn::Bench;
use crate::{CANCELLED, Context, Event};

/// Once a run's cases hold this much, each further one keeps the values of only its first difference.
const DETAIL_BUDGET_BYTES: usize = 64 << 20;
/// And from here on, nothing of the others.
const DIGEST_BUDGET_BYTES: usize = 192 << 20;
/// Comparing deeply nested data recurses.
const STACK_BYTES: usize = 8 << 20;

pub(crate) struct Cases<'a, 'e> {
    context: &'a Context<'a>,
    /// It lasts for the whole run, so that a cancelled layer need not wait for its workers.
    scope: &'a Scope<'a, 'e>,
    retained_bytes: usize,
}

impl<'a, 'e> Cases<'a, 'e> {
    pub(crate) fn new(context: &'a Context<'a>, scope: &'a Scope<'a, 'e>) -> Self {
        Self { context, scope, retained_bytes: 0 }
    }

    /// Gives exactly one report for each of the layer's cases.
    pub(crate) fn run(
        &mut self,
        layer: &'a Layer,
        stage: Option<&Arc<Stage<'a>>>,
        observe: &mut dyn FnMut(Event<'_>),
    ) -> Vec<CaseReport> {
        let context = self.context;
        let cases: Vec<&Case> = layer.cases().collect();
        let (queue, stage) = (Arc::new(Queue::new(&cases)), stage.cloned());
        let work = move |results: mpsc::Sender<(usize, CaseReport)>| {
            let Some(stage) = &stage else { return };
            let mut bench = Bench::new(stage);
            while let Some(claim) = queue.claim() {
                let case = claim.case;
                let error = |reason: &str| unrun(context, layer, case, CaseStatus::Error, reason);
                let report = match (hindrance(context, case), &mut bench) {
                    (Some((status, reason)), _) => unrun(context, layer, case, status, &reason),
                    (None, Err(cause)) => error(cause),
                    (None, Ok(bench)) => {
                        catch_unwind(AssertUnwindSafe(|| super::run(stage, layer, case, bench)))
                            .unwrap_or_else(|_| error("parity itself failed on this case; please report it"))
                    }
                };
                let Ok(()) = results.send((claim.index, report)) else { return };
            }
        };
        let mut reports = Vec::with_capacity(cases.len());
        let (sender, results) = mpsc::channel();
        // With fewer workers the run is only slower, and with none its cases are errors below.
        let workers: Vec<_> = std::iter::repeat_n((work, sender), context.options.jobs.min(cases.len()))
            .flat_map(|(work, sender)| {
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(self.scope, move || work(sender))
            })
            .collect();
        observe(Event::CaseProgress { done: 0, total: cases.len() });
        let mut early = BTreeMap::new();
        for (index, report) in abandon::results(results, context.cancel) {
            early.insert(index, report);
            observe(Event::CaseProgress { done: reports.len() + early.len(), total: cases.len() });
            while let Some(report) = early.remove(&reports.len()) {
                let report = self.retain(report);
                observe(Event::CaseFinished(&context.scrubber.scrub(&report)));
                reports.push(report);
            }
        }
        let (status, reason) = if abandon::has_happened() {
            (CaseStatus::Skipped, CANCELLED)
        } else {
            workers.into_iter().for_each(|worker| _ = worker.join());
            (CaseStatus::Error, "no thread could be started for it")
        };
        for (index, case) in cases.iter().enumerate().skip(reports.len()) {
            let report = early.remove(&index).unwrap_or_else(|| unrun(context, layer, case, status, reason));
            reports.push(self.retain(report));
        }
        reports
    }

    fn retain(&mut self, mut report: CaseReport) -> CaseReport {
        if self.retained_bytes > DIGEST_BUDGET_BYTES {
            // The first that nothing excuses is the one to keep.
            report.differences.sort_by_key(|difference| difference.review || difference.waived);
            let dropped = report.differences.split_off(report.differences.len().min(1));
            report.differences_omitted += dropped.len();
            let lost =
                || dropped.iter().chain(report.unlisted.as_deref()).filter(|difference| !difference.review);
            if lost().next().is_some() {
                let note = "the run has too many differences to list these; run this case alone".to_owned();
                report.unlisted = Some(Box::new(Difference {
                    waived: lost().all(|difference| difference.waived),
                    note: Some(note),
                    ..Difference::unlisted()
                }));
            }
            report.differences.shrink_to_fit();
        }
        if self.retained_bytes > DETAIL_BUDGET_BYTES {
            for difference in report.differences.iter_mut().skip(1) {
                let blank = |value: &Option<String>| value.as_ref().map(|_| String::new());
                (difference.legacy, difference.candidate) =
                    (blank(&difference.legacy), blank(&difference.candidate));
                difference
                    .lines
                    .iter_mut()
                    .for_each(|lines| (lines.before, lines.after) = Default::default());
                difference.truncated = true;
            }
            let observed =
                report.observations.iter_mut().flat_map(|it| [&mut it.legacy, &mut it.candidate]).flatten();
            observed.for_each(|observed| (observed.text, observed.truncated) = (String::new(), true));
            drop_excerpts(&mut report);
        }
        self.retained_bytes += report.deep_size_of();
        report
    }
}
