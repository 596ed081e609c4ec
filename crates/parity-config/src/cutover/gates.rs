//! What each gate asks for by default, and how the config adjusts that.

use std::time::Duration;

use parity_files::{Diagnostic, Position};

use super::limits::{self, Limit};
use super::settings::names;
use crate::values;
use crate::yaml::{Fields, Node};

/// In the order of the readiness checklist.
pub(super) const NAMES: [&str; 13] = [
    "layers",
    "baseline",
    "waivers",
    "corrections",
    "inventory",
    "shadow",
    "mutation",
    "soak",
    "figures",
    "smoke",
    "signoff",
    "canary",
    "live",
];

#[derive(Debug, Clone)]
pub struct Gates {
    pub layers: Layers,
    pub baseline: Baseline,
    pub inventory: Inventory,
    pub shadow: Shadow,
    pub mutation: Mutation,
    pub soak: Soak,
    pub figures: Vec<Limit>,
    pub smoke: Smoke,
    pub signoff: Signoff,
    /// No default fits every service, so the gate stays open until these are set.
    pub canary: Option<CanaryLimits>,
    pub live: Live,
}

#[derive(Debug, Clone, Default)]
pub struct Layers {
    pub may_skip: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Baseline {
    /// Ids, in which `*` is any text. When there are none, every case.
    pub cases: Vec<String>,
    /// The ids of those that may have run on one side only.
    pub one_sided: Vec<String>,
    /// Whether a report may be of another build of the same commit.
    pub any_build: bool,
}

#[derive(Debug, Clone)]
pub struct Inventory {
    pub min: f64,
    pub rest_must_be_dropped: bool,
}

#[derive(Debug, Clone)]
pub struct Shadow {
    pub min: f64,
    pub samples: u64,
    pub confidence: f64,
    /// Whether the lower bound must reach `min`, and not only the rate.
    pub uses_bound: bool,
    /// Whether a match counts though some of its files or connections went uncompared.
    pub count_unwatched: bool,
    /// The digests of terms under which a match counts, besides the config's own.
    pub other_terms: Vec<String>,
    /// Whether legacy is meant never to exit 0.
    pub expect_failure: bool,
    /// The share of sampled calls that may be of a kind which cannot be compared.
    pub max_dropped: f64,
    /// Those whose builds need samples, instead of the required ones.
    pub platforms: Option<Vec<String>>,
}

#[derive(Debug, Clone)]
pub struct Mutation {
    pub figure: String,
    pub min: f64,
}

#[derive(Debug, Clone)]
pub struct Soak {
    /// The name of a step or of its layer. Without it, every step that is measured.
    pub step: Option<String>,
    pub max_growth: u64,
    pub duration: Option<Duration>,
}

#[derive(Debug, Clone, Default)]
pub struct Smoke {
    pub checklist: Option<(String, Position)>,
    pub platforms: Option<Vec<String>>,
}

#[derive(Debug, Clone)]
pub struct Signoff {
    pub approvals: u64,
    /// The GitHub accounts whose reviews count. When there are none, any with write access.
    pub reviewers: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct CanaryLimits {
    pub cohort: u64,
    pub hosts: u64,
    pub duration: Duration,
    /// Each metric, and the highest value that it may have.
    pub abort: Vec<(String, f64)>,
    /// Those whose builds need a canary, instead of the required ones.
    pub platforms: Option<Vec<String>>,
}

#[derive(Debug, Clone)]
pub struct Live {
    pub min: f64,
    pub samples: u64,
}

impl Smoke {
    pub fn checklist(&self) -> &str {
        self.checklist.as_ref().map_or("smoke.md", |(path, _)| path)
    }
}

impl Default for Gates {
    fn default() -> Self {
        Self {
            layers: Layers::default(),
            baseline: Baseline::default(),
            inventory: Inventory { min: 0.98, rest_must_be_dropped: true },
            shadow: Shadow {
                min: 0.99,
                samples: 7,
                confidence: 0.95,
                uses_bound: true,
                count_unwatched: false,
                other_terms: Vec::new(),
                expect_failure: false,
                max_dropped: 0.5,
                platforms: None,
            },
            mutation: Mutation { figure: "kill_rate".to_owned(), min: 0.8 },
            soak: Soak { step: None, max_growth: 1_000_000_000, duration: None },
            figures: Vec::new(),
            smoke: Smoke::default(),
            signoff: Signoff { approvals: 1, reviewers: Vec::new() },
            canary: None,
            live: Live { min: 0.95, samples: 20 },
        }
    }
}

impl Gates {
    pub(super) fn adjust(&mut self, name: &str, node: &Node, what: &str) -> Result<(), Diagnostic> {
        let keys = |keys: &[&str]| Fields::of(node, what, &[keys, &["off"]].concat());
        match name {
            "layers" => set(&keys(&["may_skip"])?, "may_skip", values::texts, &mut self.layers.may_skip),
            "baseline" => {
                let fields = keys(&["cases", "one_sided", "any_build"])?;
                set(&fields, "one_sided", values::texts, &mut self.baseline.one_sided)?;
                set(&fields, "cases", values::texts, &mut self.baseline.cases)?;
                set(&fields, "any_build", Node::flag, &mut self.baseline.any_build)
            }
            "inventory" => {
                let fields = keys(&["min", "rest"])?;
                let rest = |node: &Node, what: &str| node.choice(what, &[("dropped", true), ("any", false)]);
                set(&fields, "min", values::share, &mut self.inventory.min)?;
                set(&fields, "rest", rest, &mut self.inventory.rest_must_be_dropped)
            }
            "shadow" => self.shadow.adjust(&keys(&[
                "min",
                "samples",
                "confidence",
                "count_unwatched",
                "other_terms",
                "expect_failure",
                "max_dropped",
                "platforms",
            ])?),
            "mutation" => {
                let fields = keys(&["figure", "min"])?;
                set(&fields, "figure", Node::filled, &mut self.mutation.figure)?;
                set(&fields, "min", values::share, &mut self.mutation.min)
            }
            "soak" => {
                let fields = keys(&["step", "max_growth", "duration"])?;
                self.soak.step = fields.read("step", Node::filled)?;
                self.soak.duration = fields.read("duration", values::period)?;
                set(&fields, "max_growth", values::size, &mut self.soak.max_growth)
            }
            "figures" => limits::of_figures(node, what).map(|limits| self.figures = limits),
            "smoke" => {
                let fields = keys(&["checklist", "platforms"])?;
                self.smoke.checklist =
                    fields.read("checklist", |it, what| Ok((it.filled(what)?, it.position)))?;
                fields.read("platforms", names).map(|platforms| self.smoke.platforms = platforms)
            }
            "signoff" => {
                let fields = keys(&["approvals", "reviewers"])?;
                set(&fields, "approvals", values::positive, &mut self.signoff.approvals)?;
                set(&fields, "reviewers", values::texts, &mut self.signoff.reviewers)
            }
            "canary" => {
                let fields = keys(&["cohort", "hosts", "duration", "abort", "platforms"])?;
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
                let fields = keys(&["min", "samples"])?;
                set(&fields, "min", values::share, &mut self.live.min)?;
                set(&fields, "samples", values::positive, &mut self.live.samples)
            }
            _ => keys(&[]).map(drop),
        }
    }
}

impl Shadow {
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
