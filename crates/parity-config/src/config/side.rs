//! One of the two programs, and what must happen before and after its cases.

use parity_files::Diagnostic;
use parity_report::Which;

use super::server::{self, Server};
use super::step::{self, Step};
use crate::command;
use crate::coverage::CoverageRecipe;
use crate::keys::{Form, YamlKey, form, key};
use crate::scenario::Run;
use crate::values::{self, Env};
use crate::yaml::{Fields, Node};

const EVIDENCE: [(&str, bool); 2] = [("production", false), ("synthetic", true)];
const KEYS: &[YamlKey] = &[
    key(
        "command",
        form::texts,
        "The program and its first arguments, as a list or as a string that is split the way a shell would \
         split it. No shell runs it. `./` is the project root.",
    )
    .one_of(),
    key(
        "artifact",
        form::text,
        "The file or folder that holds the whole program. Its SHA-256 [identifies the \
         build](shadow.md#which-build-it-is), and the candidate cannot read legacy's.",
    ),
    key("build", step_form, "A script or a [step](config.md#steps) that runs once, before the first case."),
    key("argv0", form::text, "The name that the program sees as its own. It has no effect on a `#!` script."),
    key("env", form::env, "Variables for this side. A case's own `env` overrides them."),
    key("image", form::text, "Runs the side in [a container](config.md#containers) of this image."),
    key(
        "ref",
        form::text,
        "A tag, branch or commit of this repository, from which the side is \
         [built](config.md#another-commit).",
    ),
    key(
        "before",
        step_form,
        "A script or a step that runs once, after both builds. What it leaves running stays until `after` \
         has run.",
    ),
    key(
        "after",
        step_form,
        "A script or a step that runs once, after the last case. It runs even if `before` fails or the run \
         is cancelled, and a second Ctrl-C stops it.",
    ),
    key(
        "probe",
        form::texts,
        "A script that must succeed before any case runs. It runs as the side does: in a sandbox, confined, \
         and in the side's image. `$PROGRAM` is the side's command.",
    ),
    key(
        "version",
        || form::either([form::texts(), form::map(VERSION_KEYS)]),
        "A script that prints the program's version, and runs as `probe` does. The report records the first \
         line that has a digit. It may also be a map.",
    ),
    key(
        "evidence",
        || form::choice(&EVIDENCE),
        "`synthetic` declares that the side is a stub. The default is `production`.",
    ),
    key(
        "hide",
        form::texts,
        "Names or globs of programs that the side cannot find on its `PATH`. An absolute path or a login \
         shell still finds them.",
    ),
];
const COVERAGE: YamlKey = key(
    "coverage",
    CoverageRecipe::form,
    "[The recipe](coverage.md#shipped-recipes) that measures legacy's code coverage, such as `python`. \
         Only legacy has this key.",
);
const VERSION_KEYS: &[YamlKey] = &[
    key("run", form::texts, "The script that prints the version. The default is `$PROGRAM --version`."),
    key("is", form::text, "The version that the script must print. `9.1` accepts `9.1.2`, but not `9.10`."),
];

#[derive(Debug, Clone, Default)]
pub struct Side {
    /// Empty when every case has its own, or when frozen results stand in for the side. For a side that is only a
    /// server, it is what starts that.
    pub command: Vec<String>,
    pub server: Option<Server>,
    /// Whether it has `serve` or `url`, and no `command`.
    pub is_only_a_server: bool,
    /// The file or folder that is released, relative to the project root.
    pub artifact: Option<String>,
    /// The name under which the program sees itself.
    pub argv0: Option<String>,
    /// Lies under each case's `env`.
    pub env: Env,
    pub image: Option<String>,
    /// The commit of this repository from which the side is built.
    pub git_ref: Option<String>,
    pub build: Option<Step>,
    pub before: Option<Step>,
    pub after: Option<Step>,
    pub probe: Option<Probe>,
    pub version: Option<Probe>,
    /// Whether it is declared to be a stub.
    pub is_synthetic: bool,
    /// Globs over the names of programs that its `PATH` does not find.
    pub hide: Vec<String>,
    pub coverage: Option<CoverageRecipe>,
    /// Its line in the config, if it is there.
    pub line: Option<usize>,
}

/// A script that runs as the side does, in a sandbox.
#[derive(Debug, Clone)]
pub struct Probe {
    pub script: String,
    /// A version that its output must name.
    pub pinned: Option<String>,
    pub line: usize,
}

impl Side {
    pub(super) fn form(which: Which) -> Form {
        form::map(&keys(which))
    }

    pub(crate) fn read(node: &Node, what: &str, which: Which) -> Result<Self, Diagnostic> {
        let name = which.key();
        if node.as_map().is_none() {
            return Err(node
                .error(format!("{what} must be a map"))
                .help(format!("write `{name}: {{ command: ./program }}`")));
        }
        let fields = Fields::of(node, what, &keys(which))?;
        let server = Server::read(&fields)?;
        if let Some(key) =
            ["argv0", "hide"].into_iter().find(|key| fields.raw(key).and(fields.raw("image")).is_some())
        {
            return Err(node
                .error(format!("`{key}` cannot be used with `image`"))
                .help("build the image as the program needs it"));
        }
        let step = |key: &str| {
            fields.read(key, |node, what| Step::read_for_side(node, what, format!("{key} {name}")))
        };
        let is_synthetic = |node: &Node, what: &str| node.choice(what, &EVIDENCE);
        Ok(Self {
            command: match &server {
                Some(server) => {
                    fields.read("command", values::command)?.unwrap_or_else(|| server.command.clone())
                }
                None => fields.required("command", values::command)?,
            },
            is_only_a_server: fields.raw("command").is_none(),
            server,
            artifact: fields.read("artifact", Node::filled)?,
            argv0: fields.read("argv0", Node::filled)?,
            env: command::anchor_search_paths(fields.optional("env", values::env)?.unwrap_or_default()),
            image: fields.read("image", step::image)?,
            git_ref: fields.read("ref", git_ref)?,
            build: step("build")?,
            before: step("before")?,
            after: step("after")?,
            probe: fields.read("probe", Probe::read)?,
            version: fields.read("version", version)?,
            is_synthetic: fields.read("evidence", is_synthetic)?.unwrap_or(false),
            hide: fields.read("hide", hidden)?.unwrap_or_default(),
            coverage: fields.read("coverage", CoverageRecipe::read)?,
            line: Some(node.position.line),
        })
    }

    /// What starts it for this run, unless the run has a command of its own.
    pub fn command_for(&self, run: &Run) -> &Vec<String> {
        self.server.as_ref().filter(|_| run.is_http()).map_or(&self.command, |server| &server.command)
    }

    /// Its `command`, and its `serve` where that is another.
    pub fn commands(&self) -> impl Iterator<Item = &Vec<String>> {
        let serve =
            self.server.as_ref().map(|server| &server.command).filter(|words| **words != self.command);
        [&self.command].into_iter().chain(serve)
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        [&self.build, &self.before, &self.after].into_iter().flatten()
    }
}

impl Probe {
    fn read(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        let script = values::filled_script(node, what)?;
        if script.starts_with('-') {
            return Err(node
                .error(format!("{what} must be a whole command, but this is only an option"))
                .help("write one such as `$PROGRAM --version`"));
        }
        Ok(Self { script, pinned: None, line: node.position.line })
    }
}

fn keys(which: Which) -> Vec<YamlKey> {
    KEYS.iter().chain(server::KEYS).copied().chain((which == Which::Legacy).then_some(COVERAGE)).collect()
}

fn step_form() -> Form {
    form::either([form::texts(), Step::form()])
}

fn version(node: &Node, what: &str) -> Result<Probe, Diagnostic> {
    if node.as_map().is_none() {
        if node.as_text().is_some_and(|text| text.starts_with(|first: char| first.is_ascii_digit())) {
            return Err(node
                .error("`version` is the script that prints the version")
                .help(format!("to pin one, write `version: {{ is: {} }}`", node.to_flow())));
        }
        return Probe::read(node, what);
    }
    let fields = Fields::of(node, what, VERSION_KEYS)?;
    let usual =
        || Probe { script: "\"$PROGRAM\" --version".to_owned(), pinned: None, line: node.position.line };
    Ok(Probe {
        pinned: fields.read("is", Node::filled)?,
        ..fields.read("run", Probe::read)?.unwrap_or_else(usual)
    })
}

fn git_ref(node: &Node, what: &str) -> Result<String, Diagnostic> {
    let name = node.filled(what)?;
    if name.starts_with('-') {
        return Err(node
            .error(format!("`{name}` is not the name of a commit"))
            .help("write a tag, a branch or a commit's hash"));
    }
    Ok(name)
}

fn hidden(node: &Node, what: &str) -> Result<Vec<String>, Diagnostic> {
    let name = |(name, position): (String, _)| match name.contains('/') {
        true => Err(Diagnostic::new(format!("`{name}` is a path, and only names can be hidden"))
            .at(position)
            .help("write a name or a glob, such as `python*`")),
        false => Ok(name),
    };
    step::paths(node, what)?.into_iter().map(name).collect()
}
