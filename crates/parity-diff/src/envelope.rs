//! Takes the text out of a packed file or an archive, and puts another in its place, for the audit to change.

use std::io;

use crate::read::archive::{Content, Members, write_zip};
use crate::{Format, Input, Packing};

pub struct Envelope {
    packing: Option<Packing>,
    /// An archive, with the name of the member that was taken out.
    archive: Option<(Members, Vec<u8>)>,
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
            return Some((Self { packing, archive: None }, content.into_owned()));
        }
        let members = Members::read(&Input::Bytes(bytes).load_unpacked().ok()?.ok()?).ok()?;
        let holds_cells =
            |name: &[u8]| name.starts_with(b"xl/worksheets/sheet") || name.starts_with(b"xl/shared");
        let texts = members.files().filter(|(name, content)| {
            !content.is_empty()
                && str::from_utf8(content).is_ok()
                && (format != Format::Xlsx || holds_cells(name))
        });
        let texts: Vec<_> = texts.collect();
        let (name, content) = (!texts.is_empty()).then(|| texts[choose(texts.len())])?;
        let (name, content) = (name.to_vec(), content.to_vec());
        Some((Self { packing, archive: Some((members, name)) }, content))
    }

    /// The name of the member, if it is an archive.
    pub fn member(&self) -> Option<&[u8]> {
        self.archive.as_ref().map(|(_, name)| &name[..])
    }

    pub fn around(&self, content: &[u8]) -> io::Result<Vec<u8>> {
        let mut bytes = content.to_vec();
        if let Some((members, name)) = &self.archive {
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
        let Ok(Ok(content)) = self.load_unpacked() else { return false };
        let is_packed = self.packing().is_ok_and(|packing| packing.is_some());
        let is_archive = matches!(Format::of_content(self), Some(Format::Archive(_) | Format::Xlsx));
        let members = is_archive.then(|| Members::read(&content).ok()).flatten();
        (is_packed && is_found(&content))
            || members.is_some_and(|all| all.files().any(|(_, it)| is_found(it)))
    }
}
