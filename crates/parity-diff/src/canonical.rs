//! Writes a node in the one form that all its equal spellings share, and digests that form.

use std::cell::Cell;

use foldhash::HashMap;
use sha2::{Digest as _, Sha256};

use crate::node::{Mode, Node, Value};
use crate::number;
use crate::path::Field;
use crate::rule::Rule;

/// The first 128 bits of a SHA-256. Equal digests decide a verdict, so no weaker hash will do.
pub(crate) type Digest = [u64; 2];

/// How much of what the rules relax is written out all the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum View {
    /// Only what must be the same. Values under `tolerance` and `fuzzy` are blank.
    Skeleton,
    /// Those values too.
    Normal,
    /// Those, and identifiers as they were written. Only for use within one side.
    Unrenamed,
    /// All but identifiers as it was written, since items pair by a key whatever else is said of it.
    Key,
    /// No rule applies.
    Original,
}

/// What the canonical form depends on besides the node.
#[derive(Clone, Copy, Default)]
pub(crate) struct Canon<'c> {
    pub(crate) rules: &'c [&'c Rule],
    /// What stands for each renamed identifier.
    pub(crate) labels: &'c [Cell<u64>],
}

impl<'c> Canon<'c> {
    pub(crate) fn digest(self, node: &Node<'_>, view: View) -> Digest {
        let mut form = Vec::new();
        self.write(node, view, &mut form);
        digest(&form)
    }

    /// The fields by which a list's items pair, or by which they are split into lanes.
    pub(crate) fn key_fields(self, list: Mode) -> &'c [Field] {
        match list {
            Mode::Unordered(rule) | Mode::Interleaved(rule) => self.rules[usize::from(rule)].key_fields(),
            _ => &[],
        }
    }

    /// Writes an item after its key. Returns where the key ends, and whether the item has blank values.
    pub(crate) fn write_item<'a>(
        self,
        item: &'a Node<'a>,
        key: &[Field],
        view: View,
        out: &mut Vec<u8>,
    ) -> (usize, bool) {
        self.write_key(item, key, View::Key, out);
        (out.len(), self.write(item, view, out))
    }

    fn write_key<'a>(self, item: &'a Node<'a>, key: &[Field], view: View, out: &mut Vec<u8>) {
        for field in key {
            match field.of(item) {
                Some(value) => _ = self.write(value, view, out),
                None => out.push(b'-'),
            }
        }
    }

    /// Returns whether any value is under `tolerance` or `fuzzy`.
    pub(crate) fn write(self, node: &Node<'_>, view: View, out: &mut Vec<u8>) -> bool {
        let relaxes = !matches!(view, View::Key | View::Original);
        let mut mark = |tag: u8, rule: u16, detail: &[u8]| {
            out.extend([tag].iter().chain(&rule.to_le_bytes()).chain(detail))
        };
        match (node.mode.get(), node.id.get()) {
            (Mode::Masked(rule, shape), _) if relaxes => mark(b'm', rule, &[shape]),
            (Mode::Near(rule) | Mode::Similar(rule), _) if view == View::Skeleton => {
                mark(b'~', rule, &[]);
                return true;
            }
            (Mode::Renamed(rule), Some(id)) if !matches!(view, View::Unrenamed | View::Original) => {
                let tag = if matches!(node.value(), Value::Number(_)) { b'#' } else { b'&' };
                mark(tag, rule, &self.labels[id as usize].get().to_le_bytes());
            }
            (Mode::Unordered(_) | Mode::Interleaved(_), _) if relaxes => {
                return self.write_reordered(node, view, out);
            }
            _ => return self.write_value(node, view, !relaxes, out),
        }
        false
    }

    fn write_value(self, node: &Node<'_>, view: View, with_ignored: bool, out: &mut Vec<u8>) -> bool {
        let mut loose = false;
        match node.value() {
            Value::Number(text) if node.is_ambiguous.get() => {
                out.push(b'D');
                write_bytes(text.as_bytes(), out);
            }
            Value::String(text) if node.is_ambiguous.get() => {
                out.push(b'?');
                write_bytes(text, out);
            }
            Value::Null => out.push(b'n'),
            Value::Bool(value) => out.push(if value { b't' } else { b'f' }),
            Value::Number(text) => {
                out.push(b'd');
                number::write_canonical(text, out);
                out.push(b';');
            }
            Value::String(text) => write_bytes(text, out),
            Value::Array(items) => {
                out.push(b'[');
                for item in items.iter().filter(|item| with_ignored || item.is_kept()) {
                    loose |= self.write(item, view, out);
                }
                out.push(b']');
            }
            Value::Object(members) => {
                out.push(b'{');
                for (key, value) in members.iter().filter(|(_, value)| with_ignored || value.is_kept()) {
                    if value.has_special_key {
                        out.push(b'!');
                    }
                    write_bytes(key, out);
                    loose |= self.write(value, view, out);
                }
                out.push(b'}');
            }
        }
        loose
    }

    fn write_reordered(self, list: &Node<'_>, view: View, out: &mut Vec<u8>) -> bool {
        let (lanes, loose) = self.lanes(list, view);
        out.push(b'(');
        out.extend((lanes.len() as u64).to_le_bytes());
        out.extend(lanes.iter().flat_map(|lane| lane.digest).flat_map(u64::to_le_bytes));
        loose
    }

    /// The parts of a reordered list within which order counts, sorted by digest. In an unordered
    /// list each item is one. Also says whether any value is blank.
    pub(crate) fn lanes<'a>(self, list: &Node<'a>, view: View) -> (Vec<Lane<'a>>, bool) {
        let key = self.key_fields(list.mode.get());
        let mut lanes: Vec<Lane<'a>> = Vec::new();
        let mut by_key: HashMap<Vec<u8>, usize> = HashMap::default();
        for item in list.kept_children() {
            let mut place = lanes.len();
            if matches!(list.mode.get(), Mode::Interleaved(_)) {
                let mut written = Vec::new();
                self.write_key(item, key, View::Original, &mut written);
                place = *by_key.entry(written).or_insert(place);
            }
            match lanes.get_mut(place) {
                Some(lane) => lane.items.push(item),
                None => lanes.push(Lane { digest: Digest::default(), items: vec![item] }),
            }
        }
        let (mut form, mut loose) = (Vec::new(), false);
        for lane in &mut lanes {
            form.clear();
            for item in &lane.items {
                loose |= self.write_item(item, key, view, &mut form).1;
            }
            lane.digest = digest(&form);
        }
        lanes.sort_by_key(|lane| lane.digest);
        (lanes, loose)
    }
}

pub(crate) struct Lane<'a> {
    pub(crate) digest: Digest,
    pub(crate) items: Vec<&'a Node<'a>>,
}

pub(crate) fn original(node: &Node<'_>) -> Vec<u8> {
    let mut form = Vec::new();
    Canon::default().write(node, View::Original, &mut form);
    form
}

pub(crate) fn digest(form: &[u8]) -> Digest {
    let full = Sha256::digest(form);
    let (halves, _) = full.as_chunks();
    [u64::from_le_bytes(halves[0]), u64::from_le_bytes(halves[1])]
}

#[inline]
pub(crate) fn write_bytes(bytes: &[u8], out: &mut Vec<u8>) {
    match u8::try_from(bytes.len()) {
        Ok(length) => out.extend_from_slice(&[b's', length]),
        Err(_) => out.extend([b'S'].into_iter().chain((bytes.len() as u64).to_le_bytes())),
    }
    out.extend_from_slice(bytes);
}
