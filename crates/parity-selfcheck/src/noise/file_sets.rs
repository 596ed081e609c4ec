//! Targets that cover many files: their names on their own, and the files that deserve a target each.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use parity_config::scenario::{Files, Source};
use parity_diff::Entry;

use super::{Series, tokens};
use crate::{Comparator, Output};

/// From this many files of one kind in one folder, one glob stands for them all.
const MANY_SIBLINGS: usize = 5;

pub(super) fn pairs_by_name(series: &Series) -> bool {
    !series.comparator.target.merges && series.outputs().any(|output| matches!(output, Output::Files(_)))
}

/// With nothing to compare but the names.
pub(super) fn names_alone(series: &Series) -> Series {
    changed(series, |name, _| Some((name.to_owned(), Entry::Special("a name", Default::default()))))
}

/// Takes each file whose content varies out of `files`, so that its format and its rules reach no other.
pub(super) fn split(all: &mut [Series]) -> Vec<Series> {
    let is_the_rest = |series: &Series| series.comparator.target.source == Source::OtherFiles;
    let mut varying = BTreeSet::new();
    for series in all.iter().filter(|series| is_the_rest(series) && series.varies()) {
        let new = globs(series).into_iter().filter(|glob| !varying.contains(glob));
        let new: Vec<_> =
            new.filter(|glob| part(series, &Files::at(glob.clone())).is_some_and(|it| it.varies())).collect();
        varying.extend(new);
    }
    let mut parts = Vec::new();
    for files in varying.into_iter().map(Files::at) {
        // `adjust` would take a folder's whole content with it, in every case.
        let outputs = all.iter().filter(|series| is_the_rest(series)).flat_map(Series::outputs);
        if outputs.flat_map(Output::listing).any(|(name, entry)| files.names(name) && entry.file().is_none())
        {
            continue;
        }
        for series in all.iter_mut().filter(|series| is_the_rest(series)) {
            parts.extend(part(series, &files));
            *series =
                changed(series, |name, entry| (!files.names(name)).then(|| (name.to_owned(), entry.clone())));
        }
    }
    parts
}

/// The series has one lineup.
pub(super) fn apart(series: &Series) -> Vec<Series> {
    let mut by_name: BTreeMap<&Path, Vec<Output>> = BTreeMap::new();
    for (name, entry) in
        series.outputs().flat_map(Output::listing).filter(|(_, entry)| entry.file().is_some())
    {
        by_name.entry(name).or_default().push(Output::Files(vec![(name.to_owned(), entry.clone())]));
    }
    by_name.retain(|_, lineup| lineup.len() == series.outputs().count());
    let rest = changed(series, |name, entry| {
        (!by_name.contains_key(name)).then(|| (name.to_owned(), entry.clone()))
    });
    let alone = |lineup| Series {
        case: series.case.clone(),
        comparator: series.comparator.clone(),
        lineups: vec![lineup],
    };
    by_name.into_values().map(alone).chain([rest]).collect()
}

/// `None` unless the first run has such a file.
fn part(series: &Series, files: &Files) -> Option<Series> {
    let part = changed(series, |name, entry| files.names(name).then(|| (name.to_owned(), entry.clone())));
    let target = series.comparator.target.part(Source::Path { prefix: "fs", files: files.clone() });
    let is_present = part.outputs().next().is_some_and(|first| !first.is_empty());
    is_present.then(|| Series { comparator: Comparator { target, ..part.comparator }, ..part })
}

/// Each regular file of the first run, with a `*` for each part of its name that some run lacks.
fn globs(series: &Series) -> BTreeSet<PathBuf> {
    let names: Vec<Vec<&str>> = series
        .outputs()
        .map(|output| {
            output.listing().iter().filter_map(|(name, entry)| entry.file().and(name.to_str())).collect()
        })
        .collect();
    let words: Vec<BTreeSet<&str>> =
        names.iter().map(|names| names.iter().flat_map(|name| tokens::split(name)).collect()).collect();
    let plain = names.first().into_iter().flatten().filter(|name| {
        !name.contains(['*', '?', '[', ']', '{', '}', '\\', '$'])
            && name.trim() == **name
            && series.comparator.replacements.show(name.as_bytes()) == **name
    });
    let globs = plain.map(|name| {
        let parts = tokens::split(name).into_iter();
        let mut parts: Vec<_> =
            parts.map(|it| if words.iter().all(|run| run.contains(it)) { it } else { "*" }).collect();
        parts.dedup_by(|left, right| *left == "*" && *right == "*");
        PathBuf::from(parts.concat())
    });
    let globs: BTreeSet<_> = globs.collect();
    let of_its_kind = |glob: &Path| Some(glob.with_file_name("*").with_extension(glob.extension()?));
    let mut siblings: HashMap<_, usize> = HashMap::new();
    globs
        .iter()
        .filter_map(|glob| of_its_kind(glob))
        .for_each(|kind| *siblings.entry(kind).or_default() += 1);
    globs
        .into_iter()
        .map(|glob| of_its_kind(&glob).filter(|kind| siblings[kind] >= MANY_SIBLINGS).unwrap_or(glob))
        .collect()
}

fn changed(series: &Series, change: impl Fn(&Path, &Entry) -> Option<(PathBuf, Entry)>) -> Series {
    let output = |output: &Output| {
        Output::Files(output.listing().into_iter().filter_map(|(name, entry)| change(name, entry)).collect())
    };
    Series {
        case: series.case.clone(),
        comparator: series.comparator.clone(),
        lineups: series.lineups.iter().map(|lineup| lineup.iter().map(output).collect()).collect(),
    }
}
