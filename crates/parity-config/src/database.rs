//! A database that each side of each case gets its own copy of.

use std::path::{Path, PathBuf};

use parity_diff::Identity;
use parity_files::Diagnostic;

use crate::keys::{Form, YamlKey, form, key};
use crate::scenario::{Fixture, Inputs, sandbox_path};
use crate::values;
use crate::yaml::{Fields, Node};

const KEYS: &[YamlKey] = &[
    key("sqlite", form::text, "The path of the database's file in the sandbox.").one_of(),
    key(
        "postgres",
        postgres_form,
        "`true` starts [a throwaway server](databases.md#the-throwaway-server). A URL names [a server of \
         yours](databases.md#a-server-of-yours), and may hold `${NAME}` variables.",
    )
    .one_of(),
    key(
        "env",
        form::texts,
        "The variables in which a side gets the file's absolute path, or the database's URL. PostgreSQL \
         needs at least one.",
    ),
    key(
        "seed",
        form::texts,
        "The SQL files that fill the database, in the order in which they run. For SQLite, the first may be \
         a database file.",
    ),
];

#[derive(Debug, Clone)]
pub struct Database {
    pub name: String,
    pub engine: Engine,
    pub variables: Vec<String>,
    pub seed: Vec<Fixture>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Engine {
    /// Relative to the sandbox root, and inside it.
    Sqlite(PathBuf),
    /// The server's URL as it was written, with any `${…}`. `None` for a throwaway server.
    Postgres(Option<String>),
}

impl Database {
    pub(crate) fn form() -> Form {
        form::map_of(form::map(KEYS))
    }

    /// Without `inputs`, they have no seeds.
    pub(crate) fn read_all(
        node: &Node,
        what: &str,
        inputs: Option<&Inputs>,
    ) -> Result<Vec<Self>, Diagnostic> {
        let mut databases: Vec<Self> = Vec::new();
        for (name, node) in node.map(what)? {
            let database = Self::read(name, node, inputs)?;
            let shares_place = |other: &&Self| {
                other.variables.iter().any(|name| database.variables.contains(name))
                    || (other.path().is_some() && other.path() == database.path())
            };
            if let Some(other) = databases.iter().find(shares_place) {
                return Err(node
                    .error(format!("the database `{}` has the same path or variable", other.name))
                    .help("give each its own"));
            }
            databases.push(database);
        }
        Ok(databases)
    }

    fn read(key: &Node, node: &Node, inputs: Option<&Inputs>) -> Result<Self, Diagnostic> {
        let name = values::part_name(key, "database")?;
        let fields = Fields::of(node, "a database", KEYS)?;
        let engine = match (fields.read("sqlite", file)?, fields.read("postgres", server)?) {
            (Some(path), None) => Engine::Sqlite(path),
            (None, Some(url)) => Engine::Postgres(url),
            _ => {
                return Err(node
                    .error("a database has exactly one of `sqlite` and `postgres`")
                    .help("write `sqlite: app.db`, or `postgres: true`"));
            }
        };
        let variables: Vec<_> = fields
            .read("env", |node, what| node.one_or_more(what)?.iter().map(values::variable_name).collect())?
            .unwrap_or_default();
        if variables.is_empty() && matches!(engine, Engine::Postgres(_)) {
            return Err(node
                .error("the sides have no way to find this database")
                .help("name the variable for its URL, as in `env: DATABASE_URL`"));
        }
        let Some(inputs) = inputs else { return Ok(Self { name, engine, variables, seed: Vec::new() }) };
        let seed_file = |node: &Node| match inputs.read(node, "a seed")? {
            Fixture { is_folder: true, .. } => {
                Err(node.error("this is a folder").help("list its files in the order in which they run"))
            }
            file => Ok(file),
        };
        let seed = fields.optional("seed", |node, _| node.one_or_many().iter().map(seed_file).collect())?;
        Ok(Self { name, engine, variables, seed: seed.unwrap_or_default() })
    }

    /// Of its file in the sandbox, if it has one.
    pub fn path(&self) -> Option<&Path> {
        if let Engine::Sqlite(path) = &self.engine { Some(path) } else { None }
    }

    /// Of what a side is given. Which server holds it makes no difference to that.
    pub(crate) fn identity(&self) -> Identity {
        let path = self.path().map(|path| path.as_os_str().as_encoded_bytes());
        let seed = Identity::of(self.seed.iter().map(|file| file.identity));
        seed.and(&self.name).and(Identity::of(path)).and(Identity::of(&self.variables))
    }
}

fn file(node: &Node, what: &str) -> Result<PathBuf, Diagnostic> {
    let path = sandbox_path(node, &node.filled(what)?)?;
    if path.file_name().is_none() {
        return Err(node.error("this names no file").help("write a path such as `app.db`"));
    }
    Ok(path)
}

fn postgres_form() -> Form {
    form::either([
        form::flag(),
        form::text_like(r"^ *(postgres(ql)?://|\$\{)", "postgres://ci@localhost", "a URL"),
    ])
}

fn server(node: &Node, what: &str) -> Result<Option<String>, Diagnostic> {
    let text = node.filled(what)?.trim().to_owned();
    if node.flag(what).is_ok_and(|is_on| is_on) {
        Ok(None)
    } else if ["postgres://", "postgresql://", "${"].iter().any(|start| text.starts_with(start)) {
        Ok(Some(text))
    } else {
        Err(node
            .error("this names no PostgreSQL server")
            .help("write `true` for a throwaway one, or a URL such as `postgres://ci@localhost`"))
    }
}
