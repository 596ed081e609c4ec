//! What `parity diff` and `parity assert` find. Its JSON only ever gains fields.

use parity_report::{Difference, Problem, RuleReport, Table, Trace, Verdict};
use serde::Serialize;

#[derive(Debug, Default, Serialize)]
pub struct FileFindings {
    pub verdict: Verdict,
    /// Why nothing was compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    pub differences: Vec<Difference>,
    pub differences_omitted: usize,
    /// The files of a folder that differ too, though none of their differences is listed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unlisted_files: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Trace>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<Table>,
    pub rules: Vec<RuleReport>,
    /// What fails it besides the differences.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
}

impl FileFindings {
    pub(crate) fn unproven(error: String) -> Self {
        Self { verdict: Verdict::Unproven, error: Some(error), ..Self::default() }
    }
}
