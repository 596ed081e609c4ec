//! Compares what two tables' files say besides their rows.

use std::collections::{BTreeMap, BTreeSet};

use bumpalo::Bump;

use crate::node::{Node, Value};
use crate::path::Document;
use crate::read::table::csv::Dialect;
use crate::read::table::{Property, Subject};
use crate::rule::{Action, Aspect, Rule};
use crate::{CompareOptions, Diff, Difference, Identity, Kind, push_key};

/// A side's properties, and the dialect of each of its CSV files.
pub(crate) type Described<'d> = (&'d [Property], &'d [Dialect]);

pub(crate) fn compare(sides: [Described<'_>; 2], options: &CompareOptions<'_>, outcome: &mut Diff) {
    let mut all: BTreeMap<_, [BTreeSet<&[u8]>; 2]> = BTreeMap::new();
    for (side, (properties, dialects)) in sides.into_iter().enumerate() {
        for Property { subject, column, value } in
            properties.iter().chain(dialects.iter().flat_map(|it| &it.properties))
        {
            all.entry((*subject, column)).or_default()[side].insert(value);
        }
    }
    for ((subject, column), values) in all {
        let is_unshown = subject.is_incidental() && values.iter().any(BTreeSet::is_empty);
        let is_same = values[0] == values[1] && subject != Subject::WrongLength;
        if is_same || is_unshown || column.as_ref().is_some_and(|column| is_ignored(column, options)) {
            continue;
        }
        let mut path = if column.is_some() { "$[*]" } else { "$" }.to_owned();
        column.iter().for_each(|column| push_key(&mut path, column));
        let [legacy, candidate] = values.map(|values| {
            (!values.is_empty())
                .then(|| options.replacements.apply(&Vec::from_iter(values).join(&b'\n')).into_owned())
        });
        let difference =
            Difference::new(path, legacy.as_deref(), candidate.as_deref()).with_note(subject.name());
        // Only a further column is something that a reader of legacy's file can pass over.
        let kind = if subject == Subject::Type { difference.kind } else { Kind::Changed };
        let difference = Difference { kind, identity: difference.identity.and(subject.name()), ..difference };
        match subject {
            Subject::LineEnds => outcome.add_unless_hidden(Aspect::LineEnds, Some(difference), options),
            _ => outcome.add_apart(difference),
        }
    }
    let dialects = sides.map(|(_, dialects)| dialects);
    compare_bare_headers(dialects, outcome);
    if let [[legacy], [candidate]] = dialects {
        compare_doubtful_headers([legacy, candidate], outcome);
    }
}

fn is_ignored(column: &[u8], options: &CompareOptions<'_>) -> bool {
    let arena = Bump::new();
    let record = Node::object(vec![(arena.alloc_slice_copy(column), Node::new(Value::Null))], &arena);
    let root = &*arena.alloc(Node::array(vec![record], &arena));
    let mut is_ignored = false;
    for rule in options.rules {
        let Rule::At(paths, action @ (Action::Ignore | Action::Exact)) = rule else { continue };
        // A filter is about some of the rows, and not about the column.
        for path in paths.iter().filter(|path| !path.has_filter() && path.is_local_to_records(0)) {
            path.each(Document { root, untyped: false }, &mut |node| {
                is_ignored = if matches!(node.value(), Value::Null) {
                    matches!(action, Action::Ignore)
                } else {
                    is_ignored
                };
            });
        }
    }
    is_ignored
}

fn sorted_columns(dialect: &Dialect) -> Vec<Vec<u8>> {
    let mut columns = dialect.columns.clone();
    columns.sort();
    columns
}

/// A CSV file without rows has no record to carry its header, which the other side must have too.
fn compare_bare_headers(dialects: [&[Dialect]; 2], outcome: &mut Diff) {
    let headers = dialects.map(|side| {
        Vec::from_iter(
            side.iter()
                .filter(|it| it.has_header && !it.columns.is_empty())
                .map(|it| (it, sorted_columns(it))),
        )
    });
    let [legacy, candidate] = [(0, 1), (1, 0)].map(|(own, other)| {
        let mut bare = headers[own].iter().filter(|(dialect, _)| !dialect.has_rows);
        let unmatched = bare.find(|(_, columns)| headers[other].iter().all(|(_, other)| other != columns));
        unmatched.map(|(dialect, columns)| columns.join(&dialect.delimiter))
    });
    if legacy.is_some() || candidate.is_some() {
        let difference = Difference::new("$", legacy.as_deref(), candidate.as_deref());
        let identity = Identity::of(headers.iter().flatten().map(|(_, columns)| Identity::of(columns)))
            .and(difference.identity);
        outcome.add_apart(Difference {
            identity,
            ..difference.with_note("a header with no row under it, which the other side lacks")
        });
    }
}

/// If a table has no header, and its first row is taken for one, two columns could change places unseen.
fn compare_doubtful_headers([legacy, candidate]: [&Dialect; 2], outcome: &mut Diff) {
    if legacy.has_doubtful_header
        && legacy.columns != candidate.columns
        && sorted_columns(legacy) == sorted_columns(candidate)
    {
        let [old, new] = [legacy, candidate].map(|dialect| dialect.columns.join(&dialect.delimiter));
        outcome.add_apart(Difference::new("$", Some(&old), Some(&new)).with_note(
            "the first line looks like a row, so the order of its cells counts; if it is a header, write `as: { csv: { header: true } }`",
        ));
    }
}
