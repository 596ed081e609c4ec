//! One side's database: its address, and putting it back as it was seeded.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use super::admit::admit;
use super::connection::{Connection, Schema, State, literal};
use super::reader::PostgresReader;
use super::server::ScratchDatabase;
use crate::snapshot::Section;
use crate::{Address, Error, Gateway, Instance, Reader, Result};

const IN_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
/// Copying the template is quicker than loading more than this.
const MAX_RELOADED_BYTES: u64 = 4 << 20;

pub(super) struct Template {
    pub(super) database: ScratchDatabase,
    pub(super) schema: Arc<Schema>,
    pub(super) settings_of_login: Vec<String>,
    /// Each relation's rows as `COPY` writes them. `None` if a reset must make the database anew.
    pub(super) rows: Option<(File, Vec<Range<u64>>)>,
}

pub(super) struct PostgresInstance {
    gateway: Gateway,
    connection: Connection,
    /// The state in which it was last equal to the seed.
    clean: State,
    /// The latest that was read. It holds until the side sends something.
    latest: Option<State>,
    /// Whether a connection of the side's has been ended since the last reset.
    has_lost_connections: bool,
    database: ScratchDatabase,
    template: Arc<Template>,
}

impl PostgresInstance {
    pub(super) fn new(template: Arc<Template>) -> Result<Self> {
        let server = &template.database.server;
        let database = ScratchDatabase::new(server, &template.database.name)?;
        let (name, user, dial) = (database.name.clone(), server.login().0.to_owned(), server.dialer());
        let gateway = Gateway::open(Box::new(move |client| admit(client, (&name, &user), &dial)))?;
        let (connection, clean) = connect(&database, &template)?;
        let latest = Some(clean.clone());
        Ok(Self { gateway, connection, clean, latest, has_lost_connections: false, database, template })
    }

    fn state(&mut self) -> Result<State> {
        if let (false, Some(state)) = (self.gateway.take_use(), &self.latest) {
            return Ok(state.clone());
        }
        self.latest = None;
        self.has_lost_connections |= !self.connection.settle()?;
        Ok(self.latest.insert(self.connection.state(Some(&self.clean))?).clone())
    }

    /// Restores only what has changed, and leaves the connections open. False if that cannot be done.
    fn reload(&mut self) -> Result<bool> {
        let (state, template) = (self.state()?, self.template.clone());
        if !Arc::ptr_eq(&state.schema, &template.schema) {
            return Ok(false);
        } else if state.stamps == self.clean.stamps {
            return Ok(true);
        }
        let (Some((rows, places)), relations) = (&template.rows, &template.schema.relations) else {
            return Ok(false);
        };
        let changed = (0..relations.len()).filter(|at| state.stamps[*at] != self.clean.stamps[*at]);
        let (sequences, mut pending): (Vec<_>, Vec<_>) = changed.partition(|at| relations[*at].is_sequence());
        // A table can only be emptied together with those that refer to it.
        let mut tables = BTreeSet::new();
        while let Some(at) = pending.pop() {
            if tables.insert(at) {
                pending.extend(
                    (0..relations.len()).filter(|it| relations[at].referrers.contains(&relations[*it].name)),
                );
            }
        }
        if tables.iter().map(|at| places[*at].end - places[*at].start).sum::<u64>() > MAX_RELOADED_BYTES {
            return Ok(false);
        }
        // No trigger fires for a replica. Unlike DELETE, TRUNCATE has the rows come back in the seed's order.
        let mut script = "BEGIN; SET LOCAL session_replication_role = replica;".to_owned();
        for at in sequences {
            script += &format!("SELECT setval({}, {});", literal(&relations[at].name), self.clean.stamps[at]);
        }
        if !tables.is_empty() {
            script += &format!(
                "TRUNCATE {}",
                Vec::from_iter(tables.iter().map(|at| relations[*at].source())).join(", ")
            );
        }
        let client = &mut self.connection.client;
        client.batch_execute(&script)?;
        for at in tables.into_iter().filter(|at| !places[*at].is_empty()) {
            let mut writer = client.copy_in(&format!("COPY {} FROM STDIN", relations[at].name))?;
            io::copy(&mut Section(rows, places[at].clone()), &mut writer)?;
            writer.finish()?;
        }
        client.batch_execute("COMMIT")?;
        self.clean = self.connection.state_with(&template.schema)?;
        Ok(true)
    }
}

/// To a database that has just been copied from the template.
fn connect(database: &ScratchDatabase, template: &Template) -> Result<(Connection, State)> {
    let mut connection = Connection::new(database.connect()?)?;
    let state = connection.state_with(&template.schema)?;
    Ok((connection, state))
}

impl Instance for PostgresInstance {
    fn address(&self, _: &Path) -> Address {
        let ((user, password), name) = (self.database.server.login(), &self.database.name);
        let port = self.gateway.port();
        let mut login = percent_encode(user.as_bytes(), IN_URL).to_string();
        login.extend(password.map(|password| format!(":{}", percent_encode(password, IN_URL))));
        let url = format!("postgresql://{login}@127.0.0.1:{port}/{name}");
        let variables = vec![
            ("PGHOST", "127.0.0.1".to_owned()),
            ("PGPORT", port.to_string()),
            ("PGDATABASE", name.clone()),
            ("PGUSER", user.to_owned()),
            ("PGPASSWORD", String::from_utf8_lossy(password.unwrap_or_default()).into_owned()),
            ("PGSSLMODE", "disable".to_owned()),
        ];
        let varying =
            vec![("URL", url.clone()), ("HOST", format!("127.0.0.1:{port}")), ("NAME", name.clone())];
        Address { location: url.into(), variables, varying }
    }

    fn gateway(&self) -> Option<&Gateway> {
        Some(&self.gateway)
    }

    fn reset(&mut self, _: &Path) -> Result<bool> {
        // Whatever keeps the quick way from working, a new copy mends it.
        let is_reloaded = self.reload().unwrap_or(false);
        self.latest = None;
        if !is_reloaded {
            self.has_lost_connections = true;
            self.database.recreate()?;
            (self.connection, self.clean) = connect(&self.database, &self.template)?;
        }
        self.latest = Some(self.clean.clone());
        Ok(!std::mem::take(&mut self.has_lost_connections))
    }

    fn read(&mut self, _: &Path) -> Result<Box<dyn Reader + '_>> {
        // Both sides and all cases log in as one user, so one side's setting would serve the other too.
        if self.database.server.settings_of_login()? != self.template.settings_of_login {
            return Err(Error(
                "a side has changed its user's settings with `ALTER ROLE … SET`, which would reach the other side and other cases; put that statement in the seed".to_owned(),
            ));
        }
        let state = self.state()?;
        Ok(Box::new(PostgresReader::new(&mut self.connection.client, state, Some(&self.clean))))
    }

    fn read_meanwhile(&mut self, _: &Path) -> Result<Box<dyn Reader + '_>> {
        let state = self.connection.state(Some(&self.clean))?;
        Ok(Box::new(PostgresReader::new(&mut self.connection.client, state, Some(&self.clean))))
    }
}
