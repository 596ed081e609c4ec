//! SQLite: each side's database is a file in its sandbox.

mod reader;

use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use reader::SqliteReader;
use rusqlite::Connection;
use rusqlite::backup::{Backup, StepResult};
use tempfile::TempDir;

use crate::sql::{self, Dialect};
use crate::{Address, Error, Instance, Reader, Result, Seed, SeedFile, Snapshot};

/// What is added to a database's name for each of its files.
pub const SUFFIXES: [&str; 4] = ["", "-wal", "-journal", "-shm"];
const MAGIC: &[u8; 16] = b"SQLite format 3\0";
/// How long a program that keeps running has to let go of its locks.
const LOCK_PATIENCE: Duration = Duration::from_millis(250);

pub fn is_database(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *MAGIC
}

pub struct SqliteSeed {
    snapshot: Snapshot,
    template: Arc<Template>,
}

struct Template {
    folder: TempDir,
    /// `None` when nothing seeds it, so that the side finds no file.
    file: Option<PathBuf>,
    schema: Vec<[String; 2]>,
    /// Relative to the sandbox.
    path: PathBuf,
}

impl SqliteSeed {
    /// Runs the `scripts` on a copy of `base`. Sides get the result at `path`, and `folder` holds what they do not see.
    pub fn new(path: &Path, base: Option<&Path>, scripts: &[SeedFile], folder: &Path) -> Result<Self> {
        let folder = tempfile::tempdir_in(folder)?;
        let file = folder.path().join("seed");
        base.map_or(Ok(()), |base| reader::copy(base, &file))?;
        let connection = Connection::open(&file)?;
        // As in the `sqlite3` shell, so that the tables may come in any order.
        connection.execute_batch("PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF")?;
        for script in scripts {
            let mut end = 0;
            while let Some(place) = sql::statement(&script.text, end, Dialect::Sqlite) {
                end = place.end;
                run(&connection, &script.text[place.clone()])
                    .map_err(|error| script.error_at(place.start, error))?;
            }
            if !connection.is_autocommit() {
                return Err(Error(format!(
                    "{} leaves a transaction open; end it with `COMMIT;`",
                    script.name
                )));
            }
        }
        let schema = reader::schema(&connection)?;
        // This empties the write-ahead log into the file.
        connection.close().map_err(|(_, error)| error)?;
        let snapshot = Snapshot::take(&mut SqliteReader::open(&file, folder.path())?, folder.path())?;
        let file = (base.is_some() || !scripts.is_empty()).then_some(file);
        Ok(Self { snapshot, template: Arc::new(Template { folder, file, schema, path: path.to_owned() }) })
    }
}

/// Any rows that it gives are passed over.
fn run(connection: &Connection, statement: &str) -> rusqlite::Result<()> {
    if statement == ";" {
        return Ok(());
    }
    let mut statement = connection.prepare(statement)?;
    let mut rows = statement.query([])?;
    while rows.next()?.is_some() {}
    Ok(())
}

impl Seed for SqliteSeed {
    fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    fn instance(&self) -> Result<Box<dyn Instance>> {
        Ok(Box::new(SqliteInstance(self.template.clone())))
    }
}

struct SqliteInstance(Arc<Template>);

impl SqliteInstance {
    /// parity is not confined, so it must not follow a link that the side has made.
    fn file(&self, sandbox: &Path) -> Result<PathBuf> {
        let file = sandbox.join(&self.0.path);
        let own = SUFFIXES.map(|suffix| reader::with_suffix(&file, suffix));
        let folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(sandbox));
        if folders.chain(own.iter().map(PathBuf::as_path)).any(Path::is_symlink) {
            return Err(Error(format!("a link stands in the place of `{}`", self.0.path.display())));
        }
        Ok(file)
    }

    /// Writes through SQLite, so that connections which are open see it.
    fn restore(&self, seed: &Path, file: &Path) -> Result<bool> {
        let (source, mut target) = (Connection::open(seed)?, Connection::open(file)?);
        target.busy_timeout(LOCK_PATIENCE)?;
        target.execute_batch("PRAGMA synchronous = OFF")?;
        // A program that made its tables when it started would now lack them.
        let is_same_schema = reader::schema(&target)? == self.0.schema;
        let is_restored = is_same_schema && Backup::new(&source, &mut target)?.step(-1)? == StepResult::Done;
        // With a write-ahead log, a read that is still open goes on seeing the old rows, and it blocks this.
        Ok(is_restored
            && !target.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0))?)
    }
}

impl Instance for SqliteInstance {
    fn address(&self, sandbox: &Path) -> Address {
        Address { location: sandbox.join(&self.0.path).into(), ..Address::default() }
    }

    fn reset(&mut self, sandbox: &Path) -> Result<bool> {
        let file = self.file(sandbox)?;
        let was_there = file.exists();
        if was_there && self.0.file.as_ref().is_some_and(|seed| self.restore(seed, &file).unwrap_or(false)) {
            return Ok(true);
        }
        let own = SUFFIXES.map(|suffix| reader::with_suffix(&file, suffix));
        own.iter().filter(|path| path.exists()).try_for_each(fs::remove_file)?;
        if let Some(seed) = &self.0.file {
            fs::copy(seed, &file)?;
            fs::set_permissions(&file, Permissions::from_mode(0o644))?;
        }
        Ok(!was_there && self.0.file.is_none())
    }

    fn read(&mut self, sandbox: &Path) -> Result<Box<dyn Reader + '_>> {
        Ok(Box::new(SqliteReader::open(&self.file(sandbox)?, self.0.folder.path())?))
    }
}
