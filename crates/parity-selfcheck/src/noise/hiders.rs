//! The rules that may hide an identifier, and how each is written once it has `ids`.

use std::collections::{BTreeMap, BTreeSet};

use parity_config::rules::{WrittenRule, parse_rules};
use parity_diff::Rule;
use parity_diff::rule::Action;
use serde_yaml::Mapping;

use super::Series;
use super::idea::IdPart;
use super::proposal::{Entry, Proposal, ProposedRule};
use super::repeats::{Place, Tie};
use crate::Comparator;

/// The `ids` for each place that gets one.
pub(super) type Names = BTreeMap<Place, String>;

pub(super) struct Hiders {
    all: Vec<Hider>,
    /// Those that the project's rules have.
    taken_names: BTreeSet<String>,
}

struct Hider {
    key: Key,
    /// `None` where it cannot be given `ids`.
    mapping: Option<Mapping>,
    parts: Vec<IdPart>,
    finds_ids: bool,
    name: Option<String>,
    /// For a rule that the project has: the entry that would repeat it.
    repetition: Option<Entry>,
}

/// A target and a rule's text. A rule for names has no target, since files that get their own take it with them.
type Key = (String, String);

fn key(target: &str, written: &WrittenRule) -> Key {
    let is_of_names = matches!(written.rule, Rule::RewriteNames(_));
    (if is_of_names { String::new() } else { target.to_owned() }, written.text.clone())
}

fn parsed(yaml: &str) -> Option<(std::sync::Arc<WrittenRule>, Mapping)> {
    Some((parse_rules(yaml, "").ok()?.pop()?, serde_yaml::from_str::<Vec<Mapping>>(yaml).ok()?.pop()?))
}

impl Hiders {
    pub(super) fn of(proposal: &Proposal, all: &[Series]) -> Self {
        let mut hiders = Self { all: Vec::new(), taken_names: BTreeSet::new() };
        for (entry, rule) in
            proposal.entries.iter().flat_map(|entry| entry.rules.iter().map(move |it| (entry, it)))
        {
            let Some((written, mapping)) = parsed(&rule.yaml) else { continue };
            let key = key(&entry.target, &written);
            if hiders.index(&key).is_none() {
                let mapping = (!mapping.contains_key("use")).then_some(mapping);
                let (parts, finds_ids) = (rule.id_parts.clone(), written.rule.finds_ids());
                hiders.all.push(Hider { key, mapping, parts, finds_ids, name: None, repetition: None });
            }
        }
        for series in all {
            let rules = series.comparator.target.rules.iter();
            rules
                .filter(|it| it.ids.is_some() || it.rule.finds_ids())
                .for_each(|it| hiders.add_existing(series, it));
        }
        hiders
    }

    fn add_existing(&mut self, series: &Series, written: &WrittenRule) {
        let (target, label) =
            (series.comparator.target.source.to_string(), series.comparator.target.label.clone());
        let key = key(&target, written);
        self.taken_names.extend(written.ids.clone());
        let index = self.index(&key).unwrap_or(self.all.len());
        if index == self.all.len() {
            // A later `rename` wins over an earlier one, but a text can be rewritten only once.
            let can_be_repeated =
                matches!(written.rule, Rule::At(_, Action::Rename)) && written.ids.is_none();
            let mut mapping =
                parsed(&format!("[{{ {} }}]", written.text)).filter(|_| can_be_repeated).map(|(_, it)| it);
            mapping.iter_mut().for_each(|it| {
                _ = it.insert("reason".into(), "These identifiers stand elsewhere too".into())
            });
            let repetition = Some(Entry { target, name: label, ..Entry::default() });
            self.all.push(Hider {
                key,
                mapping,
                parts: vec![None],
                finds_ids: true,
                name: written.ids.clone(),
                repetition,
            });
        }
        let entry = self.all[index].repetition.iter_mut().filter(|entry| !entry.cases.contains(&series.case));
        entry.for_each(|entry| entry.cases.push(series.case.clone()));
    }

    fn index(&self, key: &Key) -> Option<usize> {
        self.all.iter().position(|hider| hider.key == *key)
    }

    pub(super) fn most_parts(&self) -> usize {
        self.all.iter().map(|hider| hider.parts.len()).max().unwrap_or(0)
    }

    pub(super) fn place(&self, series: &Series, written: &WrittenRule, part: usize) -> Option<Place> {
        let index = self.index(&key(&series.comparator.target.source.to_string(), written))?;
        (part < self.all[index].parts.len()).then_some((index, part))
    }

    /// Under these, each rule shows what it hides at this part of its pattern.
    pub(super) fn naming_all(&self, part: usize) -> Names {
        let all =
            self.all.iter().enumerate().filter(|(_, hider)| !hider.finds_ids && part < hider.parts.len());
        all.map(|(index, _)| ((index, part), "any".to_owned())).collect()
    }

    /// Rules that ties join get one name. Those that need none to keep their ties get none.
    pub(super) fn names_for(&self, ties: &[Tie]) -> Names {
        let mut groups: Vec<usize> = (0..self.all.len()).collect();
        for tie in ties {
            let [left, right] = tie.places.map(|(hider, _)| groups[hider]);
            groups.iter_mut().filter(|group| **group == right).for_each(|group| *group = left);
        }
        let members = |group: usize| {
            self.all.iter().zip(&groups).filter(move |(_, own)| **own == group).map(|(it, _)| it)
        };
        let mut fresh =
            (1..).map(|number| format!("id{number}")).filter(|name| !self.taken_names.contains(name));
        let (mut of_groups, mut names) = (BTreeMap::new(), Names::new());
        for (tie, place) in ties.iter().flat_map(|tie| tie.places.map(|place| (tie, place))) {
            let (hider, group) = (&self.all[place.0], groups[place.0]);
            let is_kept = hider.finds_ids && (tie.is_long || tie.places[0] == tie.places[1]);
            if !is_kept && hider.mapping.is_some() && members(group).any(|it| it.repetition.is_none()) {
                let name = || {
                    members(group).find_map(|it| it.name.clone()).or_else(|| fresh.next()).unwrap_or_default()
                };
                names.insert(place, of_groups.entry(group).or_insert_with(name).clone());
            }
        }
        names
    }

    /// A list with this one rule, if it gets `ids`.
    fn yaml(&self, index: usize, names: &Names) -> Option<String> {
        let (hider, named) = (&self.all[index], names.range((index, 0)..(index + 1, 0)));
        let mut mapping = hider.mapping.clone()?;
        let reason = mapping.shift_remove("reason");
        mapping.insert("ids".into(), named.clone().next()?.1.as_str().into());
        mapping.extend(reason.map(|reason| ("reason".into(), reason)));
        for (number, range) in
            named.rev().filter_map(|((_, part), _)| Some((part + 1, hider.parts[*part].clone()?)))
        {
            let mut pattern = mapping.get("match")?.as_str()?.to_owned();
            pattern.insert(range.end, ')');
            pattern.insert_str(range.start, &format!("(?<id{number}>"));
            mapping["match"] = pattern.into();
        }
        serde_yaml::to_string(&[mapping]).ok()
    }

    pub(super) fn comparator(&self, series: &Series, names: &Names) -> Comparator {
        let mut comparator = series.comparator.clone();
        for written in &mut comparator.target.rules {
            let yaml = self.place(series, written, 0).and_then(|(index, _)| self.yaml(index, names));
            if let Some(named) = yaml.and_then(|yaml| parse_rules(&yaml, "").ok()?.pop()) {
                *written = named;
            }
        }
        comparator
    }

    pub(super) fn write(&self, names: &Names, proposal: &mut Proposal) {
        for Entry { target, rules, .. } in &mut proposal.entries {
            for rule in rules {
                let index = parsed(&rule.yaml).and_then(|(written, _)| self.index(&key(target, &written)));
                if let Some(yaml) = index.and_then(|index| self.yaml(index, names)) {
                    rule.yaml = yaml;
                }
            }
        }
        proposal.entries.extend(self.all.iter().enumerate().filter_map(|(index, hider)| {
            let rules = vec![ProposedRule { yaml: self.yaml(index, names)?, ..ProposedRule::default() }];
            Some(Entry { rules, ..hider.repetition.clone()? })
        }));
    }
}
