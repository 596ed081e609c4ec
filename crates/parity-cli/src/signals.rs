//! Turns Ctrl-C, and a CI runner's request to stop, into a cancelled run.

use parity_runner::Cancel;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

pub(crate) fn cancel_on_signals() -> Cancel {
    let cancel = Cancel::default();
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // Without a handler the signal still ends parity, and the wardens end everything else.
        let _ = signal_hook::flag::register(signal, cancel.0.clone());
    }
    cancel
}
