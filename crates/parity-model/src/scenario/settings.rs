//! The fields that a case and `defaults` share, and how one level lies over another.

use std::path::PathBuf;
use std::time::Duration;

use parity_diff::Format;

use super::source::sandbox_path;
use super::target::{self, Shared, WrittenTarget};
use super::{Case, Expectations, Source, Tier};
use crate::Diagnostic;
use crate::report::SourceLine;
use crate::rules::{Rules, Scope};
use crate::values::{self, Env};
use crate::yaml::{Fields, Node};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const KEYS: [&str; 16] = [
    "name",
    "description",
    "argv",
    "timeout",
    "env",
    "setup",
    "cwd",
    "stdin",
    "stdout_normalize_patterns",
    "compare",
    "known_gap",
    "optional",
    "as",
    "expect",
    "rules",
    "observe",
];

#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {
    argv: Option<Vec<String>>,
    timeout: Option<Duration>,
    env: Env,
    setup: Option<String>,
    cwd: Option<PathBuf>,
    stdin: Option<String>,
    stdout_patterns: Option<Rules>,
    rules: Rules,
    observe: Option<Vec<Source>>,
    compare: Option<Vec<WrittenTarget>>,
    /// The inner `None` lifts a known gap that `defaults` declared.
    known_gap: Option<Option<String>>,
    optional: Option<bool>,
    stdout_format: Option<Format>,
    expect: Option<Expectations>,
}

impl Settings {
    pub(crate) fn read_defaults(node: &Node, what: &str, scope: &Scope<'_>) -> Result<Self, Diagnostic> {
        Self::read(&Fields::of(node, what, &KEYS[2..])?, scope)
    }

    /// Reads a case, with `self` as its defaults.
    pub(super) fn read_case(&self, node: &Node, tier: &Tier, scope: &Scope<'_>) -> Result<Case, Diagnostic> {
        let fields = Fields::of(node, "a case", &KEYS)?;
        let name = fields.required("name", name)?;
        let settings = Self::read(&fields, scope)?.over(self);
        let observe = settings.observe.unwrap_or_default();
        let compares_by_default = settings.compare.is_none();
        let shared = Shared {
            rules: &settings.rules,
            stdout_patterns: settings.stdout_patterns.as_deref().unwrap_or_default(),
            stdout_format: settings.stdout_format,
            optional: settings.optional,
        };
        let mut targets =
            target::resolve(settings.compare, &shared).map_err(|error| error.at(node.position))?;
        targets.retain(|target| !compares_by_default || !observe.contains(&target.source));
        Ok(Case {
            id: format!("{}/{name}", tier.name),
            name,
            description: fields.optional("description", Node::word)?,
            source: SourceLine { file: tier.file.clone(), line: node.position.line },
            targets,
            observe,
            argv: settings.argv.unwrap_or_default(),
            timeout: settings.timeout.unwrap_or(DEFAULT_TIMEOUT),
            env: settings.env,
            setup: settings.setup.filter(|script| !script.trim().is_empty()),
            cwd: settings.cwd.unwrap_or_default(),
            stdin: settings.stdin.unwrap_or_default(),
            known_gap: settings.known_gap.flatten(),
            expect: settings.expect.unwrap_or_default(),
        })
    }

    fn read(fields: &Fields<'_>, scope: &Scope<'_>) -> Result<Self, Diagnostic> {
        Ok(Self {
            argv: fields.optional("argv", values::words)?,
            timeout: fields.optional("timeout", values::duration)?,
            env: fields.optional("env", values::env)?.unwrap_or_default(),
            setup: fields.optional("setup", values::script)?,
            cwd: fields.optional("cwd", |node, what| sandbox_path(node, &node.word(what)?))?,
            stdin: fields.optional("stdin", Node::text)?.map(str::to_owned),
            stdout_patterns: fields
                .optional("stdout_normalize_patterns", |node, what| scope.patterns(node, what))?,
            rules: fields.optional("rules", |node, what| scope.shared_rules(node, what))?.unwrap_or_default(),
            observe: fields.optional("observe", |node, what| {
                node.one_or_many().iter().map(|item| observed(item, what)).collect()
            })?,
            compare: fields.read("compare", |node, _| target::read_list(node, scope))?,
            known_gap: fields.read("known_gap", known_gap)?,
            optional: fields.optional("optional", Node::flag)?,
            stdout_format: fields.optional("as", target::format)?,
            expect: fields.read("expect", Expectations::read)?,
        })
    }

    /// `env` merges with the level below, `rules` follow its rules, and any other field replaces it.
    pub(super) fn over(self, below: &Self) -> Self {
        Self {
            argv: self.argv.or_else(|| below.argv.clone()),
            timeout: self.timeout.or(below.timeout),
            env: below.env.clone().into_iter().chain(self.env).collect(),
            setup: self.setup.or_else(|| below.setup.clone()),
            cwd: self.cwd.or_else(|| below.cwd.clone()),
            stdin: self.stdin.or_else(|| below.stdin.clone()),
            stdout_patterns: self.stdout_patterns.or_else(|| below.stdout_patterns.clone()),
            rules: [&below.rules[..], &self.rules].concat(),
            observe: self.observe.or_else(|| below.observe.clone()),
            compare: self.compare.or_else(|| below.compare.clone()),
            known_gap: self.known_gap.or_else(|| below.known_gap.clone()),
            optional: self.optional.or(below.optional),
            stdout_format: self.stdout_format.or(below.stdout_format),
            expect: self.expect.or_else(|| below.expect.clone()),
        }
    }
}

fn name(node: &Node, what: &str) -> Result<String, Diagnostic> {
    let name = node.filled(what)?.trim().to_owned();
    if name.contains(char::is_control) {
        return Err(node
            .error("a case's name must be one line of plain text")
            .help("move the rest to `description`"));
    }
    Ok(name)
}

fn known_gap(node: &Node, what: &str) -> Result<Option<String>, Diagnostic> {
    match node.flag(what) {
        _ if node.is_null() => Ok(None),
        Ok(false) => Ok(None),
        Ok(true) => {
            Err(node.error("`known_gap` needs a reason").help("say in a sentence why the two sides differ"))
        }
        Err(_) => Ok(Some(node.filled(what)?.trim().to_owned())),
    }
}

fn observed(node: &Node, what: &str) -> Result<Source, Diagnostic> {
    match Source::read(node, what)? {
        source @ (Source::ExitCode | Source::OtherFiles) => Err(node
            .error(format!("`{source}` cannot be observed"))
            .help("name a stream, a measurement or `fs:PATH`")),
        source => Ok(source),
    }
}
