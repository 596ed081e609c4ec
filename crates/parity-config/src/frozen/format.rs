//! The types of a frozen result. This is a stored format: a later version may only add fields that
//! are left out when empty, since the seal covers all that is written.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use parity_report::{Usage, Which, is_default};
use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 2;

/// All that one side produced in one case, before any rule. The roots and the secrets are placeholders.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FrozenResult {
    /// It stands before the rest in the file.
    #[serde(skip)]
    pub version: u32,
    pub case: String,
    pub from: Which,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub command: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program_version: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub synthetic: bool,
    /// Whether its files are those that one call left for later calls to overwrite, and not those of the process's end.
    #[serde(default, skip_serializing_if = "is_default")]
    pub overwritten: bool,
    /// Of what the side was given, and of what was captured.
    pub fingerprint: String,
    /// A digest of the side's settings and of its files in the project.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    pub runs: Vec<FrozenRun>,
    /// What the side created or changed, and what the case names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<FrozenFile>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<Blob>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub services: FrozenTraffic,
    /// What it changed in each database, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub databases: BTreeMap<String, Blob>,
    /// The digest of each token that its server gives in every run, by the label that stands for it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub tokens: BTreeMap<String, String>,
}

/// What the side asked of the services, as the targets about them have it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FrozenTraffic {
    pub requests: BTreeMap<String, Blob>,
    pub routes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    #[serde(skip_serializing_if = "is_default")]
    pub tool_calls: Blob,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FrozenRun {
    pub ended: String,
    /// The measurements are stored only where the case reads them, since they differ each time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub microseconds: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_memory: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub stdout: Blob,
    #[serde(skip_serializing_if = "is_default")]
    pub stderr: Blob,
    #[serde(skip_serializing_if = "is_default")]
    pub during: Blob,
    #[serde(skip_serializing_if = "is_default")]
    pub responses: Blob,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub leftovers: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub refused: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub refused_writes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FrozenFile {
    pub path: Blob,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: FileKind,
    /// In octal, unless it is the usual one of its kind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    /// Left out when it was modified while the side ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub modified: Option<FrozenTime>,
    /// The first of its other names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hard_link: Option<Blob>,
    /// Each as its name and its value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub extended_attributes: Vec<[Blob; 2]>,
    /// A file's bytes, or a link's target.
    #[serde(default, skip_serializing_if = "is_default")]
    pub content: Blob,
}

/// As [`parity_diff::Modified`] has it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FrozenTime {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seconds: Option<i64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub now: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unchanged: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offset: Option<[i64; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kept_from: Option<Blob>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FileKind {
    #[default]
    File,
    Executable,
    Folder,
    Link,
    Fifo,
    Socket,
}

impl FileKind {
    pub fn usual_mode(self) -> u32 {
        if matches!(self, Self::File | Self::Fifo) { 0o644 } else { 0o755 }
    }
}

/// Bytes, which are written as text where they can be.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Blob {
    Text(String),
    Encoded { base64: String },
}

impl Default for Blob {
    fn default() -> Self {
        Self::Text(String::new())
    }
}

impl Blob {
    pub fn of(bytes: &[u8]) -> Self {
        match str::from_utf8(bytes) {
            // YAML takes these three for line ends or marks, and no two readers agree on them.
            Ok(text) if !text.contains(['\0', '\u{85}', '\u{2028}', '\u{2029}', '\u{feff}']) => {
                Self::Text(text.to_owned())
            }
            _ => Self::encoded(bytes),
        }
    }

    pub(crate) fn encoded(bytes: &[u8]) -> Self {
        Self::Encoded { base64: STANDARD.encode(bytes) }
    }

    /// The seal vouches for the encoding.
    pub fn bytes(&self) -> Vec<u8> {
        match self {
            Self::Text(text) => text.clone().into_bytes(),
            Self::Encoded { base64 } => STANDARD.decode(base64).unwrap_or_default(),
        }
    }
}

impl FrozenResult {
    /// Version 1 holds no modes, times, hard links or refused writes, nor whether credentials were sent.
    pub fn has_attributes(&self) -> bool {
        self.version > 1
    }

    /// The same result with no content left as text.
    pub(super) fn encoded(&self) -> Self {
        let mut result = self.clone();
        let streams = result
            .runs
            .iter_mut()
            .flat_map(|run| [&mut run.stdout, &mut run.stderr, &mut run.during, &mut run.responses]);
        for blob in streams
            .chain(result.files.iter_mut().map(|file| &mut file.content))
            .chain(result.databases.values_mut())
            .filter(|blob| !is_default(*blob))
        {
            *blob = Blob::encoded(&blob.bytes());
        }
        result
    }
}
