//! The inventory and the corrections: one row for each feature or past bug, and the tests that prove it.

mod append;
mod phase;
mod source_ref;
mod watch;

use std::collections::{BTreeMap, HashMap};

pub use append::{NewRow, Sheet};
use parity_files::files::{self, Encoding};
use parity_files::{Diagnostic, suggest};
use parity_report::RowReport;
pub use watch::{History, Watch};

use crate::table::{self, Columns};

const COLUMNS: [&str; 8] =
    ["feature_id", "subsystem", "description", "source_ref", "test_id", "owner", "phase", "status"];
const STATUSES: [(&str, Claim); 5] = [
    ("legacy-only", Claim::LegacyOnly),
    ("both", Claim::Both),
    ("candidate-only", Claim::CandidateOnly),
    ("sdk-only", Claim::CandidateOnly),
    ("parity-verified", Claim::ParityVerified),
];
/// What people put in a cell that they have no name for, as `identifier` spells it.
const NOBODY: [&str; 20] = [
    "",
    "0",
    "n",
    "n_a",
    "na",
    "nan",
    "no",
    "no_one",
    "nobody",
    "none",
    "not_approved",
    "not_yet",
    "null",
    "false",
    "pending",
    "rejected",
    "tbc",
    "tbd",
    "todo",
    "unknown",
];

/// Which of the two tables a file is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TableKind {
    Features,
    Corrections,
}

impl TableKind {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Features => "inventory",
            Self::Corrections => "table of corrections",
        }
    }

    fn key(self) -> &'static str {
        match self {
            Self::Features => "inventory",
            Self::Corrections => "corrections",
        }
    }

    fn columns(self) -> Columns {
        match self {
            Self::Features => Columns { required: &COLUMNS, optional: &[], aliases: &[], verbatim: &[] },
            Self::Corrections => Columns {
                required: &["correction_id", "test_id"],
                optional: &["subsystem", "description", "source_ref", "owner", "phase", "status"],
                aliases: &["finding_id", "bug_id", "id"],
                verbatim: &[],
            },
        }
    }
}

#[derive(Debug, Clone)]
pub struct Inventory {
    /// Relative to the project root.
    pub file: String,
    /// `None` when every phase is due.
    pub due_phases: Option<Vec<String>>,
    pub features: Vec<Feature>,
}

#[derive(Debug, Clone)]
pub struct Feature {
    pub id: String,
    pub subsystem: String,
    pub description: String,
    pub source_ref: String,
    pub test_id: String,
    pub owner: String,
    pub phase: String,
    pub claim: Claim,
    /// The other columns, by header.
    pub extra: BTreeMap<String, String>,
    pub line: usize,
    /// The ids of the cases that name it under `proves`.
    pub named_by: Vec<String>,
    /// The items of the smoke checklist that name it.
    pub smoke_items: Vec<String>,
}

/// What a row's `status` says of its feature.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    LegacyOnly,
    Both,
    CandidateOnly,
    ParityVerified,
}

impl Claim {
    /// The reverse of `as_str`. An unknown word claims the most, and so is excused the least.
    fn named(text: &str) -> Self {
        STATUSES.iter().find(|(name, _)| *name == text).map_or(Self::ParityVerified, |(_, claim)| *claim)
    }

    pub fn as_str(self) -> &'static str {
        STATUSES.iter().find(|(_, claim)| *claim == self).map_or("", |(name, _)| name)
    }
}

impl Inventory {
    /// A row with no phase is always due, so that a blank cell cannot excuse it.
    pub fn is_due(&self, feature: &Feature) -> bool {
        let is_its_phase = |phase: &String| phase::includes(&feature.phase, phase);
        feature.phase.is_empty() || self.due_phases.as_ref().is_none_or(|due| due.iter().any(is_its_phase))
    }

    /// A due phase that no row has, with a row whose phase is all but that. Such rows would be pending for ever.
    pub(crate) fn misspelt_phase(&self) -> Option<(&String, &Feature)> {
        self.unused_phases().find_map(|due| {
            let mut pending = self.features.iter().filter(|feature| !self.is_due(feature));
            Some((due, pending.find(|feature| phase::is_slip_for(due, &feature.phase))?))
        })
    }

    /// The due phases that no row has.
    pub(crate) fn unused_phases(&self) -> impl Iterator<Item = &String> {
        let is_unused =
            |phase: &&String| !self.features.iter().any(|feature| phase::includes(&feature.phase, phase));
        self.due_phases.iter().flatten().filter(is_unused)
    }
}

impl Feature {
    /// The row as it was written, from what a report says of it.
    pub fn of(row: &RowReport) -> Self {
        let RowReport {
            feature_id: id,
            subsystem,
            description,
            source_ref,
            test_id,
            owner,
            phase,
            status,
            extra,
            line,
            named_by,
            smoke_items,
            ..
        } = row.clone();
        Self {
            id,
            subsystem,
            description,
            source_ref,
            test_id,
            owner,
            phase,
            claim: Claim::named(&status),
            extra,
            line,
            named_by,
            smoke_items,
        }
    }

    /// Whether someone has approved leaving it out of the rewrite.
    pub fn is_dropped(&self) -> bool {
        let is_someone = |name: &str| !NOBODY.contains(&table::identifier(name).as_str());
        self.claim == Claim::LegacyOnly && self.cell("approved_by").is_some_and(is_someone)
    }

    /// One of its extra cells, unless that is empty.
    pub fn cell(&self, column: &str) -> Option<&str> {
        let found = self.extra.iter().find(|(header, _)| table::identifier(header) == column);
        found.map(|(_, text)| text.as_str()).filter(|text| !text.is_empty())
    }
}

/// A table's text. Spreadsheets still save in code pages, so an error says how to name one.
pub(crate) fn decode(bytes: &[u8], encoding: Encoding, kind: TableKind) -> Result<String, Diagnostic> {
    let text = encoding.decode(bytes).map_err(|error| {
        error.help(format!(
            "type that character again, and save the file as UTF-8; if all of it is in a code page, \
             name that in the config, as in `{}: {{ path: FILE, encoding: windows-1252 }}`",
            kind.key()
        ))
    });
    text.and_then(files::without_nul)
}

/// Reads the rows, or says what is wrong with every bad one.
pub fn parse(text: &str, kind: TableKind) -> Result<Vec<Feature>, Vec<Diagnostic>> {
    let (features, errors) = salvage(text, kind);
    if errors.is_empty() { Ok(features) } else { Err(errors) }
}

/// The rows that can be read, and what is wrong with the others.
pub fn salvage(text: &str, kind: TableKind) -> (Vec<Feature>, Vec<Diagnostic>) {
    let mut features = Vec::new();
    let mut errors = Vec::new();
    let mut first_lines = HashMap::new();
    for row in table::read(text, &kind.columns()).map_or_else(|error| vec![Err(error)], |table| table.rows) {
        match row.and_then(|row| feature(row, kind)) {
            Ok(feature) => {
                let first = *first_lines.entry(feature.id.clone()).or_insert(feature.line);
                if first != feature.line {
                    let message = format!("the id `{}` is already used on line {first}", feature.id);
                    errors.push(
                        Diagnostic::new(message).on_line(feature.line).help("give each row its own id"),
                    );
                }
                features.push(feature);
            }
            Err(error) => errors.push(error),
        }
    }
    errors.sort_by_key(|error| error.position.map(|at| at.line));
    (features, errors)
}

fn feature(row: table::CsvRow, kind: TableKind) -> Result<Feature, Diagnostic> {
    let table::CsvRow { line, mut cells, width_hint } = row;
    let mut columns = COLUMNS;
    columns[0] = kind.columns().required[0];
    let [id, subsystem, description, source_ref, test_id, owner, phase, mut status] =
        columns.map(|column| cells.remove(column).unwrap_or_default());
    // To list a correction is to claim that its tests guard it.
    if kind == TableKind::Corrections && status.is_empty() {
        status = Claim::ParityVerified.as_str().to_owned();
    }
    let refuse = |message: String, help: String| {
        Diagnostic::new(message).on_line(line).help(width_hint.clone().unwrap_or(help))
    };
    if id.is_empty() {
        return Err(refuse(
            format!("this row has no `{}`", columns[0]),
            "give it an id, or remove the row".to_owned(),
        ));
    }
    let spelled = table::identifier(&status).replace('_', "-");
    let (_, claim) = STATUSES.into_iter().find(|(name, _)| *name == spelled).ok_or_else(|| {
        let message = if status.is_empty() {
            format!("`{id}` has no status")
        } else {
            format!("unknown status `{status}`")
        };
        refuse(message, suggest(&spelled, &STATUSES.map(|(name, _)| name)))
    })?;
    Ok(Feature {
        id,
        subsystem,
        description,
        source_ref,
        test_id,
        owner,
        phase,
        claim,
        extra: cells,
        line,
        named_by: Vec::new(),
        smoke_items: Vec::new(),
    })
}
