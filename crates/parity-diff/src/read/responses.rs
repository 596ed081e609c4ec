//! Reads a server's responses, one on each line.

use bumpalo::Bump;

use super::markup::{html, xml};
use super::{Unreadable, lines};
use crate::node::{Node, Value};
use crate::number;

pub(super) fn read<'a>(text: &'a [u8], arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    lines::read_json(text, arena).inspect(|root| mark_whole_floats(root, arena))
}

pub(super) fn read_with_xml<'a>(text: &'a [u8], arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    read(text, arena).inspect(|all| read_bodies(all, &["/xml", "+xml"], |text| xml::read_text(text, arena)))
}

pub(super) fn read_with_html<'a>(text: &'a [u8], arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    read(text, arena).inspect(|all| read_bodies(all, &["/html"], |text| html::read_text(text, arena)))
}

/// Reads the bodies whose content types have one of these endings. One that cannot be read stays a text, which
/// equals no tree.
fn read_bodies<'a>(all: &Node<'a>, endings: &[&str], read: impl Fn(&str) -> Result<Node<'a>, Unreadable>) {
    let tree = |response: &Node<'a>| {
        let content_type = response.get(b"headers")?.get(b"content-type")?.scalar_text()?;
        let kind = content_type.split(|byte| *byte == b';').next()?;
        let body =
            response.get(b"body").filter(|_| endings.iter().any(|it| kind.ends_with(it.as_bytes())))?;
        Some((body, read(str::from_utf8(super::without_mark(body.scalar_text()?)).ok()?).ok()?))
    };
    all.items().iter().filter_map(tree).for_each(|(body, tree)| body.set(tree.value()));
}

/// A typed client that takes `42` may reject `42.0`, so those two differ. `42.0` and `42.00` do not.
pub(super) fn mark_whole_floats<'a>(node: &Node<'a>, arena: &'a Bump) {
    if let Value::Number(text) = node.value()
        && text.contains(['.', 'e', 'E'])
        && let Some(whole) = number::decimal(text.as_bytes()).filter(|it| it.is_integer())
    {
        node.keep_spelling(arena.alloc_str(&whole.with_scale(1).to_plain_string()));
    }
    node.children().for_each(|child| mark_whole_floats(child, arena));
}
