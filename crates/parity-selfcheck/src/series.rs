//! Reads the outputs of each target out of several captures.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fs, io};

use parity_config::scenario::{Source, Target};
use parity_diff::{Entry, Format, Input, Listing};
use parity_evaluate::capture::Capture;
use parity_evaluate::{CaseContext, OtherFiles};

use crate::noise::Series;
use crate::{Comparator, Output};

pub fn comparator(context: &CaseContext<'_>, target: &Target) -> Comparator {
    let replacements = match target.format {
        Format::Bytes => context.secrets,
        _ => context.replacements,
    };
    Comparator {
        target: target.clone(),
        replacements: replacements.clone(),
        program_names: context.program_names.to_vec(),
        converter: context.converter.cloned(),
        identifiers: Default::default(),
    }
}

/// `captures` are all legacy's. The series holds the paths of their files, and not the content.
pub fn of(context: &CaseContext<'_>, comparator: Comparator, captures: &[&Capture]) -> Series {
    let runs = runs(context, &comparator.target);
    of_runs(context, comparator, captures, runs)
}

/// Those in which the target reads something of their own.
pub(super) fn runs(context: &CaseContext<'_>, target: &Target) -> Range<usize> {
    0..if target.source.is_of_a_run() { context.case.runs.len() } else { 1 }
}

pub(super) fn of_runs(
    context: &CaseContext<'_>,
    comparator: Comparator,
    captures: &[&Capture],
    runs: Range<usize>,
) -> Series {
    let source = &comparator.target.source;
    let files = |listing: Listing<'_>| {
        Output::Files(listing.into_iter().map(|(name, entry)| (name.to_owned(), entry.clone())).collect())
    };
    let output = |capture: &Capture, run: usize| match source {
        Source::ExitCode => Output::Bytes(
            capture.runs.get(run).map(|run_result| run_result.ending.to_string()).unwrap_or_default().into(),
        ),
        Source::Path { files: named, .. } => files(capture.produced(run).named(named)),
        _ => match capture.produced(run).artifact(source).as_ref().map(|artifact| artifact.input()) {
            Some(Input::File(path)) => Output::Spilled(path.to_owned()),
            Some(Input::Bytes(bytes)) => Output::Bytes(bytes.to_vec()),
            None => Output::Bytes(Vec::new()),
        },
    };
    let lineups = runs.filter(|run| context.case.runs[*run].compares(source)).map(|run| match source {
        Source::OtherFiles => {
            let others = OtherFiles::of(context.case, captures);
            captures.iter().map(|capture| files(others.listing(capture))).collect()
        }
        _ => captures.iter().map(|capture| output(capture, run)).collect::<Vec<_>>(),
    });
    let lineups = lineups.filter(|lineup| !lineup.iter().all(Output::is_empty)).collect();
    Series { case: context.case.id.clone(), lineups, comparator }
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
