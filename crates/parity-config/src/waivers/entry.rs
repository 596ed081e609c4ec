//! The parts of one entry of the waivers file.

use parity_report::WaiverClass;

/// What stands before the digest of a case's input, in its list of digests.
pub(super) const INPUT_PREFIX: &str = "input=";
pub(super) const INPUT_DIGITS: usize = 16;

/// What a waiver says once for all its differences.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Decision {
    /// The id of the cause.
    pub cause: Option<String>,
    pub reason: String,
    pub class: WaiverClass,
    pub owner: Option<String>,
    pub expires: Option<String>,
}

/// The differences that a waiver covers in one case.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct CaseDigests {
    pub case: String,
    /// The digest of the case's input.
    pub input: Option<String>,
    pub digests: Vec<String>,
}

/// One difference as the reviewer reads it. It is never matched.
#[derive(Debug, Clone, Default)]
pub struct Example {
    /// The case's id, a comma, and where in its output the difference is.
    pub place: String,
    pub legacy: Option<String>,
    pub candidate: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct NewWaiver {
    pub title: Option<String>,
    pub decision: Decision,
    pub cases: Vec<CaseDigests>,
}

/// An entry as it stands in the file. Lines are counted from 1.
#[derive(Debug)]
pub(super) struct Entry {
    pub(super) line: usize,
    pub(super) title: Option<String>,
    pub(super) decision: Decision,
    pub(super) cases: Vec<CaseDigests>,
    pub(super) layout: Layout,
}

#[derive(Debug)]
pub(super) enum Layout {
    /// As version 1 has it, with the keys of its one difference.
    Single { target: String, path: String },
    List {
        /// The line of the key `differences`, and that of each case under it.
        list: usize,
        cases: Vec<usize>,
        /// The line of the key `examples`, and the place of each.
        examples: Option<(usize, Vec<String>)>,
    },
}
