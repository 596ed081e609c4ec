//! Says which program is legacy, and which the candidate.

use parity_files::Diagnostic;
use parity_report::Which;

use super::package::{self, Package};
use super::side::{DetectedSide, nothing_for};

pub(super) struct Pair {
    pub(super) sides: [DetectedSide; 2],
    pub(super) artifacts: [Option<String>; 2],
    /// What was guessed, and what is left to do.
    pub(super) notes: Vec<String>,
}

impl Pair {
    /// `given` are the values of `--legacy` and `--candidate`.
    pub(super) fn choose(given: [Option<String>; 2]) -> Result<Self, Diagnostic> {
        let [legacy, candidate] =
            Which::BOTH.map(|which| given[which].as_deref().map(|it| DetectedSide::given(it, which)));
        let (mut legacy, mut candidate) = (legacy.transpose()?, candidate.transpose()?);
        let mut found: Vec<_> = package::discover()?.into_iter().filter_map(DetectedSide::of).collect();
        found.sort_by_key(DetectedSide::newness);
        for side in [&mut legacy, &mut candidate].into_iter().flatten() {
            side.claim(&mut found);
        }
        let candidate = candidate.or_else(|| found.pop()).ok_or_else(|| nothing_for(Which::Candidate))?;
        let mut notes = Vec::new();
        let legacy = match legacy {
            Some(legacy) => legacy,
            None if !found.is_empty() => found.remove(0),
            None if candidate.package.is_none() => return Err(nothing_for(Which::Legacy)),
            None => candidate.earlier_self(&mut notes),
        };
        let candidate = match (&candidate.package, &legacy.package) {
            (Some(own), Some(old)) => {
                own.without(old)?.and_then(DetectedSide::of).ok_or_else(|| nothing_for(Which::Candidate))?
            }
            _ => candidate,
        };
        let packages = [&legacy, &candidate].into_iter().filter_map(|side| side.package.as_ref());
        notes.extend(packages.flat_map(|package| package.recipe.notes.clone()));
        notes.dedup();
        if given.iter().any(Option::is_none) {
            notes.extend(found.iter().map(|side| {
                format!("left out {side}; use `--legacy` and `--candidate` to choose the sides yourself")
            }));
        }
        for (which, side) in Which::BOTH.into_iter().zip([&legacy, &candidate]) {
            if side.package.is_none() && side.program.command.starts_with('.') {
                notes.push(format!("if {} must be built first, give it a `build`", which.key()));
            }
        }
        let artifacts = super::artifact::choose(&legacy, &candidate);
        if artifacts[Which::Candidate].is_none() {
            notes
                .push("give the candidate an `artifact`: the file or folder that holds all of it".to_owned());
        }
        Ok(Self { sides: [legacy, candidate], artifacts, notes })
    }

    pub(super) fn packages(&self) -> Vec<&Package> {
        self.sides.iter().filter_map(|side| side.package.as_ref()).collect()
    }

    pub(super) fn needs_history(&self) -> bool {
        self.sides[Which::Legacy].commit.is_some()
    }
}
