//! Names a list's items by their keys, for people. A name never bears on pairing or on an identity.

use std::cell::OnceCell;

use super::list::List;
use super::plan::Entry;
use crate::Field;
use crate::canonical::Canon;
use crate::node::{Mode, Node, Value, write_quoted};
use crate::path::push_key;

/// The fields that most often name a record, the likeliest first. Any that ends like an id comes after them.
const USUAL_KEYS: [&str; 9] = ["id", "key", "sku", "name", "slug", "email", "path", "file", "code"];
const ID_ENDINGS: [&str; 3] = ["_id", "Id", "ID"];
/// A field is taken for the key if it tells this many of the first records apart.
const MAX_SAMPLED: usize = 200;
const MAX_KEY_BYTES: usize = 60;

pub(super) struct Names<'n, 'a> {
    lists: &'n [List<'a>; 2],
    /// The `key` of an `unordered` rule.
    declared: &'n [Field],
    /// For each side.
    guessed: [OnceCell<Option<&'a [u8]>>; 2],
}

impl<'n, 'a> Names<'n, 'a> {
    pub(super) fn new(lists: &'n [List<'a>; 2], canon: Canon<'n>) -> Self {
        let mode = lists[0].mode;
        // What `interleaved` goes by names a lane, and not a record.
        let declared = if matches!(mode, Mode::Unordered(_)) { canon.key_fields(mode) } else { &[] };
        Self { lists, declared, guessed: Default::default() }
    }

    /// A JSONPath filter to stand for the item's index, such as `?@.id==7`.
    pub(super) fn of(&self, entry: &Entry) -> Option<String> {
        let (side, place, partner) = match *entry {
            Entry::Changed(old, new) => (0, old, Some(new)),
            Entry::Missing(old) => (0, old, None),
            Entry::Extra(new) => (1, new, None),
        };
        let name = self.name(side, self.lists[side].node(place))?;
        // A key that differs itself names neither record.
        partner
            .is_none_or(|new| self.name(side, self.lists[1].node(new)).as_ref() == Some(&name))
            .then_some(name)
    }

    fn name(&self, side: usize, record: &'a Node<'a>) -> Option<String> {
        let test = |field: String, value: Option<&Node<'_>>| Some(format!("{field}=={}", literal(value?)?));
        let tests = if self.declared.is_empty() {
            let key = (*self.guessed[side].get_or_init(|| guess_key(self.lists, side)))?;
            let mut field = "@".to_owned();
            push_key(&mut field, key);
            vec![test(field, record.get(key))?]
        } else {
            self.declared.iter().map(|it| test(it.in_filter(record), it.of(record))).collect::<Option<_>>()?
        };
        Some(format!("?{}", tests.join(" && ")))
    }
}

fn guess_key<'a>(lists: &[List<'a>; 2], side: usize) -> Option<&'a [u8]> {
    // An only item needs no name.
    lists.iter().find(|list| list.count() > 1)?;
    let list = &lists[side];
    let fields = || list.nth(0).members().iter().map(|(key, _)| *key);
    let usual =
        USUAL_KEYS.iter().flat_map(|usual| fields().filter(|it| it.eq_ignore_ascii_case(usual.as_bytes())));
    let ids = fields().filter(|it| ID_ENDINGS.iter().any(|ending| it.ends_with(ending.as_bytes())));
    let sample = OnceCell::<Vec<_>>::new();
    usual.chain(ids).find(|key| {
        let records =
            sample.get_or_init(|| (0..list.count().min(MAX_SAMPLED)).map(|at| list.nth(at)).collect());
        let mut seen = foldhash::HashSet::default();
        records.iter().all(|record| record.get(key).and_then(literal).is_some_and(|it| seen.insert(it)))
    })
}

/// `None` for a value that a rule has touched, since that varies from run to run.
fn literal(node: &Node<'_>) -> Option<String> {
    let is_as_written = node.is_kept() && node.mode.get() == Mode::Exact && node.replaced.get().is_none();
    let text = node.scalar_text().filter(|text| is_as_written && text.len() <= MAX_KEY_BYTES)?;
    let mut literal = String::new();
    match node.value() {
        Value::Number(number) => literal.push_str(number),
        _ => write_quoted(text, '\'', &mut literal),
    }
    Some(literal)
}
