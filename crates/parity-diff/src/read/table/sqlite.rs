//! An SQLite database as an object with a list of rows for each table, and one for its schema.
//!
//! In its text, a line with a table's name comes before that table's rows.

use std::path::Path;

use bumpalo::Bump;
use parity_database::Reader;
use parity_database::sqlite::{SqliteReader, is_database};

use super::{Failure, NamedTable, Opened, damaged, write};
use crate::node::{Node, Value};
use crate::read::{Unreadable, lines};

pub(super) fn open(path: &Path) -> Result<Opened<'static>, Failure> {
    // SQLite would take a file of one byte for an empty database.
    if !is_database(path) && path.metadata()?.len() > 0 {
        return Err(damaged("it does not start with the header of an SQLite database"));
    }
    let mut reader = SqliteReader::open(path, &std::env::temp_dir()).map_err(damaged)?;
    reader.check().map_err(damaged)?;
    let (mut opened, mut line) = (Opened::default(), Vec::new());
    if reader.is_empty().map_err(damaged)? {
        return Ok(opened);
    }
    for (index, table) in reader.tables().to_vec().into_iter().enumerate() {
        line.clear();
        write::string(table.name.as_bytes(), &mut line);
        line.push(b'\n');
        opened.text.push(&line)?;
        let (start, mut written) = (opened.text.len(), Ok(()));
        let keys: Vec<_> = table.columns.iter().map(|column| write::key(column)).collect();
        let read = reader.rows(index, &mut |row| {
            line.clear();
            for (key, cell) in keys.iter().zip(row.cells()) {
                line.push(if line.is_empty() { b'{' } else { b',' });
                line.extend_from_slice(key);
                // A column of JSON may be laid out on several lines.
                line.extend(cell.iter().map(|byte| if *byte == b'\n' { b' ' } else { *byte }));
            }
            line.extend(b"}\n");
            if written.is_ok() {
                written = opened.text.push(&line);
            }
            Ok(())
        });
        written?;
        read.map_err(damaged)?;
        opened.tables.push(NamedTable { name: table.name, key: table.key, range: start..opened.text.len() });
    }
    Ok(opened)
}

pub(crate) fn read<'a>(text: &'a [u8], arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    let all = lines::read_json(text, arena)?.items();
    let tables = all.chunk_by(|_, next| matches!(next.value(), Value::Object(_)));
    let members = tables
        .map(|table| (table[0].scalar_text().unwrap_or_default(), Node::new(Value::Array(&table[1..]))));
    Ok(Node::object(members.collect(), arena))
}
