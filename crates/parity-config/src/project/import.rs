//! Reads what an import needs. The project may have no scenarios and no candidate yet.

use std::path::Path;

use parity_files::store::Store;
use parity_files::{Diagnostic, paths};
use parity_report::Which;

use super::load::{Loader, ProjectPaths, no_config};
use super::{Project, Request};
use crate::Side;
use crate::rules::Catalog;
use crate::scenario::{self, Case, Inputs};

/// A project with legacy, and without its layers.
pub fn load_for_import(request: &Request) -> Result<Project, Vec<Diagnostic>> {
    let place = place(request)?;
    let (catalog, inputs) = (Catalog::default(), Inputs::new(&place.root));
    let (mut loader, config) = Loader::open(place, &catalog, &inputs).map_err(|error| vec![error])?;
    let legacy = loader.side(Which::Legacy, request.commands[Which::Legacy].as_deref(), &config, false);
    let Loader { place, reader, cassettes_folder, errors, .. } = loader;
    if !errors.is_empty() {
        return Err(errors);
    }
    if legacy.command.is_empty() {
        let error = match place.config {
            Some(_) => Diagnostic::new("the config has no `legacy` command"),
            None => no_config(),
        };
        return Err(vec![error.help("write a config with `parity init`, or give `--legacy CMD`")]);
    }
    Ok(Project {
        config_file: place.config.as_deref().map(|config| paths::relative(&place.root, config)),
        sides: Some([legacy, Side::default()]),
        surroundings: config.defaults.surroundings(),
        services: reader.services,
        cassettes: Store { name: paths::relative(&place.root, &cassettes_folder), folder: cassettes_folder },
        secrets: config.secrets,
        root: place.root,
        ..Project::default()
    })
}

/// The cases that a file at `path` would have with this text. Its fixtures may lie under `staged`, as well as in the project.
pub(crate) fn read_cases(
    request: &Request,
    path: &Path,
    text: &str,
    staged: Option<&Path>,
) -> Result<Vec<Case>, Vec<Diagnostic>> {
    let place = place(request)?;
    let (catalog, inputs) = (Catalog::default(), Inputs::new(&place.root).staging(staged));
    let (loader, config) = Loader::open(place, &catalog, &inputs).map_err(|error| vec![error])?;
    let other_kind =
        || vec![Diagnostic::new("this is not a scenario file").help("name another file with `--to`")];
    let tier =
        scenario::parse(text, &paths::relative(&loader.place.root, path), &config.defaults, &loader.reader);
    let cases = tier.and_then(|tier| Ok(tier.ok_or_else(other_kind)?.cases));
    cases.map_err(|errors| errors.into_iter().map(|error| error.in_file(path)).collect())
}

fn place(request: &Request) -> Result<ProjectPaths, Vec<Diagnostic>> {
    let place = ProjectPaths::of(request.config.as_deref()).map_err(|error| vec![error])?;
    Ok(ProjectPaths { is_in_production: true, ..place })
}
