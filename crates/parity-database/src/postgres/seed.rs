//! Loads the seed into a template, of which each side's database is a copy.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use postgres::Client;

use super::connection::Connection;
use super::instance::{PostgresInstance, Template};
use super::reader::PostgresReader;
use super::server::{OWNER, ScratchDatabase, Server};
use crate::sql::{self, Dialect};
use crate::{Error, Instance, Result, Seed, SeedFile, Snapshot};

/// Whether emptying tables and loading them again restores all that a side can tell: no trigger may fire
/// meanwhile, and no connection may have drawn numbers from a sequence in advance.
const CAN_RELOAD: &str = "SELECT current_setting('is_superuser')::bool
    AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgenabled IN ('A', 'R'))
    AND NOT EXISTS (SELECT FROM pg_sequence WHERE seqcache > 1)";

pub struct PostgresSeed {
    snapshot: Snapshot,
    template: Arc<Template>,
}

impl PostgresSeed {
    /// `folder` is for files that have no name.
    pub fn new(server: &Arc<Server>, scripts: &[SeedFile], folder: &Path) -> Result<Self> {
        let database = ScratchDatabase::new(server, "template0")?;
        // A seed may install extensions. A side may not, since a superuser can run programs outside its sandbox.
        let make_owner = |what| match server.is_throwaway() {
            true => server.execute(&format!("ALTER ROLE {OWNER} {what}")),
            false => Ok(()),
        };
        make_owner("SUPERUSER")?;
        // What one file sets, such as a dump's empty `search_path`, does not reach the next.
        let loaded = scripts.iter().try_for_each(|script| load(&mut database.connect_as_side()?, script));
        make_owner("NOSUPERUSER").and(loaded)?;

        let mut connection = Connection::new(database.connect()?)?;
        let state = connection.state(None)?;
        if state.schema.objects.iter().any(|[name, _]| name.starts_with("setting ")) {
            return Err(Error(
                "the seed alters the database's own settings or grants, which PostgreSQL leaves out of the sides' \
                 copies; remove that statement, or run it in `setup`"
                    .to_owned(),
            ));
        }
        let client = &mut connection.client;
        let snapshot = Snapshot::take(&mut PostgresReader::new(client, state.clone(), None), folder)?;
        let (mut rows, mut places, mut end) = (tempfile::tempfile_in(folder)?, Vec::new(), 0);
        let can_reload: bool = client.query_one(CAN_RELOAD, &[])?.get(0);
        for relation in &state.schema.relations {
            let start = end;
            if can_reload && !relation.is_sequence() {
                let query = format!("COPY (SELECT {} FROM {}) TO STDOUT", relation.loaded, relation.source());
                let mut writer = io::BufWriter::new(&mut rows);
                end += io::copy(&mut client.copy_out(&query)?, &mut writer)?;
                writer.flush()?;
            }
            places.push(start..end);
        }
        let rows = can_reload.then_some((rows, places));
        let settings_of_login = server.settings_of_login()?;
        Ok(Self {
            snapshot,
            template: Arc::new(Template { database, schema: state.schema, settings_of_login, rows }),
        })
    }
}

impl Seed for PostgresSeed {
    fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    fn instance(&self) -> Result<Box<dyn Instance>> {
        Ok(Box::new(PostgresInstance::new(self.template.clone())?))
    }
}

/// Runs a file as psql would, so that what `pg_dump` writes is a seed.
fn load(client: &mut Client, script: &SeedFile) -> Result<()> {
    client.batch_execute("SET synchronous_commit = off")?;
    let mut end = 0;
    while let Some(place) = sql::statement(&script.text, end, Dialect::Postgres) {
        let outcome = run(client, &script.text[place.clone()], &script.text[place.end..]);
        end = place.end + outcome.map_err(|error| script.error_at(place.start, error))?;
    }
    // This is refused outside a transaction.
    match client.batch_execute("SAVEPOINT parity") {
        Ok(()) => Err(Error(format!("{} leaves a transaction open; end it with `COMMIT;`", script.name))),
        Err(_) => Ok(()),
    }
}

/// Gives how much of the text `after` the statement was its data.
fn run(client: &mut Client, statement: &str, after: &str) -> Result<usize> {
    let has = |word: &str| statement.split([' ', '\n', '\t', ';']).any(|it| it.eq_ignore_ascii_case(word));
    if statement.starts_with("\\restrict") || statement.starts_with("\\unrestrict") {
        return Ok(0);
    } else if statement.starts_with('\\') {
        return Err(Error("it is a psql command; write SQL, and list each file under `seed`".to_owned()));
    } else if !statement.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("copy")) || !has("stdin") {
        return Ok(client.batch_execute(statement).map(|()| 0)?);
    }
    let mut lines = after.split_inclusive('\n');
    let (mut length, mut writer) = (lines.next().map_or(0, str::len), client.copy_in(statement)?);
    for line in lines {
        length += line.len();
        if line.trim_end() == "\\." {
            break;
        }
        writer.write_all(line.as_bytes())?;
    }
    Ok(writer.finish().map(|_| length)?)
}
