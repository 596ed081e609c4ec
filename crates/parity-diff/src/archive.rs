//! Compares two archives as the trees of files that they hold.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::folder::{self, Held};
use crate::input::MAX_LOADED_BYTES;
use crate::read::MemberFormat;
use crate::read::archive::{Content, Members};
use crate::side::{Fault, both_readable};
use crate::{Attributes, CompareOptions, Diff, Entry, Error, Format, Identity, Input, Listing, packing};

pub(crate) fn compare(
    inputs: [Input<'_>; 2],
    formats: &[MemberFormat],
    options: &CompareOptions<'_>,
) -> Result<Diff, Error> {
    let mut outcome = Diff::new(options);
    let sides = inputs.map(|input| open(input, formats, &mut 0));
    let identify = |_: &Members| Identity::of_sides(inputs, options);
    let Some(sides) = both_readable(sides, options.format, &mut outcome, identify)? else {
        return Ok(outcome);
    };
    let mut held = Held::new();
    let entries = sides.each_ref().map(|members| entries(members, &mut held));
    let listings: [Listing<'_>; 2] =
        entries.each_ref().map(|all| all.iter().map(|(name, entry)| (*name, entry)).collect());
    let options = CompareOptions { format: Format::ExactText, ..*options };
    let compared = folder::compare_held(&listings, &held, &options, &|name| MemberFormat::of(formats, name));
    match compared {
        Ok(outcome) => Ok(outcome.into_members()),
        Err(Error::InFile { file, cause }) => Err(Error::InMember { member: file, cause }),
        Err(error) => Err(error),
    }
}

/// `unpacked` grows by all that it holds, the content of packed members too, so that nesting cannot multiply the limit.
pub(crate) fn open(input: Input<'_>, formats: &[MemberFormat], unpacked: &mut u64) -> Result<Members, Fault> {
    let members = Members::read(&input.load_unpacked()??)?;
    *unpacked += members.bytes;
    for (name, bytes) in members.files() {
        // What is damaged is reported when it is compared.
        let inner = match MemberFormat::of(formats, path(name)) {
            Some(Format::Archive(formats)) => open(Input::Bytes(bytes), formats, unpacked).map(drop),
            Some(Format::Xlsx) => open(Input::Bytes(bytes), &[], unpacked).map(drop),
            Some(format) if format.unpacks() && packing::Packing::of(bytes).is_some() => Input::Bytes(bytes)
                .load_unpacked()?
                .map(|it| *unpacked += it.len() as u64)
                .map_err(Fault::from),
            _ => Ok(()),
        };
        if matches!(inner, Err(Fault::Error(_))) || *unpacked > MAX_LOADED_BYTES {
            return Err(packing::too_large().into());
        }
    }
    Ok(members)
}

pub(crate) fn path(name: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(name))
}

/// The location of each file is its key in `held`.
fn entries<'m>(members: &'m Members, held: &mut Held<'m>) -> Vec<(&'m Path, Entry)> {
    let mut linked: HashMap<_, Vec<&Path>> = HashMap::new();
    for (name, member) in &members.by_name {
        if let Content::File(bytes) = &member.content {
            linked.entry(Rc::as_ptr(bytes)).or_default().push(path(name));
        }
    }
    let each = members.by_name.iter().map(|(name, member)| {
        let attributes = Attributes {
            mode: Some(member.mode),
            owner: member.owner,
            owner_names: member.owner_names.clone(),
            extended: Some(member.extended.clone()),
            ..Attributes::default()
        };
        let entry = match &member.content {
            Content::File(bytes) => {
                let location = PathBuf::from(held.len().to_string());
                held.insert(location.clone(), bytes);
                let other = linked[&Rc::as_ptr(bytes)].iter().find(|other| **other != path(name));
                let attributes = Attributes { hard_link: Some(other.map(PathBuf::from)), ..attributes };
                Entry::File {
                    location,
                    size: bytes.len() as u64,
                    executable: member.mode & 0o100 != 0,
                    attributes,
                }
            }
            Content::Folder => Entry::Folder(attributes),
            Content::Link(target) => Entry::Link(path(target).to_owned()),
            Content::Special(kind) => Entry::Special(kind, attributes),
        };
        (path(name), entry)
    });
    each.collect()
}
