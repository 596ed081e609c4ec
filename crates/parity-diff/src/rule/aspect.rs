//! The things besides content that are compared, each of which a shipped rule hides.

use super::Rule;
use crate::{CompareOptions, Diff, Difference};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aspect {
    LineEnds,
    FileModes,
    FileTimes,
    HardLinks,
    ExtendedAttributes,
}

impl Aspect {
    pub const ALL: [Self; 5] =
        [Self::LineEnds, Self::FileModes, Self::FileTimes, Self::HardLinks, Self::ExtendedAttributes];

    /// Of the rule that hides it.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    pub fn description(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::LineEnds => ("line-ends", "whether lines end with CRLF or LF"),
            Self::FileModes => ("file-modes", "the permissions and owners of files"),
            Self::FileTimes => ("file-times", "the modification times of files"),
            Self::HardLinks => ("hard-links", "which files are hard links to each other"),
            Self::ExtendedAttributes => ("extended-attributes", "the extended attributes of files"),
        }
    }

    /// The place among the rules of the one that hides it.
    pub(crate) fn rule_in(self, options: &CompareOptions<'_>) -> Option<usize> {
        options.rules.iter().position(|rule| matches!(rule, Rule::Hide(aspect) if *aspect == self))
    }
}

impl Diff {
    /// Takes the result of comparing an aspect at one place.
    pub(crate) fn add_unless_hidden(
        &mut self,
        aspect: Aspect,
        difference: Option<Difference>,
        options: &CompareOptions<'_>,
    ) {
        match (aspect.rule_in(options), difference) {
            (Some(rule), difference) => {
                self.usage[rule].matched += 2;
                self.usage[rule].hidden += usize::from(difference.is_some());
            }
            (None, Some(difference)) => {
                self.aspects.insert(aspect);
                self.add_apart(difference);
            }
            (None, None) => {}
        }
    }
}
