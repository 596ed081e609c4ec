//! Hands cases to workers in their written order, passing over those whose lock is held.

use std::collections::{HashSet, VecDeque};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use parity_config::scenario::Case;

pub(super) struct Queue<'a> {
    state: Mutex<State<'a>>,
    released: Condvar,
}

struct State<'a> {
    waiting: VecDeque<(usize, &'a Case)>,
    held: HashSet<&'a str>,
}

/// A case, or all the calls that share a process. Their locks are held for as long as this lives.
pub(super) struct Claim<'q, 'a> {
    queue: &'q Queue<'a>,
    /// The first of them.
    case: &'a Case,
    /// Each with its index.
    pub(super) cases: Vec<(usize, &'a Case)>,
}

impl<'a> Queue<'a> {
    pub(super) fn new(cases: &[&'a Case]) -> Self {
        let waiting = cases.iter().copied().enumerate().collect();
        Self { state: Mutex::new(State { waiting, held: HashSet::new() }), released: Condvar::new() }
    }

    /// A case takes all its locks at once, so no two can wait for each other.
    pub(super) fn claim(&self) -> Option<Claim<'_, 'a>> {
        let mut state = self.state();
        while !state.waiting.is_empty() {
            let is_free = |(_, case): &(usize, &Case)| {
                case.options.locks.iter().all(|lock| !state.held.contains(lock.as_str()))
            };
            if let Some(at) = state.waiting.iter().position(is_free) {
                let case = state.waiting[at].1;
                let others = state.waiting.range(at + 1..).take_while(|(_, it)| it.shares_process_with(case));
                let end = at + 1 + others.count();
                state.held.extend(case.options.locks.iter().map(String::as_str));
                return Some(Claim { queue: self, case, cases: state.waiting.drain(at..end).collect() });
            }
            state = self.released.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    fn state(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Claim<'_, '_> {
    fn drop(&mut self) {
        if !self.case.options.locks.is_empty() {
            self.queue.state().held.retain(|held| !self.case.options.locks.iter().any(|lock| lock == held));
            self.queue.released.notify_all();
        }
    }
}
