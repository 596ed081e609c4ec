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
    key("layers", || gate_form(LAYERS), "The run passed on each platform, and so did every layer."),
    key(
        "baseline",
        || gate_form(BASELINE),
        "Each [baseline case](cutover.md#baseline-cases) matched on each platform, with the build that is \
         released.",
    ),
    key(
        "waivers",
        || gate_form(&[]),
        "No waiver has the class `to-do`, and no waiver or rule has expired since the run.",
    ),
    key("corrections", || gate_form(&[]), "Every [correction](inventory.md#corrections) is `verified`."),
    key(
        "inventory",
        || gate_form(INVENTORY),
        "Enough rows of the inventory are `verified`, and the rest are `dropped`.",
    ),
    key(
        "shadow",
        || gate_form(SHADOW),
        "Each build has enough [samples that count](cutover.md#samples-that-count), the lower bound of \
         their parity rate is high enough, and none of the shadow's rules has expired.",
    ),
    key(
        "mutation",
        || gate_form(MUTATION),
        "A step passed and reported a mutation score as a [figure](config.md#figures), and no such score is \
         too low.",
    ),
    key(
        "soak",
        || gate_form(SOAK),
        "There is a [measured step](config.md#figures). Each one passed, did not grow too much, and left \
         nothing running.",
    ),
    key(
        "figures",
        figures_form,
        "Each named figure was reported and is within its limits, as in `p99_ms: { max: 2s }`. This gate \
         exists only if you write it.",
    ),
    key(
        "smoke",
        || gate_form(SMOKE),
        "Each platform has a receipt for [the smoke checklist](receipts.md#the-smoke-checklist).",
    ),
    key(
        "signoff",
        || gate_form(SIGNOFF),
        "Enough reviewers signed this gate's receipt or, if there is no receipt, [approved the pull \
         request](action.md#the-cutover).",
    ),
    key(
        "canary",
        || gate_form(CANARY),
        "Each build has served enough calls, on enough hosts and for long enough. Each `abort` figure was \
         measured, and is within its limit.",
    ),
    key("live", || gate_form(LIVE), "While a build serves, its parity rate is not too low."),
];
const OFF: YamlKey = key(
    "off",
    form::text,
    "Switches this or any other gate off. The value is the reason, which every form of the decision shows.",
);
const LAYERS: &[YamlKey] = &[
    key("may_skip", form::texts, "The layers that may be skipped."),
    key("explored", form::whole, "The fewest inputs that a layer with `explore` must have tried.")
        .extra_minimum(),
];
const BASELINE: &[YamlKey] = &[
    key(
        "cases",
        form::texts,
        "The ids of the baseline cases, in which `*` matches any text. The default is all cases.",
    ),
    key("one_sided", form::texts, "The ids of the cases that may pass on one side alone."),
    key(
        "any_build",
        form::flag,
        "Whether the cases may have run on another build of the same commit. The default is `false`.",
    ),
];
const REST: [(&str, bool); 2] = [("dropped", true), ("any", false)];
const INVENTORY: &[YamlKey] = &[
    key("min", form::share, "The share of rows that must be verified. The default is `98%`.").minimum(),
    key(
        "rest",
        || form::choice(&REST),
        "What the other rows must be: `dropped`, which is the default, or `any`.",
    ),
];
const SHADOW: &[YamlKey] = &[
    key("min", form::share, "The parity rate that the lower bound must reach. The default is `99%`.")
        .minimum(),
    key("samples", form::whole, "The fewest samples that each build needs. The default is 7.").minimum(),
    key(
        "confidence",
        || form::either([form::share(), form::flag()]),
        "The confidence of the lower bound, or `off` to use the plain rate. The default is `95%`.",
    )
    .minimum(),
    key(
        "count_unwatched",
        form::flag,
        "Whether a match counts even if something in it was `unwatched`. The default is `false`.",
    ),
    key(
        "other_terms",
        form::texts,
        "The digests of other targets and rules under which a match also counts.",
    ),
    key("expect_failure", form::flag, "Whether legacy is expected never to exit 0. The default is `false`."),
    key(
        "max_dropped",
        form::share,
        "The share of sampled calls that may be dropped because they cannot be compared. The default is \
         `50%`.",
    ),
    key(
        "platforms",
        form::texts,
        "The platforms whose builds need samples. The default is the required platforms.",
    ),
];
const MUTATION: &[YamlKey] = &[
    key("figure", form::text, "The name of the figure that holds the score. The default is `kill_rate`."),
    key("min", form::share, "The lowest score that passes. The default is `80%`.").minimum(),
];
const SOAK: &[YamlKey] = &[
    key("step", form::text, "Judges only the step or the layer of this name."),
    key("max_growth", form::size, "The step's memory must grow by less than this. The default is `1GB`.")
        .maximum(),
    key("duration", form::period, "The shortest time for which the step must have run.").extra_minimum(),
];
const SMOKE: &[YamlKey] = &[
    key("checklist", form::text, "The checklist's file. The default is `smoke.md`."),
    key(
        "platforms",
        form::texts,
        "The platforms that need a receipt. The default is the required platforms.",
    ),
];
const SIGNOFF: &[YamlKey] = &[
    key("approvals", form::whole, "How many reviewers must sign or approve. The default is 1.").minimum(),
    key(
        "reviewers",
        form::texts,
        "The accounts whose reviews count. The default is anyone who may write to the repository.",
    ),
];
const CANARY: &[YamlKey] = &[
    key("cohort", form::whole, "The fewest calls that the build must have served. Required.").minimum(),
    key("hosts", form::whole, "The fewest hosts on which the build must have served. The default is 1.")
        .minimum(),
    key("duration", form::period, "The shortest time for which the build must have served. Required.")
        .minimum(),
    key(
        "abort",
        || form::map(limits::ABORT_KEYS),
        "The highest value that each of [the canary's figures](monitor.md#canary-figures) may have. \
         Required.",
    ),
    key(
        "platforms",
        form::texts,
        "The platforms whose builds need a canary. The default is the required platforms.",
    ),
];
const LIVE: &[YamlKey] = &[
    key("min", form::share, "The lowest parity rate while the candidate serves. The default is `95%`.")
        .minimum(),
    // More samples before a rollback put it off.
    key(
        "samples",
        form::whole,
        "How many samples there must be before the rate is judged. The default is 20.",
    )
    .maximum(),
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
