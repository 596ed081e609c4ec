//! What an engine does for a run.

use std::ffi::OsString;
use std::path::Path;

use crate::{Error, Gateway, Reader, Result, Snapshot};

/// A database as every side gets it. A run makes one, and its workers share it.
pub trait Seed: Send + Sync {
    fn snapshot(&self) -> &Snapshot;

    fn instance(&self) -> Result<Box<dyn Instance>>;
}

/// One side's own database, which serves for case after case. A `sandbox` is the root of the side's files.
pub trait Instance: Send {
    fn address(&self, sandbox: &Path) -> Address;

    /// The port through which the side reaches it, if it is on a server.
    fn gateway(&self) -> Option<&Gateway> {
        None
    }

    /// Makes it equal to the seed. False if a program that has it open can no longer use it.
    fn reset(&mut self, sandbox: &Path) -> Result<bool>;

    /// Reads what has been committed, once the side is done. A transaction that it left open may be ended.
    fn read(&mut self, sandbox: &Path) -> Result<Box<dyn Reader + '_>>;

    /// The same while the side is at work, and without disturbing it.
    fn read_meanwhile(&mut self, sandbox: &Path) -> Result<Box<dyn Reader + '_>> {
        self.read(sandbox)
    }
}

/// How a side finds its database.
#[derive(Default)]
pub struct Address {
    /// A path or a URL.
    pub location: OsString,
    /// The same in parts, under the names that the engine's clients look for.
    pub variables: Vec<(&'static str, String)>,
    /// The texts in it that differ from side to side, each with a word for what it is.
    pub varying: Vec<(&'static str, String)>,
}

/// A file of SQL statements.
pub struct SeedFile {
    /// What messages call it.
    pub name: String,
    pub text: String,
}

impl SeedFile {
    pub(crate) fn error_at(&self, offset: usize, cause: impl Into<Error>) -> Error {
        let line = self.text[..offset].matches('\n').count() + 1;
        Error(format!("the statement at {}:{line} failed: {}", self.name, cause.into()))
    }
}
