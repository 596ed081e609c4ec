//! A step of a layer, or one of the commands that a side runs once.

use std::time::Duration;

use parity_files::{Diagnostic, Position};

use super::figures::{self, Measure};
use crate::keys::{Form, YamlKey, form, key};
use crate::values::{self, Env, filled_script, is_command};
use crate::yaml::{Fields, Node};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(3600);
const KEYS: &[YamlKey] = &[
    key("name", form::text, "The step's name. The default is the script's first line."),
    key(
        "run",
        form::texts,
        "A script, as a string or a list of lines. It runs under `bash -e -o pipefail`, with no input.",
    )
    .one_of(),
    key(
        "reports",
        form::texts,
        "Paths or globs of [test reports](tests.md). They are relative to the project root, whatever `cwd` \
         is.",
    )
    .one_of(),
    key(
        "no_files",
        form::texts,
        "Globs that no file tracked by git under the project root may match. As in `.gitignore`, a glob \
         without `/` matches at any depth, and `!` makes an exception.",
    )
    .one_of(),
    key("image", form::text, "Runs the step in [a container](config.md#containers) of this image."),
    key(
        "env",
        form::env,
        "Variables to add. `${NAME}` in a value is the value that the variable had when parity started.",
    ),
    key("cwd", form::text, "The working folder. The default is the project root."),
    key(
        "timeout",
        form::duration,
        "How long the step may take, as seconds or as a number with `ms`, `s`, `m` or `h`. The default is \
         `1h`.",
    ),
    key(
        "figures",
        form::texts,
        "The names of the [figures](config.md#figures) that the step must print, in lines such as \
         `kill_rate=83%`.",
    ),
    key(
        "measure",
        figures::measure_form,
        "Whether parity [measures](config.md#figures) the step's memory and the processes that it leaves \
         running.",
    ),
];

#[derive(Debug, Clone, Default)]
pub struct Step {
    pub name: String,
    /// A bash script. A step without one only reads reports, or looks at the tracked files.
    pub run: Option<String>,
    /// Paths or globs, relative to the project root.
    pub reports: Vec<String>,
    /// Globs that no tracked file may match. One that begins with `!` makes an exception.
    pub no_files: Vec<String>,
    pub image: Option<String>,
    pub env: Env,
    /// Relative to the project root.
    pub cwd: Option<String>,
    pub timeout: Duration,
    /// The names of the figures that it must print.
    pub figures: Vec<String>,
    pub measure: Option<Measure>,
    /// Whether it belongs to a side, so that its failure shows nothing about the rewrite.
    pub is_of_a_side: bool,
    /// Its line in the config.
    pub line: usize,
}

impl Step {
    pub(super) fn form() -> Form {
        form::named("step", form::map(KEYS))
    }

    pub(super) fn read(node: &Node) -> Result<Self, Diagnostic> {
        if let Some(text) = node.as_text() {
            return Err(node
                .error("a step must be a map")
                .help(format!("write `- run: {}`", text.lines().next().unwrap_or("COMMAND"))));
        }
        let fields = Fields::of(node, "a step", KEYS)?;
        let globs = |key| {
            Ok::<Vec<_>, Diagnostic>(
                fields.read(key, paths)?.unwrap_or_default().into_iter().map(|(path, _)| path).collect(),
            )
        };
        let (reports, no_files) = (globs("reports")?, globs("no_files")?);
        if let Some(node) = fields.raw("no_files")
            && no_files.iter().all(|glob| glob.starts_with('!'))
        {
            return Err(node
                .error("`no_files` has only exceptions, so it could never fail")
                .help("add a glob such as `\"*.py\"`"));
        }
        let plain = Self::running(fields.read("run", filled_script)?, node);
        if plain.run.is_none() {
            if reports.is_empty() && no_files.is_empty() {
                return Err(node
                    .error("this step has nothing to do")
                    .help("give it `run`, `reports` or both"));
            }
            if let Some(key) = ["image", "env", "cwd", "timeout", "figures", "measure"]
                .into_iter()
                .find(|key| fields.raw(key).is_some())
            {
                return Err(node
                    .error(format!("`{key}` has no effect on a step without `run`"))
                    .help("add `run`, or remove it"));
            }
        }
        let measure = fields.read("measure", figures::measure)?.flatten();
        if let Some(image) = fields.raw("image")
            && measure.is_some()
        {
            return Err(image
                .error("what runs in a container cannot be measured from outside it")
                .help("remove `image`, or have the step print its own `figures`"));
        }
        let name = match fields.optional("name", Node::filled)? {
            Some(name) => name,
            None if plain.run.is_some() => plain.name.clone(),
            None if no_files.is_empty() => reports.join(", "),
            None => format!("no files match {}", no_files.join(" ")),
        };
        Ok(Self {
            name,
            reports,
            no_files,
            image: fields.read("image", image)?,
            env: fields.optional("env", values::env)?.unwrap_or_default(),
            cwd: fields.optional("cwd", Node::filled)?,
            timeout: fields.optional("timeout", values::duration)?.unwrap_or(plain.timeout),
            figures: fields.read("figures", figures::names)?.unwrap_or_default(),
            measure,
            ..plain
        })
    }

    /// A side's `build`, `before` or `after`: a script, or a map with a step's keys.
    pub(super) fn read_for_side(node: &Node, what: &str, name: String) -> Result<Self, Diagnostic> {
        let step = if node.as_map().is_some() {
            Self::read(node)?
        } else {
            Self::running(Some(filled_script(node, what)?), node)
        };
        Ok(Self { name, is_of_a_side: true, ..step })
    }

    fn running(run: Option<String>, node: &Node) -> Self {
        let first_line = run.iter().flat_map(|script| script.lines()).find(|line| is_command(line));
        Self {
            name: first_line.unwrap_or_default().trim().to_owned(),
            run,
            reports: Vec::new(),
            no_files: Vec::new(),
            image: None,
            env: Env::new(),
            cwd: None,
            timeout: DEFAULT_TIMEOUT,
            figures: Vec::new(),
            measure: None,
            is_of_a_side: false,
            line: node.position.line,
        }
    }
}

pub(super) fn image(node: &Node, what: &str) -> Result<String, Diagnostic> {
    let image = node.filled(what)?;
    if image.starts_with('-') || image.contains(char::is_whitespace) {
        return Err(node
            .error(format!("`{image}` is not the name of an image"))
            .help("write a name such as `python:3.12`"));
    }
    Ok(image)
}

/// A path, a glob, or a list of them.
pub(super) fn paths(node: &Node, what: &str) -> Result<Vec<(String, Position)>, Diagnostic> {
    node.one_or_more(what)?
        .iter()
        .map(|item| {
            let path = item.filled(what)?;
            parity_files::paths::glob(&path).map_err(|error| error.at(item.position))?;
            Ok((path, item.position))
        })
        .collect()
}
