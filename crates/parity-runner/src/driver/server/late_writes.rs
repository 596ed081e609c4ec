//! Notices that a kept server wrote to its databases after its case had been read, as a background task does.

use std::path::PathBuf;
use std::sync::Arc;

use parity_config::Database;
use parity_evaluate::capture::DatabaseChanges;
use parity_report::Which;

use crate::driver::{CaseRun, Worker};
use crate::side::Session;

/// What a kept server's databases held at the end of a case.
pub(super) struct LastRead {
    case: String,
    databases: Arc<[Database]>,
    root: PathBuf,
    changes: Vec<Vec<u8>>,
}

impl CaseRun<'_> {
    pub(in crate::driver) fn note_read(
        &self,
        which: Which,
        changes: &[DatabaseChanges],
        worker: &mut Worker<'_>,
    ) {
        worker.servers.last_read[which] =
            (worker.server.is_some() && !changes.is_empty()).then(|| LastRead {
                case: self.case.id.clone(),
                databases: self.case.databases.clone(),
                root: worker.sandbox.root().to_owned(),
                changes: changes.iter().map(|it| it.json.clone()).collect(),
            });
    }
}

impl Worker<'_> {
    /// Must come before the side's databases are reset.
    pub(in crate::driver) fn look_for_late_writes(&mut self, session: &Session<'_>, which: Which) {
        let Some(LastRead { case, databases, root, changes }) = self.servers.last_read[which].take() else {
            return;
        };
        if !session
            .seeds(&databases)
            .is_ok_and(|seeds| self.databases.still_hold(which, seeds, &root, &changes))
        {
            self.servers.late_writes.push((case, which));
        }
    }

    /// Stops its kept servers, and gives the id of each case after which a side's server wrote to a database.
    pub(crate) fn into_late_writes(mut self, session: &Session<'_>) -> Vec<(String, Which)> {
        self.servers.stop_all();
        Which::BOTH.into_iter().for_each(|which| self.look_for_late_writes(session, which));
        std::mem::take(&mut self.servers.late_writes)
    }
}
