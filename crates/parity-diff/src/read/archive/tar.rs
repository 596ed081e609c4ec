//! The members of a tar archive.

use std::io;

use tar::{Archive, Entry, EntryType};

use super::{Content, Member, Members, plain};
use crate::{Entry as TreeEntry, shown};

const BLOCK_BYTES: usize = 512;
/// How the keys of extended attributes and of access lists begin.
const ATTRIBUTE_KEYS: [&[u8]; 2] = [b"SCHILY.xattr.", b"SCHILY.acl."];

pub(super) fn read(bytes: &[u8], members: &mut Members) -> io::Result<()> {
    let damaged =
        |cause: &dyn std::fmt::Display| io::Error::other(format!("a damaged tar archive ({cause})"));
    let mut archive = Archive::new(bytes);
    for entry in archive.entries()? {
        let mut entry = entry.map_err(|error| damaged(&error))?;
        // It holds a comment, such as the commit that git packed.
        if entry.header().entry_type() == EntryType::XGlobalHeader {
            continue;
        }
        let name = entry.path_bytes().into_owned();
        let member = member(&mut entry, members)
            .map_err(|error| io::Error::other(format!("{error}, in `{}`", shown::text(&name))))?;
        members.add(&name, member)?;
    }
    // The library stops without a word at the first of the two empty blocks, and at the end of a file that was cut.
    match archive.into_inner() {
        rest if rest.iter().any(|byte| *byte != 0) => Err(damaged(&"other bytes follow its end")),
        rest if rest.len() < BLOCK_BYTES => Err(damaged(&"it ends too early")),
        _ => Ok(()),
    }
}

fn member(entry: &mut Entry<'_, &[u8]>, members: &mut Members) -> io::Result<Member> {
    let header = entry.header().clone();
    let target = entry.link_name_bytes().unwrap_or_default().into_owned();
    let mut extended = Vec::new();
    for extension in entry.pax_extensions()?.into_iter().flatten() {
        let extension = extension?;
        let name = ATTRIBUTE_KEYS.iter().find_map(|key| extension.key_bytes().strip_prefix(*key));
        extended.extend(name.map(|name| (name.to_vec(), extension.value_bytes().to_vec())));
    }
    if matches!(header.entry_type(), EntryType::Char | EntryType::Block) {
        let [major, minor] = [header.device_major()?, header.device_minor()?].map(Option::unwrap_or_default);
        extended.push((b"device".to_vec(), format!("{major}:{minor}").into_bytes()));
    }
    let content = match header.entry_type() {
        EntryType::Directory => Content::Folder,
        EntryType::Symlink => Content::Link(target),
        EntryType::Fifo => Content::Special(TreeEntry::FIFO),
        EntryType::Char => Content::Special("a character device"),
        EntryType::Block => Content::Special("a block device"),
        EntryType::Link => {
            let linked =
                members.by_name.get(plain(&target)).filter(|_| !members.repeats.contains_key(plain(&target)));
            let linked = linked.cloned().ok_or(io::Error::other(
                "a hard link's target is not an earlier member, or occurs more than once",
            ))?;
            if let Content::File(bytes) = &linked.content {
                members.spend(bytes.len() as u64)?;
            }
            return Ok(linked);
        }
        EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
            let size = entry.size();
            Content::File(members.unpack(entry, size)?.into())
        }
        _ => return Err(io::Error::other("a member of an unknown kind")),
    };
    // Some writers leave these fields blank.
    let owner = [header.uid(), header.gid()].map(|id| id.unwrap_or(0) as u32);
    let names = [header.username_bytes(), header.groupname_bytes()].map(Option::unwrap_or_default);
    let has_names = names.iter().any(|name| !name.is_empty());
    Ok(Member {
        owner: Some(owner),
        owner_names: has_names.then(|| names.join(&b':').escape_ascii().to_string()),
        extended: extended.into_iter().collect(),
        ..Member::new(content, Some(header.mode()?))
    })
}

/// The same archive, with other content in the file of this name.
pub(crate) fn replace_in_tar(bytes: &[u8], name: &[u8], content: &[u8]) -> io::Result<Vec<u8>> {
    let mut archive = Archive::new(bytes);
    let found = archive.entries()?.flatten().find(|entry| plain(&entry.path_bytes()) == name);
    let Some(entry) = found else { return Err(io::ErrorKind::NotFound.into()) };
    if let Some(target) = entry.link_name_bytes().filter(|target| plain(target) != name) {
        return replace_in_tar(bytes, plain(&target), content);
    }
    let (mut header, start) = (entry.header().clone(), entry.raw_file_position() as usize);
    let end = start + (header.entry_size()? as usize).next_multiple_of(BLOCK_BYTES);
    header.set_size(content.len() as u64);
    header.set_cksum();
    let padding = vec![0; content.len().next_multiple_of(BLOCK_BYTES) - content.len()];
    Ok([&bytes[..start - BLOCK_BYTES], header.as_bytes(), content, &padding, &bytes[end..]].concat())
}
