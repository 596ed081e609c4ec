//! Copies all that holds an identifier, from every target of one side, into the tree that [`ties`] checks.

use std::ops::Range;
use std::os::unix::ffi::OsStrExt;

use bumpalo::Bump;
use foldhash::HashSet;

use super::read::{self, Artifact};
use super::scopes::Scopes;
use super::{Content, Part, known};
use crate::compare::ties;
use crate::node::{Mode, Node, RuleIndex, Value};
use crate::{Error, Identity, Rule};

pub(super) struct Builder<'a, 'r> {
    arena: &'a Bump,
    scopes: &'r Scopes,
    /// Those that the trees' lists and loose values refer to.
    rules: Vec<&'r Rule>,
    /// Whether there is more than one `rename` in one artifact, which that artifact's own comparison checks.
    is_needed: bool,
    /// The scope and the artifact of the first identifier on this side.
    first: Option<(usize, usize)>,
    artifacts: usize,
    has_overflowed: bool,
}

/// The artifact that is being copied.
struct Source<'r, 's> {
    part: &'r Part<'r>,
    index: usize,
    side: usize,
    followed: &'s [usize],
    exact: HashSet<usize>,
}

impl<'a, 'r> Builder<'a, 'r> {
    pub(super) fn new(arena: &'a Bump, scopes: &'r Scopes, rules: Vec<&'r Rule>) -> Self {
        Self { arena, scopes, rules, is_needed: false, first: None, artifacts: 0, has_overflowed: false }
    }

    /// The rules of the two trees, or `None` if there is no need to check them.
    pub(super) fn finish(self) -> Result<Option<Vec<&'r Rule>>, Error> {
        if self.has_overflowed {
            return Err(Error::Limit(format!(
                "a case with identifiers may have at most {} rules",
                RuleIndex::MAX
            )));
        }
        Ok(self.is_needed.then_some(self.rules))
    }

    /// A list with one item for each part.
    pub(super) fn side(&mut self, parts: &'r [Part<'r>], side: usize) -> &'a Node<'a> {
        self.first = None;
        let items = parts.iter().enumerate().map(|(index, part)| self.part(part, index, side)).collect();
        self.arena.alloc(Node::array(items, self.arena))
    }

    fn part(&mut self, part: &'r Part<'r>, index: usize, side: usize) -> Node<'a> {
        let (followed, mut all) = (known::followed(&part.options), Vec::new());
        read::each_artifact(part, side, &mut |Artifact { name, document }| {
            self.artifacts += 1;
            let exact = document.map(|it| known::exact_nodes(it, &part.options)).unwrap_or_default();
            let source = Source { part, index, side, followed: &followed, exact };
            let root = document.map(|document| document.root);
            let content = root.and_then(|root| self.root(root, &source));
            let Some((path, name)) = name else { return all.extend(content) };
            let named = self.text(name, &source, true);
            if named.is_some() || content.is_some() {
                let content = content.or_else(|| root.map(|root| self.summary(root, &source)));
                let name = named.unwrap_or_else(|| Node::text(name, self.arena));
                all.push(ties::entry(name, content, path.as_os_str().as_bytes(), self.arena));
            }
        });
        match part.sides[side] {
            Content::Files(_) => ties::entries(all, self.arena),
            Content::Single(_) if part.options.format.has_members() => ties::entries(all, self.arena),
            _ => all.pop().unwrap_or(Node::new(Value::Null)),
        }
    }

    /// Text is taken line by line, so that one line that differs does not leave the others unchecked.
    fn root(&mut self, root: &Node<'_>, source: &Source<'r, '_>) -> Option<Node<'a>> {
        let (Value::String(text), Mode::Exact, true) = (root.value(), root.mode.get(), root.is_kept()) else {
            return self.node(root, source);
        };
        let follows = source.follows_into(root);
        let lines = crate::read::lines(text)
            .zip(1..)
            .filter_map(|(line, number)| Some((number, self.text(line, source, follows)?)));
        let lines: Vec<_> = lines.collect();
        (!lines.is_empty()).then(|| ties::lines(lines, self.arena))
    }

    /// What stands for content without identifiers.
    fn summary(&mut self, root: &Node<'_>, source: &Source<'r, '_>) -> Node<'a> {
        match (root.value(), root.mode.get(), root.is_kept()) {
            (Value::String(text), Mode::Exact, true) => Node::text(Identity::of([text]), self.arena),
            _ => self.copy(root, source),
        }
    }

    /// `None` when it holds no identifier.
    fn node(&mut self, node: &Node<'_>, source: &Source<'r, '_>) -> Option<Node<'a>> {
        let made = match (source.part.id_of(node), node.value(), node.mode.get()) {
            (Some((rule, id)), ..) => return Some(self.whole_id(id, rule, source)),
            (_, _, Mode::Masked(..)) => return None,
            _ if !node.is_kept() => return None,
            (_, Value::String(text), Mode::Exact) => {
                return self.text(text, source, source.follows_into(node));
            }
            (_, Value::Array(items), _) => {
                let made: Vec<_> = items.iter().map(|item| self.node(item, source)).collect();
                made.iter().any(Option::is_some).then_some(())?;
                let items = made
                    .into_iter()
                    .zip(items)
                    .map(|(made, item)| made.unwrap_or_else(|| self.copy(item, source)));
                Node::array(items.collect(), self.arena)
            }
            (_, Value::Object(_), _) => self.object(node, source)?,
            _ => return None,
        };
        made.mode.set(self.mode(node, source));
        Some(made)
    }

    /// Members that are named after identifiers pair as files do.
    fn object(&mut self, object: &Node<'_>, source: &Source<'r, '_>) -> Option<Node<'a>> {
        let made = object.members().iter().map(|(key, value)| {
            let name = value.is_kept().then(|| self.text(key, source, source.follows_into(object))).flatten();
            (name, self.node(value, source))
        });
        let made: Vec<_> = made.collect();
        made.iter().any(|(name, value)| name.is_some() || value.is_some()).then_some(())?;
        let (mut members, mut entries) = (Vec::new(), Vec::new());
        for ((name, made), (key, value)) in made.into_iter().zip(object.members()) {
            let value = made.unwrap_or_else(|| self.copy(value, source));
            match name {
                Some(name) => entries.push(ties::entry(name, Some(value), key, self.arena)),
                None => members.push((&*self.arena.alloc_slice_copy(key), value)),
            }
        }
        members
            .extend((!entries.is_empty()).then(|| (ties::NAMED_MEMBERS, ties::entries(entries, self.arena))));
        Some(Node::object(members, self.arena))
    }

    fn whole_id(&mut self, id: &[u8], rule: RuleIndex, source: &Source<'r, '_>) -> Node<'a> {
        let marks = read::marks_of(source.part, id);
        let scope = self.scopes.of_rule(source.index, rule);
        let is_renamed =
            source.followed.contains(&known::address(source.part.options.rules[usize::from(rule)]));
        if marks.is_empty() && self.scopes.inner(scope) == 0 {
            let place = (scope, self.artifacts);
            self.is_needed |= !is_renamed || *self.first.get_or_insert(place) != place;
            return self.id(id, scope);
        }
        self.is_needed = true;
        let mut ids: Vec<_> =
            marks.iter().map(|it| self.id(&it.id, self.scopes.of_rule(source.index, it.rule))).collect();
        if marks.is_empty() {
            // The rest of a masked value may be anything, and only what it holds must correspond.
            ids.extend(is_renamed.then(|| self.id(id, scope)));
            let mut inner = self.scopes.inside(id, scope, source.side).into_iter();
            for slot in 0..self.scopes.inner(scope) {
                // Both sides must have one shape, so a value that holds too few stands in for them itself.
                ids.push(match inner.next() {
                    Some((range, own)) => self.id(&id[range], own),
                    None => self.id(&[id, &vec![0; slot + usize::from(is_renamed)]].concat(), scope),
                });
            }
        }
        ties::text(b"", ids, self.arena)
    }

    fn text(&mut self, text: &[u8], source: &Source<'r, '_>, follows: bool) -> Option<Node<'a>> {
        let marks = read::marks_of(source.part, text);
        let marked =
            marks.iter().map(|it| (it.range.clone(), &it.id[..], self.scopes.of_rule(source.index, it.rule)));
        let mut found: Vec<(Range<usize>, &[u8], usize)> = marked.collect();
        if follows && !source.followed.is_empty() {
            let all =
                self.scopes.identifiers.find(text, |_, known| known.scope_under(source.followed).is_some());
            let all = all.into_iter().filter_map(|(range, known)| {
                Some((range.clone(), &text[range], known.scope_under(source.followed)?))
            });
            found.extend(all);
        }
        found.first()?;
        found.sort_by_key(|(range, ..)| range.start);
        self.is_needed = true;
        let (mut rest, mut done) = (Vec::new(), 0);
        for (range, ..) in &found {
            rest.extend_from_slice(text.get(done..range.start).unwrap_or_default());
            rest.extend_from_slice("⟨ID⟩".as_bytes());
            done = done.max(range.end);
        }
        rest.extend_from_slice(&text[done..]);
        let ids = found.into_iter().map(|(_, id, scope)| self.id(id, scope)).collect();
        Some(ties::text(&rest, ids, self.arena))
    }

    fn id(&mut self, id: &[u8], scope: usize) -> Node<'a> {
        let node = Node::text(id, self.arena);
        node.mode.set(Mode::Renamed(self.index(self.scopes.shared(scope))));
        node
    }

    fn copy(&mut self, node: &Node<'_>, source: &Source<'r, '_>) -> Node<'a> {
        let arena = self.arena;
        let copy = match node.value() {
            Value::Null => Node::new(Value::Null),
            Value::Bool(value) => Node::new(Value::Bool(value)),
            Value::Number(number) => Node::number(number, arena),
            Value::String(text) => Node::text(text, arena),
            Value::Array(items) => {
                Node::array(items.iter().map(|item| self.copy(item, source)).collect(), arena)
            }
            Value::Object(members) => {
                let members = members
                    .iter()
                    .map(|(key, value)| (&*arena.alloc_slice_copy(key), self.copy(value, source)));
                Node::object(members.collect(), arena)
            }
        };
        copy.mode.set(self.mode(node, source));
        copy.ignored_by.set(node.ignored_by.get());
        copy
    }

    /// The node's own, with its rule as the two trees number it.
    fn mode(&mut self, node: &Node<'_>, source: &Source<'r, '_>) -> Mode {
        let mut index = |rule: RuleIndex| {
            let rule = source.part.options.rules[usize::from(rule)];
            let at =
                self.rules.iter().position(|known| std::ptr::eq(*known, rule)).unwrap_or(self.rules.len());
            self.rules.extend((at == self.rules.len()).then_some(rule));
            self.index(at)
        };
        match node.mode.get() {
            Mode::Near(rule) => Mode::Near(index(rule)),
            Mode::Similar(rule) => Mode::Similar(index(rule)),
            Mode::Unordered(rule) => Mode::Unordered(index(rule)),
            Mode::Interleaved(rule) => Mode::Interleaved(index(rule)),
            Mode::Renamed(_) => Mode::Exact,
            mode => mode,
        }
    }

    fn index(&mut self, number: usize) -> RuleIndex {
        self.has_overflowed |= RuleIndex::try_from(number).is_err();
        number as RuleIndex
    }
}

impl Source<'_, '_> {
    fn follows_into(&self, node: &Node<'_>) -> bool {
        !self.exact.contains(&std::ptr::from_ref(node).addr())
    }
}
