//! Runs a function over cases, in parallel, with their locks and with cancellation. It does not know why.

pub(crate) mod abandon;
mod queue;
mod tasks;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::thread::{self, Scope};

use parity_config::scenario::Case;

use self::queue::Queue;
pub(crate) use self::tasks::{Tasks, with_tasks};
use crate::Cancel;

/// Comparing deeply nested data recurses.
const STACK_BYTES: usize = 8 << 20;
/// Waking the thread that takes the results costs about as much as judging a call.
const RESULTS_AT_ONCE: usize = 64;

pub(crate) struct Pool<'a, 'e> {
    /// It lasts for the whole run, so that a cancelled layer need not wait for its workers.
    pub(crate) scope: &'a Scope<'a, 'e>,
    pub(crate) jobs: usize,
    pub(crate) cancel: &'a Cancel,
}

/// Why a case has no result.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Lost {
    Panicked,
    Abandoned,
    NoThread,
}

pub(crate) enum Progress<'a, R> {
    /// How many cases have ended so far, in whatever order.
    Ended(usize),
    /// Comes exactly once for each case, in their written order.
    Next(&'a Case, Result<R, Lost>),
}

/// Calls its argument on case after case, until none is left.
pub(crate) type Serve<'s, 'a, R> = &'s dyn Fn(&mut dyn FnMut(&'a Case) -> R);

impl<'a> Pool<'a, '_> {
    /// Each thread calls `worker` once, which sets up what its cases share and then serves them.
    pub(crate) fn run<R: Send + 'a>(
        &self,
        cases: &[&'a Case],
        worker: impl Fn(Serve<'_, 'a, R>) + Clone + Send + 'a,
        mut observe: impl FnMut(Progress<'a, R>),
    ) {
        let (queue, (sender, results)) = (Arc::new(Queue::new(cases)), mpsc::channel());
        let thread = move || {
            worker(&|work| {
                while let Some(claim) = queue.claim() {
                    for cases in claim.cases.chunks(RESULTS_AT_ONCE) {
                        let mut run =
                            |case| catch_unwind(AssertUnwindSafe(|| work(case))).map_err(|_| Lost::Panicked);
                        let results = Vec::from_iter(cases.iter().map(|&(index, case)| (index, run(case))));
                        let Ok(()) = sender.send(results) else { return };
                    }
                }
            });
        };
        // With fewer threads the run is only slower, and with none its cases are lost below.
        let threads: Vec<_> = std::iter::repeat_n(thread, self.jobs.min(cases.len()))
            .flat_map(|thread| {
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(self.scope, thread)
            })
            .collect();
        observe(Progress::Ended(0));
        let (mut early, mut delivered) = (BTreeMap::new(), 0);
        for (index, result) in abandon::results(results, self.cancel).flatten() {
            early.insert(index, result);
            observe(Progress::Ended(delivered + early.len()));
            while let Some(result) = early.remove(&delivered) {
                observe(Progress::Next(cases[delivered], result));
                delivered += 1;
            }
        }
        let lost = if abandon::has_happened() {
            Lost::Abandoned
        } else {
            threads.into_iter().for_each(|thread| _ = thread.join());
            Lost::NoThread
        };
        for (index, case) in cases.iter().enumerate().skip(delivered) {
            observe(Progress::Next(case, early.remove(&index).unwrap_or(Err(lost))));
        }
    }
}
