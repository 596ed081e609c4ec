//! What a case compares, and on what terms.

use parity_diff::{Format, Rule};
use parity_files::{Diagnostic, suggest};

use super::{Author, Run, Source, format};
use crate::keys::{Form, YamlKey, form, key};
use crate::rules::{self, AGENT_HARNESS, RuleScope, Rules};
use crate::yaml::{self, Fields, Node};
use crate::{Database, Service};

const TARGET: YamlKey = key("target", Source::form, "What is compared, such as `stdout` or `fs:out.json`.");
const KEYS: &[YamlKey] = &[
    TARGET,
    key("as", format::form, "The [format](rules.md#formats) in which the target is read."),
    key("rules", rules::form, "The target's own [rules](rules.md), which apply after the case's."),
    key("optional", form::flag, "Whether the path may be absent on both sides, or hold no records."),
    key(
        "extra",
        || form::choice(&EXTRAS),
        "With `review`, anything that only the candidate has is listed, and does not fail the case. The \
         default is `block`.",
    ),
    key(
        "merge",
        form::flag,
        "Whether the records of all the target's files are compared as one list, whatever the files are \
         called.",
    ),
];
const EXTRAS: [(&str, bool); 2] = [("block", false), ("review", true)];
const SET_KEYS: &[YamlKey] = &[
    key(
        "use",
        || form::words([AGENT_HARNESS]),
        "In place of `target`, the name of [a set of targets](../agent-harness.md) that ships with parity.",
    )
    .required(),
    key(
        "with",
        || form::map_of(form::either([Source::form(), form::map(KEYS)])),
        "With `use`, changes to the set's targets, by name.",
    ),
    key("without", form::texts, "With `use`, the names of the set's targets to leave out."),
];

/// What a measurement is held to when its target has no rule.
const MEASUREMENT_RULES: &str = "[{ tolerance: $, rel: 50%, reason: Measurements vary from run to run }]";

const REQUEST_RULES: &str = "[{ unordered: $, reason: Requests may be sent at the same time }]";
const TOOL_CALL_RULES: &str = "[{ unordered: $, reason: Models may answer at the same time }]";
const ROW_RULES: &str = "[{ unordered: $.*, reason: The rows of a table have no order }]";
const USAGE_RULES: &str =
    "[{ tolerance: $.*, rel: 5%, reason: An alternative request may use a few more or fewer tokens }]";

#[derive(Debug, Clone)]
pub struct Target {
    pub source: Source,
    pub format: Format,
    /// The case's, and then its own.
    pub rules: Rules,
    /// Whether a path may be absent on both sides.
    pub optional: bool,
    /// Whether what only the candidate has is listed without failing the case.
    pub reviews_extras: bool,
    /// Whether the records of all its files are one list, whatever the files are called.
    pub merges: bool,
    /// Its name in the set that it came from.
    pub label: Option<String>,
}

/// A target before the case's own fields fill its gaps.
#[derive(Debug, Clone)]
pub(super) struct WrittenTarget {
    source: Source,
    format: Option<Format>,
    rules: Rules,
    optional: Option<bool>,
    reviews_extras: bool,
    merges: Option<bool>,
    label: Option<String>,
}

/// The fields of a case that bear on all its targets.
pub(super) struct Shared<'a> {
    pub(super) rules: &'a Rules,
    pub(super) stdout_patterns: &'a [std::sync::Arc<rules::WrittenRule>],
    pub(super) stdout_format: Option<Format>,
    pub(super) optional: Option<bool>,
}

/// A case with cues always compares how they went, since a cue that one side missed changes what it was given.
pub(super) fn resolve(
    written: Option<Vec<WrittenTarget>>,
    runs: &[Run],
    implied: &[WrittenTarget],
    shared: &Shared<'_>,
) -> Result<Vec<Target>, Diagnostic> {
    let has_cues = runs.iter().any(|run| !run.cues.is_empty());
    let everything = || {
        let of_runs = [Source::ExitCode, Source::STDOUT, Source::STDERR, Source::RESPONSES].into_iter();
        let of_runs = of_runs.filter(|source| runs.iter().any(|run| run.compares(source)));
        // Servers keep logs, locks and caches that no client sees.
        let files = (!runs.iter().any(Run::is_http)).then_some(Source::OtherFiles);
        of_runs.chain(files).map(WrittenTarget::plain).collect()
    };
    let mut written: Vec<_> = written.unwrap_or_else(everything);
    match written.iter().any(|target| target.source == Source::DURING) {
        true if !has_cues => {
            return Err(Diagnostic::new("`compare` names `during`, but the case has no `during`")
                .help("add `during`, or remove that target"));
        }
        false if has_cues && !written.is_empty() => written.push(WrittenTarget::plain(Source::DURING)),
        _ => {}
    }
    let (own, mut written): (Vec<_>, Vec<_>) =
        written.into_iter().partition(|target| target.source.is_implied());
    if own.len() + written.len() > 0 {
        written.extend(implied.iter().map(|implied| implied.adjusted_by(&own)));
    }
    written.into_iter().map(|target| target.resolve(shared)).collect()
}

/// A call or a write that one side never made must show, whatever `compare` lists.
pub(super) fn implied(
    services: &[Service],
    databases: &[Database],
    scope: &RuleScope<'_>,
) -> Result<Vec<WrittenTarget>, Diagnostic> {
    let with = |source, rules| WrittenTarget { rules, ..WrittenTarget::plain(source) };
    let mut targets = Vec::new();
    for service in services {
        let any_order = if service.is_ordered { Rules::new() } else { shipped(REQUEST_RULES, scope)? };
        targets.push(with(Source::requests(&service.name), [any_order, service.rules.clone()].concat()));
    }
    if !services.is_empty() {
        targets.extend([
            with(Source::TOOL_CALLS, shipped(TOOL_CALL_RULES, scope)?),
            with(Source::USAGE, shipped(USAGE_RULES, scope)?),
        ]);
    }
    for database in databases {
        targets.push(with(Source::database(&database.name), shipped(ROW_RULES, scope)?));
    }
    Ok(targets)
}

fn shipped(rules: &str, scope: &RuleScope<'_>) -> Result<Rules, Diagnostic> {
    Ok(yaml::parse_one(rules)?
        .map(|rules| scope.shipped().rules(&rules, "rules"))
        .transpose()?
        .unwrap_or_default())
}

pub(super) fn list_form() -> Form {
    let target = form::map(&[&[TARGET.required()], &KEYS[1..]].concat());
    let item = form::named("target", form::either([Source::form(), target, form::map(SET_KEYS)]));
    form::named("targets", form::one_or_list(item))
}

pub(super) fn read_list(node: &Node, scope: &RuleScope<'_>) -> Result<Vec<WrittenTarget>, Diagnostic> {
    let mut targets = Vec::new();
    let items = if node.is_null() { &[] } else { node.one_or_many() };
    for item in items {
        if item.get("use").is_some() {
            targets.extend(read_set(item, scope)?)
        } else {
            targets.push(WrittenTarget::read(item, scope, None)?)
        }
    }
    Ok(targets)
}

/// The shipped targets, less those `without`, and with the changes under `with`.
fn read_set(node: &Node, scope: &RuleScope<'_>) -> Result<Vec<WrittenTarget>, Diagnostic> {
    let fields = Fields::of(node, "a `use`", SET_KEYS)?;
    fields.required("use", |name, what| name.choice(what, &[(AGENT_HARNESS, ())]))?;
    let shipped = rules::agent_harness()?;
    let names: Vec<&str> = shipped.iter().filter_map(|(name, _)| name.as_text()).collect();
    let changes = fields.optional("with", Node::map)?.unwrap_or_default();
    let left_out = fields.raw("without").map_or(&[][..], Node::one_or_many);
    for name in changes.iter().map(|(name, _)| name).chain(left_out) {
        let text = name.text("a target's name")?;
        if !names.contains(&text) {
            return Err(name
                .error(format!("`{AGENT_HARNESS}` has no target named `{text}`"))
                .help(suggest(text, &names)));
        }
    }
    let kept = shipped.iter().filter(|(name, _)| !left_out.iter().any(|out| out.as_text() == name.as_text()));
    kept.map(|(name, target)| {
        let label = name.as_text().map(str::to_owned);
        let target = WrittenTarget { label, ..WrittenTarget::read(target, &scope.shipped(), None)? };
        match changes.iter().find(|(changed, _)| changed.as_text() == name.as_text()) {
            Some((_, change)) => WrittenTarget::read(change, scope, Some(target)),
            None => Ok(target),
        }
    })
    .collect()
}

impl Target {
    /// Whether it takes part in its case's correspondence of identifiers.
    pub fn holds_ids(&self) -> bool {
        self.source != Source::ExitCode
            && self.source.author() != Author::Listing
            && self.rules.iter().any(|written| written.ids.is_some() || written.rule.finds_ids())
    }
}

impl WrittenTarget {
    fn plain(source: Source) -> Self {
        Self {
            source,
            format: None,
            rules: Rules::new(),
            optional: None,
            reviews_extras: false,
            merges: None,
            label: None,
        }
    }

    /// With what the case's `own` targets say about the same thing.
    fn adjusted_by(&self, own: &[Self]) -> Self {
        own.iter().filter(|target| target.source.includes(&self.source)).fold(self.clone(), |implied, own| {
            let keeps_rules = implied.source != Source::USAGE || own.rules.is_empty();
            let rules = [if keeps_rules { &implied.rules[..] } else { &[] }, &own.rules].concat();
            Self { rules, reviews_extras: own.reviews_extras, ..implied }
        })
    }

    pub(super) fn source(&self) -> &Source {
        &self.source
    }

    /// Over a `base`, the rules are appended and any other key replaces.
    fn read(node: &Node, scope: &RuleScope<'_>, base: Option<Self>) -> Result<Self, Diagnostic> {
        let is_source = node.as_map().is_none() || node.get("fs").or(node.get("jsonfs")).is_some();

        let fields = (!is_source).then(|| Fields::of(node, "a target", KEYS)).transpose()?;
        let source = fields.as_ref().map_or_else(
            || Source::read(node, "a target").map(Some),
            |fields| fields.read("target", Source::read),
        )?;
        let mut target = match (source, base) {
            // A path that a person wrote is expected to exist.
            (Some(source), Some(base)) => Self { source, optional: None, ..base },
            (Some(source), None) => Self::plain(source),
            (None, Some(base)) => base,
            (None, None) => {
                return Err(node
                    .error("this target has no `target`")
                    .help("add one such as `target: stdout`"));
            }
        };
        if let Some(fields) = fields {
            if let Some(key) = ["as", "rules", "extra", "merge"].into_iter().find_map(|key| fields.raw(key))
                && target.source == Source::ExitCode
            {
                return Err(key.error("the exit code is always compared exactly").help("remove this key"));
            }
            target.format = fields.optional("as", format::read)?.or(target.format);
            target
                .rules
                .extend(fields.optional("rules", |node, what| scope.rules(node, what))?.unwrap_or_default());
            target.optional = fields.optional("optional", Node::flag)?.or(target.optional);
            target.merges = fields.optional("merge", Node::flag)?.or(target.merges);
            let reviews = fields.optional("extra", |node, what| node.choice(what, &EXTRAS))?;
            target.reviews_extras = reviews.unwrap_or(target.reviews_extras);
        }
        if target.source.is_measurement() && target.rules.is_empty() {
            target.rules = shipped(MEASUREMENT_RULES, scope)?;
        }
        Ok(target)
    }

    fn resolve(self, shared: &Shared<'_>) -> Result<Target, Diagnostic> {
        let (of_stdout, patterns) = if self.source == Source::STDOUT {
            (shared.stdout_format, shared.stdout_patterns)
        } else {
            (None, &[][..])
        };
        let format = self.source.read_as(self.format.or(of_stdout).unwrap_or(self.source.usual_format()));

        let of_the_case = if self.source.takes_rules() { &shared.rules[..] } else { &[] };
        let rules: Rules = patterns.iter().chain(of_the_case).chain(&self.rules).cloned().collect();
        rules::check(&rules)?;
        let has_records =
            format.can_merge() || rules.iter().any(|written| matches!(written.rule, Rule::Extract { .. }));
        if self.merges == Some(true) && !(has_records && self.source.files().is_some()) {
            return Err(Diagnostic::new(format!(
                "`merge` joins the records of files, and `{}` as {} has none",
                self.source,
                format.name()
            ))
            .help("name files, and give a format such as `as: json`"));
        }
        // Calling the whole target an unordered list says that it is one list.
        let is_one_list = self.source.files().is_some_and(|files| files.is_glob())
            && self.rules.iter().any(|written| written.rule.reorders_root())
            && !self.rules.iter().any(|written| written.rule.reshapes());
        Ok(Target {
            merges: self.merges.unwrap_or(has_records && is_one_list),
            optional: self.optional.or(shared.optional).unwrap_or(false),
            reviews_extras: self.reviews_extras,
            source: self.source,
            label: self.label,
            format,
            rules,
        })
    }
}
