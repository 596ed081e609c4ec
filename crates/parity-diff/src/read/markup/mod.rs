//! XML and HTML as nodes that a path can name, with nothing of the tree lost.
//!
//! An element is an object. It has `@name` for each attribute, its children under their names, its `#text`, and
//! the `#order` in which those stand. One that holds only text is that string.

mod dom;
pub(super) mod html;
mod spacing;
pub(super) mod xml;

use std::borrow::Cow;
use std::collections::BTreeMap;

use bumpalo::Bump;
use encoding_rs::{Encoding, UTF_8};

use super::Unreadable;
use crate::node::{Member, Node};

/// Each element is an object in a list.
const MAX_DEPTH: usize = super::MAX_DEPTH / 2;
const MAX_NODES: u32 = 10_000_000;
const TEXT: &str = "#text";
const ORDER: &[u8] = b"#order";
const DOCTYPE: &str = "#doctype";

#[derive(Default)]
struct Element {
    name: String,
    namespace: String,
    attributes: Vec<(String, String)>,
    children: Vec<Child>,
}

enum Child {
    Text(String),
    Element(Element),
}

impl Child {
    /// What is no element, and counts all the same.
    fn named(name: impl Into<String>, text: String, namespace: &str) -> Self {
        let children = vec![Self::Text(text)];
        Self::Element(Element {
            name: name.into(),
            namespace: namespace.to_owned(),
            children,
            ..Element::default()
        })
    }
}

impl Element {
    /// Joins it to a text that stands last.
    fn push_text(&mut self, text: &str) {
        match self.children.last_mut() {
            Some(Child::Text(last)) => last.push_str(text),
            _ => self.children.push(Child::Text(text.to_owned())),
        }
    }

    /// For the document itself, whose one element needs no list.
    fn to_root<'a>(&self, arena: &'a Bump) -> Node<'a> {
        Node::object(self.members(true, arena), arena)
    }

    fn to_node<'a>(&self, parent: &Self, arena: &'a Bump) -> Node<'a> {
        let is_plain = self.attributes.is_empty() && self.namespace == parent.namespace;
        match &self.children[..] {
            [] if is_plain => return Node::text("", arena),
            [Child::Text(text)] if is_plain => return Node::text(text, arena),
            _ => {}
        }
        let mut members = self.members(false, arena);
        for (name, value) in &self.attributes {
            members.push((arena.alloc_str(&format!("@{name}")).as_bytes(), Node::text(value, arena)));
        }
        if self.namespace != parent.namespace {
            members.push((b"#namespace", Node::text(&self.namespace, arena)));
        }
        Node::object(members, arena)
    }

    fn members<'a>(&self, is_root: bool, arena: &'a Bump) -> Vec<Member<'a>> {
        let (mut by_name, mut order) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for child in &self.children {
            let (name, node) = match child {
                Child::Text(text) if text.is_empty() => continue,
                Child::Text(text) => (TEXT, Node::text(text, arena)),
                Child::Element(element) => (&*element.name, element.to_node(self, arena)),
            };
            by_name.entry(name).or_default().push(node);
            order.push(name);
        }
        // Where namesakes stand together, their list says how many they are.
        if order.chunk_by(|left, right| left == right).count() == by_name.len() {
            order.dedup();
        }
        let has_order = if is_root { order.len() > 1 } else { order.iter().any(|name| *name != TEXT) };
        let order = Node::array(order.iter().map(|name| Node::text(name, arena)).collect(), arena);
        let children = by_name.into_iter().map(|(name, mut nodes)| {
            let is_alone = matches!(&nodes[..], [only] if is_root || only.scalar_text().is_some());
            let node = nodes.pop_if(|_| is_alone).unwrap_or_else(|| Node::array(nodes, arena));
            (arena.alloc_str(name).as_bytes(), node)
        });
        children.chain(has_order.then_some((ORDER, order))).collect()
    }
}

/// Children that a rule ignores have no place in the order either, so one side may lack them.
pub(crate) fn ignore_in_order(node: &Node<'_>) {
    for name in node.get(ORDER).iter().flat_map(|order| order.kept_children()) {
        let at =
            name.scalar_text().and_then(|name| node.members().binary_search_by_key(&name, |it| it.0).ok());
        name.ignored_by.set(at.and_then(|at| node.members()[at].1.ignored_by.get()));
    }
    node.children().for_each(ignore_in_order);
}

/// By its byte order mark, or else in the encoding that it declares, or else as UTF-8.
fn decode<'t>(bytes: &'t [u8], declared: Option<&[u8]>) -> Result<Cow<'t, str>, Unreadable> {
    let (encoding, start) = match (Encoding::for_bom(bytes), declared) {
        (Some(marked), _) => marked,
        (None, None) => (UTF_8, 0),
        (None, Some(label)) => {
            let unfit = || {
                Unreadable::new(format!(
                    "it declares the encoding `{}`, which is unknown or is not the one that it is written in",
                    label.escape_ascii()
                ))
            };
            (Encoding::for_label(label).filter(|it| it.is_ascii_compatible()).ok_or_else(unfit)?, 0)
        }
    };
    if encoding == UTF_8 {
        return super::utf8(&bytes[start..]).map(Cow::Borrowed);
    }
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[start..]);
    text.ok_or_else(|| Unreadable::new(format!("a byte that is not {}", encoding.name())))
}
