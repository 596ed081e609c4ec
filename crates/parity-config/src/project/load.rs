//! Reads the config and all that it names, and gathers all that is wrong with them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use parity_files::store::Store;
use parity_files::{Diagnostic, files, paths};
use parity_report::Which;
use sha2::{Digest, Sha256};

use super::{
    Base, CaseSelection, GateDefinition, ProductionSettings, Project, Purpose, Request, Tables, select,
};
use crate::config::{self, Config};
use crate::frozen::Frozen;
use crate::rules::Catalog;
use crate::scenario::{self, CaseReader, Inputs};
use crate::waivers::Waivers;

const DEFAULT_CONFIG: &str = "parity.yaml";
const GET_A_CONFIG: &str = "write one with `parity init`, or name one with `--config FILE`";

pub fn no_config() -> Diagnostic {
    Diagnostic::new(format!("there is no `{DEFAULT_CONFIG}` in this folder")).help(GET_A_CONFIG)
}

pub fn load(request: &Request) -> Result<Project, Vec<Diagnostic>> {
    let place = ProjectPaths::of(request.config.as_deref()).map_err(|error| vec![error])?;
    if place.config.is_none() && request.commands.iter().all(Option::is_none) {
        let without = "give `--legacy CMD --candidate CMD` and scenario files";
        return Err(vec![no_config().help(format!("{GET_A_CONFIG}; or {without}"))]);
    }
    let (catalog, inputs) = (Catalog::default(), Inputs::new(&place.root));
    let (mut loader, config) = Loader::open(place, &catalog, &inputs).map_err(|error| vec![error])?;
    let mut layers: Vec<_> =
        config.layers.iter().map(|layer| loader.layer(layer, &config.defaults)).collect();
    let named_files = loader.named_scenarios(request, &config.defaults, &mut layers);
    loader.check_ids(&layers);
    let mut tables = loader.tables(&config, &layers);
    let smoke = loader.smoke(&config, &mut tables);
    let [inventory, corrections] = tables;
    let mut waivers = loader.waivers();
    let mut frozen = loader.frozen(request.purpose);
    let cassettes =
        loader.store("cassettes", loader.cassettes_folder.clone(), !loader.reader.services.is_empty());
    let sides = loader.sides(request, &config, &layers, &frozen);
    let operations = loader.operations(&config, loader.frozen_folder.is_dir());
    if !loader.errors.is_empty() {
        return Err(loader.errors);
    }
    frozen.named_legacy = request.commands[Which::Legacy]
        .as_ref()
        .and(sides.as_ref())
        .map(|sides| sides[Which::Legacy].command.clone());
    inputs.identity().iter().for_each(|fixtures| loader.record("fixtures", &fixtures.to_hex()));
    let Loader { place, definition, mut warnings, reader, .. } = loader;
    warnings.extend(reader.adjustments.warnings());
    let mut project = Project {
        config_file: place.config.as_deref().map(|config| paths::relative(&place.root, config)),
        selection: CaseSelection {
            knows_all_cases: place.config.is_some() || request.scenarios.is_empty(),
            ..CaseSelection::default()
        },
        root: place.root,
        purpose: request.purpose,
        sides,
        surroundings: config.defaults.surroundings(),
        layers,
        operations,
        tables: Tables {
            inventory,
            inventory_encoding: config
                .inventory
                .as_ref()
                .map(|inventory| inventory.encoding)
                .unwrap_or_default(),
            corrections,
            watch: config.inventory.as_ref().map(|inventory| inventory.watch.clone()).unwrap_or_default(),
        },
        definition: GateDefinition {
            sha256: hex::encode(definition.finalize()),
            inputs: inputs.paths(),
            written: config.written,
            weakening: config.weakening,
        },
        base: Base::default(),
        waivers: Waivers::default(),
        frozen,
        services: reader.services,
        cassettes,
        self_check: config.self_check,
        secrets: config.secrets,
        production: ProductionSettings {
            shadow: config.shadow,
            monitor: config.monitor,
            cutover: config.cutover.unwrap_or_default(),
            smoke,
        },
        warnings,
    };
    let named_files = if project.config_file.is_some() { named_files } else { None };
    select::apply(&mut project, request, named_files.as_ref()).map_err(|error| vec![error])?;
    waivers.follow_renames(&Vec::from_iter(project.all_cases()), project.lacks_case());
    Ok(Project { waivers, ..project })
}

/// Reads the config, if there is one, for legacy and for the path of the inventory, which need not exist.
/// The cases are read only where there are operations for them to reach.
pub fn load_for_draft(request: &Request) -> Result<(Project, Option<PathBuf>), Vec<Diagnostic>> {
    let place = ProjectPaths::of(request.config.as_deref()).map_err(|error| vec![error])?;
    let (catalog, inputs) = (Catalog::default(), Inputs::new(&place.root));
    let (mut loader, config) = Loader::open(place, &catalog, &inputs).map_err(|error| vec![error])?;
    let legacy = loader.side(Which::Legacy, request.commands[Which::Legacy].as_deref(), &config, false);
    let operations = loader.operations(&config, loader.frozen_folder.is_dir());
    let (mut errors, warnings) = (std::mem::take(&mut loader.errors), std::mem::take(&mut loader.warnings));
    let layers = config.layers.iter().filter(|_| !operations.is_empty());
    let layers = layers.map(|layer| loader.layer(layer, &config.defaults)).collect();
    let Loader { place, errors: of_layers, .. } = loader;
    // An error in the config says that there are no scenarios yet.
    let config_file = place.config.as_deref().map(|path| place.shown(path));
    errors.extend(of_layers.into_iter().filter(|error| error.file.as_deref() != config_file));
    let inventory_encoding =
        config.inventory.as_ref().map(|inventory| inventory.encoding).unwrap_or_default();
    let inventory =
        config.inventory.map(|inventory| place.shown(&place.root.join(inventory.path)).to_owned());
    let project = Project {
        config_file: place.config.as_deref().map(|config| paths::relative(&place.root, config)),
        root: place.root,
        // A server has no help to give.
        sides: (!legacy.command.is_empty() && !legacy.is_only_a_server)
            .then(|| [legacy, crate::Side::default()]),
        layers,
        operations,
        warnings,
        surroundings: config.defaults.surroundings(),
        secrets: config.secrets,
        tables: Tables { inventory_encoding, ..Tables::default() },
        ..Project::default()
    };
    if errors.is_empty() { Ok((project, inventory)) } else { Err(errors) }
}

/// Reads only the config, if there is one, and the waivers.
pub fn load_waivers(config: Option<&Path>) -> Result<Waivers, Vec<Diagnostic>> {
    let place = ProjectPaths::of(config).map_err(|error| vec![error])?;
    let (catalog, inputs) = (Catalog::default(), Inputs::new(&place.root));
    let (mut loader, _) = Loader::open(place, &catalog, &inputs).map_err(|error| vec![error])?;
    let waivers = loader.waivers();
    if loader.errors.is_empty() { Ok(waivers) } else { Err(loader.errors) }
}

pub(super) struct ProjectPaths {
    pub(super) working_folder: PathBuf,
    pub(super) root: PathBuf,
    pub(super) config: Option<PathBuf>,
    /// Whether the command runs no layer, so that the config needs none.
    pub(super) is_in_production: bool,
}

impl ProjectPaths {
    pub(super) fn of(config: Option<&Path>) -> Result<Self, Diagnostic> {
        let working_folder = Path::new(".").canonicalize().map_err(|error| {
            Diagnostic::new(format!("cannot read the working folder: {error}"))
                .help("change to a folder that exists")
        })?;
        Ok(Self::seen_from(working_folder, config))
    }

    pub(super) fn seen_from(working_folder: PathBuf, config: Option<&Path>) -> Self {
        let default = Path::new(DEFAULT_CONFIG);
        let config = config
            .or(default.symlink_metadata().is_ok().then_some(default))
            .map(|path| working_folder.join(path));
        let root = config.as_ref().and_then(|config| config.parent()?.canonicalize().ok());
        let config = config.map(|config| {
            root.as_ref().zip(config.file_name()).map_or(config.clone(), |(root, name)| root.join(name))
        });
        let root = root.unwrap_or_else(|| working_folder.clone());
        Self { root, working_folder, config, is_in_production: false }
    }

    /// A path as messages name it.
    pub(super) fn shown<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.working_folder).unwrap_or(path)
    }
}

pub(super) struct Loader<'a> {
    pub(super) place: ProjectPaths,
    /// With the config's rule sets.
    pub(super) reader: CaseReader<'a>,
    waivers_file: PathBuf,
    frozen_folder: PathBuf,
    pub(super) cassettes_folder: PathBuf,
    /// Each scenario file that has been read, by its path without links, with its name in reports.
    pub(super) seen: HashMap<PathBuf, String>,
    definition: Sha256,
    pub(super) errors: Vec<Diagnostic>,
    pub(super) warnings: Vec<String>,
}

impl<'a> Loader<'a> {
    pub(super) fn open(
        place: ProjectPaths,
        catalog: &'a Catalog,
        inputs: &'a Inputs,
    ) -> Result<(Self, Config), Diagnostic> {
        let name = place
            .config
            .as_deref()
            .and_then(Path::file_name)
            .map_or(DEFAULT_CONFIG.into(), |name| name.to_string_lossy());
        let mut reader = CaseReader::new(catalog.scope(&name), inputs);
        let (text, config) = match place.config.as_deref().map(|path| place.shown(path)) {
            Some(path) => {
                let text = files::read_text(path)?;
                let config = config::parse(&text, &mut reader, place.is_in_production)
                    .map_err(|error| error.in_file(path))?;
                (Some(text), config)
            }
            None => (None, Config::default()),
        };
        // Two configs in one folder must not prune each other's files.
        let stem = Path::new(&*name).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let under_root = |written: &Option<String>, kind: &str| {
            place
                .root
                .join(written.clone().unwrap_or_else(|| format!("{stem}-{kind}")))
                .components()
                .collect()
        };
        let mut loader = Self {
            waivers_file: under_root(&config.waivers, "waivers.yaml"),
            frozen_folder: under_root(&config.frozen, "frozen"),
            cassettes_folder: under_root(&config.cassettes, "cassettes"),
            place,
            reader,
            seen: HashMap::new(),
            definition: Sha256::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
        };
        text.iter().for_each(|text| loader.record("config", text));
        Ok((loader, config))
    }

    /// Whether a YAML file is one of parity's own, and so holds no scenarios.
    pub(super) fn is_reserved(&self, path: &Path) -> bool {
        Some(path) == self.place.config.as_deref()
            || path == self.waivers_file
            || [&self.frozen_folder, &self.cassettes_folder].iter().any(|folder| path.starts_with(folder))
    }

    fn waivers(&mut self) -> Waivers {
        let path = self.waivers_file.clone();
        let loaded = Waivers::load(path.clone(), paths::relative(&self.place.root, &path));
        let waivers = loaded.map_err(|errors| self.refuse(&path, errors)).unwrap_or_default();
        waivers.text.iter().for_each(|text| self.record("waivers", text));
        waivers
    }

    fn frozen(&mut self, purpose: Purpose) -> Frozen {
        let folder = self.frozen_folder.clone();
        let in_use = purpose == Purpose::Compare && folder.is_dir();
        Frozen { store: self.store("frozen", folder, in_use), in_use, named_legacy: None }
    }

    /// What is in it is part of the definition if the run uses it.
    fn store(&mut self, kind: &str, folder: PathBuf, is_used: bool) -> Store {
        match (is_used && folder.is_dir()).then(|| scenario::identify(&folder)) {
            Some(Ok(identity)) => self.record(kind, &identity.to_hex()),
            Some(Err(error)) => {
                let error = Diagnostic::new(format!("cannot read this folder: {}", files::describe(&error)));
                self.refuse(&folder, [error.help("keep only parity's own files in it")]);
            }
            None => {}
        }
        Store { name: paths::relative(&self.place.root, &folder), folder }
    }

    pub(super) fn read(&mut self, path: &Path) -> Option<String> {
        files::read_text(path).map_err(|error| self.refuse(path, [error])).ok()
    }

    pub(super) fn record(&mut self, name: &str, text: &str) {
        self.definition.update(format!("{name}\0{}\0", text.len()));
        self.definition.update(text);
    }

    pub(super) fn refuse(&mut self, path: &Path, errors: impl IntoIterator<Item = Diagnostic>) {
        for error in errors {
            // It may be in a file of data that this one names.
            let shown = self.place.shown(error.file.as_deref().unwrap_or(path)).to_owned();
            self.errors.push(Diagnostic { file: Some(shown), ..error });
        }
    }

    pub(super) fn refuse_config(&mut self, error: Diagnostic) {
        self.refuse(&self.place.config.clone().unwrap_or_default(), [error]);
    }
}
