//! Reads `parity.yaml`.

mod figures;
mod inventory;
mod self_check;
mod service;
mod side;
pub(crate) mod step;

pub use figures::Measure;
pub(crate) use inventory::InventoryConfig;
use parity_files::{Diagnostic, Position};
use parity_report::Which;
pub use self_check::SelfCheck;
pub use service::Service;
pub use side::{Probe, Side};
pub use step::Step;

use crate::conditions::Conditions;
use crate::scenario::{Reader, Settings};
use crate::shadow::Shadow;
use crate::weakening::{Policy, Written};
use crate::yaml::{self, Fields, Node};
use crate::{Allow, cutover, monitor, values};

const VERSION: &str = "1";
const KEYS: [&str; 21] = [
    "version",
    "legacy",
    "candidate",
    "layers",
    "inventory",
    "corrections",
    "defaults",
    "services",
    "cassettes",
    "rule_sets",
    "adjust",
    "reruns",
    "audit",
    "secrets",
    "allow",
    "waivers",
    "weakening",
    "frozen",
    "shadow",
    "monitor",
    "cutover",
];

#[derive(Debug, Default)]
pub(crate) struct Config {
    pub(crate) sides: [Option<Side>; 2],
    pub(crate) layers: Vec<LayerConfig>,
    pub(crate) inventory: Option<InventoryConfig>,
    pub(crate) corrections: Option<InventoryConfig>,
    /// With the project's `allow`.
    pub(crate) defaults: Settings,
    pub(crate) self_check: SelfCheck,
    pub(crate) secrets: Vec<String>,
    pub(crate) waivers: Option<String>,
    pub(crate) weakening: Policy,
    pub(crate) written: Vec<Written>,
    pub(crate) frozen: Option<String>,
    pub(crate) cassettes: Option<String>,
    pub(crate) shadow: Option<Shadow>,
    pub(crate) monitor: monitor::Settings,
    pub(crate) cutover: Option<cutover::Settings>,
}

#[derive(Debug, Default)]
pub(crate) struct LayerConfig {
    pub(crate) name: String,
    pub(crate) property: Option<String>,
    pub(crate) steps: Vec<Step>,
    pub(crate) scenarios: Vec<(String, Position)>,
    pub(crate) conditions: Conditions,
    pub(crate) line: usize,
}

/// The config's rule sets and its services are given to the reader.
pub(crate) fn parse(
    text: &str,
    reader: &mut Reader<'_>,
    is_in_production: bool,
) -> Result<Config, Diagnostic> {
    let root = yaml::parse_one(text)?.ok_or_else(|| {
        Diagnostic::new("the config is empty").on_line(1).help("add `version: 1` and a list of `layers`")
    })?;
    // The version comes first, since a later one may have keys that this build does not know.
    if let Some(version) = root.get("version").filter(|version| version.as_text() != Some(VERSION)) {
        return Err(version
            .error("this parity reads only version 1 of the config")
            .help("write `version: 1`, or install a later parity"));
    }
    let fields = Fields::of_file(&root, "the config", &KEYS)?;
    reader.scope.define_sets(&fields)?;
    reader.adjustments.read(&fields, &reader.scope)?;
    reader.serve(
        fields
            .optional("services", |node, what| Service::read_all(node, what, &reader.scope))?
            .unwrap_or_default(),
    )?;
    let [legacy, candidate] =
        Which::BOTH.map(|which| fields.read(which.key(), |node, what| Side::read(node, what, which)));
    let sides = [legacy?, candidate?];
    // A production host's config needs no layers.
    let is_for_hosts = fields.raw("layers").is_none() && (is_in_production || fields.raw("shadow").is_some());
    let mut config = Config {
        sides,
        layers: if is_for_hosts { Vec::new() } else { fields.required("layers", layers)? },
        inventory: fields.read("inventory", InventoryConfig::of_features)?,
        corrections: fields.read("corrections", InventoryConfig::of_corrections)?,
        defaults: fields
            .optional("defaults", |node, what| Settings::read_defaults(node, what, reader))?
            .unwrap_or_default()
            .allowing(&fields.optional("allow", Allow::read)?.unwrap_or_default()),
        self_check: SelfCheck::read(&fields)?,
        secrets: fields
            .optional("secrets", |node, _| node.one_or_many().iter().map(values::variable_name).collect())?
            .unwrap_or_default(),
        waivers: fields.read("waivers", Node::filled)?,
        weakening: fields.read("weakening", Policy::read)?.unwrap_or_default(),
        written: Written::under("", &root),
        frozen: fields.read("frozen", Node::filled)?,
        cassettes: fields.read("cassettes", Node::filled)?,
        shadow: None,
        monitor: fields.optional("monitor", monitor::Settings::read)?.unwrap_or_default(),
        cutover: fields.liftable("cutover", cutover::Settings::read)?.map(Option::unwrap_or_default),
    };
    config.shadow = Some(Shadow::read(fields.raw("shadow"), &config.defaults, reader)?);
    Ok(config)
}

fn layers(node: &Node, what: &str) -> Result<Vec<LayerConfig>, Diagnostic> {
    let mut layers: Vec<LayerConfig> = Vec::new();
    for item in node.filled_list(what)? {
        let layer = layer(item)?;
        if layers.iter().any(|earlier| earlier.name == layer.name) {
            return Err(item
                .error(format!("there is already a layer named `{}`", layer.name))
                .help("rename one of them"));
        }
        layers.push(layer);
    }
    Ok(layers)
}

fn layer(node: &Node) -> Result<LayerConfig, Diagnostic> {
    let fields = Fields::of(node, "a layer", &["name", "property", "steps", "scenarios", "needs", "skip"])?;
    let layer = LayerConfig {
        name: fields.required("name", Node::filled)?,
        property: fields.optional("property", Node::filled)?,
        steps: fields
            .read("steps", |node, what| node.filled_list(what)?.iter().map(Step::read).collect())?
            .unwrap_or_default(),
        scenarios: fields.read("scenarios", step::paths)?.unwrap_or_default(),
        conditions: Conditions::read(&fields)?,
        line: node.position.line,
    };
    if layer.steps.is_empty() && layer.scenarios.is_empty() {
        return Err(node
            .error(format!("the layer `{}` has nothing to run", layer.name))
            .help("give it `steps` or `scenarios`"));
    }
    Ok(layer)
}
