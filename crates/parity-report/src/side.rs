//! What a report says about the two programs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::Which;

/// The two programs that were compared.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Sides {
    pub legacy: SideReport,
    pub candidate: SideReport,
}

impl Sides {
    pub fn each(&self) -> [(Which, &SideReport); 2] {
        [(Which::Legacy, &self.legacy), (Which::Candidate, &self.candidate)]
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SideReport {
    /// The command as it was written, one word an item. Empty when the side has none of its own.
    pub command: Vec<String>,
    #[serde(default)]
    pub evidence: EvidenceKind,
    /// The file that the command's first word led to, with links resolved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<String>,
    /// Of that file, or else the image's id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    /// The SHA-256 of each further file of the project that the command names, such as a script.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// The SHA-256 of its `artifact`, where the config names one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub artifact: Option<String>,
    /// The line of its `version` script's output that names the version.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
    /// The commit that its `ref` named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// Left out when the side did not run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confinement: Option<Confinement>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum EvidenceKind {
    #[default]
    Production,
    /// A stub, or the same program as the other side.
    #[serde(other)]
    Synthetic,
}

/// What the kernel really kept a side from doing outside its sandbox.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Confinement {
    /// What enforced it: `landlock`, `seccomp`, `container`.
    pub by: Vec<String>,
    /// Creating, writing, moving and removing files.
    pub files: bool,
    /// Changing their modes, owners, times and attributes.
    pub metadata: bool,
    pub tcp: bool,
    pub udp: bool,
    pub unix_sockets: bool,
    /// Signalling, tracing and adjusting processes that are not the run's own. Older reports do not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub processes: Option<bool>,
    /// Using others' System V objects, message queues and shared memory. Older reports do not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ipc: Option<bool>,
    /// Whether it had no capability at all. Older reports do not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capabilities: Option<bool>,
    /// Whether `--allow-side-effects` lifted it all.
    #[serde(skip_serializing_if = "is_default")]
    pub lifted: bool,
    /// What `allow` lets one or more of its cases do. The network counts as guarded only if none may use it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub allowed: Vec<String>,
}

impl Confinement {
    /// Each kind of effect in words, and whether it was guarded.
    pub fn kinds(&self) -> impl Iterator<Item = (&'static str, bool)> {
        let newer = [("processes", self.processes), ("IPC", self.ipc), ("capabilities", self.capabilities)];
        [
            ("files", self.files),
            ("file metadata", self.metadata),
            ("TCP", self.tcp),
            ("UDP", self.udp),
            ("Unix sockets", self.unix_sockets),
        ]
        .into_iter()
        .chain(newer.into_iter().filter_map(|(kind, guarded)| Some((kind, guarded?))))
    }

    /// What holds for two parts of a run together.
    #[must_use]
    pub fn and(&self, other: &Self) -> Self {
        let union = |left: &[String], right: &[String]| {
            left.iter().chain(right).cloned().collect::<std::collections::BTreeSet<_>>().into_iter().collect()
        };
        let both = |left: Option<bool>, right: Option<bool>| Some(left? && right?);
        Self {
            by: union(&self.by, &other.by),
            files: self.files && other.files,
            metadata: self.metadata && other.metadata,
            tcp: self.tcp && other.tcp,
            udp: self.udp && other.udp,
            unix_sockets: self.unix_sockets && other.unix_sockets,
            processes: both(self.processes, other.processes),
            ipc: both(self.ipc, other.ipc),
            capabilities: both(self.capabilities, other.capabilities),
            lifted: self.lifted || other.lifted,
            allowed: union(&self.allowed, &other.allowed),
        }
    }
}
