//! Reads `parity.yaml`.

use std::time::Duration;

use crate::rules::Scope;
use crate::scenario::Settings;
use crate::values::{self, Env};
use crate::yaml::{self, Fields, Node};
use crate::{Diagnostic, Position};

const VERSION: &str = "1";
const DEFAULT_STEP_TIMEOUT: Duration = Duration::from_secs(3600);

#[derive(Debug, Default)]
pub(crate) struct Config {
    pub(crate) legacy: Option<Side>,
    pub(crate) candidate: Option<Side>,
    pub(crate) layers: Vec<LayerConfig>,
    pub(crate) inventory: Option<InventoryConfig>,
    pub(crate) defaults: Settings,
    pub(crate) secrets: Vec<String>,
}

/// One of the two programs.
#[derive(Debug, Clone)]
pub struct Side {
    pub command: Vec<String>,
    pub build: Option<Step>,
}

#[derive(Debug, Clone)]
pub struct Step {
    pub name: String,
    /// A bash script. A step without one only reads reports.
    pub run: Option<String>,
    /// Paths or globs, relative to the project root.
    pub reports: Vec<String>,
    pub image: Option<String>,
    pub env: Env,
    /// Relative to the project root.
    pub cwd: Option<String>,
    pub timeout: Duration,
    /// Whether this is a side's `build`.
    pub is_build: bool,
    /// Its line in the config.
    pub line: usize,
}

#[derive(Debug, Default)]
pub(crate) struct LayerConfig {
    pub(crate) name: String,
    pub(crate) property: Option<String>,
    pub(crate) steps: Vec<Step>,
    pub(crate) scenarios: Vec<(String, Position)>,
}

#[derive(Debug)]
pub(crate) struct InventoryConfig {
    pub(crate) path: String,
    pub(crate) position: Position,
    pub(crate) due_phases: Option<Vec<String>>,
}

/// The config's rule sets are added to `scope`.
pub(crate) fn parse(text: &str, scope: &mut Scope<'_>) -> Result<Config, Diagnostic> {
    let root = yaml::parse_one(text)?.ok_or_else(|| {
        Diagnostic::new("the config is empty").on_line(1).help("add `version: 1` and a list of `layers`")
    })?;
    // The version comes first, since a later one may have keys that this build does not know.
    if let Some(version) = root.get("version").filter(|version| version.as_text() != Some(VERSION)) {
        return Err(version
            .error("this parity reads only version 1 of the config")
            .help("write `version: 1`, or install a later parity"));
    }
    let keys = ["version", "legacy", "candidate", "layers", "inventory", "defaults", "rule_sets", "secrets"];
    let fields = Fields::of_file(&root, "the config", &keys)?;
    scope.define_sets(&fields)?;
    Ok(Config {
        legacy: fields.read("legacy", |node, what| side(node, what, "legacy"))?,
        candidate: fields.read("candidate", |node, what| side(node, what, "candidate"))?,
        layers: fields.required("layers", layers)?,
        inventory: fields.read("inventory", inventory)?,
        defaults: fields
            .optional("defaults", |node, what| Settings::read_defaults(node, what, scope))?
            .unwrap_or_default(),
        secrets: fields
            .optional("secrets", |node, _| node.one_or_many().iter().map(values::variable_name).collect())?
            .unwrap_or_default(),
    })
}

fn side(node: &Node, what: &str, name: &str) -> Result<Side, Diagnostic> {
    if node.as_map().is_none() {
        return Err(node
            .error(format!("{what} must be a map"))
            .help(format!("write `{name}: {{ command: ./program }}`")));
    }
    let fields = Fields::of(node, what, &["command", "build"])?;
    let build = |node: &Node, what: &str| {
        let step =
            if node.as_map().is_some() { step(node)? } else { Step::running(Some(run(node, what)?), node) };
        Ok(Step { name: format!("build {name}"), is_build: true, ..step })
    };
    Ok(Side { command: fields.required("command", values::command)?, build: fields.read("build", build)? })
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
    let fields = Fields::of(node, "a layer", &["name", "property", "steps", "scenarios"])?;
    let layer = LayerConfig {
        name: fields.required("name", Node::filled)?,
        property: fields.optional("property", Node::filled)?,
        steps: fields
            .read("steps", |node, what| node.filled_list(what)?.iter().map(step).collect())?
            .unwrap_or_default(),
        scenarios: fields.read("scenarios", paths)?.unwrap_or_default(),
    };
    if layer.steps.is_empty() && layer.scenarios.is_empty() {
        return Err(node
            .error(format!("the layer `{}` has nothing to run", layer.name))
            .help("give it `steps` or `scenarios`"));
    }
    Ok(layer)
}

fn step(node: &Node) -> Result<Step, Diagnostic> {
    if let Some(text) = node.as_text() {
        return Err(node
            .error("a step must be a map")
            .help(format!("write `- run: {}`", text.lines().next().unwrap_or("COMMAND"))));
    }
    let fields = Fields::of(node, "a step", &["name", "run", "reports", "image", "env", "cwd", "timeout"])?;
    let reports: Vec<_> =
        fields.read("reports", paths)?.unwrap_or_default().into_iter().map(|(path, _)| path).collect();
    let plain = Step::running(fields.read("run", run)?, node);
    if plain.run.is_none() {
        if reports.is_empty() {
            return Err(node.error("this step has nothing to do").help("give it `run`, `reports` or both"));
        }
        if let Some(key) =
            ["image", "env", "cwd", "timeout"].into_iter().find(|key| fields.raw(key).is_some())
        {
            return Err(node
                .error(format!("`{key}` has no effect on a step without `run`"))
                .help("add `run`, or remove it"));
        }
    }
    let name = fields.optional("name", Node::filled)?;
    Ok(Step {
        name: name
            .unwrap_or_else(|| if plain.run.is_some() { plain.name.clone() } else { reports.join(", ") }),
        reports,
        image: fields.read("image", image)?,
        env: fields.optional("env", values::env)?.unwrap_or_default(),
        cwd: fields.optional("cwd", Node::filled)?,
        timeout: fields.optional("timeout", values::duration)?.unwrap_or(plain.timeout),
        ..plain
    })
}

impl Step {
    fn running(run: Option<String>, node: &Node) -> Self {
        let first_line = run.iter().flat_map(|script| script.lines()).find(|line| is_command(line));
        Self {
            name: first_line.unwrap_or_default().trim().to_owned(),
            run,
            reports: Vec::new(),
            image: None,
            env: Env::new(),
            cwd: None,
            timeout: DEFAULT_STEP_TIMEOUT,
            is_build: false,
            line: node.position.line,
        }
    }
}

fn is_command(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

fn run(node: &Node, what: &str) -> Result<String, Diagnostic> {
    let script = values::script(node, what)?;
    if node.is_null() || !script.lines().any(is_command) {
        return Err(node
            .error(format!("{what} holds no command, so it could never fail"))
            .help("write the command, or remove it"));
    }
    Ok(script)
}

fn image(node: &Node, what: &str) -> Result<String, Diagnostic> {
    let image = node.filled(what)?;
    if image.starts_with('-') || image.contains(char::is_whitespace) {
        return Err(node
            .error(format!("`{image}` is not the name of an image"))
            .help("write a name such as `python:3.12`"));
    }
    Ok(image)
}

fn inventory(node: &Node, what: &str) -> Result<InventoryConfig, Diagnostic> {
    if node.as_map().is_none() {
        return Ok(InventoryConfig { path: node.filled(what)?, position: node.position, due_phases: None });
    }
    let fields = Fields::of(node, what, &["path", "due_phases"])?;
    let phases =
        |node: &Node, what: &str| node.one_or_many().iter().map(|phase| phase.filled(what)).collect();
    Ok(InventoryConfig {
        path: fields.required("path", Node::filled)?,
        position: node.position,
        due_phases: fields.read("due_phases", phases)?,
    })
}

/// A path, a glob, or a list of them.
fn paths(node: &Node, what: &str) -> Result<Vec<(String, Position)>, Diagnostic> {
    node.one_or_more(what)?
        .iter()
        .map(|item| {
            let path = item.filled(what)?;
            crate::paths::glob(&path).map_err(|error| error.at(item.position))?;
            Ok((path, item.position))
        })
        .collect()
}
