//! Changes the strings and the keys of a document whose bytes could not be changed before it was read.

use std::borrow::Cow;

use bumpalo::Bump;

use crate::Error;
use crate::node::{Node, Value};

pub(crate) fn change_strings<'a>(
    node: &Node<'a>,
    arena: &'a Bump,
    change: &mut dyn FnMut(&'a [u8]) -> Result<Cow<'a, [u8]>, Error>,
) -> Result<(), Error> {
    let mut changed =
        |text: &'a [u8]| change(text).map(|new| (*new != *text).then(|| &*arena.alloc_slice_copy(&new)));
    if let Value::String(text) = node.value() {
        changed(text)?.into_iter().for_each(|new| node.set(Value::String(new)));
    }
    let mut renamed: Option<Vec<_>> = None;
    for (index, (key, _)) in node.members().iter().enumerate() {
        if let Some(new) = changed(key)? {
            renamed.get_or_insert_with(|| node.members().to_vec())[index].0 = new;
        }
    }
    renamed.into_iter().for_each(|members| node.set(Node::object(members, arena).value()));
    node.children().try_for_each(|child| change_strings(child, arena, change))
}
