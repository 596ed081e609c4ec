//! What an evaluation found.

use parity_report::{
    BareFailure, CaseReport, CaseStatus, Conversation, Difference, Observation, RuleUse, Table, Trace,
    WaiverReport,
};

/// Each field means what the one of that name in a [`CaseReport`] does.
#[derive(Debug, Default)]
pub struct Outcome {
    pub status: CaseStatus,
    pub reason: Option<String>,
    /// There may be many more than a report lists. `parity_gate::groups::shorten` picks those.
    pub differences: Vec<Difference>,
    pub differences_omitted: usize,
    pub unlisted: Option<Box<Difference>>,
    pub waivers: Vec<WaiverReport>,
    pub silent: bool,
    pub bare_failure: Option<BareFailure>,
    pub warnings: Vec<String>,
    pub hints: Vec<String>,
    pub traces: Vec<Trace>,
    pub tables: Vec<Table>,
    pub observations: Vec<Observation>,
    pub conversations: Vec<Conversation>,
    pub rules: Vec<RuleUse>,
}

impl Outcome {
    /// The differences that would fail the case if nothing excused them.
    pub fn blocking(&self) -> impl Iterator<Item = &Difference> {
        self.differences.iter().chain(self.unlisted.as_deref()).filter(|difference| !difference.review)
    }

    pub(crate) fn blocking_mut(&mut self) -> impl Iterator<Item = &mut Difference> {
        self.differences
            .iter_mut()
            .chain(self.unlisted.as_deref_mut())
            .filter(|difference| !difference.review)
    }

    /// `heading` says which case it is, and how it was run.
    pub fn into_report(self, heading: CaseReport) -> CaseReport {
        CaseReport {
            status: self.status,
            reason: self.reason,
            differences: self.differences,
            differences_omitted: self.differences_omitted,
            unlisted: self.unlisted,
            waivers: self.waivers,
            silent: self.silent,
            bare_failure: self.bare_failure,
            warnings: self.warnings,
            hints: self.hints,
            traces: self.traces,
            tables: self.tables,
            observations: self.observations,
            conversations: self.conversations,
            rules: self.rules,
            ..heading
        }
    }
}
