//! The config's `reruns` and `audit`.

use parity_files::Diagnostic;
use parity_report::AuditSettings;

use crate::keys::{YamlKey, form, key};
use crate::values;
use crate::yaml::{Fields, Node};

pub(super) const RERUNS: YamlKey = key(
    "reruns",
    form::whole,
    "How many times legacy may [run again](self-check.md#reruns) in a case that diverged. The default \
         is 2, and the limit is 100.",
)
.harmless();
pub(super) const AUDIT: YamlKey = key(
    "audit",
    || form::either([form::flag(), form::map(AUDIT_KEYS)]),
    "With `true` or a map of settings, every run also does [the \
     audit](self-check.md#parity-audit-scenarios).",
);
const AUDIT_KEYS: &[YamlKey] = &[
    key(
        "min_score",
        form::share,
        "The share of mutations that the gate must catch, such as `0.9` or `90%`. A lower score fails the \
         run.",
    )
    .minimum(),
    key("seed", form::whole, "The random seed that chooses the mutations. The default is 0."),
    key(
        "mutations",
        form::whole,
        "The most mutations to try in one case. The default is 40, and the limit is 10,000.",
    ),
];

#[derive(Debug, Clone)]
pub struct SelfCheck {
    /// How often legacy may run again in a case that diverged.
    pub reruns: usize,
    /// Present when the passing cases are audited.
    pub audit: Option<AuditSettings>,
}

impl Default for SelfCheck {
    fn default() -> Self {
        Self { reruns: 2, audit: None }
    }
}

impl SelfCheck {
    pub const MAX_RERUNS: u64 = 100;
    pub const MAX_MUTATIONS: u64 = 10_000;

    pub(super) fn read(fields: &Fields<'_>) -> Result<Self, Diagnostic> {
        let reruns = fields.optional(RERUNS.name, |node, what| between(node, what, 0, Self::MAX_RERUNS))?;
        Ok(Self {
            reruns: reruns.map_or(Self::default().reruns, |reruns| reruns as usize),
            audit: fields.optional(AUDIT.name, audit)?.flatten(),
        })
    }
}

fn audit(node: &Node, what: &str) -> Result<Option<AuditSettings>, Diagnostic> {
    let usual = AuditSettings::default();
    if let Ok(is_on) = node.flag(what) {
        return Ok(is_on.then_some(usual));
    }
    let fields = Fields::of(node, what, AUDIT_KEYS)?;
    let mutations =
        fields.optional("mutations", |node, what| between(node, what, 1, SelfCheck::MAX_MUTATIONS))?;
    Ok(Some(AuditSettings {
        seed: fields
            .optional("seed", |node, what| between(node, what, 0, u32::MAX.into()))?
            .map_or(usual.seed, |seed| seed as u32),
        mutations: mutations.map_or(usual.mutations, |mutations| mutations as usize),
        min_score: fields.read("min_score", values::share)?,
    }))
}

pub(super) fn between(node: &Node, what: &str, least: u64, most: u64) -> Result<u64, Diagnostic> {
    node.text(what)?.parse().ok().filter(|number| (least..=most).contains(number)).ok_or_else(|| {
        node.error(format!("{what} must be a whole number")).help(format!("write one from {least} to {most}"))
    })
}
