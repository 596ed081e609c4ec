//! Applies the command line's filters, and deals the cases to shards. A filter that selects nothing is refused.

use std::collections::HashSet;

use globset::Glob;
use parity_files::{Diagnostic, nearest, suggest};

use super::{Layer, Project, Purpose, Request};
use crate::coverage::CoverageSettings;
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
    let is_narrowed = files.is_some() || !filters.is_empty();
    choose_seeds(&mut project.layers, request, is_narrowed, is_chosen);
    choose_measured(&mut project.layers, request, is_narrowed, is_chosen)?;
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
            Purpose::Coverage => layer.measures(),
            _ => false,
        };
        layer.unselected |= !is_named || (layer.tiers.is_empty() && !needs_steps);
    }
    let selected = || {
        project
            .cases()
            .chain(project.layers.iter().flat_map(|layer| layer.seeds.iter().chain(&layer.measured)))
    };
    if let Some(idle) = filters.iter().find(|filter| !selected().any(|case| filter.selects(&case.names()))) {
        let everything = project.all_cases().flat_map(|case| [case.id.as_str(), &case.name]);
        return Err(idle.selects_nothing(everything));
    }
    if files.is_some() && selected().next().is_none() {
        return Err(Diagnostic::new("the named scenario files are in none of the selected layers")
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
    if let Purpose::Explore(_) | Purpose::Coverage = request.purpose {
        project.selection.filtered = true;
        for layer in &mut project.layers {
            project.selection.filtered_out.extend(take_out(layer, |_| true));
        }
    }
    if request.purpose == Purpose::Coverage {
        project.layers.retain(Layer::measures);
        project.layers.iter_mut().for_each(|layer| layer.unselected = false);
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
    let searches = |layer: &Layer| {
        matches!(request.purpose, Purpose::Explore(_)) || is_part_of_the_run(layer, request, is_narrowed)
    };
    for index in 0..layers.len() {
        if layers[index].explore.is_some() && searches(&layers[index]) {
            layers[index].seeds = copy_cases(layers, request, |_, case| is_chosen(case));
        }
    }
}

/// The same for each layer's `coverage`. `parity coverage` has a layer of its own, with the config's highest minimum.
fn choose_measured(
    layers: &mut Vec<Layer>,
    request: &Request,
    is_narrowed: bool,
    is_chosen: impl Fn(&Case) -> bool,
) -> Result<(), Diagnostic> {
    // What only legacy does in a case is compared with nothing.
    let counts = |case: &Case| case.is_two_sided() && is_chosen(case);
    if request.purpose == Purpose::Coverage {
        let is_named = |layer: &Layer| request.layers.is_empty() || request.layers.contains(&layer.name);
        let measured = copy_cases(layers, request, |layer, case| is_named(layer) && counts(case));
        if measured.is_empty() {
            return Err(Diagnostic::new(
                "none of the selected cases runs on both sides, so there is nothing to measure",
            )
            .help("add such a case, or leave out `--case` and `--layer`"));
        }
        let min = layers.iter().filter_map(|layer| layer.coverage?.min).reduce(f64::max);
        let coverage = Some(CoverageSettings { min });
        layers.push(Layer { name: "coverage".to_owned(), coverage, measured, ..Layer::default() });
    }
    for index in 0..layers.len() {
        if layers[index].coverage.is_some() && is_part_of_the_run(&layers[index], request, is_narrowed) {
            layers[index].measured = copy_cases(layers, request, |_, case| counts(case));
        }
    }
    Ok(())
}

/// For a layer that works on the other layers' cases. Who names some cases wants a quick answer about those.
fn is_part_of_the_run(layer: &Layer, request: &Request, is_narrowed: bool) -> bool {
    matches!(request.purpose, Purpose::Compare | Purpose::CompareLive)
        && match &request.rerun {
            _ if !request.layers.is_empty() => request.layers.contains(&layer.name),
            Some(rerun) => rerun.layers.contains(&layer.name),
            None => !is_narrowed,
        }
}

/// This shard's share of them, each with the conditions of its layer.
fn copy_cases(layers: &[Layer], request: &Request, is_wanted: impl Fn(&Layer, &Case) -> bool) -> Vec<Case> {
    let all = layers.iter().flat_map(|layer| layer.cases().map(move |case| (layer, case)));
    let (first, step) = request.shard.map_or((0, 1), |shard| (shard.index - 1, shard.count));
    let own = all.filter(|(layer, case)| is_wanted(layer, case)).skip(first).step_by(step);
    own.map(|(layer, case)| {
        let mut copy = case.clone();
        copy.conditions.needs.extend(layer.conditions.needs.iter().cloned());
        copy.conditions.skips.extend(layer.conditions.skips.iter().cloned());
        copy
    })
    .collect()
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
