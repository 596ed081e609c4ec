//! Works on several tasks at once, and takes their results in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// Below this size, starting a thread costs more than it gains.
const MIN_BYTES: u64 = if cfg!(test) { 1 << 10 } else { 1 << 20 };
const MAX_THREADS: usize = 8;
/// How many results may wait for an earlier one.
const MAX_WAITING: usize = 16;
const STACK_BYTES: usize = 8 << 20;

/// `next` and `take` run on one thread at a time. Each thread has a state of its own, in which `next` may leave
/// the task's data. `bytes` is the size of all the work. The error is that of the earliest task that has one.
pub(crate) fn in_order<S: Default, T, R: Send, E: Send>(
    bytes: u64,
    next: impl FnMut(&mut S) -> Option<T> + Send,
    work: impl Fn(&mut S, T) -> Result<R, E> + Sync,
    take: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let tasks = Mutex::new((next, 0));
    let results = Results {
        queue: Mutex::new(Queue { waiting: BTreeMap::new(), turn: 0, take, error: None, has_ended: false }),
        has_room: Condvar::new(),
    };
    let run = || {
        let _guard = EndsOnPanic(&results);
        let mut state = S::default();
        loop {
            let (task, number) = {
                let (next, count) = &mut *lock(&tasks);
                let Some(task) = next(&mut state) else { return };
                (task, std::mem::replace(count, *count + 1))
            };
            if !results.add(number, work(&mut state, task)) {
                return;
            }
        }
    };
    if bytes < MIN_BYTES {
        run();
    } else {
        std::thread::scope(|scope| {
            for _ in 1..std::thread::available_parallelism().map_or(1, NonZeroUsize::get).min(MAX_THREADS) {
                // Without it, the other threads do its share.
                let _ = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run);
            }
            run();
        });
    }
    lock(&results.queue).error.take().map_or(Ok(()), Err)
}

struct Results<R, E, F> {
    queue: Mutex<Queue<R, E, F>>,
    has_room: Condvar,
}

struct Queue<R, E, F> {
    waiting: BTreeMap<usize, Result<R, E>>,
    turn: usize,
    take: F,
    error: Option<E>,
    has_ended: bool,
}

impl<R, E, F: FnMut(R) -> Result<(), E>> Results<R, E, F> {
    /// Returns whether to go on.
    fn add(&self, number: usize, result: Result<R, E>) -> bool {
        let mut guard = lock(&self.queue);
        let queue = &mut *guard;
        queue.waiting.insert(number, result);
        while let Some(result) = queue.waiting.remove(&queue.turn).filter(|_| !queue.has_ended) {
            queue.error = result.and_then(&mut queue.take).err();
            (queue.turn, queue.has_ended) = (queue.turn + 1, queue.error.is_some());
        }
        self.has_room.notify_all();
        let is_full = |queue: &mut Queue<R, E, F>| queue.waiting.len() > MAX_WAITING && !queue.has_ended;
        !self.has_room.wait_while(guard, is_full).unwrap_or_else(PoisonError::into_inner).has_ended
    }
}

/// The other threads would wait for ever for the result of one that panics.
struct EndsOnPanic<'r, R, E, F>(&'r Results<R, E, F>);

impl<R, E, F> Drop for EndsOnPanic<'_, R, E, F> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            lock(&self.0.queue).has_ended = true;
            self.0.has_room.notify_all();
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
