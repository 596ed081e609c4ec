//! A server, and the scratch databases that one run makes in it.

use std::io;
use std::net::{TcpStream, ToSocketAddrs};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use postgres::config::Host;
use postgres::types::Type;
use postgres::{Client, Config, NoTls};
use sha2::{Digest, Sha256};

use super::throwaway::{Spawn, Throwaway};
use crate::{Error, Result};

const USUAL_PORT: u16 = 5432;
const OLDEST_VERSION: i32 = 13;
const CONNECT_PATIENCE: Duration = Duration::from_secs(10);
/// On the throwaway server, the sides are this user, who is no superuser. Dumps often name it as the owner.
pub(super) const OWNER: &str = "postgres";
/// The databases of this user for whose run no connection is left.
const ABANDONED: &str = "SELECT datname::text FROM pg_database
    WHERE datname LIKE 'parity\\_%' AND pg_get_userbyid(datdba) = current_user
    AND NOT EXISTS (SELECT FROM pg_stat_activity WHERE application_name = left(datname, 23))";

pub struct Server {
    config: Config,
    /// `parity_` and 16 digits. It begins the name of each database, and names each connection, of this run.
    run: String,
    count: AtomicU32,
    /// While this is open, no other run takes this one for dead.
    admin: Mutex<Client>,
    throwaway: Option<Throwaway>,
}

impl Server {
    /// Starts one from the programs in that folder. It keeps its files in the other, which is empty.
    pub fn throwaway(programs: &Path, folder: &Path, spawn: Spawn) -> Result<Arc<Self>> {
        let throwaway = Throwaway::start(programs, folder, spawn)?;
        let server = Self::open(throwaway.config.clone(), Some(throwaway))?;
        server.execute(&format!("CREATE ROLE {OWNER} LOGIN"))?;
        Ok(server)
    }

    /// Also drops the databases that killed runs have left there.
    pub fn at(url: &str) -> Result<Arc<Self>> {
        let mut config: Config = url.parse()?;
        if config.get_hosts().len() != 1 || config.get_user().is_none() {
            return Err(Error(
                "its URL must name one host and a user, as in `postgres://ci@localhost`".to_owned(),
            ));
        }
        if config.get_dbname().is_none() {
            config.dbname("postgres");
        }
        let server = Self::open(config, None)?;
        let abandoned = server.admin.lock().unwrap_or_else(PoisonError::into_inner).query(ABANDONED, &[])?;
        let names = abandoned.iter().map(|row| row.get::<_, &str>(0));
        for name in names.filter(|name| name.rsplit_once('_').is_some_and(|(stem, _)| sealed(stem) == *name))
        {
            // Another run may be dropping it too.
            let _ = server.drop_database(name);
        }
        Ok(server)
    }

    fn open(mut config: Config, throwaway: Option<Throwaway>) -> Result<Arc<Self>> {
        let run = format!("parity_{:016x}", fastrand::u64(..));
        let mut admin = config.application_name(&run).connect_timeout(CONNECT_PATIENCE).connect(NoTls)?;
        let version: i32 =
            admin.query_one("SELECT current_setting('server_version_num')::int / 10000", &[])?.get(0);
        if version < OLDEST_VERSION {
            return Err(Error(format!("the server is PostgreSQL {version}; use {OLDEST_VERSION} or later")));
        }
        Ok(Arc::new(Self { config, run, count: AtomicU32::new(0), admin: admin.into(), throwaway }))
    }

    pub(super) fn is_throwaway(&self) -> bool {
        self.throwaway.is_some()
    }

    /// The user that a side is, and its password.
    pub(super) fn login(&self) -> (&str, Option<&[u8]>) {
        let user = self.config.get_user().filter(|_| !self.is_throwaway());
        (user.unwrap_or(OWNER), self.config.get_password())
    }

    pub(super) fn execute(&self, statement: &str) -> Result<()> {
        Ok(self.admin.lock().unwrap_or_else(PoisonError::into_inner).batch_execute(statement)?)
    }

    /// What `ALTER ROLE` has set for the sides' user in every database.
    pub(super) fn settings_of_login(&self) -> Result<Vec<String>> {
        let query = "SELECT unnest(rolconfig) FROM pg_roles WHERE rolname = $1";
        let mut admin = self.admin.lock().unwrap_or_else(PoisonError::into_inner);
        let rows = admin.query_typed(query, &[(&self.login().0, Type::NAME)])?;
        Ok(rows.iter().map(|row| row.get(0)).collect())
    }

    fn drop_database(&self, name: &str) -> Result<()> {
        self.execute(&format!("DROP DATABASE IF EXISTS {} WITH (FORCE)", crate::sql::identifier(name)))
    }

    /// A bare connection, for a side's.
    pub(super) fn dialer(&self) -> impl Fn() -> io::Result<OwnedFd> + Send + Sync + use<> {
        let host = self.config.get_hosts()[0].clone();
        let port = self.config.get_ports().first().copied().unwrap_or(USUAL_PORT);
        move || match &host {
            Host::Unix(folder) => Ok(UnixStream::connect(folder.join(format!(".s.PGSQL.{port}")))?.into()),
            Host::Tcp(name) => {
                let mut addresses = (name.as_str(), port).to_socket_addrs()?;
                let stream = addresses.find_map(|it| TcpStream::connect_timeout(&it, CONNECT_PATIENCE).ok());
                let stream = stream.ok_or(io::ErrorKind::ConnectionRefused)?;
                stream.set_nodelay(true).map(|()| stream.into())
            }
        }
    }
}

/// Ends a name with a checksum, so that no database which a person named is ever taken for parity's.
fn sealed(stem: &str) -> String {
    format!("{stem}_{}", hex::encode(&Sha256::digest(stem)[..4]))
}

/// A database that this run made, and drops. Nothing else is ever written to.
pub(super) struct ScratchDatabase {
    pub(super) server: Arc<Server>,
    pub(super) name: String,
    template: String,
}

impl ScratchDatabase {
    pub(super) fn new(server: &Arc<Server>, template: &str) -> Result<Self> {
        let name = sealed(&format!("{}_{:04x}", server.run, server.count.fetch_add(1, Ordering::Relaxed)));
        let database = Self { server: server.clone(), name, template: template.to_owned() };
        database.create().map(|()| database)
    }

    fn create(&self) -> Result<()> {
        let owner = if self.server.is_throwaway() { OWNER } else { "DEFAULT" };
        self.server
            .execute(&format!("CREATE DATABASE {} TEMPLATE {} OWNER {owner}", self.name, self.template))
    }

    /// Makes it anew, and so ends all its connections.
    pub(super) fn recreate(&self) -> Result<()> {
        self.server.drop_database(&self.name).and_then(|()| self.create())
    }

    pub(super) fn connect(&self) -> Result<Client> {
        Ok(self.server.config.clone().dbname(&self.name).connect(NoTls)?)
    }

    /// As the user that a side is.
    pub(super) fn connect_as_side(&self) -> Result<Client> {
        Ok(self.server.config.clone().user(self.server.login().0).dbname(&self.name).connect(NoTls)?)
    }
}

impl Drop for ScratchDatabase {
    fn drop(&mut self) {
        if !self.server.is_throwaway() {
            // If this fails, the next run drops it.
            let _ = self.server.drop_database(&self.name);
        }
    }
}
