//! Two artifacts and rules in, differences out.
//!
//! Whether two artifacts are equal is always decided in full. Only the explanation is bounded.

mod apply;
mod archive;
mod artifact;
pub mod assertion;
mod attributes;
mod canonical;
mod compare;
mod container;
mod convert;
mod data;
mod difference;
mod envelope;
pub mod exported;
mod extended;
mod folder;
mod hash;
mod hidden;
mod hint;
mod identity;
mod ids;
mod image;
mod input;
pub mod json;
mod kind;
mod line_ends;
pub mod nature;
mod node;
mod number;
mod outcome;
mod packing;
mod parallel;
mod path;
mod properties;
mod read;
pub mod rule;
pub mod shown;
mod side;
mod store;
mod summary;
mod table;
mod text;
mod tree;

pub use attributes::{Attributes, Modified, compare_modes};
pub use container::compare_in_place;
pub use convert::{Converter, each_document};
pub use data::Data;
pub use difference::{Difference, Hunk, Kind, Lines};
pub use envelope::Envelope;
pub use extended::{ExtendedAttributes, INHERITED_ACCESS_LIST, is_access_list, read_extended_attributes};
pub use folder::{Listing, compare_attributes, compare_files, compare_merged};
pub use hidden::Usage;
pub use identity::Identity;
pub use ids::{Content, Correspondence, Identifiers, MIN_FOLLOWED_BYTES, Part};
pub use image::Pictures;
pub use input::Input;
pub use number::Decimal;
pub use outcome::{Diff, MAX_LISTED, Neighbour, Remainder, TraceSummary};
pub use packing::Packing;
pub use path::{Field, Invalid, JsonPath, Predicate, push_key};
pub use read::table::{CsvSettings, FieldType, FixedField, FixedLayout};
pub use read::{Conversion, Format, MemberFormat};
pub use rule::{Replacements, Rule};
pub use summary::{ColumnSummary, TableSummary};
pub use tree::{Entry, Tree};

/// How many of a side's records are weighed against the other's, where not all are.
pub const FEW_PAIRED: usize = 5000;

/// The terms on which two artifacts are compared.
#[derive(Debug, Clone, Copy)]
pub struct CompareOptions<'a> {
    pub format: Format,
    /// At most [`rule::MAX_RULES`].
    pub rules: &'a [&'a Rule],
    /// Whether what only the candidate has is listed without blocking.
    pub reviews_extras: bool,
    pub replacements: &'a Replacements,
    /// What the `program-name` rule does, from [`rule::ready_made::program_names`].
    pub program_names: &'a [rule::Rewrite],
    /// Those that `rename` found in the whole case. They are equal wherever they stand, so the caller must also
    /// add what their [`Correspondence`] found.
    pub identifiers: &'a Identifiers,
    /// Runs the commands of formats.
    pub converter: Option<&'a dyn Converter>,
    /// Whether to search for a [hint](Outcome::hint), which costs many more comparisons.
    pub wants_hint: bool,
    /// How many blocking differences are explained and identified one by one.
    pub max_listed: usize,
    /// Whether only the first [`FEW_PAIRED`] records of JSONL that differ pair with their counterparts. Older waivers
    /// take each later one for a record that is lost and one that is new.
    pub pairs_few: bool,
}

impl<'a> CompareOptions<'a> {
    /// With no replacement, and with every difference blocking.
    pub fn new(format: Format, rules: &'a [&'a Rule]) -> Self {
        Self {
            format,
            rules,
            reviews_extras: false,
            replacements: &rule::NO_REPLACEMENTS,
            program_names: &[],
            identifiers: &ids::NO_IDENTIFIERS,
            converter: None,
            wants_hint: true,
            max_listed: MAX_LISTED,
            pairs_few: false,
        }
    }
}

/// Why two artifacts could not be compared. This is never a match.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("legacy's output cannot be read as {format}: {cause}")]
    Unreadable { format: &'static str, cause: String },
    #[error("the pattern `{pattern}` could not be applied: {cause}")]
    Pattern { pattern: String, cause: String },
    #[error("`{0}` finds nothing on either side; fix it, or add `optional: true` to it if that is expected")]
    NothingFound(&'static str),
    #[error(
        "pairing the items ran out of its work budget; add to `unordered` a `key:` that tells them apart, \
         or use `mask` for identifiers that need not correspond"
    )]
    Budget,
    #[error("{0}")]
    Limit(String),
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("`{file}`: {cause}")]
    InFile { file: String, cause: Box<Error> },
    #[error("its member `{member}`: {cause}")]
    InMember { member: String, cause: Box<Error> },
    #[error("on {whose} output, the command `{command}` {cause}")]
    Command { command: String, whose: &'static str, cause: String },
}

/// Compares two artifacts.
pub fn compare(legacy: Input<'_>, candidate: Input<'_>, options: &CompareOptions<'_>) -> Result<Diff, Error> {
    let inputs = [legacy, candidate];
    let mut outcome = match options.format {
        Format::Archive(formats) => return archive::compare(inputs, formats, options),
        Format::Image => return image::compare(inputs, options),
        Format::Command(conversion) => {
            let printed = [conversion.apply(legacy, 0, options)?, conversion.apply(candidate, 1, options)?];
            let [legacy, candidate] = printed.each_ref().map(|it| Input::Bytes(it));
            return compare(legacy, candidate, &CompareOptions { format: conversion.format, ..*options });
        }
        _ => artifact::compare(inputs, options)?,
    };
    if outcome.blocking() > 0 {
        hint::add(inputs, options, &mut outcome);
    }
    Ok(outcome)
}

/// Compares two JSON records field by field, however little they have in common. Paths in rules and in
/// differences begin with `$[0]`, as if each record were a list of one.
pub fn compare_records(
    legacy: Input<'_>,
    candidate: Input<'_>,
    options: &CompareOptions<'_>,
) -> Result<Diff, Error> {
    // Items that share a key always pair, and every item lacks this one.
    let paired = JsonPath::parse("$").ok().zip(Field::parse("parity_has_no_such_field").ok());
    let paired = paired.map(|(root, key)| Rule::At(vec![root], rule::Action::Unordered { key: vec![key] }));
    let rules: Vec<_> =
        options.rules.iter().copied().filter(|rule| !rule.reorders_root()).chain(&paired).collect();
    artifact::compare([legacy, candidate], &CompareOptions { rules: &rules, ..*options })
}
