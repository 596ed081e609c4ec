//! Reads the schema and the typed rows of an SQLite file.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode};
use tempfile::TempDir;

use crate::sql::{identifier, normalised};
use crate::table::SEQUENCES;
use crate::{Error, Reader, Result, Row, Table};

/// A virtual table's rows lie in ordinary ones, which can be read without its module. A full-text index depends
/// on the order of insertion, so it is left out where the text itself is stored.
const TABLES: &str = "WITH indexes (module, suffix) AS (
        VALUES ('fts5', '_data'), ('fts5', '_idx'), ('fts4', '_segments'), ('fts4', '_segdir')
    )
    SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0 AND name NOT GLOB 'sqlite_*' AND name NOT IN (
        SELECT name || suffix FROM sqlite_schema, indexes
        WHERE sql LIKE 'create virtual table % using ' || module || '%' AND replace(sql, ' ', '') NOT LIKE '%content=%'
            AND name || '_content' IN (SELECT name FROM sqlite_schema)
    ) ORDER BY name";
/// A generated column that is not stored follows from the others.
const COLUMNS: &str =
    "SELECT name, upper(type), pk FROM pragma_table_xinfo(?) WHERE hidden <> 2 ORDER BY cid";
const OBJECTS: &str = "SELECT type || ' ' || name, sql FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*'
    UNION ALL SELECT 'pragma user_version', '' || user_version FROM pragma_user_version
    UNION ALL SELECT 'pragma application_id', '' || application_id FROM pragma_application_id ORDER BY 1";

pub struct SqliteReader {
    connection: Connection,
    tables: Vec<Table>,
    /// For each table but the last, which is the schema: the query for its rows, and its columns' declared types.
    queries: Vec<(String, Vec<String>)>,
    _copy: TempDir,
}

impl SqliteReader {
    /// Reads a copy in `folder`, since opening a database may write to its files. An absent one is empty.
    pub fn open(path: &Path, folder: &Path) -> Result<Self> {
        let folder = tempfile::tempdir_in(folder)?;
        let file = folder.path().join("copy");
        copy(path, &file)?;
        let connection = Connection::open(file)?;
        connection.execute_batch("PRAGMA synchronous = OFF; PRAGMA trusted_schema = OFF")?;
        let names: Vec<String> =
            connection.prepare(TABLES)?.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
        let (mut tables, mut queries) = (Vec::new(), Vec::new());
        for name in names {
            let described: Vec<(String, String, bool)> = connection
                .prepare(COLUMNS)?
                .query_map([&name], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))?
                .collect::<rusqlite::Result<_>>()?;
            let key: Vec<_> =
                described.iter().filter(|(.., is_key)| *is_key).map(|it| it.0.clone()).collect();
            let (columns, types): (Vec<_>, _) =
                described.into_iter().map(|(name, kind, _)| (name, kind)).unzip();
            let list = columns.iter().map(|name| identifier(name)).collect::<Vec<_>>().join(", ");
            queries.push((format!("SELECT {list} FROM {} NOT INDEXED", identifier(&name)), types));
            tables.push(Table::new(&name, &columns, &key));
        }
        if connection.table_exists(None::<&str>, "sqlite_sequence")? {
            tables.push(Table::listing(SEQUENCES, &["name", "last_value"]));
            queries.push(("SELECT name, seq FROM sqlite_sequence".to_owned(), vec![String::new(); 2]));
        }
        tables.push(Table::schema());
        Ok(Self { connection, tables, queries, _copy: folder })
    }

    /// Whether it has no table, view or setting at all.
    pub fn is_empty(&self) -> Result<bool> {
        Ok(schema(&self.connection)?.iter().all(|[name, value]| name.starts_with("pragma ") && value == "0"))
    }

    /// Fails if a page is damaged, or an index does not agree with its table.
    pub fn check(&self) -> Result<()> {
        self.connection.execute_batch("PRAGMA ignore_check_constraints = ON")?;
        for pragma in ["PRAGMA integrity_check(1)", "PRAGMA quick_check(1)"] {
            match self.connection.query_row(pragma, [], |row| row.get::<_, String>(0)) {
                Ok(finding) if finding == "ok" => break,
                Ok(finding) => {
                    return Err(Error(format!(
                        "it is damaged: {}",
                        finding.lines().last().unwrap_or_default()
                    )));
                }
                Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseCorrupt) => {
                    return Err(error.into());
                }
                // An index may need a function or a collation that only its own program has.
                Err(_) => {}
            }
        }
        Ok(())
    }
}

impl Reader for SqliteReader {
    fn tables(&self) -> &[Table] {
        &self.tables
    }

    fn rows(&mut self, table: usize, take: &mut dyn FnMut(&Row) -> Result<()>) -> Result<()> {
        let Some((query, types)) = self.queries.get(table) else {
            return schema(&self.connection)?
                .iter()
                .try_for_each(|[name, sql]| take(&Row::of_texts(&[name, sql])));
        };
        let mut statement = self.connection.prepare(query)?;
        let (mut found, mut row) = (statement.query([])?, Row::default());
        while let Some(values) = found.next()? {
            row.clear();
            for (at, declared) in types.iter().enumerate() {
                push(&mut row, values.get_ref(at)?, declared);
            }
            take(&row)?;
        }
        Ok(())
    }
}

fn push(row: &mut Row, value: ValueRef<'_>, declared: &str) {
    match value {
        ValueRef::Null => row.push_null(),
        ValueRef::Integer(number) => row.push_integer(number),
        // Any other type makes SQLite store 42 and 42.0 alike.
        ValueRef::Real(number) => {
            row.push_real(number, matches!(declared, "" | "ANY") || declared.contains("BLOB"))
        }
        ValueRef::Blob(bytes) => row.push_bytes(bytes),
        ValueRef::Text(bytes) => {
            let is_json = |text: &&str| serde_json::from_str::<serde_json::Value>(text).is_ok();
            match declared.starts_with("JSON").then(|| str::from_utf8(bytes).ok()).flatten().filter(is_json) {
                Some(json) => row.push_json(json),
                None => row.push_text(bytes),
            }
        }
    }
}

/// The name and the definition of each object.
pub(super) fn schema(connection: &Connection) -> Result<Vec<[String; 2]>> {
    let mut statement = connection.prepare(OBJECTS)?;
    let objects = statement.query_map([], |row| Ok([row.get(0)?, normalised(&row.get::<_, String>(1)?)]))?;
    Ok(objects.collect::<rusqlite::Result<_>>()?)
}

/// The log holds commits that are not yet in the file, and the journal undoes writes that were never committed.
pub(super) fn copy(from: &Path, to: &Path) -> Result<()> {
    for suffix in ["", "-wal", "-journal"] {
        let source = with_suffix(from, suffix);
        match source.metadata() {
            Ok(found) if found.is_file() => {
                io::copy(&mut File::open(source)?, &mut File::create(with_suffix(to, suffix))?)?;
            }
            Ok(_) => return Err(Error("something other than a file stands in its place".to_owned())),
            Err(_) => {}
        }
    }
    Ok(())
}

pub(super) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
