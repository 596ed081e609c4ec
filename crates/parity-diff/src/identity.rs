//! Digests that say which difference this is, taken over whole values and not over excerpts.
//!
//! Waivers store them, so how they are worked out may never change. What a rule relaxes is left
//! out, which keeps them the same from one run to the next.

use std::cell::LazyCell;
use std::io::{self, Read};

use bumpalo::Bump;
use foldhash::HashMap;
use sha2::{Digest, Sha256};

use crate::canonical::Canon;
use crate::input::MAX_LOADED_BYTES;
use crate::node::{Mode, Node, Value};
use crate::side::{Side, Texts};
use crate::{CompareOptions, Error, Format, Input, number};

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

/// Works out the identities of nodes.
#[derive(Clone, Copy)]
pub(crate) struct Identifier<'c> {
    pub(crate) canon: Canon<'c>,
    /// For the label of each of legacy's renamed identifiers, all that legacy says around it.
    pub(crate) roles: Option<&'c HashMap<u64, Identity>>,
    /// Whether a value under `tolerance` or `fuzzy` counts.
    pub(crate) is_exact: bool,
}

impl<'c> Identifier<'c> {
    pub(crate) fn new(canon: Canon<'c>) -> Self {
        Self { canon, roles: None, is_exact: true }
    }

    pub(crate) fn of(self, node: &Node<'_>) -> Identity {
        let mode = node.mode.get();
        match (mode, node.value()) {
            (Mode::Masked(_, shape), _) => Identity::of([b"masked", &[shape][..]]),
            (Mode::Renamed(_), _) => {
                Identity::of(self.roles.zip(self.label(node)).and_then(|(roles, label)| roles.get(&label)))
                    .and("renamed")
            }
            (Mode::Near(_) | Mode::Similar(_), _) if !self.is_exact => Identity::of([b"loose"]),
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
                Identity::of(kept.map(|(key, value)| self.of(value).and(key))).and("object")
            }
            (_, Value::Array(_)) => {
                let mut items: Vec<_> = node.kept_children().map(|item| (item, self.of(item))).collect();
                let lane = |item| {
                    Identity::of(
                        self.canon
                            .key_fields(mode)
                            .iter()
                            .map(|field| Identity::of(field.of(item).map(|key| self.of(key)))),
                    )
                };
                match mode {
                    Mode::Unordered(_) => items.sort_by_key(|(_, identity)| *identity),
                    Mode::Interleaved(_) => items.sort_by_cached_key(|(item, _)| lane(item)),
                    _ => {}
                }
                Identity::of(items.into_iter().map(|(_, identity)| identity)).and("list")
            }
        }
    }

    /// An identifier's own spelling is random, so it is known by the things that carry it in legacy.
    pub(crate) fn roles_in(self, legacy: &Node<'_>) -> HashMap<u64, Identity> {
        let mut uses: HashMap<u64, Vec<Identity>> = HashMap::default();
        let (blank, mut holders) = (Self { roles: None, is_exact: false, ..self }, vec![legacy]);
        while let Some(holder) = holders.pop() {
            let around = LazyCell::new(|| blank.of(holder));
            let items = holder.items().iter().map(|item| (&[][..], item));
            for (key, child) in holder
                .members()
                .iter()
                .map(|(key, value)| (&key[..], value))
                .chain(items)
                .filter(|(_, child)| child.is_kept())
            {
                match self.label(child) {
                    Some(label) => uses.entry(label).or_default().push(around.and(key)),
                    None => holders.push(child),
                }
            }
        }
        uses.values_mut().for_each(|uses| uses.sort_unstable());
        uses.into_iter().map(|(label, uses)| (label, Identity::of(uses))).collect()
    }

    fn label(self, node: &Node<'_>) -> Option<u64> {
        Some(self.canon.labels.get(node.id.get()? as usize)?.get())
    }
}

impl Identity {
    /// Of one whole artifact, as far as its size and its content let the rules apply.
    pub fn of_artifact(input: Input<'_>, options: &CompareOptions<'_>) -> Result<Self, Error> {
        let mut whole = None;
        crate::each_document(input, options, &mut |name, input, options| {
            let (earlier, own) =
                (whole.take().unwrap_or(Ok(Self::default())), Self::of_document(input, options));
            whole =
                Some(if name.is_empty() { own } else { earlier.and_then(|it| Ok(it.and(name).and(own?))) });
        });
        whole.unwrap_or(Ok(Self::default()))
    }

    pub(crate) fn of_sides(inputs: [Input<'_>; 2], options: &CompareOptions<'_>) -> Result<Self, Error> {
        Ok(Self::of_artifact(inputs[0], options)?.and(Self::of_artifact(inputs[1], options)?))
    }

    fn of_document(input: Input<'_>, options: &CompareOptions<'_>) -> Result<Self, Error> {
        if input.size()? > MAX_LOADED_BYTES {
            return Ok(Self::of_content(input.open()?)?.0);
        }
        let (side, arena) = (Side::Single(input), Bump::new());
        let texts = match Texts::load(&side, options) {
            Err(Error::Limit(_)) if options.format.is_table() => {
                return Ok(Self::of_content(input.open()?)?.0);
            }
            texts => texts?,
        };
        let format = if options.format == Format::Auto { Format::Json } else { options.format };
        Ok(match texts.prepare(format, options, &arena) {
            Ok(prepared) => Identifier::new(Canon { rules: options.rules, labels: &[] }).of(prepared.root),
            Err(_) => Self::of([texts.first()]),
        })
    }
}
