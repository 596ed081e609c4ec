//! YAML documents. Numbers keep their digits, and tags and repeated keys are kept.

use std::collections::HashMap;

use bumpalo::Bump;
use granit_parser::{Event, Marker, Parser, ScalarStyle, StrInput, Tag};

use super::Unreadable;
use super::yaml_scalar::{self, MERGE_KEY};
use crate::node::{Member, Node, Value};

/// The parser's own limit is 255.
const MAX_DEPTH: usize = 128;
const MAX_ALIASED_NODES: usize = 1_000_000;
const MAX_ALIASED_BYTES: usize = 256 << 20;
const STANDARD_TAGS: &str = "tag:yaml.org,2002:";

pub(super) fn read<'a>(text: &'a [u8], arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    parse(super::utf8(text)?, arena)
}

/// A stream of several documents is an object with the one key `---`, so that it equals no list.
fn parse<'a>(text: &str, arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    let mut reader =
        Reader { text, parser: Parser::new_from_str(text), arena, anchors: HashMap::new(), aliased: (0, 0) };
    let mut documents = reader.sequence(0)?;
    match documents.len() {
        0 => Err(Unreadable::at(text.as_bytes(), 0, "no document")),
        1 => Ok(documents.remove(0)),
        _ => Ok(Node::object(vec![member(b"---", Node::array(documents, arena), true)], arena)),
    }
}

struct Reader<'t, 'a> {
    text: &'t str,
    parser: Parser<'t, StrInput<'t>>,
    arena: &'a Bump,
    anchors: HashMap<usize, Node<'a>>,
    /// The nodes and the bytes that aliases have repeated.
    aliased: (usize, usize),
}

impl<'a> Reader<'_, 'a> {
    /// The nodes up to the end of a list, a map or the stream.
    fn sequence(&mut self, depth: usize) -> Result<Vec<Node<'a>>, Unreadable> {
        let mut nodes = Vec::new();
        while let Some(next) = self.parser.next_event() {
            let (event, span) = next.map_err(|error| self.fault(error.marker(), error.info()))?;
            if depth > MAX_DEPTH {
                return Err(self.fault(&span.start, "nesting deeper than the limit of 128"));
            }
            let (node, anchor, tag) = match event {
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } | Event::StreamEnd { .. } => break,
                Event::Alias { anchor_id, .. } => {
                    let anchored =
                        self.anchors.get(&anchor_id).cloned().ok_or("an alias inside its own anchor");
                    let copy = anchored.and_then(|node| self.copy(&node, depth));
                    (copy.map_err(|cause| self.fault(&span.start, cause))?, 0, None)
                }
                Event::Scalar { value, style, anchor_id, tag, .. } => {
                    let is_typed = match tag.as_deref() {
                        Some(tag) if is_non_specific(tag) => false,
                        Some(tag) if tag.is_yaml_core_schema() => tag.core_suffix() != Some("str"),
                        _ => matches!(style, ScalarStyle::Plain { .. }),
                    };
                    let node = if is_typed {
                        yaml_scalar::read(&value, self.arena)
                    } else {
                        Node::text(&*value, self.arena)
                    };
                    (node, anchor_id, tag)
                }
                Event::SequenceStart { anchor_id, tag, .. } => {
                    (Node::array(self.sequence(depth + 1)?, self.arena), anchor_id, tag)
                }
                Event::MappingStart { anchor_id, tag, .. } => {
                    let entries = self.sequence(depth + 1)?;
                    (self.mapping(entries), anchor_id, tag)
                }
                _ => continue,
            };
            let node = match tag.filter(|tag| !tag.is_yaml_core_schema() && !is_non_specific(tag)) {
                Some(tag) => Node::object(
                    vec![member(self.arena.alloc_str(&resolved(&tag)).as_bytes(), node, true)],
                    self.arena,
                ),
                None => node,
            };
            if anchor != 0 {
                self.anchors.insert(anchor, node.clone());
            }
            nodes.push(node);
        }
        Ok(nodes)
    }

    /// `entries` are keys and values in turn. A key that is not a string is `?` and its JSON.
    fn mapping(&self, entries: Vec<Node<'a>>) -> Node<'a> {
        let (mut members, mut merged): (Vec<Member<'a>>, Vec<Member<'a>>) = Default::default();
        let is_map = |node: &Node<'a>| matches!(node.value(), Value::Object(_));
        for [key, value] in entries.as_chunks().0 {
            match key.value() {
                Value::String(name) if std::ptr::eq(name, MERGE_KEY) && is_map(value) => {
                    merged.extend_from_slice(value.members())
                }
                Value::String(name)
                    if std::ptr::eq(name, MERGE_KEY)
                        && !value.items().is_empty()
                        && value.items().iter().all(is_map) =>
                {
                    merged.extend(value.items().iter().flat_map(Node::members).cloned());
                }
                Value::String(name) => members.push(member(name, value.clone(), key.is_ambiguous.get())),
                _ => {
                    let name = self.arena.alloc_str(&format!("? {}", key.to_json()));
                    members.push(member(name.as_bytes(), value.clone(), true));
                }
            }
        }
        if !merged.is_empty() {
            let mut present: foldhash::HashSet<_> = members.iter().map(|(name, _)| *name).collect();
            members.extend(merged.into_iter().filter(|(name, _)| present.insert(name)));
        }
        Node::object(members, self.arena)
    }

    /// An alias gets nodes of its own, because a rule may mark one place and not the other.
    fn copy(&mut self, node: &Node<'a>, depth: usize) -> Result<Node<'a>, &'static str> {
        let keys: usize = node.members().iter().map(|(key, _)| key.len()).sum();
        self.aliased =
            (self.aliased.0 + 1, self.aliased.1 + keys + node.scalar_text().map_or(0, <[u8]>::len));
        if self.aliased.0 > MAX_ALIASED_NODES || self.aliased.1 > MAX_ALIASED_BYTES || depth > MAX_DEPTH {
            return Err("aliases that expand past the limit of a million values, 256 MiB or 128 levels");
        }
        let children =
            node.children().map(|child| self.copy(child, depth + 1)).collect::<Result<Vec<_>, _>>()?;
        let mut copy = match node.value() {
            Value::Array(_) => Node::array(children, self.arena),
            Value::Object(members) => {
                Node::object(members.iter().map(|(key, _)| *key).zip(children).collect(), self.arena)
            }
            scalar => Node::new(scalar),
        };
        copy.is_ambiguous.set(node.is_ambiguous.get());
        copy.has_special_key = node.has_special_key;
        Ok(copy)
    }

    fn fault(&self, marker: &Marker, cause: impl Into<String>) -> Unreadable {
        let offset =
            self.text.char_indices().nth(marker.index()).map_or(self.text.len(), |(offset, _)| offset);
        Unreadable::at(self.text.as_bytes(), offset, cause)
    }
}

fn member<'a>(name: &'a [u8], mut value: Node<'a>, is_special: bool) -> Member<'a> {
    value.has_special_key = is_special;
    (name, value)
}

/// A lone `!` only says that a scalar is a string.
fn is_non_specific(tag: &Tag) -> bool {
    tag.original() == "!"
}

/// The tag as it would be written with no `%TAG`, so that its meaning counts and its handle does not.
fn resolved(tag: &Tag) -> String {
    let whole = [tag.handle(), tag.suffix()].concat();
    match whole.strip_prefix(STANDARD_TAGS) {
        Some(name) => format!("!!{name}"),
        None if whole.starts_with('!') => whole,
        None => format!("!<{whole}>"),
    }
}
