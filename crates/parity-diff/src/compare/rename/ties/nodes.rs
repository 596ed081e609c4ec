//! The nodes that stand for what JSON has no form for. Their keys are not UTF-8, so that no field has one.

use bumpalo::Bump;

use crate::Field;
use crate::node::{Mode, Node, Value};
use crate::rule::{Action, Rule};

const TEXT: &[u8] = b"\xFF";
/// Of a line, its number. It is ignored, like the spelling of an entry.
pub(super) const LINE: &[u8] = b"\xFF\xFF";
pub(crate) const NAMED_MEMBERS: &[u8] = b"\xFE";
const KEY: &str = "key";
pub(super) const NAME: &[u8] = b"name";
pub(super) const SPELLING: &[u8] = b"spelling";
pub(super) const VALUE: &[u8] = b"value";
pub(super) const ENTRIES: Mode = Mode::Unordered(0);

/// It must be the first of the trees' rules.
pub(crate) fn entries_rule() -> Option<Rule> {
    Some(Rule::At(Vec::new(), Action::Unordered { key: vec![Field::parse(KEY).ok()?] }))
}

/// A string as its identifiers and the `rest` of it.
pub(crate) fn text<'a>(rest: &[u8], ids: Vec<Node<'a>>, arena: &'a Bump) -> Node<'a> {
    let key = |at: u32| &*arena.alloc_slice_copy(&[TEXT, &at.to_be_bytes()].concat());
    let ids = ids.into_iter().zip(0..).map(|(id, at)| (key(at), id));
    Node::object([(TEXT, Node::text(rest, arena))].into_iter().chain(ids).collect(), arena)
}

/// The lines of a text that hold identifiers, each made by [`text`] and with its number.
pub(crate) fn lines<'a>(lines: Vec<(usize, Node<'a>)>, arena: &'a Bump) -> Node<'a> {
    let numbered = lines.into_iter().map(|(number, line)| {
        let number = (LINE, ignored(Node::number(number, arena)));
        Node::object(line.members().iter().cloned().chain([number]).collect(), arena)
    });
    Node::array(numbered.collect(), arena)
}

/// A file, or a member of an object. It pairs by its name less the identifiers in that.
pub(crate) fn entry<'a>(
    name: Node<'a>,
    value: Option<Node<'a>>,
    spelling: &[u8],
    arena: &'a Bump,
) -> Node<'a> {
    let key = Node::text(rest_of(&name).or(name.scalar_text()).unwrap_or_default(), arena);
    let members = vec![
        (KEY.as_bytes(), key),
        (NAME, name),
        (SPELLING, ignored(Node::text(spelling, arena))),
        (VALUE, value.unwrap_or(Node::new(Value::Null))),
    ];
    Node::object(members, arena)
}

pub(crate) fn entries<'a>(entries: Vec<Node<'a>>, arena: &'a Bump) -> Node<'a> {
    let list = Node::array(entries, arena);
    list.mode.set(ENTRIES);
    list
}

/// `None` unless [`text`] made it.
pub(super) fn rest_of<'a>(node: &Node<'a>) -> Option<&'a [u8]> {
    node.members().first().filter(|(key, _)| *key == TEXT)?.1.scalar_text()
}

fn ignored(node: Node<'_>) -> Node<'_> {
    node.ignored_by.set(Some(0));
    node
}
