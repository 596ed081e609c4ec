//! The rules that replace a whole structured artifact: `select` and `sum`.

use bigdecimal::BigDecimal;
use bumpalo::Bump;

use crate::canonical::{Canon, View};
use crate::hidden::Trace;
use crate::node::{Node, RuleIndex, Value};
use crate::path::{self, Document, Field};
use crate::read::Unreadable;
use crate::rule::Rule;

pub(crate) struct Reshaped<'a> {
    pub(crate) root: Node<'a>,
    /// How many records or numbers went into it.
    pub(crate) found: usize,
}

/// Applies a `select` or a `sum`. `None` for any other rule.
pub(crate) fn reshape<'a>(
    document: Document<'a>,
    (index, rule): (RuleIndex, &Rule),
    arena: &'a Bump,
    traces: &mut Vec<Trace>,
) -> Result<Option<Reshaped<'a>>, Unreadable> {
    let (Rule::Select { paths, .. } | Rule::Sum { paths, .. }) = rule else { return Ok(None) };
    let selected = path::select(paths, document);
    let (reshaped, kept) = match rule {
        Rule::Select { fields, .. } => select(&selected, fields, arena),
        _ => (sum(&selected, document.untyped, arena)?, Vec::new()),
    };
    // What this rule hides is each record less the parts of it that are still compared.
    kept.iter().for_each(|node| node.ignored_by.set(Some(index)));
    let rest = document.root.kept_children().map(|record| Canon::default().digest(record, View::Normal));
    traces.extend(rest.map(|digest| Trace::new(index, digest[0])));
    kept.iter().for_each(|node| node.ignored_by.set(None));
    Ok(Some(reshaped))
}

/// The new list, and the nodes that are in it.
fn select<'a>(
    selected: &[&'a Node<'a>],
    fields: &[(String, Field)],
    arena: &'a Bump,
) -> (Reshaped<'a>, Vec<&'a Node<'a>>) {
    if fields.is_empty() {
        let root = Node::array(selected.iter().copied().cloned().collect(), arena);
        return (Reshaped { root, found: selected.len() }, selected.to_vec());
    }
    let names: Vec<&'a [u8]> =
        fields.iter().map(|(name, _)| &*arena.alloc_slice_copy(name.as_bytes())).collect();
    let mut kept = Vec::new();
    let records = selected.iter().map(|node| {
        let present =
            names.iter().zip(fields).filter_map(|(name, (_, field))| Some((*name, field.of(node)?)));
        Node::object(
            present
                .inspect(|(_, value)| kept.push(*value))
                .map(|(name, value)| (name, value.clone()))
                .collect(),
            arena,
        )
    });
    let root = Node::array(records.collect(), arena);
    // Records in which no field was found would all be equal, and show nothing.
    (Reshaped { root, found: if kept.is_empty() { 0 } else { selected.len() } }, kept)
}

fn sum<'a>(selected: &[&Node<'_>], untyped: bool, arena: &'a Bump) -> Result<Reshaped<'a>, Unreadable> {
    let (total, found) = total(selected, untyped)
        .map_err(|value| Unreadable::new(format!("`sum` selects {value}, which is not a number")))?;
    Ok(Reshaped { root: Node::number(total.to_plain_string(), arena), found })
}

/// The sum and the count of the values that are not null, or the first that is not a number.
pub(crate) fn total(values: &[&Node<'_>], untyped: bool) -> Result<(BigDecimal, usize), String> {
    let mut present = values.iter().filter(|node| !matches!(node.value(), Value::Null));
    present.try_fold((BigDecimal::default(), 0), |(total, count), node| {
        let number = node.decimal().filter(|_| untyped || matches!(node.value(), Value::Number(_)));
        Ok((total + number.ok_or_else(|| node.to_json())?, count + 1))
    })
}
