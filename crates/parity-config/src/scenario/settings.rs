//! The fields that a case and `defaults` share, and how one level lies over another.

use std::path::PathBuf;
use std::time::Duration;

use parity_diff::Format;
use parity_files::{Diagnostic, suggest};
use parity_report::{Ownership, SourceLine, Which};

use super::each::{self, Variant};
use super::reply::{self, Scripts};
use super::run::{self, RunSettings};
use super::source::sandbox_path;
use super::target::{self, Shared, WrittenTarget};
use super::{Case, Expect, Placed, Reader, Run, Source, Tier};
use crate::conditions::Conditions;
use crate::rules::Rules;
use crate::values::{self, Env};
use crate::yaml::{Fields, Node};
use crate::{Allow, Service};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const KEYS: [&str; 22] = [
    "timeout",
    "setup",
    "teardown",
    "cwd",
    "files",
    "fixtures",
    "runs",
    "each",
    "stdout_normalize_patterns",
    "compare",
    "known_gap",
    "optional",
    "as",
    "rules",
    "observe",
    "only",
    "unsupported",
    "needs",
    "skip",
    "lock",
    "allow",
    "replies",
];

/// In a field with two `Option`s, the inner `None` lifts what `defaults` declared.
#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {
    run: RunSettings,
    runs: Option<Vec<RunSettings>>,
    each: Option<Option<Vec<Variant>>>,
    timeout: Option<Duration>,
    fixtures: Option<Vec<Placed>>,
    files: Vec<Placed>,
    setup: Option<String>,
    teardown: Option<String>,
    cwd: Option<PathBuf>,
    stdout_patterns: Option<Rules>,
    rules: Rules,
    observe: Option<Vec<Source>>,
    compare: Option<Vec<WrittenTarget>>,
    known_gap: Option<Option<(String, Ownership)>>,
    optional: Option<bool>,
    stdout_format: Option<Format>,
    only: Option<Option<Which>>,
    unsupported: Option<[Option<String>; 2]>,
    conditions: Conditions,
    locks: Option<Vec<String>>,
    allow: Allow,
    scripts: Option<Scripts>,
}

impl Settings {
    pub(crate) fn read_defaults(node: &Node, what: &str, reader: &Reader<'_>) -> Result<Self, Diagnostic> {
        Self::read(&Fields::of(node, what, &[&run::KEYS[..], &KEYS].concat())?, reader)
    }

    #[must_use]
    pub(crate) fn allowing(self, more: &Allow) -> Self {
        Self { allow: self.allow.and(more), ..self }
    }

    #[must_use]
    pub(super) fn under(self, conditions: &Conditions) -> Self {
        Self { conditions: conditions.and(&self.conditions), ..self }
    }

    /// What a side's probes take from the config's `defaults`.
    pub(crate) fn surroundings(&self) -> ([Env; 2], Allow) {
        (Which::BOTH.map(|which| self.run.env(which).clone()), self.allow.clone())
    }

    /// The case that a shadow's samples are made from. Of the defaults it takes only the terms of
    /// comparison, since a test's inputs and permissions have no place in production.
    pub(crate) fn for_samples(
        &self,
        own: Option<&Fields<'_>>,
        reader: &Reader<'_>,
    ) -> Result<Case, Diagnostic> {
        let Self { timeout, stdout_patterns, rules, observe, compare, optional, stdout_format, .. } =
            self.clone();
        let terms = Self {
            timeout,
            stdout_patterns,
            rules,
            observe,
            compare,
            optional,
            stdout_format,
            ..Self::default()
        };
        let mut settings =
            own.map(|fields| Self::read(fields, reader)).transpose()?.unwrap_or_default().over(&terms);
        settings
            .compare
            .iter_mut()
            .for_each(|targets| targets.retain(|target| target.source().is_seen_in_production()));
        Ok(settings.into_cases(Case::default(), reader)?.remove(0))
    }

    /// Reads a case, with `self` as its defaults. `each` makes it several.
    pub(super) fn read_case(
        &self,
        node: &Node,
        tier: &Tier,
        reader: &Reader<'_>,
    ) -> Result<Vec<Case>, Diagnostic> {
        let fields = Fields::of(
            node,
            "a case",
            &[&["name", "description", "proves"][..], &run::KEYS, &KEYS].concat(),
        )?;
        let name = fields.required("name", name)?;
        let named = Case {
            id: format!("{}/{name}", tier.name),
            name,
            description: fields.optional("description", Node::word)?,
            proves: fields
                .read("proves", |node, what| {
                    node.one_or_more(what)?.iter().map(|id| id.filled(what)).collect()
                })?
                .unwrap_or_default(),
            source: SourceLine { file: tier.file.clone(), line: node.position.line },
            ..Case::default()
        };
        Self::read(&fields, reader)?
            .over(self)
            .into_cases(named, reader)
            .map_err(|error| error.at(node.position))
    }

    fn into_cases(mut self, named: Case, reader: &Reader<'_>) -> Result<Vec<Case>, Diagnostic> {
        let runs = self.take_runs();
        let observe = self.observe.unwrap_or_default();
        let compares_by_default = self.compare.is_none();
        let shared = Shared {
            rules: &self.rules,
            stdout_patterns: self.stdout_patterns.as_deref().unwrap_or_default(),
            stdout_format: self.stdout_format,
            optional: self.optional,
        };
        let variants = self.each.flatten();
        let resolve = |variant: Option<&Variant>| {
            let corpus = variant.and_then(|variant| variant.file.as_ref()).map(|(_, file)| file);
            runs.iter().map(|run| run.resolve(corpus)).collect::<Result<Vec<Run>, _>>()
        };
        let first_runs = resolve(variants.as_ref().and_then(|variants| variants.first()))?;
        let has_cues = first_runs.iter().any(|run| !run.cues.is_empty());
        let checked = first_runs
            .iter()
            .flat_map(|run| &run.expect)
            .flat_map(|expect| &expect.checks)
            .map(|check| &check.source);
        let named_sources =
            self.compare.iter().flatten().map(WrittenTarget::source).chain(&observe).chain(checked);
        named_sources.into_iter().try_for_each(|source| check_service(source, &reader.services))?;
        let mut targets = target::resolve(self.compare, has_cues, &reader.of_services, &shared)?;
        targets.retain(|target| {
            !(compares_by_default || target.source.is_of_services())
                || !observe.iter().any(|source| source.includes(&target.source))
        });
        let case = Case {
            runs: first_runs,
            targets,
            observe,
            timeout: self.timeout.unwrap_or(DEFAULT_TIMEOUT),
            files: [self.fixtures.unwrap_or_default(), self.files].concat(),
            setup: self.setup.filter(|script| !script.trim().is_empty()),
            teardown: self.teardown.filter(|script| !script.trim().is_empty()),
            cwd: self.cwd.unwrap_or_default(),
            known_gap: self.known_gap.clone().flatten().map(|(reason, _)| reason),
            known_gap_upkeep: self.known_gap.flatten().unwrap_or_default().1,
            only: self.only.flatten(),
            unsupported: self.unsupported.unwrap_or_default(),
            conditions: self.conditions,
            locks: self.locks.unwrap_or_default(),
            allow: self.allow,
            scripts: self.scripts.unwrap_or_default(),
            ..named
        };
        check_one_sided(&case)?;
        let Some(variants) = &variants else { return Ok(vec![case]) };
        let expand = |variant| {
            let mut case = Case { runs: resolve(Some(variant))?, ..case.clone() };
            variant.apply(&mut case, runs.iter().any(RunSettings::reads_corpus));
            Ok(case)
        };
        variants.iter().map(expand).collect()
    }

    /// Each item of `runs` lies over the case's own fields, whose `expect` is about the last.
    fn take_runs(&mut self) -> Vec<RunSettings> {
        let mut own = std::mem::take(&mut self.run);
        let Some(runs) = self.runs.take() else { return vec![own] };
        let expect = own.expect.take().unwrap_or_default();
        let mut runs: Vec<_> = runs.into_iter().map(|run| run.over(&own)).collect();
        if let Some(last) = runs.last_mut() {
            let of_run = last.expect.take().unwrap_or_default();
            last.expect = Some(Which::BOTH.map(|which| expect[which].clone().and(of_run[which].clone())));
        }
        runs
    }

    fn read(fields: &Fields<'_>, reader: &Reader<'_>) -> Result<Self, Diagnostic> {
        let Reader { scope, inputs, services, .. } = reader;
        Ok(Self {
            run: RunSettings::read(fields, inputs)?,
            runs: fields.read("runs", |node, what| RunSettings::read_list(node, what, inputs))?,
            each: fields.liftable("each", |node, what| each::read(node, what, inputs))?,
            timeout: fields.optional("timeout", values::duration)?,
            fixtures: fields.optional("fixtures", |node, what| Placed::read_fixtures(node, what, inputs))?,
            files: fields
                .optional("files", |node, what| Placed::read_files(node, what, inputs))?
                .unwrap_or_default(),
            setup: fields.optional("setup", values::script)?,
            teardown: fields.optional("teardown", values::script)?,
            cwd: fields.optional("cwd", |node, what| sandbox_path(node, &node.word(what)?))?,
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
            only: fields.liftable("only", crate::values::which)?,
            unsupported: fields.liftable("unsupported", unsupported)?.map(Option::unwrap_or_default),
            conditions: Conditions::read(fields)?,
            locks: fields.optional("lock", |node, what| {
                node.one_or_many().iter().map(|name| name.filled(what)).collect()
            })?,
            allow: fields.optional("allow", Allow::read)?.unwrap_or_default(),
            scripts: fields
                .liftable("replies", |node, what| reply::read(node, what, services, inputs))?
                .map(Option::unwrap_or_default),
        })
    }

    /// `env` and `files` merge with the level below. `rules`, `needs`, `skip` and `allow` add to it,
    /// and any other field replaces it.
    pub(super) fn over(self, below: &Self) -> Self {
        Self {
            run: self.run.over(&below.run),
            runs: self.runs.or_else(|| below.runs.clone()),
            each: self.each.or_else(|| below.each.clone()),
            timeout: self.timeout.or(below.timeout),
            fixtures: self.fixtures.or_else(|| below.fixtures.clone()),
            files: [&below.files[..], &self.files].concat(),
            setup: self.setup.or_else(|| below.setup.clone()),
            teardown: self.teardown.or_else(|| below.teardown.clone()),
            cwd: self.cwd.or_else(|| below.cwd.clone()),
            stdout_patterns: self.stdout_patterns.or_else(|| below.stdout_patterns.clone()),
            rules: [&below.rules[..], &self.rules].concat(),
            observe: self.observe.or_else(|| below.observe.clone()),
            compare: self.compare.or_else(|| below.compare.clone()),
            known_gap: self.known_gap.or_else(|| below.known_gap.clone()),
            optional: self.optional.or(below.optional),
            stdout_format: self.stdout_format.or(below.stdout_format),
            only: self.only.or(below.only),
            unsupported: self.unsupported.or_else(|| below.unsupported.clone()),
            conditions: below.conditions.and(&self.conditions),
            locks: self.locks.or_else(|| below.locks.clone()),
            allow: below.allow.and(&self.allow),
            scripts: self.scripts.or_else(|| below.scripts.clone()),
        }
    }
}

fn check_service(source: &Source, services: &[Service]) -> Result<(), Diagnostic> {
    let names: Vec<_> = services.iter().map(|service| service.name.as_str()).collect();
    match source {
        _ if source.is_of_services() && services.is_empty() => {
            Err(Diagnostic::new(format!("`{source}` needs a service")).help("add `services` to the config"))
        }
        Source::Part(_, name)
            if source.service().is_some() && !name.is_empty() && !names.contains(&name.as_str()) =>
        {
            Err(Diagnostic::new(format!("there is no service named `{name}`")).help(suggest(name, &names)))
        }
        _ => Ok(()),
    }
}

fn check_one_sided(case: &Case) -> Result<(), Diagnostic> {
    match case.only {
        Some(which) if case.expectations(which).all(Expect::is_empty) => Err(Diagnostic::new(format!(
            "this case runs only on {which} and asserts nothing, so it could never fail"
        ))
        .help("add an `expect`, such as `expect: { exit_code: 0, stdout: { contains: done } }`")),
        Some(_) if case.known_gap.is_some() => {
            Err(Diagnostic::new("a case that runs on one side has no gap between sides")
                .help("write `known_gap: null` on it, or remove `only`"))
        }
        _ => Ok(()),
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

fn known_gap(node: &Node, what: &str) -> Result<Option<(String, Ownership)>, Diagnostic> {
    if node.as_map().is_some() {
        let fields = Fields::of(node, what, &crate::ownership::KEYS)?;
        return Ok(Some((
            fields.required("reason", Node::filled)?.trim().to_owned(),
            crate::ownership::read(&fields)?,
        )));
    }
    match node.flag(what) {
        _ if node.is_null() => Ok(None),
        Ok(false) => Ok(None),
        Ok(true) => {
            Err(node.error("`known_gap` needs a reason").help("say in a sentence why the two sides differ"))
        }
        Err(_) => Ok(Some((node.filled(what)?.trim().to_owned(), Ownership::default()))),
    }
}

fn unsupported(node: &Node, what: &str) -> Result<[Option<String>; 2], Diagnostic> {
    if node.as_map().is_none_or(<[_]>::is_empty) {
        return Err(node
            .error("`unsupported` needs a side and a reason")
            .help("write `unsupported: { candidate: REASON }`"));
    }
    let fields = Fields::of(node, what, &Which::BOTH.map(Which::key))?;
    let [legacy, candidate] = Which::BOTH.map(|which| fields.read(which.key(), Node::filled));
    Ok([legacy?, candidate?])
}

fn observed(node: &Node, what: &str) -> Result<Source, Diagnostic> {
    match Source::read(node, what)? {
        source @ (Source::ExitCode | Source::OtherFiles) => Err(node
            .error(format!("`{source}` cannot be observed"))
            .help("name a stream, a measurement or `fs:PATH`")),
        source => Ok(source),
    }
}
