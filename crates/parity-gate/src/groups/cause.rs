//! What differences that a person would decide together have in common.

use parity_diff::Identity;
use parity_report::Symptom;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cause {
    /// What `--cause` takes. It follows from the sort of change, and never from a case's name or input.
    pub id: String,
    /// Causes with one id may differ in the parts of a message that their titles leave open.
    pub title: String,
    pub symptom: Symptom,
    pub kind: CauseKind,
}

/// The gravest comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CauseKind {
    /// The candidate died of a fault, panicked, or left an exception uncaught.
    Crash,
    /// The candidate ran past the timeout.
    Hang,
    /// The sides say, write or request different things.
    Output,
    /// The candidate fails where legacy succeeds.
    Rejection,
    /// The candidate succeeds where legacy fails.
    Acceptance,
    /// A side misses an assertion.
    Assertion,
    /// Both fail, with different exit codes. What their messages say is a cause of its own.
    ExitCode,
    /// One side says more on stderr, or something else, and that is no mere rewording of a rejection.
    Diagnostics,
    /// Both fail, and word that differently.
    Rewording,
    /// Both say the same, with other key order, white space, line ends, escapes or spellings of numbers.
    Form,
    /// Files in a cache folder differ.
    Cache,
}

impl Cause {
    /// `key` is what tells it from the others of its kind.
    pub(super) fn new(kind: CauseKind, key: &[&str], title: String) -> Self {
        let (name, symptom) = match kind {
            CauseKind::Crash => ("crash", Symptom::Failure),
            CauseKind::Hang => ("hang", Symptom::Failure),
            CauseKind::Output => ("output", Symptom::SilentOutput),
            CauseKind::Rejection => ("rejection", Symptom::Failure),
            CauseKind::Acceptance => ("acceptance", Symptom::SilentSuccess),
            CauseKind::Assertion => ("assertion", Symptom::Failure),
            CauseKind::ExitCode => ("exit code", Symptom::Failure),
            CauseKind::Diagnostics => ("diagnostics", Symptom::Wording),
            CauseKind::Rewording => ("rewording", Symptom::Wording),
            CauseKind::Form => ("form", Symptom::Form),
            CauseKind::Cache => ("cache", Symptom::Form),
        };
        let id = format!("{:.8}", Identity::of([name].iter().chain(key)).to_hex());
        Self { id, title, symptom, kind }
    }

    /// For a title that has nothing of the case in it.
    pub fn titled(kind: CauseKind, title: impl Into<String>) -> Self {
        let title = title.into();
        Self::new(kind, &[&title.clone()], title)
    }

    /// Whether the sides mean the same, so that one decision holds for every input.
    pub fn is_of_form(&self) -> bool {
        matches!(self.kind, CauseKind::Rewording | CauseKind::Form | CauseKind::Cache)
    }
}
