//! Puts the ideas for one target to the real comparison, and keeps the narrowest rules that it needs.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use parity_config::rules::{Rules, parse_rules};
use parity_diff::rule::Aspect;
use parity_diff::rule::ready_made::EXACT_LINE_ENDS;
use parity_diff::{Diff, Error, Format};
use serde_yaml::{Mapping, Value};

use super::idea::{IdPart, Idea, rule};
use super::patterns::{self, At};
use super::reading::Reading;
use super::survey::Survey;
use super::{Reach, Series, order, values};

/// For one target. What they do not cover stays unexplained.
const MAX_IDEAS: usize = 200;
/// What a comparison that ends in an error counts for.
const HOPELESS: usize = 1 << 32;

pub(super) struct Trial<'a> {
    /// The cases that have the target.
    pub(super) members: Vec<&'a Series>,
    pub(super) reading: Reading,
    /// The members that vary as things stand. Rules are tried only on those.
    needy: Vec<usize>,
    ideas: Vec<Idea>,
    /// For each idea, the rung that it is on, or `None` once it is dropped.
    rungs: Vec<Option<usize>>,
    parsed: RefCell<HashMap<Mapping, Rules>>,
}

/// A rule as it will be written.
pub(super) struct Chosen {
    pub(super) rule: Mapping,
    pub(super) spared: BTreeSet<usize>,
    pub(super) id_parts: Vec<IdPart>,
}

impl<'a> Trial<'a> {
    pub(super) fn hold(members: Vec<&'a Series>, reading: Reading, reach: Reach) -> Self {
        let needy = (0..members.len()).filter(|member| members[*member].varies()).collect();
        let mut trial = Self {
            members,
            reading,
            needy,
            ideas: Vec::new(),
            rungs: Vec::new(),
            parsed: RefCell::default(),
        };
        if !trial.needy.is_empty() && trial.members[0].is_open_to_rules() {
            trial.ideas = trial.gather(reach);
            trial.narrow();
        }
        // Text is read as lines only so that their order can be let go.
        let is_ordered = trial.chosen().iter().all(|chosen| !chosen.rule.contains_key("unordered"));
        let is_useless = trial.rungs.iter().all(Option::is_none) && trial.remaining().any(|count| count > 0);
        if reading.format().is_some() && (is_useless || (reading == Reading::Lines && is_ordered)) {
            trial.reading = Reading::AsWritten;
        }
        trial
    }

    /// Those that let go of most come last, and so are the first to be dropped.
    fn gather(&self, reach: Reach) -> Vec<Idea> {
        let runs: Vec<_> = self.members.iter().map(|series| self.reading.read(series)).collect();
        let mut survey = Survey::default();
        for (member, runs) in runs.iter().enumerate() {
            runs.iter().for_each(|runs| survey.add(member, runs));
        }
        if self.reading == Reading::Names {
            return patterns::ideas(&survey.lines, At::Names, reach);
        }
        // Each request must find its recorded reply on its own.
        let may_rename = self.members[0].comparator.target.source.service().is_none();
        let mut ideas = self.of_aspects();
        ideas.extend(patterns::ideas(&survey.lines, At::Text, reach));
        ideas.extend(
            survey
                .values
                .iter()
                .flat_map(|(path, all)| values::ideas(path, all, reach, may_rename))
                .take(MAX_IDEAS),
        );
        let (lists, members) = (|| survey.lists.iter(), self.members.len());
        ideas.extend(
            lists().filter_map(|(path, all)| order::of_presence(path, all, members, reach)).take(MAX_IDEAS),
        );
        ideas.extend(
            lists().filter_map(|(path, all)| order::of_order(path, all, members, reach)).take(MAX_IDEAS),
        );
        ideas
    }

    /// The shipped rule for each thing besides content that varies, in the members where it does.
    fn of_aspects(&self) -> Vec<Idea> {
        let varying =
            |member| self.outcomes(member).into_iter().flatten().flat_map(|outcome| outcome.aspects);
        let varying: Vec<_> =
            self.needy.iter().flat_map(|member| varying(*member).map(move |it| (it, *member))).collect();
        let idea = |aspect: Aspect| {
            let is_spared = |member: &usize| !varying.contains(&(aspect, *member));
            let reason = format!("Legacy varies in {}", aspect.description());
            Idea::new(
                [rule([("use", aspect.name().into())])],
                &reason,
                (0..self.members.len()).filter(is_spared).collect(),
            )
        };
        Aspect::ALL
            .into_iter()
            .filter(|aspect| varying.iter().any(|(it, _)| it == aspect))
            .map(idea)
            .collect()
    }

    /// Every idea on its narrowest rung often explains all. If not, each comes down from its widest.
    fn narrow(&mut self) {
        self.rungs = vec![Some(0); self.ideas.len()];
        let mut least = vec![0; self.needy.len()];
        if self.is_worse_than(&least) {
            self.rungs = self.ideas.iter().map(|idea| Some(idea.rungs.len() - 1)).collect();
            least = self.remaining().collect();
            for idea in (0..self.ideas.len()).rev() {
                (0..self.ideas[idea].rungs.len() - 1)
                    .any(|rung| self.try_moving(idea, Some(rung), &mut least));
            }
        }
        for idea in (0..self.ideas.len()).rev() {
            self.try_moving(idea, None, &mut least);
        }
    }

    /// Takes the move back if it leaves some member more differences than the `least` that it has had.
    fn try_moving(&mut self, idea: usize, rung: Option<usize>, least: &mut Vec<usize>) -> bool {
        let before = std::mem::replace(&mut self.rungs[idea], rung);
        let is_worse = self.is_worse_than(least);
        if is_worse {
            self.rungs[idea] = before;
        } else if least.iter().any(|count| *count > 0) {
            *least = self.remaining().collect();
        }
        !is_worse
    }

    fn is_worse_than(&self, least: &[usize]) -> bool {
        self.remaining().zip(least).any(|(count, least)| count > *least)
    }

    /// How many differences each needy member still has.
    fn remaining(&self) -> impl Iterator<Item = usize> {
        self.needy.iter().map(|member| {
            self.outcomes(*member).iter().map(|it| it.as_ref().map_or(HOPELESS, Diff::blocking)).sum()
        })
    }

    /// Of its first run beside each later one. In `usage`, the chosen rules follow the target's own.
    pub(super) fn outcomes(&self, member: usize) -> Vec<Result<Diff, Error>> {
        let (series, more) = (self.members[member], self.rules_of(member));
        let rules: Vec<_> =
            series.comparator.rules().into_iter().chain(more.iter().map(|written| &written.rule)).collect();
        series.pairs().map(|pair| series.comparator.compare(pair, self.format_of(member), &rules)).collect()
    }

    pub(super) fn format_of(&self, member: usize) -> Format {
        self.reading.format().unwrap_or(self.members[member].comparator.target.format)
    }

    pub(super) fn rules_of(&self, member: usize) -> Rules {
        let own = self.chosen().into_iter().filter(|chosen| !chosen.spared.contains(&member));
        own.flat_map(|chosen| self.parse(&chosen.rule)).collect()
    }

    /// What is tried is read from the very YAML that will be printed.
    pub(super) fn parse(&self, rule: &Mapping) -> Rules {
        let parse = || parse_rules(&serde_yaml::to_string(&[rule]).ok()?, "").ok();
        self.parsed.borrow_mut().entry(rule.clone()).or_insert_with(|| parse().unwrap_or_default()).clone()
    }

    /// All that is renamed makes one rule, so that an identifier must be the same wherever it stands.
    pub(super) fn chosen(&self) -> Vec<Chosen> {
        let mut all: Vec<Chosen> = Vec::new();
        for (idea, rung) in
            self.ideas.iter().zip(&self.rungs).filter_map(|(idea, rung)| Some((idea, (*rung)?)))
        {
            let rule = &idea.rungs[rung];
            let listed = |paths: &Value| paths.as_sequence().cloned().unwrap_or_else(|| vec![paths.clone()]);
            match rule.get("rename").zip(all.iter_mut().find(|chosen| chosen.rule.contains_key("rename"))) {
                Some((paths, joint)) => {
                    joint.rule["rename"] = [listed(&joint.rule["rename"]), listed(paths)].concat().into();
                    joint.spared.retain(|member| idea.spared.contains(member));
                }
                None => all.push(Chosen {
                    rule: rule.clone(),
                    spared: idea.spared.clone(),
                    id_parts: idea.id_parts.clone(),
                }),
            }
        }
        // Reading text as rows is meant to let go of what varied, and its line ends did not.
        let hides_line_ends =
            all.iter().any(|it| it.rule.get("use").is_some_and(|name| name == Aspect::LineEnds.name()));
        let counted_them = self
            .members
            .iter()
            .all(|it| matches!(it.comparator.target.format, Format::Stream | Format::ExactText));
        if matches!(self.reading.format(), Some(Format::Csv(_) | Format::Lines))
            && counted_them
            && !hides_line_ends
        {
            let rule = rule([
                ("use", EXACT_LINE_ENDS.into()),
                ("reason", "This format would hide CRLF against LF".into()),
            ]);
            all.push(Chosen { rule, spared: BTreeSet::new(), id_parts: Vec::new() });
        }
        all
    }

    /// With each order's frame in place of its rule. `None` when no order was let go.
    pub(super) fn framed(mut self) -> Option<Self> {
        let mut has_frame = false;
        for (idea, rung) in self.ideas.iter_mut().zip(&self.rungs) {
            if let Some((frame, rung)) = idea.frame.take().zip(*rung) {
                (idea.rungs[rung], has_frame) = (frame, true);
            }
        }
        has_frame.then_some(self)
    }

    pub(super) fn is_needy(&self, member: usize) -> bool {
        self.needy.binary_search(&member).is_ok()
    }
}
