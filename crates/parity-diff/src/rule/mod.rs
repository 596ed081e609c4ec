//! The rules by which a person says what may differ. Each applies to both sides alike.

mod aspect;
pub(crate) mod closeness;
mod like;
pub mod ready_made;
mod rewrite;

pub use aspect::Aspect;
pub use closeness::{Similarity, Tolerance};
pub use like::{Like, Literal};
pub(crate) use rewrite::{NO_REPLACEMENTS, marks, replace_all, rewrite};
pub use rewrite::{Pattern, Replacements, Rewrite};

use crate::path::{Field, JsonPath};

/// The most rules that one comparison takes.
pub const MAX_RULES: usize = 1000;

#[derive(Debug, Clone)]
pub enum Rule {
    /// Rewrites the text before it is read.
    Rewrite(Rewriting),
    /// Rewrites the names of files before they are paired.
    RewriteNames(Rewriting),
    /// Reads the text as the list of a pattern's matches. Unless it `ignores_rest`, both sides must
    /// also have the same lines that no match touches.
    Extract { pattern: Pattern, optional: bool, ignores_rest: bool },
    /// Replaces the artifact with the list of what the paths select, or of those nodes' `fields`.
    Select { paths: Vec<JsonPath>, fields: Vec<(String, Field)>, optional: bool },
    /// Replaces the artifact with the sum of the numbers that the paths select.
    Sum { paths: Vec<JsonPath>, optional: bool },
    /// Changes how the nodes at the paths are compared.
    At(Vec<JsonPath>, Action),
    /// Leaves something other than content uncompared.
    Hide(Aspect),
    /// Has line ends count in a format that passes over them.
    ExactLineEnds,
}

#[derive(Debug, Clone)]
pub enum Rewriting {
    Patterns(Vec<Rewrite>),
    /// The names of both programs, which only a run knows.
    ProgramNames,
}

#[derive(Debug, Clone)]
pub enum Action {
    Ignore,
    Mask(Like),
    Rename,
    Unordered {
        key: Vec<Field>,
    },
    Interleaved {
        by: Vec<Field>,
    },
    /// The list is a set.
    Distinct,
    Tolerance(Tolerance),
    Fuzzy(Similarity),
    Rewrite(Rewriting),
    /// Takes back what earlier rules ignore or relax at these very nodes.
    Exact,
    /// Compares only the number of characters or items.
    Length,
    /// Compares only keys and types.
    Shape,
    /// Compares only whether it is empty.
    Presence,
}

impl Rule {
    /// Whether it can only take back what other rules allow.
    pub fn only_tightens(&self) -> bool {
        matches!(self, Self::At(_, Action::Exact) | Self::ExactLineEnds)
    }

    /// Whether it plainly hides no more than `other` does.
    pub fn is_within(&self, other: &Self) -> bool {
        let (Self::At(paths, action), Self::At(other_paths, other_action)) = (self, other) else {
            return false;
        };
        action.is_within(other_action) && are_among(paths, other_paths)
    }

    /// Whether it says as much as `other` does, of all the same nodes.
    pub fn stands_for(&self, other: &Self) -> bool {
        matches!((self, other), (Self::At(paths, action), Self::At(other_paths, other_action))
            if action.is_within(other_action) && are_among(other_paths, paths))
    }

    /// Whether, coming later, it may take back some of what `earlier` allows.
    pub fn may_restrain(&self, earlier: &Self) -> bool {
        let (Self::At(paths, action), Self::At(earlier_paths, earlier_action)) = (self, earlier) else {
            return false;
        };
        let is_of_lists = |action: &Action| match action {
            Action::Unordered { .. } | Action::Interleaved { .. } => Some(true),
            Action::Mask(_) | Action::Rename | Action::Tolerance(_) | Action::Fuzzy(_) => Some(false),
            _ => None,
        };
        let wins = match (action, is_of_lists(earlier_action)) {
            (Action::Exact, marks) => marks.is_some() || matches!(earlier_action, Action::Ignore),
            (_, marks) => marks.is_some() && marks == is_of_lists(action),
        };
        wins && !earlier_action.is_within(action)
            && paths.iter().any(|path| earlier_paths.iter().any(|earlier| path.may_meet(earlier)))
    }

    /// Whether it replaces the whole artifact, and so suits only a target that it was written for.
    pub fn reshapes(&self) -> bool {
        matches!(self, Self::Extract { .. } | Self::Select { .. } | Self::Sum { .. })
    }

    /// Whether it means something only for structured data.
    pub fn needs_structure(&self) -> bool {
        match self {
            Self::Rewrite(_)
            | Self::RewriteNames(_)
            | Self::Extract { .. }
            | Self::Hide(_)
            | Self::ExactLineEnds => false,
            Self::Select { .. } | Self::Sum { .. } => true,
            Self::At(paths, action) => action.reorders() || !paths.iter().all(JsonPath::is_root),
        }
    }

    /// Whether it takes the whole artifact as a list whose order does not count.
    pub fn reorders_root(&self) -> bool {
        matches!(self, Self::At(paths, action) if action.reorders() && paths.iter().any(JsonPath::is_root))
    }

    pub(crate) fn renames(&self) -> bool {
        matches!(self.action(), Some(Action::Rename))
    }

    pub(crate) fn action(&self) -> Option<&Action> {
        if let Self::At(_, action) = self { Some(action) } else { None }
    }

    pub(crate) fn key_fields(&self) -> &[Field] {
        match self.action() {
            Some(Action::Unordered { key: fields } | Action::Interleaved { by: fields }) => fields,
            _ => &[],
        }
    }

    /// Whether a list of records can be read under it one record at a time. It lies `depth` keys below the root.
    pub(crate) fn is_streamable(&self, depth: usize) -> bool {
        match self {
            Self::RewriteNames(_) | Self::Hide(_) | Self::ExactLineEnds => true,
            Self::At(paths, action) => {
                let orders =
                    matches!(action, Action::Unordered { .. } | Action::Interleaved { .. } | Action::Exact);
                paths.iter().all(|path| path.is_local_to_records(depth) || (orders && path.is_root()))
            }
            _ => false,
        }
    }
}

fn are_among(paths: &[JsonPath], others: &[JsonPath]) -> bool {
    paths.iter().all(|path| others.iter().any(|other| path.is_written_as(other)))
}

impl Action {
    fn is_within(&self, other: &Self) -> bool {
        match (self, other) {
            (_, Self::Ignore) | (Self::Exact, _) => true,
            (Self::Tolerance(own), Self::Tolerance(other)) => own.is_within(other),
            (Self::Fuzzy(own), Self::Fuzzy(other)) => own.is_within(other),
            _ => false,
        }
    }

    fn reorders(&self) -> bool {
        matches!(self, Self::Unordered { .. } | Self::Interleaved { .. } | Self::Distinct)
    }
}
