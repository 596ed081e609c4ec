//! Reads the config, the scenario files and the inventory, and gathers all that is wrong with them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::{Layer, Project, Request, Sides, select};
use crate::config::{self, Config, InventoryConfig, LayerConfig, Side};
use crate::inventory::{self, Inventory};
use crate::rules::{Catalog, Scope};
use crate::scenario::{self, Found, Settings, Tier};
use crate::{Diagnostic, files, paths, values};

const DEFAULT_CONFIG: &str = "parity.yaml";
const DEFAULT_SCENARIOS: &str = "scenarios";
const DEFAULT_LAYER: &str = "parity";

pub fn load(request: &Request) -> Result<Project, Vec<Diagnostic>> {
    let catalog = Catalog::default();
    let (mut loader, config) = Loader::open(request, &catalog).map_err(|error| vec![error])?;
    let mut layers: Vec<_> =
        config.layers.iter().map(|layer| loader.layer(layer, &config.defaults)).collect();
    let named_files = loader.named_scenarios(request, &config.defaults, &mut layers);
    loader.check_ids(&layers);
    let inventory = config.inventory.as_ref().and_then(|inventory| loader.inventory(inventory));
    let sides = loader.sides(request, &config, layers.iter().any(|layer| !layer.tiers.is_empty()));
    if !loader.errors.is_empty() {
        return Err(loader.errors);
    }
    let mut project = Project {
        config_file: loader.config.as_deref().map(|config| paths::relative(&loader.root, config)),
        root: loader.root,
        sides,
        layers,
        inventory,
        secrets: config.secrets,
        unselected: Vec::new(),
        partial: false,
        definition_sha256: hex::encode(loader.definition.finalize()),
        warnings: loader.warnings,
    };
    let named_files = named_files.filter(|_| project.config_file.is_some());
    select::apply(&mut project, request, named_files.as_ref()).map_err(|error| vec![error])?;
    Ok(project)
}

struct Loader<'a> {
    /// With the config's rule sets.
    scope: Scope<'a>,
    working_folder: PathBuf,
    root: PathBuf,
    config: Option<PathBuf>,
    /// Each scenario file that has been read, by its path without links, with its name in reports.
    seen: HashMap<PathBuf, String>,
    definition: Sha256,
    errors: Vec<Diagnostic>,
    warnings: Vec<String>,
}

impl<'a> Loader<'a> {
    fn open(request: &Request, catalog: &'a Catalog) -> Result<(Self, Config), Diagnostic> {
        let working_folder = Path::new(".").canonicalize().map_err(|error| {
            Diagnostic::new(format!("cannot read the working folder: {error}"))
                .help("change to a folder that exists")
        })?;
        let mut loader = Self {
            scope: catalog.scope(
                &request
                    .config
                    .as_deref()
                    .and_then(Path::file_name)
                    .map_or(DEFAULT_CONFIG.into(), |name| name.to_string_lossy()),
            ),
            root: working_folder.clone(),
            working_folder,
            config: None,
            seen: HashMap::new(),
            definition: Sha256::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
        };
        let default = Path::new(DEFAULT_CONFIG);
        let Some(path) = request.config.as_deref().or(default.symlink_metadata().is_ok().then_some(default))
        else {
            if request.legacy.is_none() && request.candidate.is_none() {
                return Err(Diagnostic::new(format!("there is no `{DEFAULT_CONFIG}` in this folder"))
                    .help("name one with `--config FILE`, or give `--legacy CMD --candidate CMD` and scenario files"));
            }
            return Ok((loader, Config::default()));
        };
        let text = files::read_text(path)?;
        let absolute = loader.working_folder.join(path);
        loader.root = absolute.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or(loader.root);
        loader.config = absolute.file_name().map(|name| loader.root.join(name));
        loader.record("config", &text);
        let config = config::parse(&text, &mut loader.scope).map_err(|error| error.in_file(path))?;
        Ok((loader, config))
    }

    fn layer(&mut self, config: &LayerConfig, defaults: &Settings) -> Layer {
        let mut tiers = Vec::new();
        for (pattern, position) in &config.scenarios {
            match scenario::discover(&self.root, pattern)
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
            tiers,
            unselected: false,
        }
    }

    /// Reads the scenarios that the command line names, and returns the names of their files.
    /// Those that no layer has join the last layer with scenarios.
    fn named_scenarios(
        &mut self,
        request: &Request,
        defaults: &Settings,
        layers: &mut Vec<Layer>,
    ) -> Option<HashSet<String>> {
        let fallback = [PathBuf::from(DEFAULT_SCENARIOS)];
        let named = if request.scenarios.is_empty() && self.config.is_none() {
            &fallback
        } else {
            &request.scenarios[..]
        };
        let mut files = HashSet::new();
        let mut added = Vec::new();
        for path in named {
            let pattern = path.to_string_lossy();
            let tiers = scenario::discover(&self.working_folder, &pattern).and_then(|found| {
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
        found: Vec<Found>,
        defaults: &Settings,
    ) -> Result<Vec<Tier>, Diagnostic> {
        let errors_before = self.errors.len();
        let mut tiers = Vec::new();
        for Found { path, named } in found {
            if !named && Some(&path) == self.config.as_ref() {
                continue;
            }
            let file = paths::relative(&self.root, &path);
            let Some(text) = self.read(&path) else { continue };
            match scenario::parse(&text, &file, defaults, &self.scope) {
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
                Ok(None) => self.warnings.push(format!("{file} is not a scenario file, and was passed over")),
                Err(errors) => self.refuse(&path, errors),
            }
        }
        if tiers.is_empty() && self.errors.len() == errors_before {
            return Err(Diagnostic::new(format!("no file at `{pattern}` has `cases`"))
                .help("add a scenario file there"));
        }
        Ok(tiers)
    }

    fn check_ids(&mut self, layers: &[Layer]) {
        let mut sources = HashMap::new();
        for case in layers.iter().flat_map(Layer::cases) {
            if let Some(first) = sources.insert(&case.id, &case.source) {
                let fix = if *first == case.source {
                    "name this file only once in the config"
                } else {
                    "rename one of them"
                };
                let error = Diagnostic::new(format!("the id `{}` is already used at {first}", case.id));
                self.refuse(&self.root.join(&case.source.file), [error.on_line(case.source.line).help(fix)]);
            }
        }
    }

    fn inventory(&mut self, config: &InventoryConfig) -> Option<Inventory> {
        let path = self.root.join(&config.path);
        if !path.exists() {
            let error = Diagnostic::new(format!("there is no inventory at `{}`", config.path));
            self.refuse_config(error.at(config.position).help("paths are relative to the config's folder"));
            return None;
        }
        let text = self.read(&path)?;
        self.record("inventory", &text);
        let features = inventory::parse(&text).map_err(|errors| self.refuse(&path, errors)).ok()?;
        let inventory = Inventory {
            file: paths::relative(&self.root, &path),
            due_phases: config.due_phases.clone(),
            features,
        };
        let unused = inventory
            .unused_phases()
            .map(|phase| format!("`due_phases` lists `{phase}`, but no row has that phase"));
        self.warnings.extend(unused);
        Some(inventory)
    }

    fn sides(&mut self, request: &Request, config: &Config, needed: bool) -> Option<Sides> {
        if !needed {
            if self.errors.is_empty() && (request.legacy.is_some() || request.candidate.is_some()) {
                let error = Diagnostic::new("there are no scenarios to run the two commands on");
                self.errors.push(error.help("name scenario files, or add a layer with `scenarios`"));
            }
            return None;
        }
        let legacy = self.side("legacy", request.legacy.as_deref(), config);
        let candidate = self.side("candidate", request.candidate.as_deref(), config);
        let (legacy, candidate) = legacy.zip(candidate)?;
        if legacy.command == candidate.command {
            self.warnings
                .push("both sides are the same command, so a match says nothing about a rewrite".to_owned());
        }
        for word in
            legacy.command.iter().chain(&candidate.command).filter(|word| !word.starts_with(['.', '/']))
        {
            if word.contains(['.', '/']) && self.root.join(word).is_file() {
                self.warnings.push(format!(
                    "a command looks for `{word}` in its sandbox; for the project's file, write `./{word}`"
                ));
            }
        }
        Some(Sides { legacy, candidate })
    }

    fn side(&mut self, name: &str, flag: Option<&str>, config: &Config) -> Option<Side> {
        let Some(flag) = flag else {
            let side = if name == "legacy" { config.legacy.clone() } else { config.candidate.clone() };
            if side.is_none() {
                let error = Diagnostic::new(format!("scenarios need a `{name}` command")).help(format!(
                    "add `{name}: {{ command: ./program }}` to the config, or give `--{name} CMD`"
                ));
                match config.layers.iter().find_map(|layer| layer.scenarios.first()) {
                    Some((_, position)) => self.refuse_config(error.at(*position)),
                    None => self.errors.push(error),
                }
            }
            return side;
        };
        self.record(name, flag);
        let refuse =
            |error: Diagnostic| Diagnostic { message: format!("--{name}: {}", error.message), ..error };
        let mut command =
            values::split_command(flag).map_err(|error| self.errors.push(refuse(error))).ok()?;
        // On a command line, `./` means the working folder, as it does in the shell.
        if self.working_folder != self.root {
            for word in command.iter_mut().filter(|word| word.starts_with("./") || word.starts_with("../")) {
                *word = self.working_folder.join(&word).to_string_lossy().into_owned();
            }
        }
        Some(Side { command, build: None })
    }

    fn read(&mut self, path: &Path) -> Option<String> {
        files::read_text(path).map_err(|error| self.refuse(path, [error])).ok()
    }

    fn record(&mut self, name: &str, text: &str) {
        self.definition.update(format!("{name}\0{}\0", text.len()));
        self.definition.update(text);
    }

    fn refuse(&mut self, path: &Path, errors: impl IntoIterator<Item = Diagnostic>) {
        let shown = path.strip_prefix(&self.working_folder).unwrap_or(path);
        self.errors
            .extend(errors.into_iter().map(|error| Diagnostic { file: Some(shown.to_owned()), ..error }));
    }

    fn refuse_config(&mut self, error: Diagnostic) {
        self.refuse(&self.config.clone().unwrap_or_default(), [error]);
    }
}
