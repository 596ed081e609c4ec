//! What Ctrl-C, and a CI runner's request to stop, do to a command.
//!
//! A command that starts programs is cancelled, so that it can end them and write a partial report. Any other ends
//! at once. Neither waits for a computation: that is left to its thread, and ends with the process.

use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, panic, thread};

use parity_files::temporary;
use parity_runner::Cancel;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

const RECHECK: Duration = Duration::from_millis(20);
/// As much as the main thread usually has.
const STACK_BYTES: usize = 8 << 20;

static CANCEL: OnceLock<Cancel> = OnceLock::new();

/// Has a signal remove the temporary folders before it ends parity, until [`cancel_on_signals`] is called.
pub(crate) fn clean_up_on_signals() {
    // Without a handler the signal still ends parity, and the next run removes the folders.
    let _ = thread::Builder::new().spawn(|| {
        let heeded = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|signal| !is_ignored(*signal));
        for signal in Signals::new(heeded)?.forever().filter(|_| CANCEL.get().is_none()) {
            temporary::remove_before_exit();
            signal_hook::low_level::emulate_default_handler(signal)?;
        }
        io::Result::Ok(())
    });
}

pub(crate) fn cancel_on_signals() -> Cancel {
    let register = || {
        let cancel = Cancel::default();
        let hangup = (!is_ignored(SIGHUP)).then_some(SIGHUP);
        for signal in [SIGINT, SIGTERM].into_iter().chain(hangup) {
            // Without a handler the signal still ends parity, and the wardens end everything else.
            let _ = signal_hook::flag::register(signal, cancel.0.clone());
        }
        cancel
    };
    CANCEL.get_or_init(register).clone()
}

pub(crate) fn is_cancelled() -> bool {
    CANCEL.get().is_some_and(Cancel::is_set)
}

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

/// Whether parity was started with the signal ignored, as `nohup` does.
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}
