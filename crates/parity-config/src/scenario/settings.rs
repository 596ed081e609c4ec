//! Reads a case over its defaults, and resolves what was written into what runs.

use parity_diff::Format;
use parity_files::{Diagnostic, suggest};
use parity_report::{SourceLine, Which};

use super::case_keys::CaseKeys;
use super::each::Variant;
use super::reader::CaseReader;
use super::run::RunSettings;
use super::target::{self, Shared, WrittenTarget};
use super::{Case, CaseOptions, Expect, Run, Source, calls, cross, declare, http};
use crate::conditions::Conditions;
use crate::keys::{Form, YamlKey, form, key};
use crate::values::{self, Env};
use crate::yaml::{Fields, Node};
use crate::{Allow, Database, Service};

pub(crate) const DEFAULTS: YamlKey = key(
    "defaults",
    || form::map(&CaseSettings::keys()),
    "[Fields of a case](scenarios.md#cases) that every case gets, unless it overrides them.",
)
.checked();
/// Those that `defaults` cannot have.
const OWN_KEYS: &[YamlKey] = &[
    key(
        "name",
        form::text,
        "The case's name. Its id is the scenario file's name and this name, as in \
         `install/writes-settings`, and must be unique.",
    )
    .required(),
    key("description", form::text, "A note that the HTML report shows."),
    key(
        "proves",
        form::texts,
        "The ids of the [inventory](inventory.md) rows and corrections that this case is evidence for.",
    ),
];

/// What the config's `defaults`, a file's `defaults` and a case have said so far.
#[derive(Debug, Clone, Default)]
pub(crate) struct CaseSettings {
    run: RunSettings,
    case: CaseKeys,
    options: CaseOptions,
    unchecked: Vec<String>,
}

impl CaseSettings {
    /// Those that a case and `defaults` share.
    pub(crate) fn keys() -> Vec<YamlKey> {
        [&RunSettings::keys(), CaseKeys::KEYS, CaseOptions::KEYS].concat()
    }

    pub(super) fn case_form() -> Form {
        form::map(&[OWN_KEYS, &Self::keys()].concat())
    }

    /// With the `defaults` at the top of a file.
    pub(crate) fn with_defaults(
        mut self,
        file: &Fields<'_>,
        reader: &CaseReader<'_>,
    ) -> Result<Self, Diagnostic> {
        file.optional(DEFAULTS.name, |node, what| {
            self.read(&Fields::of(node, what, &Self::keys())?, reader)
        })?;
        Ok(self)
    }

    #[must_use]
    pub(crate) fn allowing(mut self, more: Allow) -> Self {
        self.options.allow.add(more);
        self
    }

    #[must_use]
    pub(super) fn with_conditions(mut self, more: Conditions) -> Self {
        self.case.needs.extend(more.needs);
        self.case.skips.extend(more.skips);
        self
    }

    /// What a side's probes take from the config's `defaults`.
    pub(crate) fn surroundings(&self) -> ([Env; 2], Allow) {
        (Which::BOTH.map(|which| self.run.env(which).clone()), self.options.allow.clone())
    }

    /// The case that a shadow's samples are made from. Of the defaults it takes only the terms of
    /// comparison, since a test's inputs and permissions have no place in production.
    pub(crate) fn for_samples(
        &self,
        own: Option<&Fields<'_>>,
        reader: &CaseReader<'_>,
    ) -> Result<Case, Diagnostic> {
        let CaseKeys { timeout, stdout_patterns, rules, observe, compare, optional, stdout_format, .. } =
            self.case.clone();
        let case = CaseKeys {
            timeout,
            stdout_patterns,
            rules,
            observe,
            compare,
            optional,
            stdout_format,
            ..CaseKeys::default()
        };
        let mut settings = Self { case, ..Self::default() };
        if let Some(own) = own {
            settings.read(own, reader)?;
        }
        if let Some(targets) = &mut settings.case.compare {
            targets.retain(|target| target.source().is_seen_in_production());
        }
        let mut case =
            Case { databases: Default::default(), ..settings.into_cases(Case::default(), reader)?.remove(0) };
        case.targets.retain(|target| target.source.database_name().is_none());
        case.observe.retain(|source| source.database_name().is_none());
        Ok(case)
    }

    /// Reads a case of `tier`, with `self` as its defaults. `each` makes it several.
    pub(super) fn read_case(
        &self,
        node: &Node,
        tier: &str,
        reader: &CaseReader<'_>,
    ) -> Result<Vec<Case>, Diagnostic> {
        let fields = Fields::of(node, "a case", &[OWN_KEYS, &Self::keys()].concat())?;
        let name = fields.required("name", name)?;
        let named = Case {
            id: format!("{tier}/{name}"),
            name,
            description: fields.optional("description", Node::word)?,
            proves: fields.read("proves", values::texts)?.unwrap_or_default(),
            source: SourceLine { file: reader.scope.file().to_owned(), line: node.position.line },
            ..Case::default()
        };
        let mut settings = self.clone();
        settings.read(&fields, reader)?;
        if let Some(key) = fields.raw("key").filter(|key| !key.is_null() && settings.case.calls.is_none()) {
            return Err(key.error("`key` names calls, and this case has none").help("add `calls: FILE`"));
        }
        if let Some(key) = fields.raw("cross").filter(|_| settings.case.cross && settings.case.runs.len() < 2)
        {
            return Err(key
                .error("`cross` needs a first run and a later one")
                .help("add `runs` with two items or more"));
        }
        let placed = |error: Diagnostic| if error.file.is_some() { error } else { error.at(node.position) };
        settings.into_cases(named, reader).map_err(placed)
    }

    fn read(&mut self, fields: &Fields<'_>, reader: &CaseReader<'_>) -> Result<(), Diagnostic> {
        self.run.read(fields, reader)?;
        let keys = CaseKeys::KEYS.iter().chain(CaseOptions::KEYS);
        let mut given: Vec<_> = keys.filter_map(|key| Some((key.name, fields.raw(key.name)?))).collect();
        // Rules are numbered as they are read, and a report has the case's before those of its targets.
        given.sort_by_key(|(name, _)| *name == "compare");
        for (name, node) in given {
            self.case.set(name, node, reader)?;
            self.options.set(name, node, reader)?;
        }
        self.unchecked.extend(declare::unchecked(fields, &Self::keys()));
        Ok(())
    }

    fn into_cases(self, named: Case, reader: &CaseReader<'_>) -> Result<Vec<Case>, Diagnostic> {
        let Self { run, case: written, options, mut unchecked } = self;

        let runs = run.into_runs(&written.runs, reader)?;
        unchecked.extend(runs.iter().flat_map(|run| run.unchecked.clone()));
        let observe = written.observe;
        let compares_by_default = written.compare.is_none();
        let shared = Shared {
            rules: &written.rules,
            stdout_patterns: &written.stdout_patterns,
            stdout_format: written.stdout_format.or(written.calls.as_ref().map(|_| Format::Json)),
            optional: written.optional,
        };
        let resolve = |variant: Option<&Variant>| {
            runs.iter().map(|run| run.resolve(variant)).collect::<Result<Vec<Run>, _>>()
        };
        let first_runs = resolve(written.each.first())?;
        let checked = first_runs
            .iter()
            .flat_map(|run| &run.expect)
            .flat_map(|expect| &expect.checks)
            .map(|check| &check.source);
        let named_sources =
            written.compare.iter().flatten().map(WrittenTarget::source).chain(&observe).chain(checked);
        named_sources.into_iter().try_for_each(|source| {
            check_service(source, &reader.services).and_then(|()| check_database(source, &reader.databases))
        })?;
        let mut targets = target::resolve(written.compare, &first_runs, &reader.implied, &shared)?;
        targets.retain(|target| {
            !(compares_by_default || target.source.is_implied())
                || !observe.iter().any(|source| source.includes(&target.source))
        });
        let script = |script: String| if script.trim().is_empty() { None } else { Some(script) };
        let (known_gap, ownership) = written.known_gap.unzip();
        let case = Case {
            runs: first_runs,
            targets,
            observe,
            timeout: written.timeout.unwrap_or(Case::DEFAULT_TIMEOUT),
            files: [written.fixtures, written.files].concat(),
            databases: reader.databases.clone(),
            setup: script(written.setup),
            teardown: script(written.teardown),
            cwd: written.cwd,
            known_gap,
            known_gap_upkeep: ownership.unwrap_or_default(),
            only: written.only,
            unsupported: written.unsupported,
            conditions: Conditions { needs: written.needs, skips: written.skips },
            options,
            unchecked,
            ..named
        };
        check_one_sided(&case)?;
        let expand = |variant| {
            let mut case = Case { runs: resolve(Some(variant))?, ..case.clone() };
            variant.apply(&mut case, runs.iter().any(RunSettings::reads_corpus));
            Ok(case)
        };
        let mut cases = written.each.iter().map(expand).collect::<Result<Vec<_>, Diagnostic>>()?;
        if cases.is_empty() {
            cases.push(case);
        }
        cases.iter().try_for_each(|case| http::check(case, written.calls.is_some()))?;
        match &written.calls {
            Some(file) => calls::expand(&cases, file, &written.call_key),
            None if written.cross => {
                Ok(cases.into_iter().map(cross::expand).collect::<Result<Vec<_>, _>>()?.concat())
            }
            None => Ok(cases),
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

fn check_database(source: &Source, databases: &[Database]) -> Result<(), Diagnostic> {
    let names: Vec<_> = databases.iter().map(|database| database.name.as_str()).collect();
    match source.database_name() {
        Some(_) if names.is_empty() => {
            Err(Diagnostic::new(format!("`{source}` needs a database")).help("add `databases` to the config"))
        }
        Some(name) if !name.is_empty() && !names.contains(&name) => {
            Err(Diagnostic::new(format!("there is no database named `{name}`")).help(suggest(name, &names)))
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
            Err(Diagnostic::new("a case that runs on one side cannot have a `known_gap`")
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
