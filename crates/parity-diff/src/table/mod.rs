//! Compares tables of any size: CSV, JSONL, Parquet, SQLite and fixed-width records.
//!
//! One pass reduces each record to a small row, which goes to disk if there are many. Rows that are equal pair off, and
//! the others are read again, a batch at a time, and explained by the same code as any list.

mod block;
mod columns;
mod explain;
mod ordered;
mod quoted;
mod renamed;
mod row;
mod scan;
mod source;
mod stream;
#[cfg(test)]
mod tests;
mod unordered;
mod whole;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use self::source::Source;
use crate::input::MAX_LOADED_BYTES;
use crate::node::Mode;
use crate::read::table::csv::{Dialect, HEAD_BYTES, split};
use crate::read::table::{self, Opened};
use crate::rule::{Action, Rule};
use crate::side::{Fault, both_readable};
use crate::{
    CompareOptions, Diff, Difference, Error, Field, Format, Identity, Input, JsonPath, number, properties,
    push_key, read,
};

/// How much is read at a time to find the blank lines at the end of a table.
const TAIL_BYTES: u64 = 4 << 10;

/// One side, ready to be read.
struct Side<'a> {
    opened: Opened<'a>,
    dialect: Option<Dialect>,
    /// Where the records of a text with one table are.
    rows: Range<u64>,
}

/// `load` compares the two in memory, for the rules that need all of a table at once. `identify` gives the identity of a whole artifact.
pub(crate) fn compare(
    inputs: [Input<'_>; 2],
    options: &CompareOptions<'_>,
    load: impl FnOnce(&CompareOptions<'_>) -> Result<Diff, Error>,
    identify: impl Fn(Input<'_>) -> Result<Identity, Error>,
) -> Result<Diff, Error> {
    let unreadable = |side: usize, fault: Fault| {
        let (mut outcome, mut sides) = (Diff::new(options), [Ok(()), Ok(())]);
        sides[side] = Err(fault);
        both_readable(sides, options.format, &mut outcome, |()| {
            let [legacy, candidate] = [identify(inputs[0])?, identify(inputs[1])?];
            Ok(if stream::is_plain_jsonl(options) { legacy.and(candidate) } else { candidate.and(legacy) })
        })?;
        Ok(outcome)
    };
    let legacy = match Side::open(inputs[0], None, options) {
        Ok(legacy) => legacy,
        Err(fault) => return unreadable(0, fault),
    };
    let sides = match Side::open(inputs[1], legacy.dialect.as_ref(), options) {
        Ok(candidate) => [legacy, candidate],
        Err(fault) => return unreadable(1, fault),
    };
    let (by_key, idle) = (key_rules(&sides), Rule::At(Vec::new(), Action::Exact));
    let mut rules: Vec<_> = by_key.iter().chain(options.rules.iter().copied()).collect();
    // The very same records need only be readable, and no rule that would load or sort them can make them differ.
    if sides[0].opened.text.len() > MAX_LOADED_BYTES && sides[0].is_same(&sides[1])? {
        let depth = usize::from(options.format == Format::Sqlite);
        let is_needless = |rule: &Rule| {
            !rule.is_streamable(depth) || !matches!(rule.action(), Some(Action::Ignore | Action::Exact))
        };
        rules.iter_mut().filter(|rule| is_needless(rule)).for_each(|rule| *rule = &idle);
    }
    let options = CompareOptions { rules: &rules, ..*options };
    let mut outcome = match compare_streams(&sides, &options) {
        Some(Ok(outcome)) => outcome,
        Some(Err((side, fault))) => return unreadable(side, fault),
        None => load(&options)?,
    };
    outcome.usage.drain(..by_key.len());
    outcome.hint = decimal_hint(&outcome, &options);
    Ok(outcome)
}

/// `None` if the rules need all of a table at once.
fn compare_streams(
    sides: &[Side<'_>; 2],
    options: &CompareOptions<'_>,
) -> Option<Result<Diff, (usize, Fault)>> {
    let names: BTreeSet<_> = match options.format {
        Format::Sqlite => {
            sides.iter().flat_map(|side| &side.opened.tables).map(|table| Some(&*table.name)).collect()
        }
        _ => [None].into(),
    };
    let tables = names.into_iter().map(|name| {
        let sources = sides.each_ref().map(|side| side.source(name, options));
        Some((stream::mode(&sources[0])?, sources))
    });
    let (tables, mut outcome) = (tables.collect::<Option<Vec<_>>>()?, Diff::new(options));
    let described = sides.each_ref().map(|side| (&side.opened.properties[..], side.dialect.as_slice()));
    properties::compare(described, options, &mut outcome);
    if options.rules.iter().any(|rule| rule.renames()) {
        let [(Mode::Unordered(rule), sources)] = &tables[..] else { return None };
        let fits =
            is_worth_streaming_ids(sources) && !options.reviews_extras && options.identifiers.is_empty();
        return fits.then(|| renamed::compare(sources, *rule, outcome))?.map(Ok);
    }
    Some(
        tables
            .iter()
            .try_for_each(|(mode, sources)| stream::compare(sources, *mode, &mut outcome))
            .map(|()| outcome),
    )
}

/// Identifiers are held in memory either way, and few records are as quickly loaded.
fn is_worth_streaming_ids(sources: &[Source<'_>; 2]) -> bool {
    const MIN_BYTES: u64 = if cfg!(test) { 0 } else { 1 << 20 };
    sources
        .iter()
        .all(|source| source.name.is_none() && (MIN_BYTES..=MAX_LOADED_BYTES).contains(&source.bytes()))
}

/// Whether the two are large tables, in which surely no identifier stands inside other text, or in these `names`.
pub(crate) fn quote_no_ids(inputs: [Input<'_>; 2], names: &[&[u8]], options: &CompareOptions<'_>) -> bool {
    let check = || {
        (options.format.is_table() && options.rules.iter().all(|rule| rule.is_streamable(0))).then_some(())?;
        (options.format != Format::Sqlite).then_some(())?;
        let legacy = Side::open(inputs[0], None, options).ok()?;
        let candidate = Side::open(inputs[1], legacy.dialect.as_ref(), options).ok()?;
        let sources = [legacy.source(None, options), candidate.source(None, options)];
        is_worth_streaming_ids(&sources).then(|| quoted::has_none(&sources, names).ok())?
    };
    check().unwrap_or(false)
}

/// `1,234` may be a little more than one, or than a thousand, so it is compared as text until a person says which.
fn decimal_hint(outcome: &Diff, options: &CompareOptions<'_>) -> Option<String> {
    let is_unread = |difference: &&Difference| {
        let values = [&difference.legacy, &difference.candidate]
            .map(|it| it.as_deref()?.strip_prefix(b"\"")?.strip_suffix(b"\""));
        difference.note.is_none() && values.into_iter().all(|it| it.and_then(number::with_point).is_some())
    };
    let is_unsaid = matches!(options.format, Format::Csv(settings) if settings.decimal.is_none());
    let has_tolerance = options.rules.iter().any(|rule| matches!(rule.action(), Some(Action::Tolerance(_))));
    let unread = outcome.listed().find(is_unread).filter(|_| is_unsaid && has_tolerance)?;
    Some(format!(
        "`{}` was compared as text; if its comma is a decimal mark, write `as: {{ csv: {{ decimal: \",\" }} }}` so that `tolerance` applies",
        unread.path
    ))
}

/// The identity that a table would have if it were loaded. `None` where it must be loaded for that.
pub(crate) fn identity(input: Input<'_>, options: &CompareOptions<'_>) -> Option<Identity> {
    let has_ids = options.rules.iter().any(|rule| rule.renames());
    (options.format.is_table() && options.format != Format::Sqlite && !has_ids).then_some(())?;
    let side = Side::open(input, None, options).ok()?;
    let sources = [side.source(None, options)];
    let mode = stream::mode(&sources[0]).filter(|mode| !matches!(mode, Mode::Interleaved(_)))?;
    whole::identity(&sources[0], mode, stream::buckets(&sources, mode)).ok()
}

/// A database's rows have no order, and pair by their primary key. These rules come first, so a person's own win.
fn key_rules(sides: &[Side<'_>; 2]) -> Vec<Rule> {
    let member = |name: &str| {
        let mut path = "$".to_owned();
        push_key(&mut path, name.as_bytes());
        path
    };
    // Legacy's key serves for both.
    let tables = sides.iter().rev().flat_map(|side| &side.opened.tables);
    let keys: BTreeMap<_, _> = tables.map(|table| (&table.name, &table.key)).collect();
    let mut by_key: BTreeMap<_, Vec<_>> = BTreeMap::new();
    keys.into_iter()
        .for_each(|(name, key)| by_key.entry(key).or_default().extend(JsonPath::parse(&member(name))));
    let unordered = |key: &[String]| Action::Unordered {
        key: key.iter().flat_map(|it| Field::parse(&member(it))).collect(),
    };
    by_key.into_iter().map(|(key, tables)| Rule::At(tables, unordered(key))).collect()
}

impl<'a> Side<'a> {
    fn open(input: Input<'a>, legacy: Option<&Dialect>, options: &CompareOptions<'_>) -> Result<Self, Fault> {
        let opened = table::open(input, options.format)??;
        let Format::Csv(settings) = options.format else {
            let head = opened.text.read(0..3).map_err(Error::from)?;
            let rows = (head.len() - read::without_mark(&head).len()) as u64..opened.text.len();
            return Ok(Self { rows, opened, dialect: None });
        };
        let mut head = opened.text.read(0..HEAD_BYTES as u64).map_err(Error::from)?;
        let is_cut = (head.len() as u64) < opened.text.len();
        if is_cut {
            head.truncate(split::whole_length(&head, b'\n'));
        }
        let mut dialect = Dialect::of(&head, settings, legacy, options.replacements)?;
        dialect.has_rows |= is_cut;
        if is_cut && dialect.columns.is_empty() {
            return Err(Error::Limit(format!(
                "its header does not end within the limit of {} MiB",
                HEAD_BYTES >> 20
            ))
            .into());
        }
        let mut rows = dialect.rows_start as u64..opened.text.len();
        loop {
            let tail = rows.end.saturating_sub(TAIL_BYTES).max(rows.start)..rows.end;
            match dialect.padding(&opened.text.read(tail).map_err(Error::from)?) {
                0 => return Ok(Self { rows, opened, dialect: Some(dialect) }),
                padding => rows.end -= padding as u64,
            }
        }
    }

    /// A database that lacks the table has an empty one. Its schema says that it lacks it.
    fn source<'s>(&'s self, name: Option<&'s str>, options: &'s CompareOptions<'s>) -> Source<'s> {
        let range = name.map_or(self.rows.clone(), |name| {
            self.opened
                .tables
                .iter()
                .find(|table| table.name == name)
                .map_or(0..0, |table| table.range.clone())
        });
        Source { text: &self.opened.text, range, name, dialect: self.dialect.as_ref(), options }
    }

    fn is_same(&self, other: &Self) -> Result<bool, Error> {
        let (own, other) = (&self.opened.text, &other.opened.text);
        if own.len() != other.len() {
            return Ok(false);
        }
        for (own, other) in own.pieces(own.len()).zip(other.pieces(other.len())) {
            if own? != other? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
