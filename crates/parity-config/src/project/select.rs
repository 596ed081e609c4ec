//! Applies the command line's filters, and deals the cases to shards. A filter that selects nothing is refused.

use std::collections::HashSet;

use globset::Glob;
use parity_files::{Diagnostic, nearest, suggest};

use super::{Layer, Project, Purpose, Request};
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
    let is_chosen = |case: &Case| {
        files.is_none_or(|files| files.contains(&case.source.file))
            && (filters.is_empty() || filters.iter().any(|filter| filter.selects(&case.names())))
    };
    choose_seeds(&mut project.layers, request, files.is_some() || !filters.is_empty(), is_chosen);
    for layer in &mut project.layers {
        let is_named = request.layers.is_empty() || request.layers.contains(&layer.name);
        project.selection.filtered_out.extend(take_out(layer, |case| {
            !is_named
                || !is_chosen(case)
                || request.rerun.as_ref().is_some_and(|rerun| !rerun.cases.contains(&case.id))
        }));
        let needs_steps = match request.purpose {
            Purpose::Compare | Purpose::CompareLive => {
                request.rerun.as_ref().is_none_or(|rerun| rerun.layers.contains(&layer.name))
            }
            Purpose::Explore(_) => layer.explores(),
            _ => false,
        };
        layer.unselected |= !is_named || (layer.tiers.is_empty() && !needs_steps);
    }
    let selected = || project.cases().chain(project.layers.iter().flat_map(|layer| &layer.seeds));
    if let Some(idle) = filters.iter().find(|filter| !selected().any(|case| filter.selects(&case.names()))) {
        let everything = project.all_cases().flat_map(|case| [case.id.as_str(), &case.name]);
        return Err(idle.selects_nothing(everything));
    }
    if files.is_some() && selected().next().is_none() {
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
    if let Purpose::Explore(_) = request.purpose {
        project.selection.filtered = true;
        for layer in &mut project.layers {
            project.selection.filtered_out.extend(take_out(layer, |_| true));
        }
    }
    Ok(())
}

/// Gives each search that is to run its cases. `parity explore` runs a search of its own, and none of the config's.
fn choose_seeds(
    layers: &mut Vec<Layer>,
    request: &Request,
    is_narrowed: bool,
    is_chosen: impl Fn(&Case) -> bool,
) {
    if let Purpose::Explore(settings) = request.purpose {
        layers.iter_mut().for_each(|layer| layer.explore = None);
        layers.push(Layer { name: "explore".to_owned(), explore: Some(settings), ..Layer::default() });
    }
    let searches = |layer: &Layer| match request.purpose {
        Purpose::Explore(_) => true,
        // Who names some cases wants a quick answer about those.
        Purpose::Compare | Purpose::CompareLive => match &request.rerun {
            _ if !request.layers.is_empty() => request.layers.contains(&layer.name),
            Some(rerun) => rerun.layers.contains(&layer.name),
            None => !is_narrowed,
        },
        _ => false,
    };
    for index in (0..layers.len())
        .filter(|at| layers[*at].explore.is_some() && searches(&layers[*at]))
        .collect::<Vec<_>>()
    {
        let seeds = layers.iter().flat_map(|layer| {
            layer.cases().filter(|case| is_chosen(case)).map(|case| {
                let mut seed = case.clone();
                seed.conditions.needs.extend(layer.conditions.needs.iter().cloned());
                seed.conditions.skips.extend(layer.conditions.skips.iter().cloned());
                seed
            })
        });
        let (first, step) = request.shard.map_or((0, 1), |shard| (shard.index - 1, shard.count));
        layers[index].seeds = seeds.skip(first).step_by(step).collect();
    }
}

fn take_out(layer: &mut Layer, mut is_out: impl FnMut(&Case) -> bool) -> Vec<Case> {
    let mut taken = Vec::new();
    for tier in &mut layer.tiers {
        taken.extend(tier.cases.extract_if(.., |case| is_out(case)));
    }
    layer.tiers.retain(|tier| !tier.cases.is_empty());
    layer.unselected |= layer.steps.is_empty() && !layer.needs_sides();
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
