//! Finds the rows that were added, changed and removed since a snapshot.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use crate::snapshot::{SavedTable, digest};
use crate::table::{CHANGE, quoted};
use crate::{Error, Reader, Result, Row, Snapshot, Table};

/// Of the rows that differ, before and after together.
const MAX_BYTES: usize = 64 << 20;

/// Whether two cells, as JSON, spell the same value.
type AreEqual = fn(&[u8], &[u8]) -> bool;

pub struct Changes {
    /// For each table, a list of its rows that differ.
    pub json: Vec<u8>,
    /// Each table that there is now, and whether it has such rows.
    pub tables: Vec<(Table, bool)>,
}

impl Changes {
    /// With `is_of_seed`, the tables that the engine knows to be as seeded are not read.
    pub fn since(
        before: &Snapshot,
        is_of_seed: bool,
        reader: &mut dyn Reader,
        are_equal: AreEqual,
    ) -> Result<Self> {
        // A table that was dropped shows in the schema.
        let mut lists: BTreeMap<_, _> =
            before.tables.iter().map(|it| (it.table.name.clone(), Vec::new())).collect();
        let (mut tables, mut room) = (Vec::new(), MAX_BYTES);
        for (index, table) in reader.tables().to_vec().into_iter().enumerate() {
            if is_of_seed && table.is_as_seeded {
                tables.push((table, false));
                continue;
            }
            let records = records(&table, differing_rows(before, reader, index, &mut room)?, are_equal);
            tables.push((table.clone(), !records.is_empty()));
            lists.insert(table.name, records);
        }
        let members = lists.iter().map(|(name, records)| {
            let line_end: &[u8] = if records.is_empty() { b"" } else { b"\n" };
            [quoted(name).as_bytes(), b":[", line_end, &records.join(&b",\n"[..]), b"]"].concat()
        });
        Ok(Self {
            json: [b"{\n", &members.collect::<Vec<_>>().join(&b",\n"[..])[..], b"\n}\n"].concat(),
            tables,
        })
    }
}

/// The rows that only the snapshot has, and those that only the database has. Both are in the table's present columns.
fn differing_rows(
    before: &Snapshot,
    reader: &mut dyn Reader,
    index: usize,
    room: &mut usize,
) -> Result<[Vec<Row>; 2]> {
    let table = reader.tables()[index].clone();
    let saved = before.tables.iter().find(|saved| saved.table.name == table.name);
    let old_rows = |take: &mut dyn FnMut(&Row) -> Result<()>| {
        saved.map_or(Ok(()), |saved| before.rows(saved, |row| take(&in_columns(row, saved, &table))))
    };
    let digests = match saved {
        Some(saved) if saved.table.columns == table.columns => Cow::Borrowed(&saved.digests[..]),
        _ => {
            let mut digests = Vec::new();
            old_rows(&mut |row| {
                digests.push(digest(row));
                Ok(())
            })?;
            digests.sort_unstable();
            Cow::Owned(digests)
        }
    };
    let mut unmatched = Multiset { taken: vec![0; digests.len()], left: digests.len(), digests: &digests };
    let mut keep = |rows: &mut Vec<Row>, row: &Row| {
        *room = room.checked_sub(row.0.len() + size_of::<Row>()).ok_or_else(|| {
            Error(format!(
                "the rows that differ from the start take more than the limit of {} MiB; give the case less data",
                MAX_BYTES >> 20
            ))
        })?;
        rows.push(row.clone());
        Ok(())
    };
    let (mut old, mut new) = (Vec::new(), Vec::new());
    reader.rows(index, &mut |row| if unmatched.take(row) { Ok(()) } else { keep(&mut new, row) })?;
    if unmatched.left > 0 {
        old_rows(&mut |row| if unmatched.take(row) { keep(&mut old, row) } else { Ok(()) })?;
    }
    Ok([old, new])
}

/// A column that was added counts as having been NULL, so that adding it changes no row by itself.
fn in_columns<'r>(row: &'r Row, saved: &SavedTable, now: &Table) -> Cow<'r, Row> {
    if saved.table.columns == now.columns {
        return Cow::Borrowed(row);
    }
    let (cells, mut moved) = (Vec::from_iter(row.cells()), Row::default());
    for column in &now.columns {
        match saved.table.columns.iter().position(|old| old == column) {
            Some(at) => moved.push_raw(cells[at]),
            None => moved.push_null(),
        }
    }
    Cow::Owned(moved)
}

struct Multiset<'a> {
    /// Sorted.
    digests: &'a [u128],
    /// At the first of each run of equal digests, how many of them are taken.
    taken: Vec<u32>,
    left: usize,
}

impl Multiset<'_> {
    fn take(&mut self, row: &Row) -> bool {
        if self.left == 0 {
            return false;
        }
        let wanted = digest(row);
        let first = self.digests.partition_point(|digest| *digest < wanted);
        let next = self.taken.get(first).and_then(|taken| self.digests.get(first + *taken as usize));
        if next != Some(&wanted) {
            return false;
        }
        self.taken[first] += 1;
        self.left -= 1;
        true
    }
}

/// A row with a key lists only the values that the side wrote. The seed's may hold the time at which it was loaded.
fn records(table: &Table, [old, new]: [Vec<Row>; 2], are_equal: AreEqual) -> Vec<Vec<u8>> {
    let is_key: Vec<_> = table.columns.iter().map(|column| table.key.contains(column)).collect();
    let key_of = |row| key_of(row, &is_key);
    let mut unpaired: HashMap<_, Vec<&Row>> = HashMap::new();
    old.iter().for_each(|row| unpaired.entry(key_of(row)).or_default().push(row));
    let mut records = Vec::new();
    for row in &new {
        let key = key_of(row);
        let earlier = unpaired.get_mut(&key).filter(|_| !key.is_empty()).and_then(Vec::pop);
        let record = match earlier.map(|earlier| Vec::from_iter(earlier.cells())) {
            Some(cells) => {
                let differs = |(old, new): (&[u8], &[u8])| old != new && !are_equal(old, new);
                let is_changed = Vec::from_iter(cells.into_iter().zip(row.cells()).map(differs));
                if !is_changed.contains(&true) {
                    continue;
                }
                record(table, "changed", row, |at| is_key[at] || is_changed[at])
            }
            None => record(table, "added", row, |_| true),
        };
        records.push((key, record));
    }
    for (key, rows) in unpaired {
        let each =
            rows.into_iter().map(|row| record(table, "removed", row, |at| is_key[at] || key.is_empty()));
        records.extend(each.map(|record| (key.clone(), record)));
    }
    records.sort_unstable();
    records.into_iter().map(|(_, record)| record).collect()
}

/// Each cell follows its length, so that whole numbers sort by value.
fn key_of<'r>(row: &'r Row, is_key: &[bool]) -> Vec<(usize, &'r [u8])> {
    row.cells().zip(is_key).filter(|(_, is_key)| **is_key).map(|(cell, _)| (cell.len(), cell)).collect()
}

fn record(table: &Table, change: &str, row: &Row, is_listed: impl Fn(usize) -> bool) -> Vec<u8> {
    let mut json = format!("{{\"{CHANGE}\":\"{change}\"").into_bytes();
    for (at, cell) in row.cells().enumerate().filter(|(at, _)| is_listed(*at)) {
        json.extend([b",", quoted(&table.columns[at]).as_bytes(), b":", cell].concat());
    }
    json.push(b'}');
    json
}
