//! What `parity cutover` comes to. `cutover.json` is a stored format: later versions may only add
//! fields and values.

use parity_diff::Identity;
use serde::{Deserialize, Serialize};

use crate::{Verdict, is_default};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Decision {
    /// The version of this format.
    pub parity_cutover: u32,
    pub decision: Answer,
    /// In RFC 3339.
    pub time: String,
    /// What is being released.
    pub commit: Option<String>,
    pub artifacts: Vec<Build>,
    pub gates: Vec<Gate>,
    /// Things worth a look that do not change the decision.
    pub warnings: Vec<String>,
    /// The files that were read.
    pub evidence: Vec<Piece>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    Go,
    Rollback,
    #[default]
    #[serde(other)]
    Hold,
}

impl Answer {
    pub fn word(self) -> &'static str {
        ["GO", "ROLLBACK", "HOLD"][self as usize]
    }

    pub fn verdict(self) -> Verdict {
        [Verdict::Pass, Verdict::Fail, Verdict::Unproven][self as usize]
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Build {
    /// Left out for the one that serves every platform without its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub platform: Option<String>,
    pub sha256: String,
}

impl Build {
    /// Each SHA-256 once, since platforms may share a build.
    pub fn distinct(builds: &[Self]) -> Vec<String> {
        let is_first =
            |(at, build): &(usize, &Self)| builds[..*at].iter().all(|it| it.sha256 != build.sha256);
        builds.iter().enumerate().filter(is_first).map(|(_, build)| build.sha256.clone()).collect()
    }

    /// What a platform's evidence must name. Evidence for no one platform names all the builds together.
    pub fn digest(builds: &[Self], platform: Option<&str>) -> Option<String> {
        let of = |platform| builds.iter().find(|build| build.platform.as_deref() == platform);
        let first = &builds.first()?.sha256;
        match platform {
            Some(_) => of(platform).or(of(None)).map(|build| build.sha256.clone()),
            None if builds.iter().all(|build| build.sha256 == *first) => Some(first.clone()),
            None => Some(Identity::of(builds.iter().map(|build| &build.sha256)).to_hex()),
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Gate {
    pub name: String,
    pub status: GateStatus,
    /// What it takes to close it.
    pub requirement: String,
    /// Why it is switched off.
    #[serde(skip_serializing_if = "is_default")]
    pub reason: Option<String>,
    /// What the evidence shows.
    pub findings: Vec<String>,
    pub blockers: Vec<Blocker>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GateStatus {
    Closed,
    Off,
    /// It calls for a rollback.
    Breached,
    #[default]
    #[serde(other)]
    Open,
}

impl GateStatus {
    pub fn as_str(self) -> &'static str {
        ["closed", "off", "breached", "open"][self as usize]
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Blocker {
    pub cause: String,
    /// What would clear it.
    pub remedy: String,
}

impl Blocker {
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { cause: cause.into(), remedy: remedy.into() }
    }
}

impl From<parity_files::Diagnostic> for Blocker {
    fn from(error: parity_files::Diagnostic) -> Self {
        let remedy = error.help.clone().unwrap_or_default();
        Self::new(parity_files::Diagnostic { help: None, ..error }.to_string(), remedy)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Piece {
    pub file: String,
    /// `report`, `receipt` or `log`.
    pub kind: String,
}
