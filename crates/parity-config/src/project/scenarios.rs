//! Finds and reads the scenario files of each layer, and those that the command line names.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use parity_files::{Diagnostic, paths};

use super::load::Loader;
use super::{Layer, Request};
use crate::config::LayerConfig;
use crate::scenario::{self, CaseSettings, ScenarioFile, Tier};

const DEFAULT_SCENARIOS: &str = "scenarios";
const DEFAULT_LAYER: &str = "parity";

impl Loader<'_> {
    pub(super) fn layer(&mut self, config: &LayerConfig, defaults: &CaseSettings) -> Layer {
        let mut tiers = Vec::new();
        for (pattern, position) in &config.scenarios {
            match scenario::discover(&self.place.root, pattern)
                .and_then(|found| self.tiers(pattern, found, defaults))
            {
                Ok(found) => tiers.extend(found),
                Err(error) => self.refuse_config(error.at(*position)),
            }
        }
        Layer {
            name: config.name.clone(),
            property: config.property.clone(),
            steps: config.steps.clone(),
            files: tiers.iter().map(|tier| tier.file.clone()).collect(),
            tiers,
            explore: config.explore,
            seeds: Vec::new(),
            coverage: config.coverage,
            measured: Vec::new(),
            conditions: config.conditions.clone(),
            line: Some(config.line),
            unselected: false,
        }
    }

    /// Reads the scenarios that the command line names, and returns the names of their files.
    /// Those that no layer has join the last layer with scenarios.
    pub(super) fn named_scenarios(
        &mut self,
        request: &Request,
        defaults: &CaseSettings,
        layers: &mut Vec<Layer>,
    ) -> Option<HashSet<String>> {
        let fallback = [PathBuf::from(DEFAULT_SCENARIOS)];
        let named = if request.scenarios.is_empty() && self.place.config.is_none() {
            &fallback
        } else {
            &request.scenarios[..]
        };
        let mut files = HashSet::new();
        let mut added = Vec::new();
        for path in named {
            let pattern = path.to_string_lossy();
            let tiers = scenario::discover(&self.place.working_folder, &pattern).and_then(|found| {
                let (known, new): (Vec<_>, Vec<_>) =
                    found.into_iter().partition(|file| self.name_if_seen(&file.path).is_some());
                files.extend(known.iter().filter_map(|file| self.name_if_seen(&file.path)));
                match self.tiers(&pattern, new, defaults) {
                    Err(_) if !known.is_empty() => Ok(Vec::new()),
                    tiers => tiers,
                }
            });
            match tiers {
                Ok(tiers) => added.extend(tiers),
                Err(error) => self.errors.push(error),
            }
        }
        files.extend(added.iter().map(|tier| tier.file.clone()));
        added.sort_by(|left, right| paths::natural_order(Path::new(&left.file), Path::new(&right.file)));
        match layers.iter_mut().rfind(|layer| !layer.tiers.is_empty() || layer.name == DEFAULT_LAYER) {
            Some(layer) => layer.tiers.extend(added),
            None if added.is_empty() => {}
            None => layers.push(Layer { name: DEFAULT_LAYER.to_owned(), tiers: added, ..Layer::default() }),
        }
        (!named.is_empty()).then_some(files)
    }

    fn name_if_seen(&self, path: &Path) -> Option<String> {
        self.seen.get(&path.canonicalize().ok()?).cloned()
    }

    /// An error is about `pattern` as a whole. Errors in the files are recorded.
    fn tiers(
        &mut self,
        pattern: &str,
        found: Vec<ScenarioFile>,
        defaults: &CaseSettings,
    ) -> Result<Vec<Tier>, Diagnostic> {
        let errors_before = self.errors.len();
        let mut tiers = Vec::new();
        for ScenarioFile { path, named } in found {
            if !named && self.is_reserved(&path) {
                continue;
            }
            let file = paths::relative(&self.place.root, &path);
            let Some(text) = self.read(&path) else { continue };
            match scenario::parse(&text, &file, defaults, &self.reader) {
                Ok(Some(tier)) => {
                    self.record(&file, &text);
                    self.seen.extend(path.canonicalize().map(|real| (real, file)));
                    tiers.push(tier);
                }
                Ok(None) if named => {
                    let error = Diagnostic::new("this file has no `cases` key")
                        .on_line(1)
                        .help("name a scenario file");
                    self.refuse(&path, [error]);
                }
                Ok(None) => self.warnings.push(format!("{file} is not a scenario file, so it was skipped")),
                Err(errors) => self.refuse(&path, errors),
            }
        }
        if tiers.is_empty() && self.errors.len() == errors_before {
            return Err(Diagnostic::new(format!("no file at `{pattern}` has `cases`"))
                .help("add a scenario file there"));
        }
        Ok(tiers)
    }

    pub(super) fn check_ids(&mut self, layers: &[Layer]) {
        let mut sources = HashMap::new();
        for case in layers.iter().flat_map(Layer::cases) {
            if let Some(first) = sources.insert(&case.id, &case.source) {
                let fix = if *first == case.source {
                    if case.family.is_some() {
                        "give each choice under `each` only once"
                    } else {
                        "name this file only once in the config"
                    }
                } else {
                    "rename one of them"
                };
                let error = Diagnostic::new(format!("the id `{}` is already used at {first}", case.id));
                self.refuse(
                    &self.place.root.join(&case.source.file),
                    [error.on_line(case.source.line).help(fix)],
                );
            }
        }
    }
}
