//! Digests that say which difference this is, taken over whole values and not over excerpts.
//!
//! Waivers store them, so how they are worked out may never change. What a rule relaxes is left
//! out, which keeps them the same from one run to the next.

use std::io::{self, Read};

use bumpalo::Bump;
use sha2::{Digest, Sha256};

use crate::canonical::Canon;
use crate::input::MAX_LOADED_BYTES;
use crate::node::{Mode, Node, Value};
use crate::side::{Side, Texts};
use crate::{Error, Format, Input, Terms, number, read};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Identity(pub [u8; 32]);

impl Identity {
    /// Each part's length counts, so no two lists of parts run together.
    pub fn of<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> Self {
        let mut hasher = Sha256::new();
        for part in parts {
            hasher.update((part.as_ref().len() as u64).to_le_bytes());
            hasher.update(part);
        }
        Self(hasher.finalize().into())
    }

    /// The plain SHA-256 of all that `content` gives, and its length.
    pub fn of_content(mut content: impl Read) -> io::Result<(Self, u64)> {
        let (mut hasher, mut total) = (Sha256::new(), 0);
        let mut block = [0; 32 << 10];
        loop {
            let length = content.read(&mut block)?;
            if length == 0 {
                return Ok((Self(hasher.finalize().into()), total));
            }
            hasher.update(&block[..length]);
            total += length as u64;
        }
    }

    /// Legacy's and the candidate's value at one place. An absent value is not an empty one.
    pub fn of_pair<V: AsRef<[u8]>>(place: &[u8], values: [Option<V>; 2]) -> Self {
        let [legacy, candidate] = values.map(Self::of);
        Self::of([place, &legacy.0, &candidate.0])
    }

    #[must_use]
    pub fn and(self, more: impl AsRef<[u8]>) -> Self {
        Self::of([&self.0, more.as_ref()])
    }

    pub fn to_hex(self) -> String {
        hex::encode(self.0)
    }
}

impl AsRef<[u8]> for Identity {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

pub(crate) fn of_node(node: &Node<'_>, canon: Canon<'_>) -> Identity {
    let mode = node.mode.get();
    match (mode, node.value()) {
        (Mode::Masked(_, shape), _) => Identity::of([b"masked", &[shape][..]]),
        (Mode::Renamed(_), _) => Identity::of([b"renamed"]),
        (_, Value::Null) => Identity::of([b"null"]),
        (_, Value::Bool(value)) => Identity::of([b"bool", &[u8::from(value)][..]]),
        (_, Value::String(text)) => Identity::of([b"string", text]),
        (_, Value::Number(text)) => {
            let mut canonical = Vec::new();
            number::write_canonical(text, &mut canonical);
            Identity::of([b"number", &canonical[..]])
        }
        (_, Value::Object(members)) => {
            let kept = members.iter().filter(|(_, value)| value.is_kept());
            Identity::of(kept.map(|(key, value)| of_node(value, canon).and(key))).and("object")
        }
        (_, Value::Array(_)) => {
            let mut items: Vec<_> = node.kept_children().map(|item| (item, of_node(item, canon))).collect();
            match mode {
                Mode::Unordered(_) => items.sort_by_key(|(_, identity)| *identity),
                Mode::Interleaved(_) => items.sort_by_cached_key(|(item, _)| of_key(item, mode, canon)),
                _ => {}
            }
            Identity::of(items.into_iter().map(|(_, identity)| identity)).and("list")
        }
    }
}

/// What stands for an item's index in a list whose order varies: its key, or else the item itself.
pub(crate) fn of_key<'a>(item: &'a Node<'a>, list: Mode, canon: Canon<'_>) -> Identity {
    match canon.key_fields(list) {
        [] => of_node(item, canon),
        fields => Identity::of(
            fields.iter().map(|field| Identity::of(field.of(item).map(|key| of_node(key, canon)))),
        ),
    }
}

/// One whole artifact, as far as its size and its content let the rules apply.
pub(crate) fn of_artifact(input: Input<'_>, terms: &Terms<'_>) -> Result<Identity, Error> {
    if input.size()? > MAX_LOADED_BYTES {
        return Ok(Identity::of_content(input.open()?)?.0);
    }
    let (side, arena) = (Side::Single(input), Bump::new());
    let texts = Texts::load(&side, terms)?;
    let format = if terms.format == Format::Auto { Format::Json } else { terms.format };
    let delimiter = if format == Format::Csv { read::delimiter_of(texts.first()) } else { 0 };
    Ok(match texts.prepare(format, delimiter, terms, &arena) {
        Ok(prepared) => of_node(prepared.root, Canon { rules: terms.rules, labels: &[] }),
        Err(_) => Identity::of([texts.first()]),
    })
}
