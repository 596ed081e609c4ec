//! Reads the rows that a side changed in a database.

use bumpalo::Bump;

use super::{Unreadable, json, responses};
use crate::node::Node;

/// A column gives its own number a type. A number in a JSON document has only its spelling to do that.
pub(super) fn read<'a>(text: &'a [u8], arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    let tables = json::read(text, arena)?;
    let cells = tables.children().flat_map(Node::children).flat_map(Node::children);
    cells.flat_map(Node::children).for_each(|inner| responses::mark_whole_floats(inner, arena));
    Ok(tables)
}
