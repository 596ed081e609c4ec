//! Compares sets of files: by name, or with all their records as one list.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::container::compare_packings;
use crate::hidden::{self, Trace};
use crate::nature::Nature;
use crate::rule::{self, Rule};
use crate::side::Side;
use crate::{
    CompareOptions, Diff, Difference, Entry, Error, Format, Identity, Input, Kind, Remainder, artifact,
    attributes, compare_in_place,
};

/// A file that only one side has is shown up to this size.
const MAX_SHOWN_BYTES: u64 = 1 << 20;
/// Past this many differences, no more files are searched for a hint.
const MAX_HINTED: usize = 10;
/// When rules give several files one name, up to this many are tried against each other.
const MAX_NAMESAKES: usize = 64;

/// One side's entries, by relative path, in order.
pub type Listing<'a> = Vec<(&'a Path, &'a Entry)>;

/// The content of the files that are in memory, by their locations.
pub(crate) type Held<'a> = HashMap<PathBuf, &'a [u8]>;

fn content<'a>(location: &'a Path, held: &Held<'a>) -> Input<'a> {
    held.get(location).map_or(Input::File(location), |bytes| Input::Bytes(bytes))
}

/// Compares names, kinds, link targets, content and attributes. `format_of` may choose
/// another format than that of `terms` for a file.
pub fn compare_files(
    sides: &[Listing<'_>; 2],
    options: &CompareOptions<'_>,
    format_of: &dyn Fn(&Path) -> Option<Format>,
) -> Result<Diff, Error> {
    compare_held(sides, &Held::new(), options, format_of)
}

pub(crate) fn compare_held(
    sides: &[Listing<'_>; 2],
    held: &Held<'_>,
    options: &CompareOptions<'_>,
    format_of: &dyn Fn(&Path) -> Option<Format>,
) -> Result<Diff, Error> {
    let mut outcome = Diff::new(options);
    let named = by_name(sides, options, &mut outcome)?;
    let is_alone = named.len() == 1;
    let mut named = named.into_iter().peekable();
    while let Some((name, [old, new])) = named.next() {
        let shown = crate::shown::text(&name.join(&b'/')).into_owned();
        let options =
            CompareOptions { format: format_of(Path::new(&shown)).unwrap_or(options.format), ..*options };
        let in_file = |cause| Error::InFile { file: shown.clone(), cause: Box::new(cause) };
        for pair in pair_namesakes(&shown, &old, &new, held, &options).map_err(in_file)? {
            // A file in a folder that one side lacks says so already.
            let is_implied = matches!(pair, [Some(Entry::Folder(_)), None] | [None, Some(Entry::Folder(_))])
                && named.peek().is_some_and(|(next, _)| next.starts_with(&name));
            if !is_implied {
                let wants_hint = options.wants_hint && outcome.blocking() < MAX_HINTED;
                let mut part = compare_entries(&shown, pair, held, &CompareOptions { wants_hint, ..options })
                    .map_err(in_file)?;
                outcome.trace = part.trace.take().filter(|_| is_alone);
                outcome.absorb(part, &shown);
            }
        }
    }
    Ok(outcome)
}

/// Compares only the attributes, of the entries that both sides have under one name.
pub fn compare_attributes(sides: &[Listing<'_>; 2], options: &CompareOptions<'_>) -> Result<Diff, Error> {
    let mut outcome = Diff::new(options);
    let candidates: BTreeMap<_, _> = sides[1].iter().copied().collect();
    for (name, legacy) in &sides[0] {
        let Some(candidate) = candidates.get(name) else { continue };
        let mut part = Diff::new(options);
        attributes_of([legacy, candidate], options, &mut part)?;
        outcome.absorb(part, &options.replacements.show(name.as_os_str().as_bytes()));
    }
    Ok(outcome)
}

/// Compares the records of all the files as one list. Their names do not count.
pub fn compare_merged(sides: &[Listing<'_>; 2], options: &CompareOptions<'_>) -> Result<Diff, Error> {
    let all = [files(&sides[0], options)?, files(&sides[1], options)?];
    let other_packing = compare_packings([&all[0], &all[1]])?.filter(|_| options.format.unpacks());
    let mut outcome = match all {
        [old, new] if old.is_empty() && new.is_empty() => Ok(Diff::new(options)),
        // This keeps one large log in a folder with a random name on the path that streams.
        [old, new] if old.len() == 1 && new.len() == 1 && options.format.is_records() => {
            crate::compare(old[0].1, new[0].1, options)
        }
        sides => compare_joined(sides, options),
    }?;
    other_packing.into_iter().for_each(|difference| outcome.add_apart(difference));
    attributes::compare_modes(sides, options, &mut outcome);
    Ok(outcome)
}

fn compare_joined(sides: [Vec<(String, Input<'_>)>; 2], options: &CompareOptions<'_>) -> Result<Diff, Error> {
    let Format::Command(conversion) = options.format else {
        return artifact::compare_loaded(sides.map(Side::Merged), options);
    };
    let inner = CompareOptions { format: conversion.format, ..*options };
    conversion.with_all([&sides[0], &sides[1]], options, |printed| compare_joined(printed, &inner))
}

fn files<'a>(listing: &Listing<'a>, options: &CompareOptions<'_>) -> Result<Vec<(String, Input<'a>)>, Error> {
    let named = listing.iter().filter(|(_, entry)| !entry.is_folder()).map(|(name, entry)| {
        let name = options.replacements.show(name.as_os_str().as_bytes());
        match entry {
            Entry::File { location, .. } => Ok((name, Input::File(location))),
            _ => Err(Error::Limit(format!("`{name}` is not a regular file, and links are not followed"))),
        }
    });
    named.collect()
}

/// A path as its components, which sorts a folder's contents right after it.
type Name = Vec<Vec<u8>>;

fn by_name<'a>(
    sides: &[Listing<'a>; 2],
    options: &CompareOptions<'_>,
    outcome: &mut Diff,
) -> Result<BTreeMap<Name, [Vec<&'a Entry>; 2]>, Error> {
    let mut named: BTreeMap<Name, [Vec<&Entry>; 2]> = BTreeMap::new();
    let mut traces: [Vec<Trace>; 2] = Default::default();
    for (side, listing) in sides.iter().enumerate() {
        for (path, entry) in listing {
            let name = rewritten(path, options, &mut traces[side])?;
            named.entry(name.split(|byte| *byte == b'/').map(<[u8]>::to_vec).collect()).or_default()[side]
                .push(entry);
        }
    }
    traces.iter().flatten().for_each(|trace| outcome.usage[trace.rule()].matched += 1);
    traces.iter_mut().for_each(|traces| traces.sort_unstable());
    hidden::tally(&traces[0], &traces[1], &mut outcome.usage);
    Ok(named)
}

/// The name by which a file pairs.
pub(crate) fn rewritten<'p>(
    path: &'p Path,
    options: &CompareOptions<'_>,
    traces: &mut Vec<Trace>,
) -> Result<Cow<'p, [u8]>, Error> {
    let mut name = options.replacements.apply(path.as_os_str().as_bytes());
    for (rule, index) in options.rules.iter().zip(0..) {
        if let Rule::RewriteNames(rewriting) = rule {
            name = rule::rewrite(name, (index, rewriting), options, traces)?;
        }
    }
    Ok(options.identifiers.in_name(name, options))
}

/// Of the entries that have one name, as many as can be are paired with equal ones, and the rest in order.
fn pair_namesakes<'a>(
    name: &str,
    old: &[&'a Entry],
    new: &[&'a Entry],
    held: &Held<'_>,
    options: &CompareOptions<'_>,
) -> Result<Vec<[Option<&'a Entry>; 2]>, Error> {
    let mut partners = vec![None; new.len()];
    if old.len() * new.len() > 1 {
        if old.len().max(new.len()) > MAX_NAMESAKES {
            return Err(Error::Limit(format!(
                "the rules give this name to more than the limit of {MAX_NAMESAKES} files; use `merge: true`"
            )));
        }
        let is_equal = |old: &Entry, new: &Entry| {
            compare_entries(
                name,
                [Some(old), Some(new)],
                held,
                &CompareOptions { wants_hint: false, ..*options },
            )
            .is_ok_and(|outcome| outcome.blocking() == 0)
        };
        let equal: Vec<Vec<usize>> =
            old.iter().map(|old| (0..new.len()).filter(|at| is_equal(old, new[*at])).collect()).collect();
        (0..old.len()).for_each(|left| _ = claim(left, &equal, &mut partners, &mut vec![false; new.len()]));
    }
    let mut unpaired = (0..old.len()).filter(|left| !partners.contains(&Some(*left)));
    let mut pairs: Vec<_> = partners
        .iter()
        .zip(new)
        .map(|(left, new)| [left.or_else(|| unpaired.next()).map(|left| old[left]), Some(*new)])
        .collect();
    pairs.extend(unpaired.map(|left| [Some(old[left]), None]));
    Ok(pairs)
}

/// Gives `left` a partner, if need be by moving that partner's owner to another.
fn claim(left: usize, equal: &[Vec<usize>], partners: &mut [Option<usize>], tried: &mut [bool]) -> bool {
    equal[left].iter().any(|&right| {
        let is_won = !std::mem::replace(&mut tried[right], true)
            && partners[right].is_none_or(|owner| claim(owner, equal, partners, tried));
        partners[right] = if is_won { Some(left) } else { partners[right] };
        is_won
    })
}

fn compare_entries(
    name: &str,
    entries: [Option<&Entry>; 2],
    held: &Held<'_>,
    options: &CompareOptions<'_>,
) -> Result<Diff, Error> {
    let mut outcome = Diff::new(options);
    let [Some(legacy), Some(candidate)] = entries else {
        let [legacy, candidate] =
            entries.map(|entry| entry.map(|entry| alone(entry, held, options)).transpose());
        let difference = Difference::new("$", legacy?.as_deref(), candidate?.as_deref());
        let (nature, note) = if difference.kind == Kind::Missing {
            (Nature::MissingFile, "only legacy has this path")
        } else {
            (Nature::ExtraFile, "only the candidate has this path")
        };
        let [legacy, candidate] =
            entries.map(|entry| entry.map(|entry| identify(entry, held, options)).transpose());
        let identity = Identity::of_pair(b"$", [legacy?, candidate?]);
        outcome.add(Difference { identity, ..difference.with_note(note).of_nature(nature) });
        return Ok(outcome);
    };
    if let (Entry::File { location: old, .. }, Entry::File { location: new, .. }) = (legacy, candidate) {
        outcome = compare_in_place(name, [content(old, held), content(new, held)], options)?;
    }
    // That both sides made a link or a folder is a result, unless records were wanted. It is as weak
    // a one as empty text, so it cannot stand in for content that the rules removed.
    if !options.format.is_structured() {
        outcome.remainder = outcome.remainder.max(Remainder::Empty);
    }
    let [old, new] = [legacy, candidate].map(|entry| describe(entry, options));
    if old != new {
        let are_files = legacy.file().and(candidate.file()).is_some();
        let nature = if are_files { Nature::FileMode } else { Nature::FileKind };
        let mut difference = Difference::new("$", Some(&old), Some(&new)).of_nature(nature);
        // A file that stands where the other side has none was not compared above.
        if let [Some(file), None] | [None, Some(file)] = entries.map(|entry| entry?.file()) {
            difference.identity = difference.identity.and(artifact::identity(content(file, held), options)?);
        }
        outcome.add_apart(difference);
    }
    attributes_of([legacy, candidate], options, &mut outcome)?;
    Ok(outcome)
}

fn attributes_of(
    entries: [&Entry; 2],
    options: &CompareOptions<'_>,
    outcome: &mut Diff,
) -> Result<(), Error> {
    let name_of = |path: &Path| rewritten(path, options, &mut Vec::new()).map(Cow::into_owned);
    attributes::compare(entries, &name_of, options, outcome)
}

/// An entry's kind. Bytes, since a link's target may be any.
fn describe(entry: &Entry, options: &CompareOptions<'_>) -> Vec<u8> {
    match entry {
        Entry::File { executable: true, .. } => b"an executable file".to_vec(),
        Entry::File { executable: false, .. } => b"a file".to_vec(),
        Entry::Folder(_) => b"a folder".to_vec(),
        Entry::Link(target) => {
            [b"a link to ", &*options.replacements.apply(target.as_os_str().as_bytes())].concat()
        }
        Entry::Special(kind, _) => kind.as_bytes().to_vec(),
    }
}

fn identify(entry: &Entry, held: &Held<'_>, options: &CompareOptions<'_>) -> Result<Identity, Error> {
    let content = entry.file().map(|file| artifact::identity(content(file, held), options)).transpose()?;
    Ok(Identity::of(content).and(describe(entry, options)))
}

/// What stands for an entry when the other side has none.
fn alone(entry: &Entry, held: &Held<'_>, options: &CompareOptions<'_>) -> Result<Vec<u8>, Error> {
    Ok(match entry {
        Entry::File { size: 0, .. } => b"an empty file".to_vec(),
        Entry::File { location, size: ..=MAX_SHOWN_BYTES, .. } => {
            options.replacements.apply(&content(location, held).load()?).into_owned()
        }
        Entry::File { size, .. } => format!("a file of {size} bytes").into_bytes(),
        _ => describe(entry, options),
    })
}
