//! Lets a cancelled command return without waiting for a computation, which then ends with the process.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, panic, thread};

const RECHECK: Duration = Duration::from_millis(20);
/// As much as the main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// Does `work` on another thread and returns its result, or else the first that `instead` gives while it waits.
pub(crate) fn abandonable<T: Send + 'static, E: From<io::Error> + Send + 'static>(
    work: impl FnOnce() -> Result<T, E> + Send + 'static,
    instead: impl Fn() -> Option<T>,
) -> Result<T, E> {
    let (alive, ended) = mpsc::channel::<()>();
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let _alive = alive;
        work()
    })?;
    while ended.recv_timeout(RECHECK) == Err(RecvTimeoutError::Timeout) {
        if let Some(result) = instead() {
            return Ok(result);
        }
    }
    worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
}
