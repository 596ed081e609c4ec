//! Reduces CSV records without making nodes of them, where the rules say the same of a column in every record.

use std::borrow::Cow;

use bumpalo::Bump;

use super::block::Block;
use super::source::Source;
use crate::canonical::{Canon, View};
use crate::compare::loose;
use crate::hash::quick;
use crate::hidden::{self, Trace};
use crate::node::{Mode, Node, RuleIndex, Value};
use crate::path::{self, Document};
use crate::read::table::csv::split::{Records, unquoted};
use crate::rule::{Action, Rule};
use crate::side::Fault;
use crate::{Remainder, apply};

pub(super) struct Columns<'c> {
    /// Sorted by name, as a record's members are.
    all: Vec<Column<'c>>,
    /// For each field of the key, its column.
    key: Vec<Option<usize>>,
    /// For each rule, how many cells of a record it ignores.
    ignored_cells: Vec<usize>,
}

struct Column<'c> {
    name: Vec<u8>,
    /// Its place in a record as written.
    place: usize,
    has_decimal_comma: bool,
    ignored_by: Option<RuleIndex>,
    /// The rules that may say how one of its cells is compared.
    marks: Vec<(RuleIndex, &'c Action)>,
}

impl<'c> Columns<'c> {
    /// Their digests leave out the names, so they serve only if both sides keep the same columns.
    pub(super) fn of_both(sources: &[Source<'c>; 2]) -> Option<[Self; 2]> {
        let both = [Self::of(&sources[0])?, Self::of(&sources[1])?];
        let [legacy, candidate] = both.each_ref().map(|side| {
            let kept = side.all.iter().filter(|column| column.ignored_by.is_none());
            (
                Vec::from_iter(kept.map(|column| &column.name)),
                Vec::from_iter(side.key.iter().map(Option::is_some)),
            )
        });
        (legacy == candidate && !legacy.0.is_empty()).then_some(both)
    }

    /// Tries the rules on one record, whose cells hold their own places.
    fn of(source: &Source<'c>) -> Option<Self> {
        let (dialect, rules, arena) = (source.dialect?, source.options.rules, Bump::new());
        let numbers = (0..dialect.columns.len()).map(|place| arena.alloc_str(&place.to_string()).as_bytes());
        let record = dialect.record(&Vec::from_iter(numbers), dialect.names_in(&arena), &arena);
        let mut usage = source.no_usage();
        let root = source.marked(vec![record], &arena, &mut usage).ok()?;
        let record = &root.items()[0];
        let place_of = |cell: &Node<'_>| str::from_utf8(cell.scalar_text()?).ok()?.parse::<usize>().ok();
        let column_of = |cell| record.members().iter().position(|(_, it)| std::ptr::eq(it, cell));
        let all = record.members().iter().map(|(name, cell)| {
            let (place, ignored_by) = (place_of(cell)?, cell.ignored_by.get());
            Some(Column {
                name: name.to_vec(),
                place,
                has_decimal_comma: cell.has_decimal_comma,
                ignored_by,
                marks: Vec::new(),
            })
        });
        let mut all = all.collect::<Option<Vec<_>>>()?;
        for (rule, index) in rules.iter().zip(0..) {
            let Rule::At(paths, action) = rule else { continue };
            paths.iter().all(|path| !path.has_filter()).then_some(())?;
            for node in path::select(paths, Document { root, untyped: true }) {
                match action {
                    Action::Unordered { .. } if !std::ptr::eq(node, record) => {}
                    Action::Ignore => _ = column_of(node)?,
                    Action::Exact | Action::Mask(_) | Action::Tolerance(_) | Action::Fuzzy(_) => {
                        all[column_of(node)?].marks.push((index, action));
                    }
                    _ => return None,
                }
            }
        }
        let fields = Canon { rules, labels: &[] }.key_fields(root.mode.get()).iter();
        let key = fields.map(|field| field.of(record).map_or(Some(None), |cell| column_of(cell).map(Some)));
        let ignoring = rules
            .iter()
            .zip(usage)
            .map(|(rule, it)| if matches!(rule.action(), Some(Action::Ignore)) { it.matched } else { 0 });
        Some(Self { key: key.collect::<Option<_>>()?, ignored_cells: ignoring.collect(), all })
    }

    /// `add_nodes` is given each record that does not fit the header, with its offset.
    pub(super) fn reduce<'a>(
        &self,
        source: &Source<'_>,
        text: &'a [u8],
        arena: &'a Bump,
        block: &mut Block,
        add_nodes: &mut impl FnMut(&mut Block, &'a [u8], usize) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let Some(dialect) = source.dialect else { return add_nodes(block, text, 0) };
        let (mut records, is_clean) = (Records::new(text, dialect.delimiter), source.is_clean(text));
        let (canon, mut count) = (Canon { rules: source.options.rules, labels: &[] }, 0);
        while let Some(place) = records.next()? {
            source.clean_cells(&text[place.clone()], is_clean, &mut records.cells, arena)?;
            let width = records.cells.len();
            if width > self.all.len() || (width < self.all.len() && !dialect.has_header) {
                add_nodes(block, &text[place.start..records.at], place.start)?;
                continue;
            }
            self.add(&records.cells, canon, block)?;
            block.places.push(place);
            count += 1;
        }
        block
            .tally
            .usage
            .iter_mut()
            .zip(&self.ignored_cells)
            .for_each(|(it, cells)| it.matched += count * cells);
        block.tally.remainder = if count > 0 { Remainder::Compared } else { block.tally.remainder };
        Ok(())
    }

    fn add(&self, cells: &[&[u8]], canon: Canon<'_>, block: &mut Block) -> Result<(), Fault> {
        let writer = &mut block.writer;
        let text_of = |column: &Column<'_>| cells.get(column.place).map(|cell| unquoted(cell));
        for column in &self.key {
            match column.map(|at| text_of(&self.all[at])) {
                Some(text) => write_exact(text.as_deref(), &mut writer.form),
                None => writer.form.push(b'-'),
            }
        }
        let key = if writer.form.is_empty() { 0 } else { quick(&writer.form[..]) };
        for column in &self.all {
            let text: Option<Cow<'_, [u8]>> = text_of(column);
            if column.marks.is_empty() && column.ignored_by.is_none() {
                write_exact(text.as_deref(), &mut writer.form);
                continue;
            }
            let node =
                Node::cell(text.as_deref().map_or(Value::Null, Value::String), column.has_decimal_comma);
            for (rule, action) in &column.marks {
                if let Some(mode) = apply::mode(&node, *rule, action, true)? {
                    node.mode.set(mode);
                    block.tally.usage[usize::from(*rule)].matched += 1;
                }
            }
            let relaxed_by = match (column.ignored_by, node.mode.get()) {
                (Some(rule), _) | (_, Mode::Masked(rule, _) | Mode::Near(rule) | Mode::Similar(rule)) => {
                    Some(rule)
                }
                _ => None,
            };
            writer.traces.extend(relaxed_by.map(|rule| Trace::new(rule, hidden::fingerprint(&node))));
            if column.ignored_by.is_none() && canon.write(&node, View::Skeleton, &mut writer.form) {
                loose::write(&node, canon, &mut writer.loose);
            }
        }
        writer.finish(block.places.len() as u32, key, &mut block.rows);
        Ok(())
    }
}

/// As a node that no rule speaks of is written.
fn write_exact(text: Option<&[u8]>, form: &mut Vec<u8>) {
    match text {
        Some(text) => crate::canonical::write_bytes(text, form),
        None => form.push(b'n'),
    }
}
