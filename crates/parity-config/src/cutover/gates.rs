//! What each gate asks for by default, .

use std::time::Duration;

use parity_files::Position;

use super::limits::Limit;

#[derive(Debug, Clone)]
pub struct Gates {
    pub layers: LayersGate,
    pub baseline: BaselineGate,
    pub inventory: InventoryGate,
    pub shadow: ShadowGate,
    pub mutation: MutationGate,
    pub soak: SoakGate,
    pub figures: Vec<Limit>,
    pub smoke: SmokeGate,
    pub signoff: SignoffGate,
    /// No default fits every service, so the gate stays open until these are set.
    pub canary: Option<CanaryLimits>,
    pub live: LiveGate,
}

#[derive(Debug, Clone, Default)]
pub struct LayersGate {
    pub may_skip: Vec<String>,
    /// The fewest inputs that a search must have tried.
    pub explored: Option<u64>,
}

#[derive(Debug, Clone, Default)]
pub struct BaselineGate {
    /// Ids, in which `*` is any text. When there are none, every case.
    pub cases: Vec<String>,
    /// The ids of those that may have run on one side only.
    pub one_sided: Vec<String>,
    /// Whether a report may be of another build of the same commit.
    pub any_build: bool,
}

#[derive(Debug, Clone)]
pub struct InventoryGate {
    pub min: f64,
    pub rest_must_be_dropped: bool,
}

#[derive(Debug, Clone)]
pub struct ShadowGate {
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
pub struct MutationGate {
    pub figure: String,
    pub min: f64,
}

#[derive(Debug, Clone)]
pub struct SoakGate {
    /// The name of a step or of its layer. Without it, every step that is measured.
    pub step: Option<String>,
    pub max_growth: u64,
    pub duration: Option<Duration>,
}

#[derive(Debug, Clone, Default)]
pub struct SmokeGate {
    pub checklist: Option<(String, Position)>,
    pub platforms: Option<Vec<String>>,
}

#[derive(Debug, Clone)]
pub struct SignoffGate {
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
pub struct LiveGate {
    pub min: f64,
    pub samples: u64,
}

impl SmokeGate {
    pub fn checklist(&self) -> &str {
        self.checklist.as_ref().map_or("smoke.md", |(path, _)| path)
    }
}

impl Default for Gates {
    fn default() -> Self {
        Self {
            layers: LayersGate::default(),
            baseline: BaselineGate::default(),
            inventory: InventoryGate { min: 0.98, rest_must_be_dropped: true },
            shadow: ShadowGate {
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
            mutation: MutationGate { figure: "kill_rate".to_owned(), min: 0.8 },
            soak: SoakGate { step: None, max_growth: 1_000_000_000, duration: None },
            figures: Vec::new(),
            smoke: SmokeGate::default(),
            signoff: SignoffGate { approvals: 1, reviewers: Vec::new() },
            canary: None,
            live: LiveGate { min: 0.95, samples: 20 },
        }
    }
}
