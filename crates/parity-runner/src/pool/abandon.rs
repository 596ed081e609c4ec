//! Lets a cancelled run go on without the workers that only compute, however long they would take.

use std::sync::RwLock;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::Cancel;

/// How long a cancelled run waits for its next result before it looks for workers to abandon.
const PATIENCE: Duration = Duration::from_millis(100);

/// Whether workers were abandoned. Each side that is running holds it for reading.
static ABANDONED: RwLock<bool> = RwLock::new(false);

/// Keeps the run from abandoning this worker while it has a process, a container or a `teardown` to see to.
/// `None` when it has been abandoned already.
pub(crate) fn forbid() -> Option<impl Sized> {
    ABANDONED.read().ok().filter(|abandoned| !**abandoned)
}

pub(super) fn has_happened() -> bool {
    ABANDONED.read().is_ok_and(|abandoned| *abandoned)
}

/// The workers' results, until they have all ended, or the run is cancelled and none of them is running a side.
pub(super) fn results<T>(results: Receiver<T>, cancel: &Cancel) -> impl Iterator<Item = T> {
    let abandon = || ABANDONED.try_write().map(|mut abandoned| *abandoned = true).is_ok();
    std::iter::from_fn(move || {
        loop {
            match results.recv_timeout(PATIENCE) {
                Err(RecvTimeoutError::Timeout) if !(cancel.is_set() && abandon()) => {}
                result => return result.ok(),
            }
        }
    })
}
