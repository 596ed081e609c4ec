//! A test or a case, and what it shows of a row that names it.

use parity_report::{CaseReport, CaseStatus, Evidence, TestResult, TestStatus, Which};

/// Worst first. The worst of all that a row names is what is shown of the row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shown {
    Failed,
    Unknown,
    NotRun,
    Waived,
    /// Not run, because that is left to the nightly run.
    Nightly,
    /// Left to the smoke checklist.
    Manual,
    Passed,
}

#[derive(Clone, Copy)]
pub(crate) enum Found<'a> {
    Test {
        layer: &'a str,
        test: &'a TestResult,
    },
    Case {
        case: &'a CaseReport,
        is_nightly: bool,
    },
    /// The id of a case that a filter or sharding left out.
    Unselected(&'a str),
}

impl<'a> Found<'a> {
    pub(crate) fn shown(self) -> Shown {
        match self {
            Self::Test { test, .. } => match test.status {
                TestStatus::Passed => Shown::Passed,
                TestStatus::Failed => Shown::Failed,
                TestStatus::Skipped => Shown::NotRun,
            },
            Self::Case { case, is_nightly } => match case.status {
                CaseStatus::Diverged => Shown::Failed,
                CaseStatus::Waived => Shown::Waived,
                // What legacy does alone says nothing of the rewrite.
                _ if case.only == Some(Which::Legacy) => Shown::NotRun,
                CaseStatus::Matched | CaseStatus::Covered if case.may_use_legacy || case.same_program => {
                    Shown::NotRun
                }
                CaseStatus::Matched | CaseStatus::Covered => Shown::Passed,
                CaseStatus::Skipped if is_nightly && case.known_gap.is_some() => Shown::Waived,
                CaseStatus::Skipped if is_nightly => Shown::Nightly,
                CaseStatus::Skipped | CaseStatus::Error | CaseStatus::Flaky | CaseStatus::Unsupported => {
                    Shown::NotRun
                }
            },
            Self::Unselected(_) => Shown::NotRun,
        }
    }

    /// The layer in which it ran, if it did.
    pub(crate) fn ran_in(self) -> Option<&'a str> {
        match self {
            Self::Test { layer, test } if test.status != TestStatus::Skipped => Some(layer),
            Self::Case { case, .. } if case.status != CaseStatus::Skipped => Some(&case.layer),
            _ => None,
        }
    }

    pub(crate) fn evidence(self) -> Evidence {
        let (layer, id, status) = match self {
            Self::Test { layer, test } => (layer, test.id(), test.outcome().to_owned()),
            Self::Case { case, .. } => {
                let is_circular = case.frozen_from == Some(Which::Candidate);
                let basis = if is_circular { ", against the candidate's own frozen result" } else { "" };
                (case.layer.as_str(), case.id.clone(), format!("{}{basis}", case.status.as_str()))
            }
            Self::Unselected(id) => ("", id.to_owned(), CaseStatus::Skipped.as_str().to_owned()),
        };
        Evidence { layer: layer.to_owned(), id, status }
    }
}
