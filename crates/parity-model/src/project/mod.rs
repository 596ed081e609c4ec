//! A project, loaded and checked in full before anything runs.

mod load;
mod select;

use std::path::PathBuf;

use crate::config::{Side, Step};
use crate::inventory::Inventory;
use crate::scenario::{Case, Tier};

pub use load::load;

/// What the command line asks for.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// `None` means `parity.yaml` in the working folder, if there is one.
    pub config: Option<PathBuf>,
    pub legacy: Option<String>,
    pub candidate: Option<String>,
    /// Files and folders that replace the config's scenarios.
    pub scenarios: Vec<PathBuf>,
    /// Globs over the ids and names of cases.
    pub cases: Vec<String>,
    pub layers: Vec<String>,
}

#[derive(Debug)]
pub struct Project {
    /// The config's folder, or else the working folder. Absolute, with no links.
    pub root: PathBuf,
    /// The config's name in `root`.
    pub config_file: Option<String>,
    /// Present when a layer has scenarios.
    pub sides: Option<Sides>,
    pub layers: Vec<Layer>,
    pub inventory: Option<Inventory>,
    /// The names of the variables whose values are never stored or shown.
    pub secrets: Vec<String>,
    /// The cases that a filter left out.
    pub unselected: Vec<Case>,
    /// Whether a filter was given.
    pub partial: bool,
    pub definition_sha256: String,
    pub warnings: Vec<String>,
}

#[derive(Debug)]
pub struct Sides {
    pub legacy: Side,
    pub candidate: Side,
}

#[derive(Debug, Default)]
pub struct Layer {
    pub name: String,
    pub property: Option<String>,
    pub steps: Vec<Step>,
    pub tiers: Vec<Tier>,
    /// Whether a filter left the whole layer out.
    pub unselected: bool,
}

impl Layer {
    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.tiers.iter().flat_map(|tier| &tier.cases)
    }
}

impl Project {
    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.layers.iter().flat_map(Layer::cases)
    }
}
