//! Shadow mode: the config's `shadow`, the log, and the mismatches that are kept.

mod facts;
mod serving;

use std::collections::BTreeSet;

pub use facts::{Facts, Prices, Selection};
use parity_diff::Identity;
use parity_files::{Diagnostic, paths};
pub use serving::Serving;

use crate::keys::{Form, OnChange, YamlKey, form, key};
use crate::scenario::{Case, CaseReader, CaseSettings, Source, Target};
use crate::values;
use crate::yaml::{Fields, Node};

/// In `inputs` and `outputs`, it stands for each argument of the call.
pub const ARGUMENTS: &str = "${ARGS}";

/// The keys that mean what they do on a case, and that a captured scenario repeats.
/// The weakening check compares those that shape the targets as it does a case's.
const TERMS: [(&str, OnChange); 7] = [
    ("compare", OnChange::PassedOver),
    ("rules", OnChange::PassedOver),
    ("as", OnChange::PassedOver),
    ("optional", OnChange::PassedOver),
    ("stdout_normalize_patterns", OnChange::PassedOver),
    ("timeout", OnChange::Listed),
    ("allow", OnChange::Listed),
];
const OWN_KEYS: &[YamlKey] = &[
    key(
        "inputs",
        form::texts,
        "What is copied for the shadowing side before the serving side starts. Each entry is a path or a \
         glob from the caller's folder, `~/PATH`, an absolute path, or `${ARGS}` for every argument that \
         names a file.",
    ),
    key(
        "outputs",
        form::texts,
        "Where the programs write, in the same forms as `inputs`. The `inputs` and any `fs:` targets are \
         watched too.",
    ),
    key(
        "record",
        form::flag,
        "Whether [the services' replies](shadow.md#services) are recorded and replayed to the shadowing \
         side. The default is `false`.",
    ),
    key("max_running", form::whole, "How many samples may run at once, for each log. The default is 4."),
    key("max_input", form::size, "The largest size of stdin and `inputs` together. The default is `64MiB`."),
    key(
        "keep",
        form::whole,
        "How many of the latest mismatches are kept for `parity capture`. The default is 100.",
    ),
    key("keep_env", form::texts, "The caller's variables that are kept with each mismatch."),
    key(
        "split_streams",
        form::flag,
        "Whether stdout and stderr are captured separately even when [the caller joined \
         them](shadow.md#what-a-caller-can-notice). The default is `false`.",
    ),
    key(
        "allow_side_effects",
        form::flag,
        "Whether the shadowing side runs without confinement. The default is `false`.",
    ),
    key(
        "read",
        || form::map(facts::KEYS),
        "Where the program's output reports [tools, findings, errors and \
         tokens](shadow.md#tools-findings-errors-and-cost).",
    ),
    key("prices", || form::map(facts::PRICE_KEYS), "The prices from which the cost of tokens is calculated."),
];

#[derive(Debug, Clone)]
pub struct Shadow {
    pub serving: Serving,
    /// What is compared, under which rules, and what the shadowing side is allowed.
    pub case: Case,
    /// The `TERMS` that were written, each with its value as JSON.
    pub terms: Vec<(&'static str, String)>,
    /// Paths and globs, relative to the caller's folder.
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    /// Whether the serving side's requests pass through a recording proxy.
    pub records: bool,
    pub max_running: u64,
    pub max_input: u64,
    /// How many mismatches are kept.
    pub keep: usize,
    /// The caller's variables that a kept mismatch includes.
    pub keep_env: Vec<String>,
    /// Whether stdout and stderr are captured apart even when the caller joined them.
    pub splits_streams: bool,
    pub allows_side_effects: bool,
    pub facts: Facts,
    pub prices: Option<Prices>,
}

fn keys() -> Vec<YamlKey> {
    let of_a_case = CaseSettings::keys();
    let terms = TERMS.into_iter().filter_map(|(name, on_change)| {
        Some(YamlKey { on_change, ..*of_a_case.iter().find(|key| key.name == name)? })
    });
    serving::KEYS.iter().chain(OWN_KEYS).copied().chain(terms).collect()
}

impl Shadow {
    pub(crate) fn form() -> Form {
        form::map(&keys())
    }

    pub(crate) fn read(
        node: Option<&Node>,
        defaults: &CaseSettings,
        reader: &CaseReader<'_>,
    ) -> Result<Self, Diagnostic> {
        let node = node.filter(|node| !node.is_null());

        let fields = node.map(|node| Fields::of(node, "`shadow`", &keys())).transpose()?;
        let (serving, fault) = Serving::read_leniently(node, &|_| None);
        fault.map_or(Ok(()), Err)?;
        let case = match (defaults.for_samples(fields.as_ref(), reader), node) {
            (Err(error), Some(node)) if error.position.is_none() => return Err(error.at(node.position)),
            // Defaults that only make sense under a file's own are no fault in a project without a shadow.
            (Err(_), None) => Case::default(),
            (case, _) => case?,
        };
        let usual = Self {
            serving,
            case,
            terms: TERMS.into_iter().filter_map(|(key, _)| Some((key, node?.get(key)?.to_json()?))).collect(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            records: false,
            max_running: 4,
            max_input: 64 << 20,
            keep: 100,
            keep_env: Vec::new(),
            splits_streams: false,
            allows_side_effects: false,
            facts: Facts::default(),
            prices: None,
        };
        match fields {
            Some(fields) => usual.adjusted(&fields, reader),
            None => Ok(usual),
        }
    }

    fn adjusted(self, fields: &Fields<'_>, reader: &CaseReader<'_>) -> Result<Self, Diagnostic> {
        let flag = |key| fields.optional(key, Node::flag).map(Option::unwrap_or_default);
        let records = flag("record")?;
        let has_upstreams =
            !reader.services.is_empty() && reader.services.iter().all(|service| service.origin.is_some());
        if let Some(node) = fields.raw("record")
            && records
            && !has_upstreams
        {
            return Err(node
                .error("`record` needs `services`, each with an `upstream`")
                .help("add them to the config, or remove `record`"));
        }
        let keep = |node: &Node, what: &str| match node.text(what)? {
            "0" => Ok(0),
            _ => values::positive(node, what).map(|number| number as usize),
        };
        let names = |node: &Node, _: &str| node.one_or_many().iter().map(values::variable_name).collect();
        Ok(Self {
            inputs: fields.optional("inputs", patterns)?.unwrap_or_default(),
            outputs: fields.optional("outputs", patterns)?.unwrap_or_default(),
            records,
            max_running: fields.optional("max_running", values::positive)?.unwrap_or(self.max_running),
            max_input: fields.optional("max_input", values::size)?.unwrap_or(self.max_input),
            keep: fields.optional("keep", keep)?.unwrap_or(self.keep),
            keep_env: fields.optional("keep_env", names)?.unwrap_or_default(),
            splits_streams: flag("split_streams")?,
            allows_side_effects: flag("allow_side_effects")?,
            facts: fields.optional("read", Facts::read)?.unwrap_or_default(),
            prices: fields.optional("prices", Prices::read)?,
            ..self
        })
    }

    /// What a sample compares.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.case.targets.iter().filter(|target| self.records || !target.source.is_of_services())
    }

    /// All the paths and globs that are looked at after the run.
    pub fn watched(&self) -> Vec<String> {
        let named = self.case.sources().chain(self.facts.sources()).filter_map(Source::files);
        let named = named.map(|files| files.path.to_string_lossy().into_owned());
        named.chain(self.inputs.iter().chain(&self.outputs).cloned()).collect()
    }

    /// Changes with what a sample compares, and under which rules. Logs store it, so a new setting
    /// must add nothing to it while it is unused.
    pub fn digest_of_terms(&self) -> String {
        let of_target = |target: &Target| {
            let flags =
                [(target.optional, "optional"), (target.reviews_extras, "extra"), (target.merges, "merge")];
            Identity::of(target.rules.iter().map(|rule| &rule.text))
                .and(Identity::of(flags.into_iter().filter_map(|(is_set, key)| is_set.then_some(key))))
                .and(target.source.to_string())
                .and(target.format.to_string())
        };
        let mut terms: BTreeSet<_> = self.targets().map(of_target).collect();
        // `files` compares what is watched, less what is only observed.
        terms.extend(self.watched().iter().map(|path| Identity::of(["watched", path])));
        let observed = self.case.observe.iter().filter(|source| source.files().is_some());
        terms.extend(observed.map(|source| Identity::of(["observed", &source.to_string()])));
        format!("{:.12}", Identity::of(terms).to_hex())
    }

    /// Whether `shadow` has a timeout of its own.
    pub fn has_timeout(&self) -> bool {
        self.terms.iter().any(|(key, _)| *key == "timeout")
    }
}

fn patterns(node: &Node, what: &str) -> Result<Vec<String>, Diagnostic> {
    let pattern = |item: &Node| {
        let pattern = item.filled(what)?;
        if pattern != ARGUMENTS && pattern.contains("${") {
            return Err(item
                .error(format!("variables do not expand in {what}"))
                .help(format!("write a path, a glob, `~/PATH`, or `{ARGUMENTS}` alone")));
        }
        paths::glob(&pattern).map_err(|error| error.at(item.position))?;
        Ok(pattern)
    };
    node.one_or_many().iter().map(pattern).collect()
}
