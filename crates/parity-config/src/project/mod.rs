//! A project, loaded and checked in full before anything runs.

mod base;
mod import;
mod load;
mod operations;
mod production;
mod scenarios;
mod select;
mod sides;
mod smoke;
mod tables;

use std::collections::HashSet;
use std::path::PathBuf;

pub use base::{Base, BaseDefinition, BaseFiles, BaseGate};
pub use import::load_for_import;
pub(crate) use import::read_cases;
pub use load::{load, load_for_draft, load_waivers, no_config};
use parity_files::store::Store;
use parity_report::Which;
pub use production::{ServingConfig, load_config, load_serving_config};
pub use select::CaseFilter;

use crate::conditions::Conditions;
use crate::config::{ExploreSettings, Side, Step};
use crate::coverage::CoverageSettings;
use crate::frozen::Frozen;
use crate::inventory::{Inventory, Watch};
use crate::openapi::Operation;
use crate::scenario::{Case, Tier};
use crate::shadow::Shadow;
use crate::waivers::Waivers;
use crate::weakening::{WeakeningPolicy, Written};
use crate::{Allow, Env, Service};

/// What the command line asks for.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// `None` means `parity.yaml` in the working folder, if there is one.
    pub config: Option<PathBuf>,
    /// These replace the config's sides.
    pub commands: [Option<String>; 2],
    /// Files and folders that replace the config's scenarios.
    pub scenarios: Vec<PathBuf>,
    /// Globs over the ids and names of cases.
    pub cases: Vec<String>,
    pub layers: Vec<String>,
    pub rerun: Option<Rerun>,
    pub shard: Option<ShardOf>,
    pub purpose: Purpose,
    /// The name of a shipped recipe, which replaces legacy's `coverage`.
    pub recipe: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    /// Frozen results stand in for legacy, where there are any.
    #[default]
    Compare,
    CompareLive,
    Freeze(Which),
    Record(Which),
    /// Legacy runs this many times, against itself.
    Noise(usize),
    /// The cases are only varied.
    Explore(ExploreSettings),
    /// The cases only measure legacy's code.
    Coverage,
}

impl Purpose {
    /// The one side that runs, when the run stores results and judges nothing.
    pub fn stored_side(self) -> Option<Which> {
        match self {
            Self::Compare | Self::CompareLive | Self::Explore(_) => None,
            Self::Freeze(which) | Self::Record(which) => Some(which),
            Self::Noise(_) | Self::Coverage => Some(Which::Legacy),
        }
    }
}

/// What an earlier run left to be mended.
#[derive(Debug, Clone, Default)]
pub struct Rerun {
    pub cases: HashSet<String>,
    pub layers: HashSet<String>,
}

/// Shard `index` of `count`, counted from 1.
#[derive(Debug, Clone, Copy)]
pub struct ShardOf {
    pub index: usize,
    pub count: usize,
}

#[derive(Debug, Default)]
pub struct Project {
    /// The config's folder, or else the working folder. Absolute, with no links.
    pub root: PathBuf,
    /// The config's name in `root`.
    pub config_file: Option<String>,
    pub purpose: Purpose,
    /// Present when a layer has scenarios.
    pub sides: Option<[Side; 2]>,
    /// The variables and permissions that the config gives every case, for the sides' probes.
    pub surroundings: ([Env; 2], Allow),
    pub layers: Vec<Layer>,
    /// From the sides' `openapi`.
    pub operations: Vec<Operation>,
    pub tables: Tables,
    pub definition: GateDefinition,
    pub base: Base,
    pub waivers: Waivers,
    pub frozen: Frozen,
    pub services: Vec<Service>,
    pub cassettes: Store,
    pub self_check: crate::SelfCheck,
    pub production: ProductionSettings,
    /// The names of the variables whose values are never stored or shown.
    pub secrets: Vec<String>,
    pub selection: CaseSelection,
    pub warnings: Vec<String>,
}

/// The inventory and the corrections.
#[derive(Debug, Default)]
pub struct Tables {
    pub inventory: Option<Inventory>,
    pub inventory_encoding: parity_files::files::Encoding,
    pub corrections: Option<Inventory>,
    pub watch: Watch,
}

/// What tells this gate from another commit's.
#[derive(Debug, Default)]
pub struct GateDefinition {
    pub sha256: String,
    /// The files and folders that its cases are made from, with no links in their paths.
    pub inputs: Vec<PathBuf>,
    /// All that the config says.
    pub written: Vec<Written>,
    /// For the changes that come after this commit.
    pub weakening: WeakeningPolicy,
}

/// For shadow mode, the monitor and the cutover.
#[derive(Debug, Default)]
pub struct ProductionSettings {
    /// Present when there is a config.
    pub shadow: Option<Shadow>,
    pub monitor: crate::monitor::MonitorSettings,
    pub cutover: crate::cutover::CutoverSettings,
    /// The items of the smoke checklist, if there is one.
    pub smoke: Vec<crate::cutover::checklist::ChecklistItem>,
}

/// The cases that this run leaves out, and why.
#[derive(Debug, Default)]
pub struct CaseSelection {
    /// Whether a filter was given.
    pub filtered: bool,
    pub filtered_out: Vec<Case>,
    pub shard: Option<ShardOf>,
    pub of_other_shards: Vec<Case>,
    /// Whether every case that the waivers may name has been read.
    pub knows_all_cases: bool,
}

#[derive(Debug, Default)]
pub struct Layer {
    pub name: String,
    pub property: Option<String>,
    pub steps: Vec<Step>,
    pub tiers: Vec<Tier>,
    /// The scenario files that the config gives it, whatever a filter leaves of them.
    pub files: Vec<String>,
    pub explore: Option<ExploreSettings>,
    /// The cases that its search varies, each with the conditions of its own layer.
    pub seeds: Vec<Case>,
    pub coverage: Option<CoverageSettings>,
    /// The cases whose coverage it measures, likewise.
    pub measured: Vec<Case>,
    pub conditions: Conditions,
    /// Its line in the config, if it is there.
    pub line: Option<usize>,
    /// Whether a filter left the whole layer out.
    pub unselected: bool,
}

impl Layer {
    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.tiers.iter().flat_map(|tier| &tier.cases)
    }

    /// Whether this run is to search in it.
    pub fn explores(&self) -> bool {
        !self.seeds.is_empty()
    }

    /// Whether this run is to measure coverage in it.
    pub fn measures(&self) -> bool {
        !self.measured.is_empty()
    }

    pub fn needs_sides(&self) -> bool {
        !self.tiers.is_empty() || self.explores() || self.measures()
    }
}

impl Project {
    /// Those that this run is to run.
    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.layers.iter().flat_map(Layer::cases)
    }

    pub fn all_cases(&self) -> impl Iterator<Item = &Case> {
        self.cases().chain(&self.selection.of_other_shards).chain(&self.selection.filtered_out)
    }

    /// Those of both sides, each once.
    pub fn operations(&self) -> &[Operation] {
        &self.operations
    }

    /// Tells whether an id surely names no case. With no config, the command line may name only some of the files.
    pub fn lacks_case(&self) -> impl Fn(&str) -> bool {
        let ids: HashSet<&str> = self.all_cases().map(|case| case.id.as_str()).collect();
        let tier_of = |id: &str| id.split_once('/').map(|(tier, _)| tier.to_owned());
        let tiers: HashSet<_> = ids.iter().map(|id| tier_of(id)).collect();
        move |id| !ids.contains(id) && (self.selection.knows_all_cases || tiers.contains(&tier_of(id)))
    }

    /// Whether the config's `defaults` have this key.
    pub fn has_default(&self, key: &str) -> bool {
        self.definition.written.iter().any(|written| written.path.split('.').take(2).eq(["defaults", key]))
    }

    /// Whether this side's program must be started for the case.
    pub fn starts(&self, case: &Case, which: Which) -> bool {
        match self.purpose {
            // No stored result can stand in for a legacy that must read the candidate's files.
            Purpose::Freeze(_) if case.is_crossed() => false,
            Purpose::Freeze(Which::Candidate) => {
                which == Which::Candidate && Which::BOTH.iter().all(|side| case.runs_on(*side))
            }
            Purpose::Record(side) => {
                let is_recorded = |service: &Service| {
                    service.origin.is_some() && !case.options.scripts.contains_key(&service.name)
                };
                which == side
                    && case.runs_on(which)
                    && case.call.is_none()
                    && self.services.iter().any(is_recorded)
            }
            Purpose::Noise(_) => which == Which::Legacy && Which::BOTH.iter().all(|side| case.runs_on(*side)),
            Purpose::Freeze(Which::Legacy) => which == Which::Legacy && case.runs_on(which),
            _ => {
                case.runs_on(which)
                    && !(which == Which::Legacy
                        && !case.is_crossed()
                        && self.frozen.stands_in(&case.id, case.uses_command_of(which)))
            }
        }
    }
}
