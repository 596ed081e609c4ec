//! Gives `ids` to the proposed rules that hide a value which legacy repeats, so that the candidate must repeat it too.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parity_config::rules::WrittenRule;
use parity_diff::{Correspondence, Diff, Identifiers, Part, Rule};
use parity_report::Difference;

use super::Series;
use super::hiders::{Hiders, Names};
use super::proposal::{MAX_UNEXPLAINED, Proposal, Unexplained};
use super::repeats::{self, Hidden, Place, Tie};
use crate::{Comparator, Output};

/// What a `rename` follows into strings does not vary, and needs no rule of its own.
pub(super) fn follow_renamed(all: &mut [Series]) {
    for case in all.chunk_by_mut(|left, right| left.case == right.case) {
        let members: Vec<_> = case.iter().map(|series| (series, series.comparator.clone())).collect();
        let runs = Vec::from_iter((1..runs_of(&members)).map(|run| [0, run]));
        let identifiers = Arc::new(with_parts(&members, &runs, |parts, _| Identifiers::of(parts)));
        let holders = case.iter_mut().filter(|series| series.comparator.target.holds_ids());
        holders.for_each(|series| series.comparator.identifiers = identifiers.clone());
    }
}

/// `all` have the proposed rules and formats.
pub(super) fn keep(proposal: &mut Proposal, all: &[Series]) {
    let hiders = Hiders::of(proposal, all);
    let mut cases: BTreeMap<&str, Vec<&Series>> = BTreeMap::new();
    all.iter().for_each(|series| cases.entry(&series.case).or_default().push(series));
    let hidden: Vec<_> = cases.values().map(|case| hidden(case, &hiders)).collect();
    let ties: Vec<Tie> = hidden.iter().flat_map(|runs| repeats::ties(runs)).collect();
    let broken = |names: &Names| -> Vec<Vec<Difference>> {
        cases.values().map(|case| broken(case, &hiders, names)).collect()
    };
    let (wanted, mut left) = (hiders.names_for(&ties), broken(&Names::new()));
    let least: Vec<_> = left.iter().map(Vec::len).collect();
    let holds =
        |found: &[Vec<Difference>]| found.iter().zip(&least).all(|(found, least)| found.len() <= *least);
    let mut kept = wanted.clone();
    if !wanted.is_empty() && !holds(&broken(&wanted)) {
        // Legacy itself does not repeat some of them in the same places, as when small numbers meet by chance.
        kept.clear();
        for (place, name) in wanted {
            kept.insert(place, name);
            let found = broken(&kept);
            if !holds(&found) {
                kept.remove(&place);
                if ties.iter().any(|tie| joins_to_another(tie, place)) {
                    left.iter_mut()
                        .zip(found)
                        .filter(|(left, _)| left.is_empty())
                        .for_each(|(left, found)| *left = found);
                }
            }
        }
    }
    hiders.write(&kept, proposal);
    for ((case, runs), left) in cases.values().zip(&hidden).zip(&mut left) {
        left.extend(repeats::inside_a_word(runs).map(|[value, word]| Difference {
            target: case[0].case.clone(),
            path: "$".to_owned(),
            note: Some(format!(
                "legacy repeats `{value}` inside `{word}`, and these rules would not check that the \
                 candidate does too; write a `match` with a named group for it, and give both rules the \
                 same `ids`"
            )),
            ..Difference::default()
        }));
    }
    for (case, mut differences) in cases.keys().zip(left).filter(|(_, found)| !found.is_empty()) {
        let omitted = differences.split_off(differences.len().min(MAX_UNEXPLAINED)).len();
        proposal.unexplained.push(Unexplained { case: (*case).to_owned(), differences, omitted });
    }
}

/// Such a tie is no chance, so a person must hear that no rule keeps it.
fn joins_to_another(tie: &Tie, place: Place) -> bool {
    tie.is_long && tie.places.contains(&place) && tie.places[0] != tie.places[1]
}

type Member<'a> = (&'a Series, Comparator);

fn members<'a>(case: &[&'a Series], hiders: &Hiders, names: &Names) -> Vec<Member<'a>> {
    case.iter().map(|series| (*series, hiders.comparator(series, names))).collect()
}

/// For each run.
fn hidden(case: &[&Series], hiders: &Hiders) -> Vec<Hidden> {
    let mut runs: Vec<Hidden> = Vec::new();
    for part_of_pattern in 0..hiders.most_parts() {
        let members = members(case, hiders, &hiders.naming_all(part_of_pattern));
        runs.resize(runs.len().max(runs_of(&members)), Hidden::new());
        for (run, hidden) in runs.iter_mut().enumerate() {
            with_parts(&members, &[[run; 2]], |parts, owners| {
                for (part, series) in parts.iter().zip(owners) {
                    let place = |written: &Arc<WrittenRule>| hiders.place(series, written, part_of_pattern);
                    let places: Vec<_> = series.comparator.target.rules.iter().map(place).collect();
                    let found = part.identifiers(0).into_iter();
                    hidden.extend(
                        found.filter_map(|(rule, id)| Some((places[rule]?, String::from_utf8(id).ok()?))),
                    );
                }
            });
        }
    }
    runs
}

/// The identifiers that do not correspond between the first run and the earliest later one that has any such.
fn broken(case: &[&Series], hiders: &Hiders, names: &Names) -> Vec<Difference> {
    let members = members(case, hiders, names);
    let between = |run| {
        with_parts(&members, &[[0, run]], |parts, owners| {
            let correspondence = match Correspondence::of(parts) {
                Ok(correspondence) => correspondence,
                Err(error) => {
                    return vec![Unexplained::error(owners[0].comparator.target.source.to_string(), &error)];
                }
            };
            let of_part = |(part, series): (usize, &&Series)| {
                let mut outcome =
                    Diff::new(&parity_diff::CompareOptions::new(parity_diff::Format::Text, &[]));
                correspondence.add_to(part, &mut outcome);
                Vec::from_iter(outcome.listed().map(|found| Unexplained::difference(series, found)))
            };
            owners.iter().enumerate().flat_map(of_part).collect()
        })
    };
    (1..runs_of(&members)).map(between).find(|found| !found.is_empty()).unwrap_or_default()
}

fn runs_of(members: &[Member<'_>]) -> usize {
    let lengths: BTreeSet<_> = members.iter().flat_map(|(series, _)| &series.lineups).map(Vec::len).collect();
    lengths.first().copied().unwrap_or(0)
}

/// Each lineup that has a rule for identifiers, once for each pair of runs, and the series that each is of.
fn with_parts<T>(
    members: &[Member<'_>],
    runs: &[[usize; 2]],
    study: impl FnOnce(&[Part<'_>], &[&Series]) -> T,
) -> T {
    let members: Vec<_> = members.iter().filter(|(_, comparator)| comparator.target.holds_ids()).collect();
    let rules: Vec<Vec<&Rule>> = members.iter().map(|(_, comparator)| comparator.rules()).collect();
    let (mut parts, mut owners) = (Vec::new(), Vec::new());
    for ((series, comparator), rules) in members.into_iter().zip(&rules) {
        for (lineup, pair) in
            series.lineups.iter().flat_map(|lineup| runs.iter().map(move |pair| (lineup, pair)))
        {
            let outputs: [&Output; 2] = pair.map(|run| &lineup[run]);
            parts.push(comparator.part(outputs, rules));
            owners.push(*series);
        }
    }
    study(&parts, &owners)
}
