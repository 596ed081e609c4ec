//! What a target reads of one run, and the terms on which two of those are compared.

use std::path::PathBuf;
use std::sync::Arc;

use parity_config::scenario::Target;
use parity_diff::rule::Rewrite;
use parity_diff::{
    CompareOptions, Content, Converter, Diff, Entry, Error, Format, Identifiers, Input, Listing, Part,
    Replacements, Rule,
};

#[derive(Debug, Clone)]
pub enum Output {
    Bytes(Vec<u8>),
    /// A stream that is too large for memory.
    Spilled(PathBuf),
    /// By name, in order.
    Files(Vec<(PathBuf, Entry)>),
}

impl Output {
    pub(crate) fn listing(&self) -> Listing<'_> {
        match self {
            Self::Files(files) => files.iter().map(|(name, entry)| (name.as_path(), entry)).collect(),
            _ => Listing::new(),
        }
    }

    /// The stream, or each regular file.
    pub fn inputs(&self) -> Vec<Input<'_>> {
        match self {
            Self::Bytes(bytes) => vec![Input::Bytes(bytes)],
            Self::Spilled(path) => vec![Input::File(path)],
            Self::Files(files) => {
                files.iter().filter_map(|(_, entry)| entry.file().map(Input::File)).collect()
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Bytes(bytes) if bytes.is_empty())
            || matches!(self, Self::Files(files) if files.is_empty())
    }
}

/// One target of one case, with all else that its comparison takes.
#[derive(Debug, Clone)]
pub struct Comparator {
    pub target: Target,
    pub replacements: Replacements,
    pub program_names: Vec<Rewrite>,
    pub converter: Option<Arc<dyn Converter>>,
    /// Those that its `rename` follows into strings.
    pub identifiers: Arc<Identifiers>,
}

impl Comparator {
    pub fn rules(&self) -> Vec<&Rule> {
        self.target.rules.iter().map(|written| &written.rule).collect()
    }

    pub(crate) fn options<'a>(&'a self, format: Format, rules: &'a [&'a Rule]) -> CompareOptions<'a> {
        CompareOptions {
            format,
            rules,
            reviews_extras: self.target.reviews_extras,
            replacements: &self.replacements,
            program_names: &self.program_names,
            identifiers: &self.identifiers,
            converter: self.converter.as_deref(),
            wants_hint: false,
            max_listed: parity_diff::MAX_LISTED,
            pairs_few: false,
        }
    }

    /// For the check of a whole case's identifiers. `rules` are the target's own.
    pub(crate) fn part<'a>(&'a self, outputs: [&'a Output; 2], rules: &'a [&'a Rule]) -> Part<'a> {
        let content = |output: &'a Output| match output {
            Output::Files(_) if self.target.merges => Content::Merged(output.listing()),
            Output::Files(_) => Content::Files(output.listing()),
            _ => Content::Single(output.inputs().pop().unwrap_or(Input::Bytes(&[]))),
        };
        let names = self.target.rules.iter().map(|written| written.ids.as_deref()).collect();
        Part {
            sides: outputs.map(content),
            options: self.options(self.target.format, rules),
            names,
            format_of: &|_| None,
        }
    }

    /// Under `rules` in place of the target's own.
    pub fn compare(&self, outputs: [&Output; 2], format: Format, rules: &[&Rule]) -> Result<Diff, Error> {
        self.part(outputs, rules).compare(&self.options(format, rules))
    }
}
