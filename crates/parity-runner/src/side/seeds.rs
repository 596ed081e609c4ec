//! Loads each database's seed once for a run.

use std::path::Path;
use std::sync::Arc;

use parity_config::{Database, Engine};
use parity_database::postgres::{self, PostgresSeed, Server};
use parity_database::sqlite::{self, SqliteSeed};
use parity_database::{Seed, SeedFile};
use parity_files::temporary::TemporaryFolder;
use parity_files::{files, paths};

use crate::environment::{Changes, Roots};
use crate::{Context, process};

const MAX_SEED_BYTES: u64 = 256 << 20;
/// The server's user must be able to reach its folder, and the path of its socket must be short.
const SERVERS_PLACE: &str = "/tmp";

pub(crate) struct Seeds {
    /// In the order of the config.
    pub(crate) each: Vec<Box<dyn Seed>>,
    /// The server's folder comes last, since it must outlast the server.
    throwaway: Option<(Arc<Server>, TemporaryFolder)>,
}

impl Seeds {
    pub(super) fn load(context: &Context<'_>, databases: &[Database], folder: &Path) -> Result<Self, String> {
        let mut seeds = Self { each: Vec::new(), throwaway: None };
        for database in databases {
            let seed = seeds.load_one(context, database, folder);
            seeds.each.push(
                seed.map_err(|cause| format!("the database `{}` cannot be made: {cause}", database.name))?,
            );
        }
        Ok(seeds)
    }

    fn load_one(
        &mut self,
        context: &Context<'_>,
        database: &Database,
        folder: &Path,
    ) -> Result<Box<dyn Seed>, Box<dyn std::error::Error>> {
        let first = database.seed.first().map(|file| file.path.as_path());
        let base = first.filter(|file| database.path().is_some() && sqlite::is_database(file));
        let scripts = database.seed.iter().skip(base.iter().count()).map(|file| script(context, &file.path));
        let scripts = scripts.collect::<Result<Vec<_>, _>>()?;
        let server = match &database.engine {
            Engine::Sqlite(path) => return Ok(Box::new(SqliteSeed::new(path, base, &scripts, folder)?)),
            Engine::Postgres(None) => self.throwaway(context)?,
            Engine::Postgres(Some(url)) => {
                if let Some(name) = context.environment.first_unset(url) {
                    return Err(format!("`{name}` is not set").into());
                }
                let roots = Roots { sandbox: None, project: &context.project.root };
                Server::at(&context.environment.expand_value(url, roots).to_string_lossy())?
            }
        };
        Ok(Box::new(PostgresSeed::new(&server, &scripts, folder)?))
    }

    fn throwaway(&mut self, context: &Context<'_>) -> Result<Arc<Server>, Box<dyn std::error::Error>> {
        if let Some((server, _)) = &self.throwaway {
            return Ok(server.clone());
        }
        let advice = if context.options.is_in_action {
            "add a step before the cases that runs `apt-get update && apt-get install -y postgresql`"
        } else {
            "install the package `postgresql` with apt, Homebrew or conda, or put its `initdb` on PATH"
        };
        let programs = postgres::programs(context.environment.search_path(&Changes::new()))
            .ok_or_else(|| format!("PostgreSQL's server is not installed; {advice}"))?;
        let folder = TemporaryFolder::new(Path::new(SERVERS_PLACE), "parity-postgres-")?;
        let server = Server::throwaway(&programs, folder.path(), process::spawn_known)?;
        Ok(self.throwaway.insert((server, folder)).0.clone())
    }
}

fn script(context: &Context<'_>, path: &Path) -> Result<SeedFile, String> {
    let name = paths::relative(&context.project.root, path);
    let text = files::read_limited(path, MAX_SEED_BYTES).and_then(|bytes| files::decode(&bytes));
    match text.and_then(files::without_nul) {
        Ok(text) => Ok(SeedFile { name, text }),
        Err(error) => Err(format!("`{name}` {}; a seed is SQL in UTF-8", files::undecodable(&error))),
    }
}
