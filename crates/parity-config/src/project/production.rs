//! Reads the config alone, for the commands that work where there may be no scenarios.

use std::path::{Path, PathBuf};

use parity_files::store::Store;
use parity_files::{Diagnostic, files, paths};
use parity_report::Which;

use super::load::{Loader, ProjectPaths, no_config};
use super::{ProductionSettings, Project};
use crate::Side;
use crate::rules::Catalog;
use crate::scenario::Inputs;
use crate::shadow::Serving;
use crate::yaml::{self, Node};

/// The little that it takes to serve a call.
pub struct ServingConfig {
    /// Absolute.
    pub config: PathBuf,
    /// With only its root, its sides and its secrets.
    pub project: Project,
    pub serving: Serving,
    /// What is wrong with the settings, if the call can be served in spite of it.
    pub fault: Option<Diagnostic>,
}

/// A project with both its sides and without its layers. With no config, it has only its root.
pub fn load_config(config: Option<&Path>) -> Result<Project, Diagnostic> {
    let place = ProjectPaths { is_in_production: true, ..ProjectPaths::of(config)? };
    let (catalog, inputs) = (Catalog::default(), Inputs::new(&place.root));
    let (Loader { place, reader, cassettes_folder, .. }, config) = Loader::open(place, &catalog, &inputs)?;
    Ok(Project {
        config_file: place.config.as_deref().map(|config| paths::relative(&place.root, config)),
        sides: Some(config.sides.map(Option::unwrap_or_default)),
        services: reader.services,
        cassettes: Store { name: paths::relative(&place.root, &cassettes_folder), folder: cassettes_folder },
        secrets: config.secrets,
        production: ProductionSettings {
            shadow: config.shadow,
            monitor: config.monitor,
            cutover: config.cutover.unwrap_or_default(),
            smoke: Vec::new(),
        },
        root: place.root,
        ..Project::default()
    })
}

/// Fails only when there is no telling what to run. `variable` looks in the environment.
pub fn load_serving_config(
    config: Option<&Path>,
    variable: &dyn Fn(&str) -> Option<String>,
) -> Result<ServingConfig, Diagnostic> {
    let place = match ProjectPaths::of(config) {
        // A caller's folder may be gone, as after a deployment, or closed to it, as under `sudo`.
        Err(_) if config.is_some_and(Path::is_absolute) => ProjectPaths::seen_from(PathBuf::new(), config),
        place => place?,
    };
    let config = place.config.clone().ok_or_else(no_config)?;
    let shown = place.shown(&config);
    let root = yaml::parse_one(&files::read_text(shown)?).map_err(|error| error.in_file(shown))?;
    let get = |key| root.as_ref().and_then(|root| root.get(key));
    let (serving, mut fault) = Serving::read_leniently(get("shadow"), variable);
    let mut sides: [Side; 2] = Default::default();
    for which in Which::BOTH {
        match side(get(which.key()), which) {
            Ok(side) => sides[which] = side,
            Err(error) if which == serving.serve => return Err(error.in_file(shown)),
            Err(error) => _ = fault.get_or_insert(error),
        }
    }
    let secrets = get("secrets").map_or(&[][..], Node::one_or_many).iter().filter_map(Node::as_text);
    let project = Project {
        root: place.root.clone(),
        sides: Some(sides),
        secrets: secrets.map(str::to_owned).collect(),
        ..Project::default()
    };
    Ok(ServingConfig { config, project, serving, fault })
}

fn side(node: Option<&Node>, which: Which) -> Result<Side, Diagnostic> {
    let name = which.key();
    let node = node.ok_or_else(|| {
        Diagnostic::new(format!("the config has no `{name}`"))
            .help(format!("add `{name}: {{ command: ./program }}`"))
    })?;
    let side = Side::read(node, &format!("`{name}`"), which)?;
    if side.image.is_some() || side.git_ref.is_some() {
        return Err(node
            .error(format!("a shadow cannot run {which} from an `image` or a `ref`"))
            .help("give this host a config whose commands name the installed programs"));
    }
    Ok(side)
}
