//! Counts the differences in a table by row and by column, as the walk finds them.

use super::plan::Entry;
use crate::node::Node;
use crate::{Decimal, Diff, TableSummary};

/// Where a walk is in a table, which is a list that lies in no other.
pub(super) struct Rows {
    has_tables: bool,
    /// The table's place among the outcome's, and the length of the path to the row that the walk is in.
    current: Option<(usize, usize)>,
}

impl Rows {
    pub(super) fn new(has_tables: bool) -> Self {
        Self { has_tables, current: None }
    }

    /// `path` is that of an item, and its list's has `list_length` bytes. For a row, returns how many differences there are so far.
    pub(super) fn enter(&mut self, path: &str, list_length: usize, outcome: &mut Diff) -> Option<usize> {
        (self.has_tables && self.current.is_none()).then_some(())?;
        if outcome.tables.last().is_none_or(|table| table.path != path[..list_length]) {
            outcome
                .tables
                .push(TableSummary { path: path[..list_length].to_owned(), ..TableSummary::default() });
        }
        self.current = Some((outcome.tables.len() - 1, path.len()));
        Some(outcome.total())
    }

    /// `entered` is what [`Self::enter`] returned.
    pub(super) fn leave(&mut self, entered: Option<usize>, entry: Entry, outcome: &mut Diff) {
        let Some((before, (table, _))) = entered.and_then(|before| Some((before, self.current.take()?)))
        else {
            return;
        };
        let (differs, table) = (outcome.total() > before, &mut outcome.tables[table]);
        match entry {
            Entry::Changed(..) => table.changed += usize::from(differs),
            Entry::Missing(_) => table.missing += 1,
            Entry::Extra(_) => table.extra += 1,
        }
        outcome.tables.pop_if(|table| table.changed + table.missing + table.extra == 0);
    }

    /// Counts a difference between these nodes, if they lie in a row.
    pub(super) fn count<'a: 'b, 'b>(
        &self,
        path: &str,
        nodes: impl Fn() -> [Option<&'b Node<'a>>; 2],
        outcome: &mut Diff,
    ) {
        let Some((table, row_length)) = self.current.filter(|(_, length)| *length < path.len()) else {
            return;
        };
        let [legacy, candidate] = nodes().map(|node| node.and_then(Node::decimal));
        let by = legacy.zip(candidate).map(|(old, new)| Decimal((old - new).abs().normalized()));
        outcome.tables[table].add(&column(&path[row_length..]), by);
    }
}

/// All the items of a list in a row are one column.
fn column(path: &str) -> String {
    let mut pieces = path.strip_prefix('.').unwrap_or(path).split('[');
    let mut column = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|it: char| it.is_ascii_digit());
        column.extend(if rest.starts_with(']') { ["[*", rest] } else { ["[", piece] });
    }
    column
}
