//! Reads the members of a zip or a tar archive, in memory. Their names are never used as paths.

mod tar;
mod zip;

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Read};
use std::rc::Rc;

use bumpalo::Bump;

pub(crate) use self::tar::replace_in_tar;
pub(crate) use self::zip::{is_zip, write_zip, zip_has};
use super::Unreadable;
use crate::input::MAX_LOADED_BYTES;
use crate::node::{Node, Value};
use crate::{ExtendedAttributes, Identity};

const MAX_MEMBERS: usize = 100_000;
/// What unpacking gives where the archive has no mode.
const FILE_MODE: u32 = 0o644;
const FOLDER_MODE: u32 = 0o755;

#[derive(Clone)]
pub(crate) struct Member {
    pub(crate) content: Content,
    pub(crate) mode: u32,
    /// The user and the group, which only tar has.
    pub(crate) owner: Option<[u32; 2]>,
    pub(crate) owner_names: Option<String>,
    pub(crate) extended: ExtendedAttributes,
}

#[derive(Clone)]
pub(crate) enum Content {
    /// Hard links share it.
    File(Rc<[u8]>),
    Folder,
    Link(Vec<u8>),
    Special(&'static str),
}

/// By name, as the tree that unpacking would leave. A name that comes again is under `(repeat N)/`.
#[derive(Default)]
pub(crate) struct Members {
    pub(crate) by_name: BTreeMap<Vec<u8>, Member>,
    repeats: HashMap<Vec<u8>, usize>,
    /// Of the names and the content.
    pub(crate) bytes: u64,
}

impl Members {
    pub(crate) fn read(bytes: &[u8]) -> Result<Self, Unreadable> {
        let mut members = Self::default();
        let read = match bytes {
            _ if is_tar(bytes) => tar::read(bytes, &mut members),
            _ if is_zip(bytes) => zip::read(bytes, &mut members),
            // Its end says where a zip begins, and a tar may have no members, or be older than its mark.
            _ => zip::read(bytes, &mut members).or_else(|_| {
                members = Self::default();
                tar::read(bytes, &mut members)
                    .map_err(|_| io::Error::other("neither a zip nor a tar archive"))
            }),
        };
        read.and_then(|()| members.add_implied_folders())
            .map_err(|error| Unreadable::new(error.to_string()))?;
        Ok(members)
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        self.by_name.iter().filter_map(|(name, member)| match &member.content {
            Content::File(bytes) => Some((&name[..], &bytes[..])),
            _ => None,
        })
    }

    pub(crate) fn has_repeats(&self) -> bool {
        !self.repeats.is_empty()
    }

    /// `size` is what the archive claims, so that most that is too large is refused unread.
    fn unpack(&mut self, content: impl Read, size: u64) -> io::Result<Vec<u8>> {
        self.spend(size)?;
        let mut bytes = Vec::new();
        content.take(size + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 != size {
            return Err(io::Error::other("a member's size is not the one that its header states"));
        }
        Ok(bytes)
    }

    fn spend(&mut self, bytes: u64) -> io::Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > MAX_LOADED_BYTES {
            return Err(io::Error::other(crate::packing::too_large().to_string()));
        }
        Ok(())
    }

    fn add(&mut self, name: &[u8], member: Member) -> io::Result<()> {
        let mut name = plain(name).to_vec();
        if name.is_empty() && matches!(member.content, Content::Folder) {
            return Ok(());
        }
        let first = name.clone();
        while self.by_name.contains_key(&name) {
            let count = self.repeats.entry(first.clone()).and_modify(|count| *count += 1).or_insert(2);
            name = [format!("(repeat {count})/").as_bytes(), &first].concat();
        }
        self.spend(name.len() as u64)?;
        self.by_name.insert(name, member);
        if self.by_name.len() > MAX_MEMBERS {
            return Err(io::Error::other(format!("it has more than the limit of {MAX_MEMBERS} members")));
        }
        Ok(())
    }

    /// Some writers list the folders that hold files, and some do not.
    fn add_implied_folders(&mut self) -> io::Result<()> {
        for name in Vec::from_iter(self.by_name.keys().cloned()) {
            for end in memchr::memrchr_iter(b'/', &name).filter(|end| *end > 0) {
                if self.by_name.contains_key(plain(&name[..end])) {
                    break;
                }
                self.add(&name[..end], Member::new(Content::Folder, None))?;
            }
        }
        Ok(())
    }
}

impl Member {
    fn new(content: Content, mode: Option<u32>) -> Self {
        let usual = if matches!(content, Content::Folder) { FOLDER_MODE } else { FILE_MODE };
        let mode = mode.unwrap_or(usual) & 0o7777;
        Self { content, mode, owner: None, owner_names: None, extended: Default::default() }
    }
}

/// Without the `./` before it and the `/` after it.
fn plain(mut name: &[u8]) -> &[u8] {
    while let Some(rest) = name.strip_prefix(b"./").or(name.strip_suffix(b"/")) {
        name = rest;
    }
    if name == b"." { &[] } else { name }
}

pub(crate) fn is_tar(start: &[u8]) -> bool {
    start.get(257..262) == Some(b"ustar")
}

/// For where an archive is one value among others, as a response's body is. Members' formats play no part.
pub(super) fn read<'a>(bytes: &'a [u8], arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    let members = Members::read(bytes)?;
    let describe = |member: &Member| {
        let content: (&[u8], _) = match &member.content {
            Content::File(bytes) if str::from_utf8(bytes).is_ok() => (b"text", Node::text(bytes, arena)),
            Content::File(bytes) => (b"sha256", Node::text(sha256(bytes), arena)),
            Content::Folder => (b"folder", Node::new(Value::Bool(true))),
            Content::Link(target) => (b"link", Node::text(target, arena)),
            Content::Special(kind) => (b"special", Node::text(kind, arena)),
        };
        let mut fields = vec![content, (b"mode", Node::text(format!("{:03o}", member.mode), arena))];
        let owner = member.owner.map(|[user, group]| format!("{user}:{group}"));
        fields.extend(owner.map(|owner| (&b"owner"[..], Node::text(owner, arena))));
        for (name, value) in &member.extended {
            fields.push((arena.alloc_slice_copy(&[b"@", &name[..]].concat()), Node::text(value, arena)));
        }
        Node::object(fields, arena)
    };
    let each = members.by_name.iter().map(|(name, it)| (&*arena.alloc_slice_copy(name), describe(it)));
    Ok(Node::object(each.collect(), arena))
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    Identity::of_content(bytes).map(|(digest, _)| digest.to_hex()).unwrap_or_default()
}
