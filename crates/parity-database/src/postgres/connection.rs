//! parity's own connection to a scratch database: its schema, and which of its tables have been written to.

use std::sync::Arc;
use std::time::{Duration, Instant};

use postgres::{Client, Statement};

use crate::{Result, Table};

/// Whatever the server, the database or the user has set, values are spelled one way and no row is hidden.
const SETTINGS: &str = "SET search_path = pg_catalog; SET timezone = 'UTC'; SET datestyle = 'ISO';
    SET intervalstyle = 'iso_8601'; SET extra_float_digits = 3; SET bytea_output = 'hex'; SET row_security = off;
    SET synchronous_commit = off; SET statement_timeout = 0; SET lock_timeout = '10s'; SET jit = off;
    SET synchronize_seqscans = off; SET max_parallel_workers_per_gather = 0; SET default_transaction_read_only = off";
const BUSY: &str = "SELECT pid, state = 'active' FROM pg_stat_get_activity(NULL)
    WHERE datid = (SELECT oid FROM pg_database WHERE datname = current_database())
    AND pid <> pg_backend_pid() AND backend_type = 'client backend' AND state <> 'idle'";
/// How long a side's transaction has to end once the side is done, while it waits and while it works.
const PATIENCE: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(5)];

/// A table, a materialized view or a sequence.
pub(super) struct Relation {
    pub(super) table: Table,
    /// Its name in SQL.
    pub(super) name: String,
    /// As `pg_class.relkind` has it.
    kind: String,
    /// The columns' own names, and their types.
    pub(super) columns: Vec<(String, String)>,
    /// The columns that `COPY` loads, as a list in SQL.
    pub(super) loaded: String,
    /// The tables whose foreign keys refer to it.
    pub(super) referrers: Vec<String>,
}

impl Relation {
    pub(super) fn is_sequence(&self) -> bool {
        self.kind == "S"
    }

    /// For `FROM` and `TRUNCATE`. A table that inherits from it is read by itself.
    pub(super) fn source(&self) -> String {
        if self.kind == "r" { format!("ONLY {}", self.name) } else { self.name.clone() }
    }

    /// A row that is written gets a later `xmin` than all before it, so no write leaves both numbers as they were.
    /// Dropping a column and adding it again writes no row, but gives the column a higher number.
    fn stamp_query(&self, index: usize) -> String {
        let Self { name, .. } = self;
        let stamp = match self.is_sequence() {
            true => "last_value || ', ' || is_called".to_owned(),
            false => format!(
                "concat_ws(' ', {0}::regclass::oid, count(*), sum(xmin::text::int8),
                (SELECT max(attnum) FROM pg_attribute WHERE attrelid = {0}::regclass))",
                literal(name)
            ),
        };
        format!("SELECT {index}, {stamp} FROM {}", self.source())
    }
}

pub(super) fn literal(text: &str) -> String {
    format!("E'{}'", text.replace('\\', "\\\\").replace('\'', "''"))
}

/// The objects of a database.
pub(super) struct Schema {
    /// The name and the definition of each.
    pub(super) objects: Vec<[String; 2]>,
    pub(super) relations: Vec<Relation>,
}

/// All of a database but its rows.
#[derive(Clone)]
pub(super) struct State {
    pub(super) schema: Arc<Schema>,
    /// For each relation, a text that changes when its rows do. A sequence's is its value, as `setval` takes it.
    pub(super) stamps: Vec<String>,
    /// The same for the schema, if there is such a text.
    catalog: Option<String>,
}

pub(super) struct Connection {
    pub(super) client: Client,
    busy: Statement,
    catalog: Statement,
    objects: Statement,
    /// The query for the stamps of the latest schema.
    stamps: Option<(Arc<Schema>, Statement)>,
}

impl Connection {
    pub(super) fn new(mut client: Client) -> Result<Self> {
        client.batch_execute(SETTINGS)?;
        let (busy, objects) = (client.prepare(BUSY)?, client.prepare(include_str!("schema.sql"))?);
        let catalog = client.prepare(include_str!("catalog.sql"))?;
        Ok(Self { client, busy, catalog, objects, stamps: None })
    }

    /// Waits for the side's transactions, since a commit may be on its way. False if one had to be rolled back.
    pub(super) fn settle(&mut self) -> Result<bool> {
        let started = Instant::now();
        loop {
            let busy = self.client.query(&self.busy, &[])?;
            let is_working = busy.iter().any(|row| row.get::<_, bool>(1));
            if busy.is_empty() {
                return Ok(true);
            } else if started.elapsed() > PATIENCE[usize::from(is_working)] {
                let ids: Vec<i32> = busy.iter().map(|row| row.get(0)).collect();
                self.client.execute("SELECT pg_terminate_backend(unnest($1::int4[]))", &[&ids])?;
                return Ok(false);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Its schema is that of the `known` state itself, if the two are equal.
    pub(super) fn state(&mut self, known: Option<&State>) -> Result<State> {
        let catalog = self.catalog()?;
        let schema = match known.filter(|known| catalog.is_some() && known.catalog == catalog) {
            Some(known) => known.schema.clone(),
            None => self.schema(known.map(|known| &known.schema))?,
        };
        Ok(State { stamps: self.stamps(&schema)?, schema, catalog })
    }

    /// Of a database that is known to have this schema.
    pub(super) fn state_with(&mut self, schema: &Arc<Schema>) -> Result<State> {
        Ok(State { schema: schema.clone(), stamps: self.stamps(schema)?, catalog: self.catalog()? })
    }

    fn catalog(&mut self) -> Result<Option<String>> {
        Ok(self.client.query_opt(&self.catalog, &[])?.map(|row| row.get(0)))
    }

    fn schema(&mut self, known: Option<&Arc<Schema>>) -> Result<Arc<Schema>> {
        let objects: Vec<_> =
            self.client.query(&self.objects, &[])?.iter().map(|row| [row.get(0), row.get(1)]).collect();
        Ok(match known.filter(|known| known.objects == objects) {
            Some(known) => known.clone(),
            None => Arc::new(Schema { objects, relations: self.relations()? }),
        })
    }

    fn relations(&mut self) -> Result<Vec<Relation>> {
        let relation = |row: &postgres::Row| {
            let (names, types): (Vec<String>, Vec<String>) = (row.get(3), row.get(4));
            Relation {
                table: Table::new(row.get(0), &names, &row.get::<_, Vec<String>>(5)),
                name: row.get(1),
                kind: row.get(2),
                columns: names.into_iter().zip(types).collect(),
                loaded: row.get(6),
                referrers: row.get(7),
            }
        };
        Ok(self.client.query(include_str!("tables.sql"), &[])?.iter().map(relation).collect())
    }

    fn stamps(&mut self, schema: &Arc<Schema>) -> Result<Vec<String>> {
        let mut stamps = vec![String::new(); schema.relations.len()];
        let statement = match self.stamps.take().filter(|(own, _)| Arc::ptr_eq(own, schema)) {
            Some((_, statement)) => statement,
            None if stamps.is_empty() => return Ok(stamps),
            None => {
                let each = schema.relations.iter().enumerate().map(|(index, it)| it.stamp_query(index));
                self.client.prepare(&each.collect::<Vec<_>>().join(" UNION ALL "))?
            }
        };
        for row in self.client.query(&statement, &[])? {
            stamps[row.get::<_, i32>(0) as usize] = row.get(1);
        }
        self.stamps = Some((schema.clone(), statement));
        Ok(stamps)
    }
}
