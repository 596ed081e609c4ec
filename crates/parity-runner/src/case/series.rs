//! Hands captures to `parity-selfcheck`, target by target.

use std::fs;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use parity_diff::{Entry, Format, Input, Listing};
use parity_model::scenario::{Source, Target};
use parity_selfcheck::noise::Series;
use parity_selfcheck::{Lens, Output};

use super::other_files::OtherFiles;
use crate::capture::Capture;
use crate::turn::Turn;

pub(super) fn lens(turn: &Turn<'_>, target: &Target, program_names: &[parity_diff::rule::Rewrite]) -> Lens {
    let replacements = match target.format {
        Format::Bytes => turn.stage.context.scrubber.replacements(),
        _ => &turn.replacements,
    };
    Lens {
        target: target.clone(),
        replacements: replacements.clone(),
        program_names: program_names.to_vec(),
        identifiers: Default::default(),
    }
}

/// `captures` are all legacy's. The series holds the paths of their files, and not the content.
pub(super) fn of(turn: &Turn<'_>, lens: Lens, captures: &[&Capture]) -> Series {
    let runs = runs(turn, &lens.target);
    of_runs(turn, lens, captures, runs)
}

/// Those in which the target reads something of their own.
pub(super) fn runs(turn: &Turn<'_>, target: &Target) -> Range<usize> {
    0..if target.source.is_of_a_run() { turn.case.runs.len() } else { 1 }
}

pub(super) fn of_runs(turn: &Turn<'_>, lens: Lens, captures: &[&Capture], runs: Range<usize>) -> Series {
    let source = &lens.target.source;
    let files = |listing: Listing<'_>| {
        Output::Files(listing.into_iter().map(|(name, entry)| (name.to_owned(), entry.clone())).collect())
    };
    let output = |capture: &Capture, run: usize| match source {
        Source::ExitCode => Output::Bytes(
            capture.runs.get(run).map(|ran| ran.finished.ending.to_string()).unwrap_or_default().into(),
        ),
        Source::Path { files: named, .. } => files(capture.produced(run).named(named)),
        _ => match capture.produced(run).artifact(source).as_ref().map(|artifact| artifact.input()) {
            Some(Input::File(path)) => Output::Spilled(path.to_owned()),
            Some(Input::Bytes(bytes)) => Output::Bytes(bytes.to_vec()),
            None => Output::Bytes(Vec::new()),
        },
    };
    let lineups = runs.map(|run| match source {
        Source::OtherFiles => {
            let others = OtherFiles::of(turn.case, captures);
            captures.iter().map(|capture| files(others.listing(capture))).collect()
        }
        _ => captures.iter().map(|capture| output(capture, run)).collect::<Vec<_>>(),
    });
    let lineups = lineups.filter(|lineup| !lineup.iter().all(Output::is_empty)).collect();
    Series { case: turn.case.id.clone(), lineups, lens }
}

/// Moves its files to paths that `fresh` gives, where they outlive the sandboxes.
pub(super) fn preserve(series: &mut Series, fresh: impl Fn() -> PathBuf) -> io::Result<()> {
    let keep = |path: &mut PathBuf| {
        let (old, new): (&Path, _) = (path, fresh());
        fs::hard_link(old, &new).or_else(|_| fs::copy(old, &new).map(drop)).map(|()| *path = new)
    };
    series.lineups.iter_mut().flatten().try_for_each(|output| match output {
        Output::Bytes(_) => Ok(()),
        Output::Spilled(path) => keep(path),
        Output::Files(files) => files.iter_mut().try_for_each(|(_, entry)| match entry {
            Entry::File { location, .. } => keep(location),
            _ => Ok(()),
        }),
    })
}
