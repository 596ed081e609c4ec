//! Tells quickly that no long identifier of two tables stands inside other text, so that none need be followed there.

use bumpalo::Bump;
use foldhash::HashSet;

use super::source::Source;
use crate::MIN_FOLLOWED_BYTES;
use crate::hash::quick;
use crate::node::{Mode, Node, Value};
use crate::side::Fault;

/// An identifier is looked for by at most this much of its start.
const MAX_START_BYTES: usize = 16;

/// What the first identifiers show of all. One that turns out otherwise ends the search.
struct Shape {
    /// How many bytes of the start are looked for. `None` if no identifier is long.
    length: Option<usize>,
    can_begin: [bool; 256],
}

/// Hashes of how identifiers begin and of what they are, and the same of the pieces of text that could be one.
#[derive(Default)]
struct Found {
    ids: Vec<u64>,
    pieces: Vec<u64>,
    has_other_shape: bool,
}

/// `names` are those of the files. False where it is not sure.
pub(super) fn has_none(sources: &[Source<'_>; 2], names: &[&[u8]]) -> Result<bool, Fault> {
    let (shape, mut of_names) = (Shape::of(sources)?, Found::default());
    names.iter().for_each(|name| shape.add_pieces(name, 0, &mut of_names));
    let (mut ids, mut pieces, mut is_sure) = (Vec::new(), HashSet::from_iter(of_names.pieces), true);
    for source in sources {
        let search = |text: &[u8], arena: &Bump| {
            let mut found = Found::default();
            let list = source.marked(source.records(text, arena)?.0, arena, &mut source.no_usage())?;
            each_text(list, &mut |text, id| shape.add(text, id, &mut found));
            Ok(found)
        };
        source.each_block(search, |_, found| {
            ids.extend(found.ids);
            pieces.extend(found.pieces);
            is_sure &= !found.has_other_shape;
            Ok(())
        })?;
    }
    Ok(is_sure && ids.iter().all(|id| !pieces.contains(id)))
}

/// Each key and each string that is kept, and each identifier with its node.
fn each_text<'a>(node: &Node<'a>, visit: &mut impl FnMut(&'a [u8], Option<&Node<'a>>)) {
    match (node.value(), node.mode.get()) {
        _ if !node.is_kept() => {}
        (_, Mode::Renamed(_)) => visit(node.scalar_text().unwrap_or_default(), Some(node)),
        (Value::String(text), _) => visit(text, None),
        _ => {
            node.members().iter().for_each(|(key, _)| visit(key, None));
            node.children().for_each(|child| each_text(child, visit));
        }
    }
}

impl Shape {
    fn of(sources: &[Source<'_>; 2]) -> Result<Self, Fault> {
        let (mut shortest, mut has_long, mut can_begin) = (MAX_START_BYTES, false, [false; 256]);
        for source in sources {
            let (text, arena) = (source.first_block()?, Bump::new());
            let list = source.marked(source.records(&text, &arena)?.0, &arena, &mut source.no_usage())?;
            each_text(list, &mut |text, id| {
                if let (Some(_), Some(first)) = (id, text.first()) {
                    (shortest, has_long) =
                        (shortest.min(text.len()), has_long || text.len() >= MIN_FOLLOWED_BYTES);
                    can_begin[usize::from(*first)] = true;
                }
            });
        }
        // Where they begin at random, a few will not have shown every way.
        if can_begin.iter().filter(|can| **can).count() > 4 {
            (0..=u8::MAX).for_each(|byte| can_begin[usize::from(byte)] |= byte.is_ascii_alphanumeric());
        }
        Ok(Self { length: has_long.then_some(shortest.max(MIN_FOLLOWED_BYTES)), can_begin })
    }

    fn add(&self, text: &[u8], id: Option<&Node<'_>>, found: &mut Found) {
        let Some(id) = id.filter(|_| text.len() >= MIN_FOLLOWED_BYTES) else {
            return self.add_pieces(text, 0, found);
        };
        // A number with a point is followed without its last zeros.
        let is_as_written = !matches!(id.value(), Value::Number(number) if number.contains('.'));
        match self
            .length
            .filter(|length| text.len() >= *length && self.can_begin[usize::from(text[0])] && is_as_written)
        {
            Some(length) => {
                found.ids.extend([quick(&text[..length]), quick((text, 0))]);
                let shorter = (length..text.len()).filter(|end| is_boundary(text, *end));
                found.pieces.extend(shorter.map(|end| quick((&text[..end], 0))));
                self.add_pieces(text, 1, found);
            }
            None => found.has_other_shape = true,
        }
    }

    fn add_pieces(&self, text: &[u8], from: usize, found: &mut Found) {
        let Some(length) = self.length else { return };
        for (at, piece) in text.windows(length).enumerate().skip(from) {
            if self.can_begin[usize::from(piece[0])] && (at == 0 || is_boundary(text, at)) {
                found.pieces.push(quick(piece));
            }
        }
    }
}

fn is_boundary(text: &[u8], at: usize) -> bool {
    !text[at - 1].is_ascii_alphanumeric() || !text[at].is_ascii_alphanumeric()
}
