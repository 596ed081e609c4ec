//! Runs tasks that are handed in one by one, while their results are awaited in any order.

use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;

use super::STACK_BYTES;

pub(crate) struct Tasks<'q, T, R> {
    queue: &'q Queue<T>,
    results: mpsc::Receiver<(u64, Option<R>)>,
    early: HashMap<u64, Option<R>>,
    issued: u64,
}

struct Queue<T> {
    /// `None` once no more will come.
    waiting: Mutex<Option<VecDeque<(u64, T)>>>,
    changed: Condvar,
}

/// Each thread calls `worker` once, for the function that does its tasks. Those that still wait when `hand_in`
/// returns are dropped.
pub(crate) fn with_tasks<T: Send, R: Send, W: FnMut(T) -> R, O>(
    jobs: usize,
    worker: impl Fn() -> W + Sync,
    hand_in: impl FnOnce(Tasks<'_, T, R>) -> O,
) -> O {
    let queue = &Queue { waiting: Mutex::new(Some(VecDeque::new())), changed: Condvar::new() };
    let (worker, (sender, results)) = (&worker, mpsc::channel());
    thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, jobs) {
            // With fewer threads it is only slower, and with none no task has a result.
            let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                let mut work = worker();
                while let Some((ticket, task)) = queue.next() {
                    let _ = sender.send((ticket, catch_unwind(AssertUnwindSafe(|| work(task))).ok()));
                }
            });
        }
        hand_in(Tasks { queue, results, early: HashMap::new(), issued: 0 })
    })
}

impl<T, R> Tasks<'_, T, R> {
    /// An urgent one goes before those that wait.
    pub(crate) fn start(&mut self, task: T, is_urgent: bool) -> u64 {
        self.issued += 1;
        if let Some(waiting) = self.queue.lock().as_mut() {
            waiting.insert(if is_urgent { 0 } else { waiting.len() }, (self.issued, task));
        }
        self.queue.changed.notify_one();
        self.issued
    }

    /// `None` if the task panicked, or no thread was there for it.
    pub(crate) fn finish(&mut self, ticket: u64) -> Option<R> {
        while !self.early.contains_key(&ticket) {
            self.early.extend([self.results.recv().ok()?]);
        }
        self.early.remove(&ticket).flatten()
    }
}

impl<T, R> Drop for Tasks<'_, T, R> {
    fn drop(&mut self) {
        *self.queue.lock() = None;
        self.queue.changed.notify_all();
    }
}

impl<T> Queue<T> {
    fn lock(&self) -> MutexGuard<'_, Option<VecDeque<(u64, T)>>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn next(&self) -> Option<(u64, T)> {
        let is_idle = |waiting: &mut Option<VecDeque<_>>| waiting.as_ref().is_some_and(VecDeque::is_empty);
        self.changed
            .wait_while(self.lock(), is_idle)
            .unwrap_or_else(PoisonError::into_inner)
            .as_mut()?
            .pop_front()
    }
}
