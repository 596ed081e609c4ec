//! Reads a database's typed rows, its sequences and its schema as tables.

use std::sync::Arc;

use postgres::Client;
use postgres::fallible_iterator::FallibleIterator;
use postgres::types::Type;

use super::connection::{Relation, Schema, State};
use crate::sql::identifier;
use crate::table::SEQUENCES;
use crate::{Reader, Result, Row, Table};

/// Its tables are the relations that are no sequences, and then the sequences and the schema.
pub(super) struct PostgresReader<'a> {
    client: &'a mut Client,
    state: State,
    tables: Vec<Table>,
}

impl<'a> PostgresReader<'a> {
    /// `clean` is the state in which the database was last equal to its seed.
    pub(super) fn new(client: &'a mut Client, state: State, clean: Option<&State>) -> Self {
        let clean = clean.filter(|clean| Arc::ptr_eq(&clean.schema, &state.schema));
        let relations = state.schema.relations.iter().enumerate().filter(|(_, it)| !it.is_sequence());
        let mut tables = Vec::from_iter(relations.map(|(at, relation)| Table {
            is_as_seeded: clean.is_some_and(|clean| clean.stamps[at] == state.stamps[at]),
            ..relation.table.clone()
        }));
        tables.push(Table::listing(SEQUENCES, &["name", "last_value", "is_called"]));
        tables.push(Table { is_as_seeded: clean.is_some(), ..Table::schema() });
        Self { client, state, tables }
    }
}

impl Reader for PostgresReader<'_> {
    fn tables(&self) -> &[Table] {
        &self.tables
    }

    fn rows(&mut self, table: usize, take: &mut dyn FnMut(&Row) -> Result<()>) -> Result<()> {
        let Schema { objects, relations } = &*self.state.schema;
        if let Some(relation) = relations.iter().filter(|it| !it.is_sequence()).nth(table) {
            return rows(self.client, relation, take);
        } else if self.tables[table].name != SEQUENCES {
            return objects
                .iter()
                .try_for_each(|[name, definition]| take(&Row::of_texts(&[name, definition])));
        }
        for (sequence, stamp) in relations.iter().zip(&self.state.stamps).filter(|(it, _)| it.is_sequence()) {
            let mut row = Row::of_texts(&[&sequence.table.name]);
            stamp.split(", ").for_each(|value| row.push_raw(value));
            take(&row)?;
        }
        Ok(())
    }
}

/// The server spells each value as JSON, with exact numbers and with times in ISO 8601.
fn rows(client: &mut Client, relation: &Relation, take: &mut dyn FnMut(&Row) -> Result<()>) -> Result<()> {
    let value = |(name, kind): &(String, String)| match kind.as_str() {
        "bytea" => format!("{}::bytea", identifier(name)),
        // JSON has one null, and its lists have no bounds.
        "json[]" => format!("to_json({}::jsonb[]::text)::text", identifier(name)),
        "nested json" => format!("to_json({}::text)::text", identifier(name)),
        kind if kind.ends_with("[]") => {
            let name = identifier(name);
            format!(
                "(CASE WHEN {name}::text LIKE '[%' THEN to_json({name}::text) ELSE to_json({name}) END)::text"
            )
        }
        _ => format!("to_json({})::text", identifier(name)),
    };
    let list = relation.columns.iter().map(value).collect::<Vec<_>>().join(", ");
    let query = format!("SELECT {list} FROM {}", relation.source());
    let (mut found, mut row) =
        (client.query_typed_raw(&query, std::iter::empty::<(i32, Type)>())?, Row::default());
    while let Some(values) = found.next()? {
        row.clear();
        for (at, (_, kind)) in relation.columns.iter().enumerate() {
            let pushed = match kind.as_str() {
                "bytea" => values.try_get::<_, Option<&[u8]>>(at)?.map(|bytes| row.push_bytes(bytes)),
                "json" | "jsonb" => values.try_get::<_, Option<&str>>(at)?.map(|json| row.push_json(json)),
                // A domain may hold JSON's null.
                _ => values
                    .try_get::<_, Option<&str>>(at)?
                    .map(|json| if json == "null" { row.push_json(json) } else { row.push_raw(json) }),
            };
            pushed.unwrap_or_else(|| row.push_null());
        }
        take(&row)?;
    }
    Ok(())
}
