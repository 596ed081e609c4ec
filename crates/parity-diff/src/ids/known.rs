//! The identifiers that are long enough to be recognised wherever they stand.

use std::borrow::Cow;
use std::ops::Range;

use bumpalo::Bump;
use foldhash::{HashMap, HashSet};

use crate::node::{Mode, Node, Value};
use crate::path::{self, Document};
use crate::rule::{Action, Rule};
use crate::{CompareOptions, Format};

/// A shorter one, such as `1`, turns up by chance in strings that have nothing to do with it.
pub const MIN_FOLLOWED_BYTES: usize = 8;

pub(crate) static NO_IDENTIFIERS: Identifiers = Identifiers(None);

/// Those of both sides together, so that one side cannot pass by printing the other's.
#[derive(Debug, Clone, Default)]
pub struct Identifiers(Option<Table>);

#[derive(Debug, Clone, Default)]
struct Table {
    by_text: HashMap<Box<[u8]>, Known>,
    /// The lengths of those that begin with these bytes, the longest first.
    lengths: HashMap<[u8; MIN_FOLLOWED_BYTES], Vec<usize>>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Known {
    /// The address of each rule that found it, and the number of that rule's scope.
    pub(super) rules: Vec<(usize, usize)>,
    is_on: [bool; 2],
    /// Whether both sides spell it alike, so that it needs no placeholder.
    stays: bool,
    /// Shared with its counterpart, so that files and keys which are named after the two pair.
    number: Option<usize>,
}

pub(super) fn address(rule: &Rule) -> usize {
    std::ptr::from_ref(rule).addr()
}

/// The addresses of the rules whose identifiers are followed into the strings of this target.
pub(super) fn followed(options: &CompareOptions<'_>) -> Vec<usize> {
    let renames = options.rules.iter().filter(|rule| matches!(rule.action(), Some(Action::Rename)));
    renames.filter(|_| options.format != Format::Bytes).map(|rule| address(rule)).collect()
}

/// The nodes that an `exact` rule selects, by address. No identifier is followed into them.
pub(super) fn exact_nodes(document: Document<'_>, options: &CompareOptions<'_>) -> HashSet<usize> {
    let selected = options.rules.iter().flat_map(|rule| match rule {
        Rule::At(paths, Action::Exact) => path::select(paths, document),
        _ => Vec::new(),
    });
    selected.map(|node| std::ptr::from_ref(node).addr()).collect()
}

impl Known {
    pub(super) fn scope_under(&self, rules: &[usize]) -> Option<usize> {
        self.rules.iter().find(|(rule, _)| rules.contains(rule)).map(|(_, scope)| *scope)
    }
}

impl Identifiers {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub(super) fn add(&mut self, id: &[u8], side: usize, rule: (usize, usize)) {
        let Some(start) = id.first_chunk() else { return };
        let table = self.0.get_or_insert_default();
        let known = table.by_text.entry(id.into()).or_default();
        known.is_on[side] = true;
        if !known.rules.contains(&rule) {
            known.rules.push(rule);
        }
        let lengths = table.lengths.entry(*start).or_default();
        if let Err(at) = lengths.binary_search_by(|length| id.len().cmp(length)) {
            lengths.insert(at, id.len());
        }
    }

    pub(super) fn unpaired(mut self) -> Self {
        self.pair(&[]);
        self
    }

    /// Each pair is one of legacy's identifiers and the candidate's for the same thing.
    pub(super) fn pair(&mut self, counterparts: &[[&[u8]; 2]]) {
        let Some(Table { by_text, .. }) = &mut self.0 else { return };
        by_text.values_mut().for_each(|known| known.stays = known.is_on == [true; 2]);
        let differing = || counterparts.iter().filter(|[old, new]| old != new);
        // Where counters overlap, one text is two identifiers, and no number can stand for it.
        let overlap = differing().flatten().any(|id| by_text.get(*id).is_some_and(|known| known.stays));
        let mut number = 0;
        for pair in differing() {
            number += usize::from(by_text.contains_key(pair[0]));
            for id in pair {
                if let Some(known) = by_text.get_mut(*id) {
                    (known.stays, known.number) = (false, known.number.or((!overlap).then_some(number)));
                }
            }
        }
    }

    pub(super) fn of_legacy(&self) -> impl Iterator<Item = (&[u8], &Known)> {
        let all = self.0.iter().flat_map(|table| &table.by_text);
        all.filter(|(_, known)| known.is_on[0]).map(|(id, known)| (&**id, known))
    }

    /// Each that is `wanted` and stands in the text as no part of a longer word.
    pub(super) fn find<'k>(
        &'k self,
        text: &[u8],
        wanted: impl Fn(&Range<usize>, &Known) -> bool,
    ) -> Vec<(Range<usize>, &'k Known)> {
        let (mut found, mut at) = (Vec::new(), 0);
        let Some(table) = &self.0 else { return found };
        let is_word = |at: usize| text.get(at).is_some_and(u8::is_ascii_alphanumeric);
        let is_boundary = |at: usize| at == 0 || !is_word(at - 1) || !is_word(at);
        while let Some(start) = text[at..].first_chunk() {
            let lengths = is_boundary(at).then(|| table.lengths.get(start)).flatten();
            let longest = lengths.into_iter().flatten().find_map(|length| {
                let range = at..at + length;
                let known = table.by_text.get(text.get(range.clone())?)?;
                (is_boundary(range.end) && wanted(&range, known)).then_some((range, known))
            });
            at = longest.as_ref().map_or(at + 1, |(range, _)| range.end);
            found.extend(longest);
        }
        found
    }

    /// The path of a file, with a placeholder for each identifier.
    pub(crate) fn in_name<'n>(&self, name: Cow<'n, [u8]>, options: &CompareOptions<'_>) -> Cow<'n, [u8]> {
        self.replaced(&name, &followed(options), true).map_or(name, Cow::Owned)
    }

    /// The document with a placeholder for each identifier in a string or a key that no other rule speaks of.
    /// Whether they are the right ones is for the [`Correspondence`](super::Correspondence) to say.
    pub(crate) fn in_document<'a>(
        &self,
        document: Document<'a>,
        options: &CompareOptions<'_>,
        arena: &'a Bump,
    ) -> &'a Node<'a> {
        let rules = if self.is_empty() { Vec::new() } else { followed(options) };
        if rules.is_empty() {
            return document.root;
        }
        let changed = self.in_node(document.root, &rules, &exact_nodes(document, options), arena);
        changed.map_or(document.root, |root| arena.alloc(root))
    }

    /// `None` when it holds none.
    fn in_node<'a>(
        &self,
        node: &Node<'a>,
        rules: &[usize],
        exact: &HashSet<usize>,
        arena: &'a Bump,
    ) -> Option<Node<'a>> {
        let is_exact = exact.contains(&std::ptr::from_ref(node).addr());
        let text = |text, is_name| Some(&*arena.alloc_slice_copy(&self.replaced(text, rules, is_name)?));
        let mut children = Vec::new();
        let changed = match (node.value(), node.mode.get()) {
            (_, Mode::Masked(..)) => return None,
            _ if !node.is_kept() => return None,
            (Value::String(old), Mode::Exact) if !is_exact => Node::new(Value::String(text(old, false)?)),
            (Value::Array(items), _) => {
                children.extend(items.iter().map(|item| self.in_node(item, rules, exact, arena)));
                children.iter().any(Option::is_some).then_some(())?;
                let items =
                    children.into_iter().zip(items).map(|(new, old)| new.unwrap_or_else(|| old.clone()));
                Node::array(items.collect(), arena)
            }
            (Value::Object(members), _) => {
                children.extend(members.iter().map(|(_, value)| self.in_node(value, rules, exact, arena)));
                let keys: Vec<_> =
                    members.iter().map(|(key, _)| text(key, true).filter(|_| !is_exact)).collect();
                (children.iter().any(Option::is_some) || keys.iter().any(Option::is_some)).then_some(())?;
                let members = keys.into_iter().zip(children).zip(members);
                let members = members.map(|((key, value), old)| {
                    (key.unwrap_or(old.0), value.unwrap_or_else(|| old.1.clone()))
                });
                Node::object(members.collect(), arena)
            }
            _ => return None,
        };
        changed.mode.set(node.mode.get());
        changed.replaced.set(node.replaced.get());
        Some(changed)
    }

    /// Only a name is given the number, which a waiver's digest is better without: it may move with the order.
    fn replaced(&self, text: &[u8], rules: &[usize], is_name: bool) -> Option<Vec<u8>> {
        let found = self.find(text, |_, known| known.scope_under(rules).is_some());
        let (mut replaced, mut done) = (Vec::new(), 0);
        for (range, known) in found.into_iter().filter(|(_, known)| !known.stays) {
            replaced.extend_from_slice(&text[done..range.start]);
            let number = known.number.filter(|_| is_name).map(|number| format!(":{number}"));
            replaced.extend(format!("⟨ID{}⟩", number.unwrap_or_default()).bytes());
            done = range.end;
        }
        (done > 0).then(|| [&replaced, &text[done..]].concat())
    }
}
