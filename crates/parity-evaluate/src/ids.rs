//! Hands the targets of a case to the check that an identifier is the same one wherever it stands.

use parity_config::scenario::{Case, Source, Target};
use parity_diff::{CompareOptions, Content, Correspondence, Input, Part};

use super::other_files::OtherFiles;
use crate::capture::Capture;

/// A target, the run in which it is read, and the terms on which it is compared.
pub(super) type Reading<'a> = (&'a Target, usize, CompareOptions<'a>);

/// Its parts are numbered as `readings` are.
pub(super) fn correspond(
    case: &Case,
    readings: &[Reading<'_>],
    sides: [&Capture; 2],
) -> Result<Correspondence, String> {
    if !readings.iter().any(|(target, ..)| target.holds_ids()) {
        return Ok(Correspondence::default());
    }
    let artifacts = readings
        .iter()
        .map(|(target, run, _)| sides.map(|side| side.produced(*run).artifact(&target.source)));
    let artifacts: Vec<_> = artifacts.collect();
    let parts = readings.iter().zip(&artifacts).map(|((target, _, options), artifacts)| {
        let files = |files| if target.merges { Content::Merged(files) } else { Content::Files(files) };
        let sides = match &target.source {
            _ if !target.holds_ids() => [(); 2].map(|()| Content::Files(Vec::new())),
            Source::Path { files: named, .. } => sides.map(|side| files(side.produced(0).named(named))),
            Source::OtherFiles => {
                let others = OtherFiles::of(case, &sides);
                sides.map(|side| files(others.listing(side)))
            }
            _ => artifacts
                .each_ref()
                .map(|it| Content::Single(it.as_ref().map_or(Input::Bytes(&[]), |it| it.input()))),
        };
        Part {
            sides,
            format_of: &|_| None,
            options: *options,
            names: target.rules.iter().map(|written| written.ids.as_deref()).collect(),
        }
    });
    Correspondence::of(&parts.collect::<Vec<_>>()).map_err(|error| format!("the case's identifiers: {error}"))
}
