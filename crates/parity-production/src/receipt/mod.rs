//! A receipt: that a command or a checklist passed for one commit and artifact. This is a stored
//! format: later versions may only add fields and values.

mod attach;
mod signature;
mod stored;

use std::collections::BTreeMap;

use parity_files::Diagnostic;
use parity_report::is_default;
use serde::{Deserialize, Serialize};

pub use self::attach::attach;
pub use self::signature::Signature;
pub use self::stored::{RECEIPT_ENDING, StoredReceipt, read_receipt, withdraw};

pub const PASSED: &str = "passed";
pub const FAILED: &str = "failed";
/// The command could not be run, or did not end.
pub const ERROR: &str = "error";
pub const MAX_BYTES: u64 = 1 << 20;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Receipt {
    /// The version of this format. It comes first, and tells a receipt from a report.
    pub parity_receipt: u32,
    pub gate: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub platform: Option<String>,
    /// Only `passed` closes a gate.
    pub status: String,
    /// Empty for a checklist.
    #[serde(default, skip_serializing_if = "is_default")]
    pub command: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub exit_code: Option<i32>,
    pub commit: String,
    /// Whether the work tree differed from that commit, before or after.
    pub dirty: bool,
    pub artifact_sha256: String,
    /// The file beside the receipt that holds the command's output, or the checklist.
    pub evidence: String,
    pub evidence_sha256: String,
    /// The SHA-256 of further files, by their paths from the receipt's folder.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attachments: BTreeMap<String, String>,
    pub producer: String,
    /// In RFC 3339.
    pub time: String,
}

impl Receipt {
    pub fn parse(bytes: &[u8]) -> Result<Self, Diagnostic> {
        serde_json::from_slice(bytes).map_err(|error| {
            Diagnostic::new(format!("this is not a whole receipt: {error}"))
                .help("make it again with `parity receipt`")
        })
    }

    /// Each file that it vouches for, with the SHA-256 that it gives.
    pub fn files(&self) -> impl Iterator<Item = (&String, &String)> {
        [(&self.evidence, &self.evidence_sha256)].into_iter().chain(&self.attachments)
    }
}
