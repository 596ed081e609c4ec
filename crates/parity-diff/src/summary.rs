//! How two tables differ, column by column. It counts every difference, listed or not.

use crate::Decimal;

/// Records of JSON may have any number of fields.
const MAX_COLUMNS: usize = 200;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TableSummary {
    /// The file, when the artifact is a folder.
    pub file: Option<String>,
    /// `$`, or a table of a database.
    pub path: String,
    /// How many rows only legacy has, only the candidate has, and both have with a difference.
    pub missing: usize,
    pub extra: usize,
    pub changed: usize,
    pub columns: Vec<ColumnSummary>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ColumnSummary {
    /// Its path within a row, without the first dot.
    pub name: String,
    pub rows: usize,
    /// Among the rows in which both sides have a number.
    pub largest_difference: Option<Decimal>,
    /// The number, among the changed rows, of the latest that was counted.
    latest: usize,
}

impl TableSummary {
    /// Counts a difference in the row that will be the next of the `changed`.
    pub(crate) fn add(&mut self, name: &str, by: Option<Decimal>) {
        if self.columns.len() < MAX_COLUMNS && self.columns.iter().all(|column| column.name != name) {
            self.columns.push(ColumnSummary {
                name: name.to_owned(),
                rows: 0,
                largest_difference: None,
                latest: 0,
            });
        }
        if let Some(column) = self.columns.iter_mut().find(|column| column.name == name) {
            column.rows +=
                usize::from(std::mem::replace(&mut column.latest, self.changed + 1) <= self.changed);
            column.largest_difference = column.largest_difference.take().max(by);
        }
    }
}
