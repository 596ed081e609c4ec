//! Turns Ctrl-C, and a CI runner's request to stop, into a cancelled run.

use parity_runner::Cancel;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

pub(crate) fn cancel_on_signals() -> Cancel {
    let cancel = Cancel::default();
    let hangup = (!is_ignored(SIGHUP)).then_some(SIGHUP);
    for signal in [SIGINT, SIGTERM].into_iter().chain(hangup) {
        // Without a handler the signal still ends parity, and the wardens end everything else.
        let _ = signal_hook::flag::register(signal, cancel.0.clone());
    }
    cancel
}

/// Whether parity was started with the signal ignored, as `nohup` does.
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}
