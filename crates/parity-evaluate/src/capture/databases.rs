//! What one side changed in its databases.

use parity_config::scenario::Source;

use super::{Capture, Spool};

const IN_EACH_ROW: &[u8] = br#""_change":"#;

pub struct DatabaseChanges {
    pub source: Source,
    pub json: Vec<u8>,
    /// A frozen result has none.
    pub tables: Vec<DatabaseTable>,
}

#[derive(Clone)]
pub struct DatabaseTable {
    pub name: String,
    /// The columns of its primary key.
    pub key: Vec<String>,
    pub has_changes: bool,
}

impl Capture {
    pub fn add_database(&mut self, DatabaseChanges { source, json, tables }: DatabaseChanges) {
        *self.artifacts.entry(&source) = json.into();
        self.tables.extend(tables.into_iter().map(|table| (source.clone(), table)));
    }

    /// A copy of all that was added.
    pub fn database_changes(&self) -> Vec<DatabaseChanges> {
        let each = self.databases().map(|(source, json)| DatabaseChanges {
            source: source.clone(),
            json: json.head().to_vec(),
            tables: self.tables_of(source).cloned().collect(),
        });
        each.collect()
    }

    pub fn databases(&self) -> impl Iterator<Item = (&Source, &Spool)> {
        self.artifacts.iter().filter(|(source, _)| source.database_name().is_some())
    }

    /// Those in which it changed anything.
    pub fn changed_databases(&self) -> impl Iterator<Item = &Source> {
        let lists_a_row = |json: &Spool| memchr::memmem::find(json.head(), IN_EACH_ROW).is_some();
        self.databases().filter(move |(_, json)| lists_a_row(json)).map(|(source, _)| source)
    }

    pub(crate) fn tables_of(&self, database: &Source) -> impl Iterator<Item = &DatabaseTable> {
        self.tables.iter().filter(move |(own, _)| own == database).map(|(_, table)| table)
    }
}
