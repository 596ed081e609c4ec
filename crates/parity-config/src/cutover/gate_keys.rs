//! The keys of each gate, and how they adjust its defaults.

use parity_files::Diagnostic;

use super::gates::{CanaryLimits, Gates, ShadowGate};
use super::limits;
use super::names::names;
use crate::keys::{Form, YamlKey, form, key};
use crate::values;
use crate::yaml::{Fields, Node};

/// In the order of the readiness checklist.
pub(super) const GATES: &[YamlKey] = &[
    key("layers", || gate_form(LAYERS), "Every layer passed on each platform."),
    key("baseline", || gate_form(BASELINE), "Each baseline case matched, with the build that is released."),
    key("waivers", || gate_form(&[]), "No waiver is `to-do` or has expired."),
    key("corrections", || gate_form(&[]), "Every correction is verified."),
    key("inventory", || gate_form(INVENTORY), "Enough rows are verified, and the rest are dropped."),
    key("shadow", || gate_form(SHADOW), "This build's samples show enough parity."),
    key("mutation", || gate_form(MUTATION), "The tests kill enough mutants."),
    key("soak", || gate_form(SOAK), "Each measured step stayed small, and left nothing running."),
    key("figures", figures_form, "Each named figure is within its limits."),
    key("smoke", || gate_form(SMOKE), "Each platform has a receipt for the checklist."),
    key("signoff", || gate_form(SIGNOFF), "Enough reviewers signed or approved."),
    key("canary", || gate_form(CANARY), "This build has served enough, within the abort thresholds."),
    key("live", || gate_form(LIVE), "Parity holds while this build serves."),
];
const OFF: YamlKey = key("off", form::text, "Why this gate does not apply.");
const LAYERS: &[YamlKey] = &[
    key("may_skip", form::texts, "Layers that may be skipped."),
    key("explored", form::whole, "The fewest inputs that a layer with `explore` must have tried.")
        .extra_minimum(),
];
const BASELINE: &[YamlKey] = &[
    key("cases", form::texts, "Ids, in which `*` is any text; by default all."),
    key("one_sided", form::texts, "The ids of the cases that may pass on one side alone."),
    key("any_build", form::flag, "Whether a report may be of another build of the same commit."),
];
const REST: [(&str, bool); 2] = [("dropped", true), ("any", false)];
const INVENTORY: &[YamlKey] = &[
    key("min", form::share, "The share of rows that are verified; by default `98%`.").minimum(),
    key("rest", || form::choice(&REST), "What the other rows must be."),
];
const SHADOW: &[YamlKey] = &[
    key("min", form::share, "The parity that the lower bound must reach; by default `99%`.").minimum(),
    key("samples", form::whole, "The fewest samples; by default 7.").minimum(),
    key(
        "confidence",
        || form::either([form::share(), form::flag()]),
        "Of the lower bound, or `off`; by default `95%`.",
    )
    .minimum(),
    key("count_unwatched", form::flag, "Whether a match counts although something was `unwatched`."),
    key("other_terms", form::texts, "Digests of other targets and rules under which a match counts."),
    key("expect_failure", form::flag, "Whether legacy is meant never to exit 0."),
    key(
        "max_dropped",
        form::share,
        "The share of calls that may be impossible to compare; by default `50%`.",
    ),
    key("platforms", form::texts, "Those whose builds need samples; by default the required ones."),
];
const MUTATION: &[YamlKey] = &[
    key("figure", form::text, "The figure that a step reports; by default `kill_rate`."),
    key("min", form::share, "By default `80%`.").minimum(),
];
const SOAK: &[YamlKey] = &[
    key("step", form::text, "Only the step or the layer of this name."),
    key("max_growth", form::size, "By default `1GB`.").maximum(),
    key("duration", form::period, "The least time for which it ran.").extra_minimum(),
];
const SMOKE: &[YamlKey] = &[
    key("checklist", form::text, "By default `smoke.md`."),
    key("platforms", form::texts, "Instead of the required platforms."),
];
const SIGNOFF: &[YamlKey] = &[
    key("approvals", form::whole, "By default 1.").minimum(),
    key("reviewers", form::texts, "The accounts whose reviews count; by default any that may write."),
];
const CANARY: &[YamlKey] = &[
    key("cohort", form::whole, "The fewest calls. Required.").minimum(),
    key("hosts", form::whole, "The fewest hosts; by default 1.").minimum(),
    key("duration", form::period, "The least time for which it served. Required.").minimum(),
    key("abort", || form::map(limits::ABORT_KEYS), "The highest value of each metric. Required."),
    key("platforms", form::texts, "Those whose builds need a canary; by default the required ones."),
];
const LIVE: &[YamlKey] = &[
    key("min", form::share, "By default `95%`.").minimum(),
    // More samples before a rollback put it off.
    key("samples", form::whole, "By default 20.").maximum(),
];

fn gate_form(keys: &[YamlKey]) -> Form {
    form::either([form::map(&[keys, &[OFF]].concat()), form::flag()])
}

fn figures_form() -> Form {
    form::either([
        Form::Map { keys: vec![OFF], others: Some(form::map(limits::LIMIT_KEYS).into()) },
        form::flag(),
    ])
}

impl Gates {
    pub(super) fn adjust(&mut self, name: &str, node: &Node, what: &str) -> Result<(), Diagnostic> {
        let keys = |keys: &[YamlKey]| Fields::of(node, what, &[keys, &[OFF]].concat());
        match name {
            "layers" => {
                let fields = keys(LAYERS)?;
                self.layers.explored = fields.read("explored", values::positive)?;
                set(&fields, "may_skip", values::texts, &mut self.layers.may_skip)
            }
            "baseline" => {
                let fields = keys(BASELINE)?;
                set(&fields, "one_sided", values::texts, &mut self.baseline.one_sided)?;
                set(&fields, "cases", values::texts, &mut self.baseline.cases)?;
                set(&fields, "any_build", Node::flag, &mut self.baseline.any_build)
            }
            "inventory" => {
                let fields = keys(INVENTORY)?;
                let rest = |node: &Node, what: &str| node.choice(what, &REST);
                set(&fields, "min", values::share, &mut self.inventory.min)?;
                set(&fields, "rest", rest, &mut self.inventory.rest_must_be_dropped)
            }
            "shadow" => self.shadow.adjust(&keys(SHADOW)?),
            "mutation" => {
                let fields = keys(MUTATION)?;
                set(&fields, "figure", Node::filled, &mut self.mutation.figure)?;
                set(&fields, "min", values::share, &mut self.mutation.min)
            }
            "soak" => {
                let fields = keys(SOAK)?;
                self.soak.step = fields.read("step", Node::filled)?;
                self.soak.duration = fields.read("duration", values::period)?;
                set(&fields, "max_growth", values::size, &mut self.soak.max_growth)
            }
            "figures" => limits::of_figures(node, what).map(|limits| self.figures = limits),
            "smoke" => {
                let fields = keys(SMOKE)?;
                self.smoke.checklist =
                    fields.read("checklist", |it, what| Ok((it.filled(what)?, it.position)))?;
                fields.read("platforms", names).map(|platforms| self.smoke.platforms = platforms)
            }
            "signoff" => {
                let fields = keys(SIGNOFF)?;
                set(&fields, "approvals", values::positive, &mut self.signoff.approvals)?;
                set(&fields, "reviewers", values::texts, &mut self.signoff.reviewers)
            }
            "canary" => {
                let fields = keys(CANARY)?;
                self.canary = Some(CanaryLimits {
                    cohort: fields.required("cohort", values::positive)?,
                    hosts: fields.read("hosts", values::positive)?.unwrap_or(1),
                    duration: fields.required("duration", values::period)?,
                    abort: fields.required("abort", limits::of_canary)?,
                    platforms: fields.read("platforms", names)?,
                });
                Ok(())
            }
            "live" => {
                let fields = keys(LIVE)?;
                set(&fields, "min", values::share, &mut self.live.min)?;
                set(&fields, "samples", values::positive, &mut self.live.samples)
            }
            _ => keys(&[]).map(drop),
        }
    }
}

impl ShadowGate {
    fn adjust(&mut self, fields: &Fields<'_>) -> Result<(), Diagnostic> {
        set(fields, "min", values::share, &mut self.min)?;
        set(fields, "samples", values::positive, &mut self.samples)?;
        set(fields, "count_unwatched", Node::flag, &mut self.count_unwatched)?;
        set(fields, "other_terms", values::texts, &mut self.other_terms)?;
        set(fields, "expect_failure", Node::flag, &mut self.expect_failure)?;
        set(fields, "max_dropped", values::share, &mut self.max_dropped)?;
        self.platforms = fields.read("platforms", names)?;
        let Some(node) = fields.raw("confidence") else { return Ok(()) };
        match (node.flag("`confidence`"), node.as_text().and_then(values::parse_share)) {
            (Ok(is_on), _) => self.uses_bound = is_on,
            (_, Some(confidence)) if (0.5..1.0).contains(&confidence) => self.confidence = confidence,
            _ => {
                return Err(node
                    .error("`confidence` must be at least 50% and under 100%, or `off`")
                    .help("write one such as `95%`"));
            }
        }
        Ok(())
    }
}

fn set<T>(
    fields: &Fields<'_>,
    key: &str,
    read: impl FnOnce(&Node, &str) -> Result<T, Diagnostic>,
    setting: &mut T,
) -> Result<(), Diagnostic> {
    if let Some(value) = fields.read(key, read)? {
        *setting = value;
    }
    Ok(())
}
