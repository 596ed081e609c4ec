//! What Ctrl-C, and a CI runner's request to stop, do to a command.
//!
//! A command that starts programs is cancelled, so that it can end them and write a partial report. Any other ends
//! at once.

use std::sync::OnceLock;
use std::{io, thread};

use parity_files::temporary;
use parity_runner::Cancel;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

static CANCEL: OnceLock<Cancel> = OnceLock::new();

/// Has a signal remove the temporary folders before it ends parity, until [`cancel_on_signals`] is called.
pub(crate) fn clean_up_on_signals() {
    // Without a handler the signal still ends parity, and the next run removes the folders.
    let _ = thread::Builder::new().spawn(|| {
        let heeded = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|signal| !is_ignored(*signal));
        for signal in Signals::new(heeded)?.forever() {
            if CANCEL.get().is_some() {
                continue;
            }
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
            // Without a handler the signal still ends parity, and the supervisors end everything else.
            let _ = signal_hook::flag::register(signal, cancel.0.clone());
        }
        cancel
    };
    CANCEL.get_or_init(register).clone()
}

pub(crate) fn is_cancelled() -> bool {
    CANCEL.get().is_some_and(Cancel::is_set)
}

/// Whether parity was started with the signal ignored, as `nohup` does.
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}
