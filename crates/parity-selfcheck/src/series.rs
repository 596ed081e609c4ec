//! Reads the outputs of each target out of several captures.

use std::fs;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::noise::Series;
use crate::{Lens, Output};
use parity_diff::{Entry, Format, Input, Listing};
use parity_model::scenario::{Source, Target};

use parity_evaluate::CaseContext;
use parity_evaluate::OtherFiles;
use parity_evaluate::capture::Capture;

pub fn lens(context: &CaseContext<'_>, target: &Target) -> Lens {
    let replacements = match target.format {
        Format::Bytes => context.secrets,
        _ => context.replacements,
    };
    Lens {
        target: target.clone(),
        replacements: replacements.clone(),
        program_names: context.program_names.to_vec(),
        identifiers: Default::default(),
    }
}

/// `captures` are all legacy's. The series holds the paths of their files, and not the content.
pub fn of(context: &CaseContext<'_>, lens: Lens, captures: &[&Capture]) -> Series {
    let runs = runs(context, &lens.target);
    of_runs(context, lens, captures, runs)
}

/// Those in which the target reads something of their own.
pub(super) fn runs(context: &CaseContext<'_>, target: &Target) -> Range<usize> {
    0..if target.source.is_of_a_run() { context.case.runs.len() } else { 1 }
}

pub(super) fn of_runs(
    context: &CaseContext<'_>,
    lens: Lens,
    captures: &[&Capture],
    runs: Range<usize>,
) -> Series {
    let source = &lens.target.source;
    let files = |listing: Listing<'_>| {
        Output::Files(listing.into_iter().map(|(name, entry)| (name.to_owned(), entry.clone())).collect())
    };
    let output = |capture: &Capture, run: usize| match source {
        Source::ExitCode => {
            Output::Bytes(capture.runs.get(run).map(|ran| ran.ending.to_string()).unwrap_or_default().into())
        }
        Source::Path { files: named, .. } => files(capture.produced(run).named(named)),
        _ => match capture.produced(run).artifact(source).as_ref().map(|artifact| artifact.input()) {
            Some(Input::File(path)) => Output::Spilled(path.to_owned()),
            Some(Input::Bytes(bytes)) => Output::Bytes(bytes.to_vec()),
            None => Output::Bytes(Vec::new()),
        },
    };
    let lineups = runs.map(|run| match source {
        Source::OtherFiles => {
            let others = OtherFiles::of(context.case, captures);
            captures.iter().map(|capture| files(others.listing(capture))).collect()
        }
        _ => captures.iter().map(|capture| output(capture, run)).collect::<Vec<_>>(),
    });
    let lineups = lineups.filter(|lineup| !lineup.iter().all(Output::is_empty)).collect();
    Series { case: context.case.id.clone(), lineups, lens }
}

/// Moves its files to paths that `fresh` gives, where they outlive the sandboxes.
pub fn preserve(series: &mut Series, fresh: impl Fn() -> PathBuf) -> io::Result<()> {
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
