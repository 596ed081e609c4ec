//! Sorts what the two sides of a sample did into what is compared, and what nobody watched.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use parity_config::scenario::{Case, Placed, PlacedItem, Source};
use parity_diff::{Attributes, Tree};
use parity_evaluate::capture::{Capture, Change};

use super::places::under;
use super::sample::Job;
use super::watch::Watch;
use crate::samples::kept::TEMPORARY;

/// The sandbox's `tmp/` stands for the caller's own folder of that name, so scratch files go further in.
fn scratch() -> PathBuf {
    Path::new(TEMPORARY).join(".own")
}

pub(super) fn move_scratch(case: &mut Case) {
    case.files.push(Placed { path: scratch(), item: PlacedItem::Folder });
    let folder = under("${SANDBOX_ROOT}", &scratch());
    for side in &mut case.runs[0].sides {
        side.env.extend(["TMPDIR", "TMP", "TEMP"].map(|name| (name.to_owned(), folder.clone())));
    }
}

/// Of the serving side's files, as a sandbox has them.
pub(super) fn forget_unknown_attributes(job: &Job, files: &mut Tree) {
    let known: HashSet<_> = job.inputs.iter().chain(&job.written).map(|file| file.name.as_path()).collect();
    let overwritten: HashSet<_> = job.overwritten.iter().map(PathBuf::as_path).collect();
    for (name, entry) in files.iter_mut() {
        let Some(attributes) = entry.attributes_mut() else { continue };
        attributes.owner = None;
        if !known.contains(name) {
            *attributes = Attributes::default();
        } else if overwritten.contains(name) {
            (attributes.mode, attributes.extended) = (None, None);
        }
    }
}

/// A capture leaves `tmp/` out of its changes, and cannot say which files there are as they were.
pub(super) fn include_tmp(capture: &mut Capture) {
    let (tmp, scratch) = (Path::new(TEMPORARY), scratch());
    let names = capture.files.after.under(tmp).map(|(name, _)| name);
    let names = names.filter(|name| *name != tmp && !name.starts_with(&scratch));
    capture.files.changes.extend(names.map(|name| (name.to_owned(), Change::Changed)));
}

/// Takes the undeclared files out of the shadowing side's changes, since what the serving side did to them is
/// unknown. Returns all that the comparison is therefore blind to.
pub(super) fn set_unwatched_aside(
    case: &Case,
    job: &Job,
    watch: &Watch,
    capture: &mut Capture,
) -> Vec<String> {
    let changes = std::mem::take(&mut capture.files.changes).into_iter();
    let (watched, others) = changes.partition(|(name, _)| watch.covers(name, &job.places));
    capture.files.changes = watched;
    let is_file = |name: &&PathBuf| capture.files.after.get(name).is_some_and(|entry| entry.file().is_some());
    let is_wanted = |name: &&PathBuf| {
        case.sources()
            .any(|it| *it == Source::OtherFiles || it.files().is_some_and(|files| files.names(name)))
    };
    let files = others.keys().filter(is_file).chain(&job.removed_outputs).filter(is_wanted);
    let refused = capture.last().refused_writes.iter().flatten().chain(capture.last().refused()).cloned();
    files.map(|name| name.to_string_lossy().into_owned()).chain(refused).collect()
}
