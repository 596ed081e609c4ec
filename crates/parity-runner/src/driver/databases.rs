//! The sides' databases: resetting them, naming them to the programs, and collecting what changed.

use std::io;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use parity_config::Database;
use parity_config::scenario::{Case, Source};
use parity_database::{Gateway, Instance, Reader, Snapshot, sqlite};
use parity_diff::{Replacements, json};
use parity_evaluate::capture::{DatabaseChanges, DatabaseTable};
use parity_report::Which;

use super::{Abort, CaseRun, Worker};
use crate::environment::Changes;
use crate::side::{Seeds, Session};

type Instances = Vec<Box<dyn Instance>>;

/// Each side's own, in the order of the config. A worker keeps them from case to case.
#[derive(Clone, Default)]
pub struct Databases {
    sides: Arc<[Mutex<Instances>; 2]>,
    /// Whether both sides use legacy's in turn, since one side starts both programs.
    is_shared: bool,
}

impl Databases {
    /// Makes them if this is the worker's first case. What varies in their addresses is added to the `replacements`.
    pub(super) fn open(
        session: &Session<'_>,
        case: &Case,
        worker: &Worker<'_>,
        replacements: &mut Replacements,
    ) -> Result<Self, String> {
        if case.databases.is_empty() {
            return Ok(Self::default());
        }
        let seeds = session.seeds(&case.databases)?;
        for which in Which::BOTH {
            let mut own = worker.databases.of(which);
            for (at, (database, seed)) in case.databases.iter().zip(&seeds.each).enumerate() {
                let name = &database.name;
                if own.len() == at {
                    own.push(
                        seed.instance()
                            .map_err(|cause| format!("the database `{name}` cannot be made: {cause}"))?,
                    );
                }
                for (part, text) in own[at].address(worker.sandbox.root()).varying {
                    replacements.add(text.as_bytes(), format!("<DATABASE_{part}:{name}>"));
                }
            }
        }
        Ok(Self { is_shared: case.is_crossed(), ..worker.databases.clone() })
    }

    fn of(&self, which: Which) -> MutexGuard<'_, Instances> {
        self.sides[if self.is_shared { Which::Legacy } else { which }]
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether each of the side's databases still differs from its seed by the `changes` that were last read.
    pub(super) fn still_hold(&self, which: Which, seeds: &Seeds, root: &Path, changes: &[Vec<u8>]) -> bool {
        self.of(which).iter_mut().zip(&seeds.each).zip(changes).all(|((instance, seed), json)| {
            instance.gateway().is_some_and(|gateway| !gateway.was_used())
                || (instance.read(root).and_then(|reader| changes_since(seed.snapshot(), true, reader)))
                    .is_ok_and(|now| now.json == *json)
        })
    }

    pub(super) fn ports(&self, which: Which) -> Vec<u16> {
        self.of(which).iter().filter_map(|instance| instance.gateway().map(Gateway::port)).collect()
    }

    /// Serves a listener from the side's container, or gives it back if its port is no database's.
    pub(super) fn accept_on(
        &self,
        which: Which,
        port: u16,
        listener: TcpListener,
    ) -> io::Result<Option<TcpListener>> {
        match self.of(which).iter().filter_map(|it| it.gateway()).find(|gateway| gateway.port() == port) {
            Some(gateway) => gateway.accept_on(listener).map(|()| None),
            None => Ok(Some(listener)),
        }
    }
}

pub(super) fn may_add_to_seed(case: &Case, database: &Database) -> bool {
    let is_laid = |path: &Path| case.files.iter().any(|placed| path.starts_with(&placed.path));
    case.setup.is_some() || database.path().is_some_and(is_laid)
}

fn changes_since(
    snapshot: &Snapshot,
    is_of_seed: bool,
    mut reader: Box<dyn Reader + '_>,
) -> parity_database::Result<parity_database::Changes> {
    parity_database::Changes::since(snapshot, is_of_seed, &mut *reader, json::are_equal)
}

impl CaseRun<'_> {
    /// Names each database in its variables, whatever the case's own `env` says.
    pub(super) fn name_databases(&self, which: Which, env: &mut Changes) {
        // The engine's own variables can name only one, which is the first.
        for (database, instance) in self.case.databases.iter().zip(self.databases.of(which).iter()).rev() {
            let address = instance.address(self.root_of(which));
            env.extend(
                address.variables.into_iter().map(|(name, value)| (name.to_owned(), Some(value.into()))),
            );
            env.extend(database.variables.iter().map(|name| (name.clone(), Some(address.location.clone()))));
        }
    }

    /// Makes them equal to their seeds. False if a program that has one open can no longer use it.
    pub(super) fn reset_databases(&self, which: Which, worker: &mut Worker<'_>) -> Result<bool, Abort> {
        for path in self.case.databases.iter().filter_map(Database::path) {
            worker.sandbox.spoil();
            worker.sandbox.writer().folder(path.parent().unwrap_or(Path::new("")))?;
        }
        let root = worker.sandbox.root();
        let kept = self.each_database(which, "reset", |_, instance| instance.reset(root))?;
        Ok(!kept.contains(&false))
    }

    /// For each database, what the side starts from, if the case may have made that other than the seed.
    pub(super) fn snapshot_databases(
        &self,
        which: Which,
        worker: &Worker<'_>,
    ) -> Result<Vec<Option<Snapshot>>, Abort> {
        self.each_database(which, "read", |at, instance| {
            if !may_add_to_seed(self.case, &self.case.databases[at]) {
                return Ok(None);
            }
            Snapshot::take(&mut *instance.read(worker.sandbox.root())?, worker.scratch().folder()).map(Some)
        })
    }

    pub(super) fn read_databases(
        &self,
        which: Which,
        before: &[Option<Snapshot>],
        worker: &Worker<'_>,
    ) -> Result<Vec<DatabaseChanges>, Abort> {
        if self.case.databases.is_empty() {
            return Ok(Vec::new());
        }
        let seeds = self.session.seeds(&self.case.databases)?;
        self.each_database(which, "read", |at, instance| {
            let snapshot = before[at].as_ref().unwrap_or_else(|| seeds.each[at].snapshot());
            let changes =
                changes_since(snapshot, before[at].is_none(), instance.read(worker.sandbox.root())?)?;
            let source = Source::database(&self.case.databases[at].name);
            let tables = changes.tables.into_iter().map(|(it, has_changes)| DatabaseTable {
                name: it.name,
                key: it.key,
                has_changes,
            });
            Ok(DatabaseChanges { source, json: changes.json, tables: tables.collect() })
        })
    }

    /// Whether a side that is still at work has left its databases as they were seeded.
    pub(super) fn has_only_the_seed(&self, which: Which, worker: &Worker<'_>) -> bool {
        if self.case.databases.is_empty() {
            return true;
        }
        let Ok(seeds) = self.session.seeds(&self.case.databases) else { return false };
        let changed = self.each_database(which, "read", |at, instance| {
            let reader = instance.read_meanwhile(worker.sandbox.root())?;
            let changes = changes_since(seeds.each[at].snapshot(), true, reader)?;
            Ok(changes.tables.iter().any(|(_, has_changes)| *has_changes))
        });
        changed.is_ok_and(|changed| !changed.contains(&true))
    }

    /// The files that hold the databases. Their rows are compared, and not their bytes.
    pub(crate) fn database_files(&self) -> Vec<PathBuf> {
        let paths = self.case.databases.iter().filter_map(Database::path);
        paths
            .flat_map(|path| sqlite::SUFFIXES.map(|suffix| format!("{}{suffix}", path.display()).into()))
            .collect()
    }

    fn each_database<T>(
        &self,
        which: Which,
        verb: &str,
        mut act: impl FnMut(usize, &mut dyn Instance) -> parity_database::Result<T>,
    ) -> Result<Vec<T>, Abort> {
        let mut own = self.databases.of(which);
        let each = own.iter_mut().enumerate().map(|(at, instance)| {
            let name = &self.case.databases[at].name;
            act(at, &mut **instance)
                .map_err(|cause| format!("{which}'s database `{name}` cannot be {verb}: {cause}").into())
        });
        each.collect()
    }
}
