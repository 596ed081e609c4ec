//! Applies the command line's filters, and deals the cases to shards. A filter that selects nothing is refused.

use std::collections::HashSet;

use globset::Glob;
use parity_files::{Diagnostic, nearest, suggest};

use super::{Layer, Project, Request};
use crate::scenario::Case;

pub(super) fn apply(
    project: &mut Project,
    request: &Request,
    files: Option<&HashSet<String>>,
) -> Result<(), Diagnostic> {
    let names: Vec<_> = project.layers.iter().map(|layer| layer.name.as_str()).collect();
    if let Some(unknown) = request.layers.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(
            Diagnostic::new(format!("there is no layer named `{unknown}`")).help(suggest(unknown, &names))
        );
    }
    let filters: Vec<_> = request
        .cases
        .iter()
        .map(|pattern| CaseFilter::new(pattern, project.cases().map(|case| &*case.id)))
        .collect();
    for layer in &mut project.layers {
        let is_named = request.layers.is_empty() || request.layers.contains(&layer.name);
        project.selection.filtered_out.extend(take_out(layer, |case| {
            !is_named
                || files.is_some_and(|files| !files.contains(&case.source.file))
                || request.rerun.as_ref().is_some_and(|rerun| !rerun.cases.contains(&case.id))
                || !(filters.is_empty() || filters.iter().any(|filter| filter.selects(&case.names())))
        }));
        let needs_steps = request.purpose.stored_side().is_none()
            && request.rerun.as_ref().is_none_or(|rerun| rerun.layers.contains(&layer.name));
        layer.unselected |= !is_named || (layer.tiers.is_empty() && !needs_steps);
    }
    if let Some(idle) =
        filters.iter().find(|filter| !project.cases().any(|case| filter.selects(&case.names())))
    {
        let everything = project.all_cases().flat_map(|case| [case.id.as_str(), &case.name]);
        return Err(idle.selects_nothing(everything));
    }
    if files.is_some() && project.cases().next().is_none() {
        return Err(Diagnostic::new("the named scenarios are in none of the chosen layers")
            .help("leave out `--layer`"));
    }
    if request.rerun.is_some() && project.layers.iter().all(|layer| layer.unselected) {
        return Err(Diagnostic::new("nothing that failed in the last run is left to run")
            .help("leave out `--failed`"));
    }
    project.selection.filtered =
        !request.layers.is_empty() || !filters.is_empty() || files.is_some() || request.rerun.is_some();
    project.selection.shard = request.shard;
    if let Some(shard) = request.shard {
        let mut turns = (1..=shard.count).cycle();
        for layer in &mut project.layers {
            project.selection.of_other_shards.extend(take_out(layer, |_| turns.next() != Some(shard.index)));
        }
    }
    Ok(())
}

fn take_out(layer: &mut Layer, mut is_out: impl FnMut(&Case) -> bool) -> Vec<Case> {
    let mut taken = Vec::new();
    for tier in &mut layer.tiers {
        taken.extend(tier.cases.extract_if(.., |case| is_out(case)));
    }
    layer.tiers.retain(|tier| !tier.cases.is_empty());
    layer.unselected |= layer.tiers.is_empty() && layer.steps.is_empty();
    taken
}

/// One `--case`.
pub struct CaseFilter<'a> {
    pattern: &'a str,
    /// `None` when the pattern is a case's very id, which then selects that case alone.
    glob: Option<globset::GlobMatcher>,
}

impl<'a> CaseFilter<'a> {
    pub fn new<'b>(pattern: &'a str, mut ids: impl Iterator<Item = &'b str>) -> Self {
        let is_id = ids.any(|id| id == pattern);
        Self {
            pattern,
            glob: if is_id { None } else { Glob::new(pattern).ok().map(|glob| glob.compile_matcher()) },
        }
    }

    /// `names` are all that one case is called.
    pub fn selects(&self, names: &[String]) -> bool {
        names
            .iter()
            .any(|name| name == self.pattern || self.glob.as_ref().is_some_and(|glob| glob.is_match(name)))
    }

    pub fn selects_nothing<'b>(&self, known: impl Iterator<Item = &'b str>) -> Diagnostic {
        let help = match nearest(self.pattern, known) {
            Some(near) if near != self.pattern => format!("did you mean `{near}`?"),
            _ => "give a case's name or id, or a glob such as `tier1/*`, within the chosen layers and files"
                .to_owned(),
        };
        Diagnostic::new(format!("`--case {}` selects no case", self.pattern)).help(help)
    }
}
