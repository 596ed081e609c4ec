//! Proposes the narrowest rules under which several runs of legacy are equal.
//!
//! The runs are aligned, each place that varies gets an *idea* (a ladder of rules, the narrowest first), and a
//! *trial* keeps the narrowest rung of each idea that the real comparison turns out to need. Last, each rule that
//! hides a value which legacy repeats is made to keep that *tie*.

mod align;
mod file_sets;
mod hiders;
mod holes;
mod idea;
mod order;
mod patterns;
mod places;
mod proposal;
mod reading;
mod repeats;
mod survey;
mod ties;
mod tokens;
mod trial;
mod values;

use std::collections::BTreeMap;

use parity_config::scenario::Target;
use parity_diff::Format;
pub use proposal::{Entry, Proposal, ProposedRule, Unexplained};

use self::reading::Reading;
use self::trial::Trial;
use crate::{Comparator, Output};

/// Makes a line of the last newline, which `lines` would not count.
const LAST_NEWLINE: &str = r#"[{ match: '\n\z', replace: "\n<END>" }]"#;

/// What one target of one case read each time that legacy ran.
#[derive(Debug, Clone)]
pub struct Series {
    pub case: String,
    pub comparator: Comparator,
    /// One for each start of the program within the case, with one output for each time that the case ran.
    pub lineups: Vec<Vec<Output>>,
}

impl Series {
    /// The first run beside each later one.
    fn pairs(&self) -> impl Iterator<Item = [&Output; 2]> {
        self.lineups.iter().flat_map(|lineup| lineup.iter().skip(1).map(|later| [&lineup[0], later]))
    }

    fn outputs(&self) -> impl Iterator<Item = &Output> {
        self.lineups.iter().flatten()
    }

    /// Each file that every run has on its own, and then the rest, so that one's noise says nothing of another.
    pub fn apart(self) -> Vec<Self> {
        if file_sets::pairs_by_name(&self) { file_sets::apart(&self) } else { vec![self] }
    }

    /// Under the rules that its target has.
    fn varies(&self) -> bool {
        let (format, rules) = (self.comparator.target.format, self.comparator.rules());
        self.pairs()
            .any(|pair| !self.comparator.compare(pair, format, &rules).is_ok_and(|it| it.blocking() == 0))
    }

    /// Whether the order of something in it differs between the runs, with no rule to allow that.
    pub fn has_moved(&self) -> bool {
        let all =
            if self.is_open_to_rules() && self.varies() { Reading::AsWritten.read(self) } else { Vec::new() };
        let mut survey = survey::Survey::default();
        all.iter().for_each(|runs| survey.add(0, runs));
        survey.lists.values().flatten().any(|list| list.has_moved())
    }

    fn is_open_to_rules(&self) -> bool {
        let Target { source, format, .. } = &self.comparator.target;
        source.takes_rules() && *format != Format::Bytes
    }
}

/// How far a rule may reach beyond the places that were seen to vary.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// To their like, so that it holds for runs to come.
    Likely,
    Seen,
}

/// `is_whole` says that no case of the project is left out, so that a rule for all of these needs no list of them.
/// The series are in the order of their cases, and have the rules of the `earlier` entries already.
pub fn propose(mut all: Vec<Series>, is_whole: bool, earlier: Vec<Entry>) -> Proposal {
    let mut proposal = Proposal { entries: earlier, ..Proposal::default() };
    ties::follow_renamed(&mut all);
    cover(&mut all, is_whole, &mut proposal);
    ties::keep(&mut proposal, &all);
    proposal
}

/// For requests that found no recorded reply. Their ties show only once the cases run to their ends.
pub fn propose_for_unanswered(mut all: Vec<Series>, is_whole: bool) -> Vec<Entry> {
    let mut proposal = Proposal::default();
    cover(&mut all, is_whole, &mut proposal);
    proposal.entries
}

/// Adds rules for what varies, both to the proposal and to the series.
fn cover(all: &mut Vec<Series>, is_whole: bool, proposal: &mut Proposal) {
    let named = by_target(all, |series| file_sets::pairs_by_name(series).then_some(()));
    for ((target, ()), indexes) in &named {
        let names: Vec<_> = indexes.iter().map(|index| file_sets::names_alone(&all[*index])).collect();
        let trial = Trial::hold(names.iter().collect(), Reading::Names, Reach::Likely);
        proposal.add(&trial, is_whole && is_alone(target, &named));
        for (member, index) in indexes.iter().enumerate() {
            all[*index].comparator.target.rules.extend(trial.rules_of(member));
        }
    }
    let parts = file_sets::split(all);
    all.extend(parts);
    let readings = by_target(all, |series| Some(Reading::best_for(series)));
    for ((target, reading), indexes) in &readings {
        let trial = Trial::hold(indexes.iter().map(|index| &all[*index]).collect(), *reading, Reach::Likely);
        proposal.add(&trial, is_whole && is_alone(target, &readings));
        proposal.note_unexplained(&trial);
        let chosen = Vec::from_iter(
            (0..indexes.len()).map(|member| (trial.format_of(member), trial.rules_of(member))),
        );
        for (index, (format, rules)) in indexes.iter().zip(chosen) {
            all[*index].comparator.target.format = format;
            all[*index].comparator.target.rules.extend(rules);
        }
    }
}

/// The target, relaxed at the very places where these runs of legacy differ and nowhere else. No one list of rules
/// can say that of an order, so there may be two targets, which must both hold.
pub fn relax(mut series: Series) -> Vec<Target> {
    if file_sets::pairs_by_name(&series) {
        let names = file_sets::names_alone(&series);
        series
            .comparator
            .target
            .rules
            .extend(Trial::hold(vec![&names], Reading::Names, Reach::Seen).rules_of(0));
    }
    // Reading text as JSON would pass over its layout, in which legacy did not vary.
    let reading =
        Some(Reading::best_for(&series)).filter(|it| *it == Reading::Lines).unwrap_or(Reading::AsWritten);
    if reading == Reading::Lines {
        series
            .comparator
            .target
            .rules
            .extend(parity_config::rules::parse_rules(LAST_NEWLINE, "").unwrap_or_default());
    }
    let target = |trial: &Trial<'_>| {
        let rules = [series.comparator.target.rules.clone(), trial.rules_of(0)].concat();
        Target { format: trial.format_of(0), rules, ..series.comparator.target.clone() }
    };
    let trial = Trial::hold(vec![&series], reading, Reach::Seen);
    [target(&trial)].into_iter().chain(trial.framed().as_ref().map(target)).collect()
}

/// A target as `adjust` names it: its source, and its name in a shipped set.
type TargetName = (String, Option<String>);

/// Whether an entry of `adjust` that names this target would reach no other group.
fn is_alone<K>((source, name): &TargetName, groups: &BTreeMap<(TargetName, K), Vec<usize>>) -> bool {
    groups.keys().filter(|(other, _)| other.0 == *source && (name.is_none() || other.1 == *name)).count() == 1
}

fn by_target<K: Ord>(
    all: &[Series],
    key: impl Fn(&Series) -> Option<K>,
) -> BTreeMap<(TargetName, K), Vec<usize>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (index, series) in all.iter().enumerate() {
        if let Some(key) = key(series) {
            let target = &series.comparator.target;
            groups.entry(((target.source.to_string(), target.label.clone()), key)).or_default().push(index);
        }
    }
    groups
}
