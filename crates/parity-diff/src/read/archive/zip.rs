//! The members of a zip archive, each checked against its size and its checksum.

use std::io::{self, Read, Write};

use rawzip::path::EntryPath;
use rawzip::{
    CompressionMethod, CreatorSystem, ZipArchive, ZipArchiveWriter, ZipFileHeaderRecord, ZipSliceEntry,
};

use super::{Content, Member, Members};
use crate::shown;

/// A program that runs itself has its code there.
const PREFIX: &[u8] = b"(bytes before the archive)";
/// Python and Windows read a name that lacks the mark in an old code page, and so unpack it under another name.
const NAME_ENCODING: &[u8] = b"encoding of the name";
const KIND_BITS: u32 = 0o170000;
const LINK: u32 = 0o120000;

pub(crate) fn is_zip(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06")
}

pub(crate) fn zip_has(bytes: &[u8], name: &str) -> bool {
    ZipArchive::from_slice(bytes)
        .is_ok_and(|zip| zip.entries().flatten().any(|it| it.file_path().as_bytes() == name.as_bytes()))
}

pub(super) fn read(bytes: &[u8], members: &mut Members) -> io::Result<()> {
    let damaged =
        |cause: &dyn std::fmt::Display| io::Error::other(format!("a damaged zip archive ({cause})"));
    let zip = ZipArchive::from_slice(bytes).map_err(|error| damaged(&error))?;
    let (mut start, mut count) = (zip.directory_offset(), 0_u64);
    for header in zip.entries() {
        let header = header.map_err(|error| damaged(&error))?;
        let name = header.file_path().as_bytes();
        let entry = zip.get_entry(header.wayfinder()).map_err(|error| damaged(&error))?;
        if !headers_agree(&header, &entry) {
            return Err(damaged(&format!("the two headers of `{}` disagree", shown::text(name))));
        }
        let member = member(&header, &entry, members)
            .map_err(|error| io::Error::other(format!("{error}, in `{}`", shown::text(name))))?;
        members.add(name, member)?;
        (start, count) = (start.min(header.local_header_offset()), count + 1);
    }
    // Old writers let the count wrap.
    if count as u16 != zip.entries_hint() as u16 {
        return Err(damaged(&"it lacks some of its members"));
    }
    if bytes.iter().skip(zip.end_offset() as usize).any(|byte| *byte != 0) {
        return Err(damaged(&"other bytes follow its end"));
    }
    match bytes.get(..start as usize) {
        None | Some([]) => Ok(()),
        Some(prefix) => members.add(PREFIX, Member::new(Content::File(prefix.into()), None)),
    }
}

/// Readers of a stream go by the header before the member, and others by the one at the archive's end.
fn headers_agree(last: &ZipFileHeaderRecord<'_>, entry: &ZipSliceEntry<'_>) -> bool {
    let first = entry.local_header();
    // The largest size stands for one that is written elsewhere.
    let is_same = |first: u64, last: u64| first == last || first == u64::from(u32::MAX);
    let has_same_sizes = first.crc32() == last.crc32()
        && is_same(first.compressed_size_hint(), last.compressed_size_hint())
        && is_same(first.uncompressed_size_hint(), last.uncompressed_size_hint());
    first.file_path().as_bytes() == last.file_path().as_bytes()
        && first.compression_method() == last.compression_method()
        && (has_same_sizes || first.flags().has_data_descriptor())
}

fn member(
    header: &ZipFileHeaderRecord<'_>,
    entry: &ZipSliceEntry<'_>,
    members: &mut Members,
) -> io::Result<Member> {
    let decoder: Box<dyn Read> = match header.compression_method() {
        _ if header.flags().is_encrypted() => return Err(io::Error::other("an encrypted member")),
        CompressionMethod::STORE => Box::new(entry.data()),
        CompressionMethod::DEFLATE => Box::new(flate2::bufread::DeflateDecoder::new(entry.data())),
        CompressionMethod::ZSTD => Box::new(zstd::Decoder::with_buffer(entry.data())?),
        other => {
            return Err(io::Error::other(format!(
                "parity reads only deflate and zstd, but found the compression {other}"
            )));
        }
    };
    let bytes = members.unpack(entry.verifying_reader(decoder), header.uncompressed_size_hint())?;
    let is_unix =
        matches!(header.version_made_by().creator_system(), CreatorSystem::UNIX | CreatorSystem::MACOS);
    let mode = Some(header.external_attributes() >> 16).filter(|mode| is_unix && *mode != 0);
    let content = match mode {
        _ if header.is_dir() && bytes.is_empty() => Content::Folder,
        _ if header.is_dir() => return Err(io::Error::other("a folder that has content of its own")),
        Some(mode) if mode & KIND_BITS == LINK => Content::Link(bytes),
        _ => Content::File(bytes.into()),
    };
    let mut member = Member::new(content, mode);
    if !header.flags().is_utf8() && !header.file_path().as_bytes().is_ascii() {
        member.extended.insert(NAME_ENCODING.to_vec(), b"not marked as UTF-8".to_vec());
    }
    Ok(member)
}

/// A zip archive of these members, without compression. It cannot hold owners or hard links.
pub(crate) fn write_zip<'m>(members: impl Iterator<Item = (&'m [u8], &'m Member)>) -> io::Result<Vec<u8>> {
    let mut zip = ZipArchiveWriter::new(Vec::new());
    for (name, member) in members {
        let (bytes, kind) = match &member.content {
            Content::File(bytes) => (&bytes[..], 0o100000),
            Content::Link(target) => (&target[..], LINK),
            Content::Folder | Content::Special(_) => {
                let name = format!("{}/", shown::text(name));
                zip.new_dir(name)
                    .unix_permissions(0o040000 | member.mode)
                    .create()
                    .map_err(io::Error::other)?;
                continue;
            }
        };
        let marked = str::from_utf8(name).ok().filter(|_| !name.is_ascii() && member.extended.is_empty());
        let path = marked.map_or(EntryPath::verbatim(name), EntryPath::from);
        let file = zip.new_file(path).unix_permissions(kind | member.mode);
        let (mut entry, config) = file.start().map_err(io::Error::other)?;
        let mut writer = config.wrap(&mut entry);
        writer.write_all(bytes)?;
        let (_, descriptor) = writer.finish().map_err(io::Error::other)?;
        entry.finish(descriptor).map_err(io::Error::other)?;
    }
    zip.finish().map_err(io::Error::other)
}
