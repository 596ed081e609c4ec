//! All that one comparison found. Differences are always counted, and explained up to a limit.

use std::collections::BTreeSet;

use crate::hidden::Usage;
use crate::rule::Aspect;
use crate::{CompareOptions, Difference, Identity, Kind, TableSummary, shown};

/// How many differences for review are explained, and how many blocking ones unless more are asked for.
pub const MAX_LISTED: usize = 100;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diff {
    /// The blocking ones, and those for review.
    listed: [Vec<Difference>; 2],
    counts: [usize; 2],
    /// How many of each are listed at most.
    limits: [usize; 2],
    reviews_extras: bool,
    /// Changes whenever a blocking difference that is not listed does.
    pub unlisted: Option<Identity>,
    /// The files of a folder that have blocking differences, of which none is listed.
    pub unlisted_files: Vec<String>,
    /// For each rule that the comparison was given.
    pub usage: Vec<Usage>,
    pub remainder: Remainder,
    /// Present for a list of records.
    pub trace: Option<TraceSummary>,
    /// One for each table whose rows differ.
    pub tables: Vec<TableSummary>,
    /// A format or a rule under which the artifacts would be equal.
    pub hint: Option<String>,
    /// Those in which there are differences.
    pub aspects: BTreeSet<Aspect>,
}

/// Whether equality shows anything. The greatest of several parts' is the whole's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remainder {
    /// Neither side has a file or a record.
    #[default]
    Absent,
    /// Both sides have something with no content: empty text, a link or a folder.
    Empty,
    /// The rules removed all that both sides have.
    Erased,
    Compared,
}

/// Each pair is legacy's and the candidate's.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TraceSummary {
    pub records: [usize; 2],
    /// Of the normalised form.
    pub sha256: [String; 2],
    pub first_divergence: Option<String>,
    /// The record that diverges first, and those around it.
    pub context: Vec<Neighbour>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Neighbour {
    pub index: usize,
    /// The start of its JSON.
    pub text: String,
    /// On the record that diverges: 0 if these are legacy's, and 1 if the candidate's.
    pub diverges_on: Option<usize>,
}

impl Diff {
    pub fn new(options: &CompareOptions<'_>) -> Self {
        Self {
            listed: Default::default(),
            counts: [0; 2],
            limits: [options.max_listed, MAX_LISTED],
            reviews_extras: options.reviews_extras,
            unlisted: None,
            unlisted_files: Vec::new(),
            usage: vec![Usage::default(); options.rules.len()],
            remainder: Remainder::Absent,
            trace: None,
            tables: Vec::new(),
            hint: None,
            aspects: BTreeSet::new(),
        }
    }

    /// How many differences fail the comparison.
    pub fn blocking(&self) -> usize {
        self.counts[0]
    }

    /// With those for review.
    pub fn total(&self) -> usize {
        self.counts.iter().sum()
    }

    /// The blocking ones come first.
    pub fn listed(&self) -> impl Iterator<Item = &Difference> {
        self.listed.iter().flatten()
    }

    /// Lets the two whole `sides` stand for the blocking differences that are not listed, if any.
    pub(crate) fn identify_unlisted(&mut self, sides: impl FnOnce() -> [Identity; 2]) {
        if self.unlisted_count() > 0 {
            let both = Identity::of(sides());
            self.unlisted = Some(self.unlisted.map_or(both, |earlier| earlier.and(both)));
        }
    }

    /// How many blocking differences are not listed.
    pub(crate) fn unlisted_count(&self) -> usize {
        self.counts[0] - self.listed[0].len()
    }

    /// Whether a further blocking difference would be listed.
    pub(crate) fn has_room(&self) -> bool {
        self.listed[0].len() < self.limits[0]
    }

    pub(crate) fn first_blocking(&self) -> Option<&Difference> {
        self.listed[0].first()
    }

    pub(crate) fn reviews_extras(&self) -> bool {
        self.reviews_extras
    }

    /// Counts a difference, and explains it while there is room.
    pub(crate) fn push(&mut self, kind: Kind, explain: impl FnOnce() -> Difference) {
        let for_review = self.reviews_extras && kind == Kind::Extra;
        self.counts[usize::from(for_review)] += 1;
        if !for_review {
            self.remainder = Remainder::Compared;
        }
        let listed = &mut self.listed[usize::from(for_review)];
        if listed.len() < self.limits[usize::from(for_review)] {
            listed.push(Difference { for_review, ..explain() });
        }
    }

    pub(crate) fn add(&mut self, difference: Difference) {
        self.push(difference.kind, || difference);
    }

    /// Adds one that the identity of the whole sides does not cover.
    pub(crate) fn add_apart(&mut self, difference: Difference) {
        let is_for_review = self.reviews_extras && difference.kind == Kind::Extra;
        if !self.has_room() && !is_for_review {
            self.unlisted = Some(self.unlisted.unwrap_or_default().and(difference.identity));
        }
        self.add(difference);
    }

    /// The hint, and one that names the rule for each aspect that differs.
    pub fn hints(&self) -> impl Iterator<Item = String> {
        let unnamed = self
            .aspects
            .iter()
            .filter(|aspect| self.hint.as_ref().is_none_or(|hint| !hint.contains(aspect.name())));
        let of_aspects = unnamed
            .map(|aspect| format!("the rule `use: {}` ignores {}", aspect.name(), aspect.description()));
        self.hint.clone().into_iter().chain(of_aspects)
    }

    /// Gives the listed differences that have no note this one.
    pub(crate) fn annotate(&mut self, note: &str) {
        self.listed[0]
            .iter_mut()
            .for_each(|difference| _ = difference.note.get_or_insert_with(|| note.to_owned()));
    }

    /// Adds to the note of the first difference that blocks.
    pub(crate) fn remark(&mut self, remark: String) {
        if let Some(first) = self.listed[0].first_mut() {
            first.note = Some(first.note.take().map_or(remark.clone(), |note| format!("{note}; {remark}")));
        }
    }

    /// Says that what were compared as files are the members of an archive.
    pub(crate) fn into_members(mut self) -> Self {
        for difference in self.listed.iter_mut().flatten() {
            let names = [difference.file.take(), difference.member.take()];
            difference.member = names.into_iter().flatten().reduce(|outer, inner| format!("{outer}/{inner}"));
        }
        Self { unlisted_files: Vec::new(), trace: None, ..self }
    }

    /// What only the candidate has proves nothing when it cannot block.
    pub(crate) fn add_remainder(&mut self, [legacy, candidate]: [Remainder; 2]) {
        let compared = match legacy {
            Remainder::Empty if self.reviews_extras => Remainder::Absent,
            _ if self.reviews_extras => legacy,
            _ => legacy.max(candidate),
        };
        self.remainder = self.remainder.max(compared);
    }

    pub(crate) fn add_usage(&mut self, usage: &[Usage]) {
        for (own, more) in self.usage.iter_mut().zip(usage) {
            (own.matched, own.hidden) = (own.matched + more.matched, own.hidden + more.hidden);
        }
    }

    /// Takes in the outcome for one file of a folder.
    pub(crate) fn absorb(&mut self, part: Self, file: &str) {
        self.unlisted_files.extend((part.blocking() > 0 && !self.has_room()).then(|| file.to_owned()));
        let crowded_out = part.listed[0].iter().skip(self.limits[0] - self.listed[0].len());
        for identity in crowded_out.map(|difference| difference.identity).chain(part.unlisted) {
            self.unlisted = Some(self.unlisted.unwrap_or_default().and(shown::in_digest(file)).and(identity));
        }
        for (at, listed) in part.listed.into_iter().enumerate() {
            let room = self.limits[at] - self.listed[at].len();
            self.listed[at].extend(
                listed
                    .into_iter()
                    .take(room)
                    .map(|difference| Difference { file: Some(file.to_owned()), ..difference }),
            );
            self.counts[at] += part.counts[at];
        }
        self.add_usage(&part.usage);
        let tables = part.tables.into_iter().take(MAX_LISTED.saturating_sub(self.tables.len()));
        self.tables.extend(tables.map(|table| TableSummary { file: Some(file.to_owned()), ..table }));
        self.aspects.extend(part.aspects);
        self.remainder = self.remainder.max(part.remainder);
        self.hint = self.hint.take().or(part.hint.map(|hint| format!("`{file}`: {hint}")));
    }
}
