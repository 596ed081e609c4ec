//! What `parity noise` found: entries for `adjust`, and what no rule explained.

use std::collections::{BTreeMap, BTreeSet};

use parity_config::rules::parse_rules;
use parity_config::scenario::Case;
use parity_report::{Difference, count};
use serde::{Deserialize, Serialize};
use serde_yaml::Value;

use super::Series;
use super::idea::{IdPart, rule};
use super::trial::Trial;

/// For one target of one case.
pub(super) const MAX_UNEXPLAINED: usize = 3;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Proposal {
    pub entries: Vec<Entry>,
    pub unexplained: Vec<Unexplained>,
}

/// One entry of `adjust`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Entry {
    pub target: String,
    pub name: Option<String>,
    /// Their ids. Empty for every case.
    pub cases: Vec<String>,
    pub format: Option<String>,
    pub rules: Vec<ProposedRule>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ProposedRule {
    /// A list with this one rule.
    pub yaml: String,
    /// The differences between legacy's runs that it hid, and in how many cases.
    pub hidden: usize,
    pub cases: usize,
    #[serde(skip)]
    pub(super) id_parts: Vec<IdPart>,
}

/// Its legacy side is legacy's first run, and its other side a later one.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Unexplained {
    pub case: String,
    pub differences: Vec<Difference>,
    pub omitted: usize,
}

impl Unexplained {
    pub(super) fn difference(series: &Series, found: &parity_diff::Difference) -> Difference {
        let file = found.file.as_ref().map(|file| format!("fs:{file}"));
        Difference::of(&file.unwrap_or_else(|| series.comparator.target.source.to_string()), found)
    }

    pub(super) fn error(target: String, error: &parity_diff::Error) -> Difference {
        Difference { target, path: "$".to_owned(), note: Some(error.to_string()), ..Difference::default() }
    }
}

impl Proposal {
    /// With `is_whole`, the trial's members are all the cases that have its target.
    pub(super) fn add(&mut self, trial: &Trial<'_>, is_whole: bool) {
        let (chosen, members) = (trial.chosen(), 0..trial.members.len());
        let mut effects = vec![(0, 0); chosen.len()];
        for member in members.clone().filter(|member| trial.is_needy(*member) && !chosen.is_empty()) {
            let (outcomes, mut at) =
                (trial.outcomes(member), trial.members[member].comparator.target.rules.len());
            for (chosen, effect) in
                chosen.iter().zip(&mut effects).filter(|(it, _)| !it.spared.contains(&member))
            {
                let own = at..at + trial.parse(&chosen.rule).len();
                let hidden: usize =
                    outcomes.iter().flatten().flat_map(|it| &it.usage[own.clone()]).map(|it| it.hidden).sum();
                (*effect, at) = ((effect.0 + hidden, effect.1 + usize::from(hidden > 0)), own.end);
            }
        }
        // The entry that spares nobody sorts first, and sets the format.
        let mut scopes: BTreeMap<BTreeSet<usize>, Vec<ProposedRule>> = BTreeMap::new();
        let format = trial.reading.format();
        scopes.extend(format.map(|_| Default::default()));
        for (chosen, (hidden, cases)) in chosen.into_iter().zip(effects) {
            let yaml = serde_yaml::to_string(&[chosen.rule]).unwrap_or_default();
            scopes.entry(chosen.spared).or_default().push(ProposedRule {
                yaml,
                hidden,
                cases,
                id_parts: chosen.id_parts,
            });
        }
        let target = &trial.members[0].comparator.target;
        self.entries.extend(scopes.into_iter().map(|(spared, rules)| {
            let listed = members
                .clone()
                .filter(|member| !(spared.contains(member) || (is_whole && spared.is_empty())));
            let mut cases: Vec<_> = listed.map(|member| trial.members[member].case.clone()).collect();
            cases.dedup();
            Entry {
                target: target.source.to_string(),
                name: target.label.clone(),
                format: format.filter(|_| spared.is_empty()).map(|format| format.name().to_owned()),
                cases,
                rules,
            }
        }));
    }

    pub(super) fn note_unexplained(&mut self, trial: &Trial<'_>) {
        for (member, series) in trial.members.iter().enumerate().filter(|(member, _)| trial.is_needy(*member))
        {
            let target = series.comparator.target.source.to_string();
            let (differences, total) = match trial
                .outcomes(member)
                .into_iter()
                .find(|it| !it.as_ref().is_ok_and(|it| it.blocking() == 0))
            {
                None => continue,
                Some(Ok(outcome)) => {
                    let listed = outcome.listed().take(outcome.blocking().min(MAX_UNEXPLAINED));
                    (listed.map(|it| Unexplained::difference(series, it)).collect(), outcome.blocking())
                }
                Some(Err(error)) => (vec![Unexplained::error(target, &error)], 1),
            };
            self.unexplained.push(Unexplained {
                case: series.case.clone(),
                omitted: total - differences.len(),
                differences,
            });
        }
    }

    pub fn rules(&self) -> impl Iterator<Item = &ProposedRule> {
        self.entries.iter().flat_map(|entry| &entry.rules)
    }

    /// To paste at the top level of the config or of a scenario file. Empty when there is nothing to propose.
    pub fn to_yaml(&self) -> String {
        let mut text = String::from(if self.entries.is_empty() { "" } else { "adjust:\n" });
        let indented = |yaml: &str, by: usize| {
            yaml.lines().map(|line| format!("{:by$}{line}\n", "")).collect::<String>()
        };
        for Entry { target, name, cases, format, rules } in &self.entries {
            let fields: [(_, Option<Value>); 4] = [
                ("target", Some(target.as_str().into())),
                ("name", name.as_deref().map(Into::into)),
                ("cases", (!cases.is_empty()).then(|| cases.clone().into())),
                ("as", format.as_deref().map(Into::into)),
            ];
            let head = rule(fields.into_iter().filter_map(|(key, value)| Some((key, value?))));
            text += &indented(&serde_yaml::to_string(&[head]).unwrap_or_default(), 2);
            text += if rules.is_empty() { "" } else { "    rules:\n" };
            for ProposedRule { yaml, hidden, cases, .. } in rules {
                let effect = format!("# Hid {} in {}\n", count(*hidden, "difference"), count(*cases, "case"));
                text += &indented(&format!("{}{yaml}", if *hidden > 0 { &effect } else { "" }), 6);
            }
        }
        text
    }
}

impl Entry {
    /// As if it had been pasted, for a target that the case already has.
    pub fn add_rules_to(&self, case: &mut Case) {
        if self.cases.is_empty() || self.cases.contains(&case.id) {
            for target in case.targets.iter_mut().filter(|target| target.source.to_string() == self.target) {
                target.rules.extend(
                    self.rules.iter().flat_map(|rule| parse_rules(&rule.yaml, "").unwrap_or_default()),
                );
            }
        }
    }
}
