//! Takes the text out of a packed file or an archive, and puts another in its place, for the audit to change.

use std::io;

use crate::input::MAX_LOADED_BYTES;
use crate::read::archive::{Content, Members, is_tar, replace_in_tar, write_zip};
use crate::read::table;
use crate::{Format, Input, Packing};

/// Of files that are packed in each other.
const MAX_DEPTH: usize = 16;

pub struct Envelope {
    packing: Option<Packing>,
    /// An archive, with the name of the member that was taken out.
    archive: Option<(Members, Vec<u8>)>,
    /// That archive's own bytes, if it is a tar.
    tar: Option<Vec<u8>>,
}

impl Envelope {
    /// With the text. `choose` picks one of so many members. `None` when this format reads the bytes as they are.
    pub fn open(
        bytes: &[u8],
        format: Format,
        choose: impl FnOnce(usize) -> usize,
    ) -> Option<(Self, Vec<u8>)> {
        let packing = Packing::of(bytes).filter(|_| format.unpacks());
        if !matches!(format, Format::Archive(_) | Format::Xlsx) {
            let content = packing.and_then(|_| Input::Bytes(bytes).load_unpacked().ok()?.ok())?;
            return Some((Self { packing, archive: None, tar: None }, content.into_owned()));
        }
        let unpacked = Input::Bytes(bytes).load_unpacked().ok()?.ok()?;
        let members = Members::read(&unpacked).ok()?;
        let holds_cells =
            |name: &[u8]| name.starts_with(b"xl/worksheets/sheet") || name.starts_with(b"xl/shared");
        let texts = members.files().filter(|(name, content)| {
            !content.is_empty()
                && !name.starts_with(b"(repeat ")
                && str::from_utf8(content).is_ok()
                && (format != Format::Xlsx || holds_cells(name))
        });
        let texts: Vec<_> = texts.collect();
        let (name, content) = (!texts.is_empty()).then(|| texts[choose(texts.len())])?;
        let (name, content) = (name.to_vec(), content.to_vec());
        let tar = is_tar(&unpacked).then(|| unpacked.into_owned());
        Some((Self { packing, archive: Some((members, name)), tar }, content))
    }

    /// The name of the member, if it is an archive.
    pub fn member(&self) -> Option<&[u8]> {
        self.archive.as_ref().map(|(_, name)| &name[..])
    }

    pub fn around(&self, content: &[u8]) -> io::Result<Vec<u8>> {
        let mut bytes = content.to_vec();
        if let (Some((_, name)), Some(tar)) = (&self.archive, &self.tar) {
            bytes = replace_in_tar(tar, name, content)?;
        } else if let Some((members, name)) = &self.archive {
            let mut changed = members.by_name.clone();
            changed.entry(name.clone()).and_modify(|member| member.content = Content::File(content.into()));
            bytes = write_zip(changed.iter().map(|(name, member)| (&name[..], member)))?;
        }
        self.packing.map_or(Ok(bytes.clone()), |packing| packing.pack(&bytes))
    }
}

impl Input<'_> {
    /// Whether `is_found` holds of anything that it has packed, or that is a member of it, where no search of its
    /// own bytes would see that.
    pub fn hides(self, is_found: &dyn Fn(&[u8]) -> bool) -> bool {
        let mut room = 4 * MAX_LOADED_BYTES;
        self.hides_within(0, &mut room, is_found)
    }

    /// What is nested too deep, or unpacks to more than there is `room` for, may hide anything.
    fn hides_within(self, depth: usize, room: &mut u64, is_found: &dyn Fn(&[u8]) -> bool) -> bool {
        let Ok(Ok(content)) = self.load_unpacked() else { return false };
        let mut holds = |inner: &[u8]| {
            *room = room.saturating_sub(inner.len() as u64);
            *room == 0
                || depth == MAX_DEPTH
                || is_found(inner)
                || Input::Bytes(inner).hides_within(depth + 1, room, is_found)
        };
        if self.packing().is_ok_and(|packing| packing.is_some()) {
            return holds(&content);
        }
        match Format::of_content(self) {
            Some(Format::Archive(_) | Format::Xlsx) => Members::read(&content)
                .is_ok_and(|all| all.files().any(|(name, it)| is_found(name) || holds(it))),
            // Its pages are compressed, or cut a long value in pieces.
            Some(format @ (Format::Parquet | Format::Sqlite)) => {
                matches!(table::load(self, format, &mut Vec::new()), Ok(Ok(rows)) if is_found(&rows))
            }
            _ => false,
        }
    }
}
