//! Reads `parity.yaml`.

mod explore;
mod figures;
mod inventory;
mod self_check;
mod server;
mod side;
mod step;

pub use explore::ExploreSettings;
pub use figures::Measure;
pub(crate) use inventory::InventoryConfig;
use parity_files::{Diagnostic, Position};
use parity_report::Which;
pub use self_check::SelfCheck;
pub use server::Server;
pub use side::{Probe, Side};
pub use step::Step;

use crate::conditions::Conditions;
use crate::coverage::CoverageSettings;
use crate::keys::{Form, OnChange, YamlKey, form, key};
use crate::scenario::{CaseReader, CaseSettings};
use crate::shadow::Shadow;
use crate::weakening::{WeakeningPolicy, Written};
use crate::yaml::{self, Fields, Node};
use crate::{Allow, Database, Service, conditions, cutover, monitor, rules, scenario, values};

const VERSION: &str = "1";
/// None is required: a production host's config has no layers.
const KEYS: &[YamlKey] = &[
    key("version", form::version, "The version of the file's format, which is `1`.").harmless(),
    key(
        "legacy",
        || Side::form(Which::Legacy),
        "The program that is being replaced. It is one of the two [sides](config.md#sides), and you can \
         leave it out once its results are frozen.",
    ),
    key(
        "candidate",
        || Side::form(Which::Candidate),
        "The program that replaces legacy. Only a layer that runs cases needs the two sides.",
    ),
    key(
        "layers",
        || form::filled_list(form::map(LAYER_KEYS)),
        "The [layers](config.md#layers), in the order in which they run. A config with `shadow` does not \
         need any.",
    )
    .checked(),
    key(
        "inventory",
        InventoryConfig::features_form,
        "The path of [the inventory](inventory.md), or a map with that `path` and more settings.",
    )
    .checked(),
    key(
        "corrections",
        InventoryConfig::corrections_form,
        "The path of [the table of past bugs](inventory.md#corrections), or a map with that `path` and its \
         `encoding`.",
    )
    .checked(),
    scenario::DEFAULTS,
    key(
        "services",
        Service::form,
        "The [HTTP services](services.md) whose replies parity records and replays, by name.",
    ),
    key(
        "databases",
        Database::form,
        "The [databases](databases.md) of which each side gets its own copy, by name.",
    ),
    key(
        "cassettes",
        form::text,
        "The folder of [cassettes](cassettes.md). By default it is named after the config, as \
         `parity-cassettes` is.",
    ),
    rules::SETS,
    scenario::ADJUST,
    self_check::RERUNS,
    self_check::AUDIT,
    key(
        "secrets",
        form::texts,
        "Variables whose values are [never stored or shown](config.md#secrets), in addition to those that \
         parity recognises by name.",
    )
    .harmless(),
    key("allow", Allow::form, "[Side effects](side-effects.md#allowing-more) that every case may have."),
    key(
        "waivers",
        form::text,
        "The [waivers file](waivers.md). By default it is named after the config, as `parity-waivers.yaml` \
         is.",
    )
    .checked(),
    key(
        "weakening",
        WeakeningPolicy::form,
        "What happens to [a pull request that weakens the gate](../weakening.md): `block`, which is the \
         default, `warn`, or a map of settings.",
    ),
    key(
        "frozen",
        form::text,
        "The folder of [frozen results](frozen.md). By default it is named after the config, as \
         `parity-frozen` is.",
    ),
    key("shadow", Shadow::form, "The settings of [shadow mode](shadow.md#settings)."),
    key(
        "monitor",
        || form::map(monitor::KEYS),
        "The window and the [alerts](monitor.md#alerts) of `parity monitor`.",
    ),
    key(
        "cutover",
        cutover::CutoverSettings::form,
        "The evidence that [`parity cutover`](cutover.md#settings) requires.",
    ),
];
const LAYER_KEYS: &[YamlKey] = &[
    key("name", form::text, "The layer's name, which must be unique.").required(),
    key(
        "property",
        form::text,
        "One sentence that says what the layer proves. The report shows it, with any Markdown emphasis and \
         code.",
    ),
    key(
        "steps",
        || form::filled_list(Step::form()),
        "The [steps](config.md#steps). They run in order, before the layer's cases.",
    )
    .one_of(),
    key(
        "scenarios",
        form::texts,
        "Scenario files, folders or globs. A folder stands for every `.yaml` and `.yml` file under it that \
         is not hidden.",
    )
    .one_of(),
    key(
        "explore",
        ExploreSettings::form,
        "[Searches](explore.md#as-a-layer) for inputs on which the sides differ, as in `{ for: 10m }`.",
    )
    .one_of(),
    key(
        "coverage",
        CoverageSettings::form,
        "[Measures](coverage.md#as-a-layer) how much of legacy's code the cases reach. It is `true`, or a \
         minimum such as `{ min: 85% }`.",
    )
    .one_of(),
    conditions::NEEDS,
    conditions::SKIP,
];

#[derive(Debug, Default)]
pub(crate) struct Config {
    pub(crate) sides: [Option<Side>; 2],
    pub(crate) layers: Vec<LayerConfig>,
    pub(crate) inventory: Option<InventoryConfig>,
    pub(crate) corrections: Option<InventoryConfig>,
    /// With the project's `allow`.
    pub(crate) defaults: CaseSettings,
    pub(crate) self_check: SelfCheck,
    pub(crate) secrets: Vec<String>,
    pub(crate) waivers: Option<String>,
    pub(crate) weakening: WeakeningPolicy,
    pub(crate) written: Vec<Written>,
    pub(crate) frozen: Option<String>,
    pub(crate) cassettes: Option<String>,
    pub(crate) shadow: Option<Shadow>,
    pub(crate) monitor: monitor::MonitorSettings,
    pub(crate) cutover: Option<cutover::CutoverSettings>,
}

#[derive(Debug, Default)]
pub(crate) struct LayerConfig {
    pub(crate) name: String,
    pub(crate) property: Option<String>,
    pub(crate) steps: Vec<Step>,
    pub(crate) scenarios: Vec<(String, Position)>,
    pub(crate) explore: Option<ExploreSettings>,
    pub(crate) coverage: Option<CoverageSettings>,
    pub(crate) conditions: Conditions,
    pub(crate) line: usize,
}

pub(crate) fn form() -> Form {
    Form::Top(KEYS.to_vec())
}

/// The paths of the config's keys that are not simply listed. `*` is a name that the user chooses.
pub fn classified_keys() -> Vec<(String, OnChange)> {
    form().classified()
}

/// The config's rule sets and its services are given to the reader.
pub(crate) fn parse(
    text: &str,
    reader: &mut CaseReader<'_>,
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
    let fields = Fields::of_file(&root, "the config", KEYS)?;
    reader.scope.define_sets(&fields)?;
    reader.adjustments.read(&fields, &reader.scope)?;
    let services = fields.optional("services", |node, what| Service::read_all(node, what, &reader.scope))?;
    // A production host need not have the seeds.
    let inputs = (!is_in_production).then_some(reader.inputs);
    let databases = fields.optional("databases", |node, what| Database::read_all(node, what, inputs))?;
    reader.serve(services.unwrap_or_default(), databases.unwrap_or_default())?;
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
        defaults: CaseSettings::default()
            .with_defaults(&fields, reader)?
            .allowing(fields.optional("allow", Allow::read)?.unwrap_or_default()),
        self_check: SelfCheck::read(&fields)?,
        secrets: fields
            .optional("secrets", |node, _| node.one_or_many().iter().map(values::variable_name).collect())?
            .unwrap_or_default(),
        waivers: fields.read("waivers", Node::filled)?,
        weakening: fields.read("weakening", WeakeningPolicy::read)?.unwrap_or_default(),
        written: Written::under("", &root),
        frozen: fields.read("frozen", Node::filled)?,
        cassettes: fields.read("cassettes", Node::filled)?,
        shadow: None,
        monitor: fields.optional("monitor", monitor::MonitorSettings::read)?.unwrap_or_default(),
        cutover: fields.read("cutover", |node, what| {
            if node.is_null() { Ok(Default::default()) } else { cutover::CutoverSettings::read(node, what) }
        })?,
    };
    if let Some(layer) = config.layers.iter().find(|layer| layer.coverage.is_some())
        && config.sides[Which::Legacy].as_ref().is_none_or(|legacy| legacy.coverage.is_none())
    {
        return Err(Diagnostic::new(format!(
            "the layer `{}` does not know how to measure legacy",
            layer.name
        ))
        .on_line(layer.line)
        .help("name a recipe under `legacy`, such as `coverage: python`"));
    }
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
    if let Some(idle) = layers.iter().find(|layer| layer.explore.is_some() || layer.coverage.is_some())
        && layers.iter().all(|layer| layer.scenarios.is_empty())
    {
        let verb = if idle.explore.is_some() { "vary" } else { "measure" };
        return Err(Diagnostic::new(format!("the layer `{}` has no cases to {verb}", idle.name))
            .on_line(idle.line)
            .help("add a layer with `scenarios`"));
    }
    Ok(layers)
}

fn layer(node: &Node) -> Result<LayerConfig, Diagnostic> {
    let fields = Fields::of(node, "a layer", LAYER_KEYS)?;
    let layer = LayerConfig {
        name: fields.required("name", Node::filled)?,
        property: fields.optional("property", Node::filled)?,
        steps: fields
            .read("steps", |node, what| node.filled_list(what)?.iter().map(Step::read).collect())?
            .unwrap_or_default(),
        scenarios: fields.read("scenarios", step::paths)?.unwrap_or_default(),
        explore: fields.read("explore", ExploreSettings::read)?,
        coverage: fields.read("coverage", CoverageSettings::read)?.flatten(),
        conditions: Conditions::read(&fields)?,
        line: node.position.line,
    };
    if layer.steps.is_empty()
        && layer.scenarios.is_empty()
        && layer.explore.is_none()
        && layer.coverage.is_none()
    {
        return Err(node
            .error(format!("the layer `{}` has nothing to run", layer.name))
            .help("give it `steps`, `scenarios`, `explore` or `coverage`"));
    }
    Ok(layer)
}
