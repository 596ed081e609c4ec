//! Applies the command line's filters. A filter that selects nothing is refused.

use std::collections::HashSet;

use globset::Glob;

use super::{Project, Request};
use crate::scenario::Case;
use crate::{Diagnostic, nearest, suggest};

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
    let filters: Vec<_> = request.cases.iter().map(|pattern| CaseFilter::new(pattern, project)).collect();
    for layer in &mut project.layers {
        layer.unselected = !request.layers.is_empty() && !request.layers.contains(&layer.name);
        for tier in &mut layer.tiers {
            let is_tier_selected = !layer.unselected && files.is_none_or(|files| files.contains(&tier.file));
            let is_selected = |case: &Case| {
                is_tier_selected && (filters.is_empty() || filters.iter().any(|f| f.selects(case)))
            };
            project.unselected.extend(tier.cases.extract_if(.., |case| !is_selected(case)));
        }
        layer.tiers.retain(|tier| !tier.cases.is_empty());
        layer.unselected |= layer.tiers.is_empty() && layer.steps.is_empty();
    }
    if let Some(idle) = filters.iter().find(|filter| !project.cases().any(|case| filter.selects(case))) {
        let everything =
            project.cases().chain(&project.unselected).flat_map(|case| [case.id.as_str(), &case.name]);
        let help = match nearest(idle.pattern, everything) {
            Some(near) if near != idle.pattern => format!("did you mean `{near}`?"),
            _ => "give a case's name or id, or a glob such as `tier1/*`, within the chosen layers and files"
                .to_owned(),
        };
        return Err(Diagnostic::new(format!("`--case {}` selects no case", idle.pattern)).help(help));
    }
    if files.is_some() && project.cases().next().is_none() {
        return Err(Diagnostic::new("the named scenarios are in none of the chosen layers")
            .help("leave out `--layer`"));
    }
    project.partial = !request.layers.is_empty() || !filters.is_empty() || files.is_some();
    Ok(())
}

struct CaseFilter<'a> {
    pattern: &'a str,
    /// `None` when the pattern is a case's very id, which then selects that case alone.
    glob: Option<globset::GlobMatcher>,
}

impl<'a> CaseFilter<'a> {
    fn new(pattern: &'a str, project: &Project) -> Self {
        let is_id = project.cases().any(|case| case.id == pattern);
        Self { pattern, glob: Glob::new(pattern).ok().filter(|_| !is_id).map(|glob| glob.compile_matcher()) }
    }

    fn selects(&self, case: &Case) -> bool {
        [&case.id, &case.name]
            .into_iter()
            .any(|name| name == self.pattern || self.glob.as_ref().is_some_and(|glob| glob.is_match(name)))
    }
}
