//! Runs a layer's cases in parallel, and reports them in their written order.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use deepsize::DeepSizeOf;
use parity_model::project::{Layer, Sides};
use parity_model::report::{CaseReport, CaseStatus};
use parity_model::scenario::Case;

use super::side::Wardens;
use super::{drop_excerpts, sandbox, unrun};
use crate::{CANCELLED, Context, Event};

/// Once a run's cases hold this much, each further one keeps only its first difference.
const DETAIL_BUDGET_BYTES: usize = 64 << 20;
/// Comparing deeply nested data recurses.
const STACK_BYTES: usize = 8 << 20;

pub(crate) struct Cases<'a> {
    context: &'a Context<'a>,
    retained_bytes: usize,
}

impl<'a> Cases<'a> {
    pub(crate) fn new(context: &'a Context<'a>) -> Self {
        Self { context, retained_bytes: 0 }
    }

    /// Gives exactly one report for each of the layer's cases.
    pub(crate) fn run(
        &mut self,
        layer: &Layer,
        sides: &Sides,
        observe: &mut dyn FnMut(Event<'_>),
    ) -> Vec<CaseReport> {
        let context = self.context;
        let cases: Vec<&Case> = layer.cases().collect();
        let scratch = sandbox::scratch_folder(&context.project.root);
        let next = AtomicUsize::new(0);
        let work = |results: mpsc::Sender<(usize, CaseReport)>| {
            let mut wardens = Wardens::new(context);
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(case) = cases.get(index) else { return };
                let error = |reason: &str| unrun(context, layer, case, CaseStatus::Error, reason);
                let report = match &scratch {
                    _ if context.cancel.is_set() => {
                        unrun(context, layer, case, CaseStatus::Skipped, CANCELLED)
                    }
                    Err(cause) => error(&format!("no sandbox could be made: {cause}")),
                    Ok(scratch) => {
                        let folder = scratch.path().join(index.to_string());
                        catch_unwind(AssertUnwindSafe(|| {
                            super::run(context, layer, sides, case, &folder, &mut wardens)
                        }))
                        .unwrap_or_else(|_| error("parity itself failed on this case; please report it"))
                    }
                };
                let _ = results.send((index, report));
            }
        };
        let mut reports = Vec::with_capacity(cases.len());
        thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for sender in std::iter::repeat_n(sender, context.options.jobs.min(cases.len())) {
                // With fewer workers the run is only slower, and with none its cases are errors below.
                let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || work(sender));
            }
            observe(Event::CaseProgress { done: 0, total: cases.len() });
            let mut early = BTreeMap::new();
            for (index, report) in results {
                early.insert(index, report);
                observe(Event::CaseProgress { done: reports.len() + early.len(), total: cases.len() });
                while let Some(report) = early.remove(&reports.len()) {
                    let report = self.retain(report);
                    observe(Event::CaseFinished(&context.scrubber.scrub(&report)));
                    reports.push(report);
                }
            }
        });
        let lost = cases[reports.len()..].iter();
        reports.extend(
            lost.map(|case| {
                unrun(context, layer, case, CaseStatus::Error, "no thread could be started for it")
            }),
        );
        reports
    }

    fn retain(&mut self, mut report: CaseReport) -> CaseReport {
        if self.retained_bytes > DETAIL_BUDGET_BYTES {
            report.differences_omitted += report.differences.len().saturating_sub(1);
            report.differences.truncate(1);
            report.differences.shrink_to_fit();
            let observed =
                report.observations.iter_mut().flat_map(|it| [&mut it.legacy, &mut it.candidate]).flatten();
            observed.for_each(|observed| (observed.text, observed.truncated) = (String::new(), true));
            drop_excerpts(&mut report);
        }
        self.retained_bytes += report.deep_size_of();
        report
    }
}
