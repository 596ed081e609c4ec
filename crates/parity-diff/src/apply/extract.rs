//! `extract`: a text as the list of a pattern's matches, and the lines that no match touches.

use std::ops::Range;

use bumpalo::Bump;
use foldhash::HashMap;

use super::reshape::Reshaped;
use crate::hash::quick;
use crate::hidden::Trace;
use crate::node::{Node, RuleIndex, Value};
use crate::rule::Pattern;
use crate::{Diff, Difference, Error, Identity, read};

/// One record for each match: its named groups, or else its text. The lines that no match touches
/// are added to `rest`, if that is given. All else counts as hidden.
pub(crate) fn extract<'a>(
    text: &'a [u8],
    (rule, pattern): (RuleIndex, &Pattern),
    arena: &'a Bump,
    traces: &mut Vec<Trace>,
    mut rest: Option<&mut Vec<&'a [u8]>>,
) -> Result<Reshaped<'a>, Error> {
    let names: Vec<(usize, &'a [u8])> = pattern
        .group_names()
        .map(|(index, name)| (index, &*arena.alloc_slice_copy(name.as_bytes())))
        .collect();
    let string = |text| Node::new(Value::String(text));
    let mut records = Vec::new();
    let mut done = 0;
    let mut pass_over = |skipped: Range<usize>| {
        let mut start = skipped.start;
        for piece in text[skipped].split(|byte| *byte == b'\n') {
            let end = start + piece.len();
            let is_a_whole_line =
                text[..start].last().into_iter().chain(text.get(end)).all(|byte| *byte == b'\n');
            match &mut rest {
                Some(rest) if is_a_whole_line && !read::is_blank(piece) => rest.push(piece),
                _ => traces.extend((!piece.is_empty()).then(|| Trace::new(rule, quick(piece)))),
            }
            start = end + 1;
        }
    };
    pattern.each(text, |found| {
        if found.range().is_empty() {
            return;
        }
        pass_over(std::mem::replace(&mut done, found.range().end)..found.range().start);
        let groups = names.iter().filter_map(|(index, name)| Some((*name, string(found.group(*index)?))));
        records.push(if names.is_empty() {
            string(&text[found.range()])
        } else {
            Node::object(groups.collect(), arena)
        });
    })?;
    pass_over(done..text.len());
    Ok(Reshaped { found: records.len(), root: Node::array(records, arena) })
}

/// Each side must have each untouched line as often as the other. Their order does not count, since
/// a rule may reorder the records between them.
pub(crate) fn compare_rest(sides: [&[&[u8]]; 2], outcome: &mut Diff) {
    for (own, other) in [(0, 1), (1, 0)] {
        let mut unpaired: HashMap<&[u8], usize> = HashMap::default();
        sides[other].iter().for_each(|line| *unpaired.entry(line).or_default() += 1);
        for line in sides[own] {
            if let Some(count @ 1..) = unpaired.get_mut(line) {
                *count -= 1;
                continue;
            }
            let [legacy, candidate] = [0, 1].map(|side| (side == own).then_some(*line));
            let difference = Difference::new("$", legacy, candidate).with_note(
                "`extract` matches nothing in this line, and the other side lacks it; \
                 if such lines may differ, add `rest: ignore` to the rule",
            );
            outcome.add_apart(Difference {
                identity: Identity::of_pair(b"rest", [legacy, candidate]),
                ..difference
            });
        }
    }
}
