//! Reads a server's responses, one on each line.

use bumpalo::Bump;

use super::{Unreadable, lines};
use crate::node::{Node, Value};
use crate::number;

pub(super) fn read<'a>(text: &'a [u8], delimiter: u8, arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    lines::read_json(text, delimiter, arena).inspect(|root| mark_whole_floats(root, arena))
}

/// A typed client that takes `42` may reject `42.0`, so those two differ. `42.0` and `42.00` do not.
fn mark_whole_floats<'a>(node: &Node<'a>, arena: &'a Bump) {
    if let Value::Number(text) = node.value()
        && text.contains(['.', 'e', 'E'])
        && let Some(whole) = number::decimal(text.as_bytes()).filter(|it| it.is_integer())
    {
        node.keep_spelling(arena.alloc_str(&whole.with_scale(1).to_plain_string()));
    }
    node.children().for_each(|child| mark_whole_floats(child, arena));
}
