//! Finds the values that legacy draws at random and then repeats, among those that rules hide.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use parity_diff::MIN_FOLLOWED_BYTES;

use super::tokens::{self, Class};

/// A shorter value may stand inside a word by chance.
const MIN_SOUGHT_BYTES: usize = 5;

/// A rule, and one of the parts of its pattern.
pub(super) type Place = (usize, usize);

/// What one run of a case had at each place.
pub(super) type Hidden = Vec<(Place, String)>;

/// Two places that have the same value in every run. They may be one place, which has that value twice.
pub(super) struct Tie {
    pub(super) places: [Place; 2],
    /// Whether the values are such that any two rules for identifiers hold them to one correspondence.
    pub(super) is_long: bool,
}

pub(super) fn ties(runs: &[Hidden]) -> Vec<Tie> {
    let indexes: Vec<_> = runs.iter().map(places_by_value).collect();
    let mut shared: BTreeMap<[Place; 2], BTreeMap<usize, &str>> = BTreeMap::new();
    for (run, index) in indexes.iter().enumerate() {
        let drawn = index.iter().filter(|(value, _)| !indexes.iter().all(|other| other.contains_key(*value)));
        for (value, counts) in drawn {
            for (first, count) in counts {
                for (second, _) in counts.range(first..).filter(|(second, _)| *second != first || *count > 1)
                {
                    let shortest = shared.entry([*first, *second]).or_default().entry(run).or_insert(value);
                    *shortest = std::cmp::min_by_key(*shortest, value, |it| (it.len(), *it));
                }
            }
        }
    }
    let has = |run: &Hidden, place: &Place| run.iter().any(|(own, _)| own == place);
    let tie = |(places, values): ([Place; 2], BTreeMap<usize, &str>)| {
        let values: Vec<_> = values.into_values().collect();
        let chances = runs.iter().filter(|run| places.iter().all(|place| has(run, place))).count();
        let is_long = values.iter().all(|value| value.len() >= MIN_FOLLOWED_BYTES)
            && Class::of(&values) != Some(Class::Number);
        (values.len() >= chances.max(2) && !is_a_measure(&values)).then_some(Tie { places, is_long })
    };
    shared.into_iter().filter_map(tie).collect()
}

/// A value of the first run, and the longer word that holds it, if that is so in every run. No rule that is
/// proposed looks into a word.
pub(super) fn inside_a_word(runs: &[Hidden]) -> Option<[&str; 2]> {
    let indexes: Vec<_> = runs.iter().map(places_by_value).collect();
    let mut shared: BTreeMap<[Place; 2], BTreeMap<usize, [&str; 2]>> = BTreeMap::new();
    for (run, hidden) in runs.iter().enumerate() {
        let is_drawn = |value: &str| {
            value.len() >= MIN_SOUGHT_BYTES && !indexes.iter().all(|other| other.contains_key(value))
        };
        let drawn: HashMap<_, _> = hidden
            .iter()
            .filter(|(_, value)| is_drawn(value))
            .map(|(place, value)| (&value[..], *place))
            .collect();
        let lengths: BTreeSet<_> = drawn.keys().map(|value| value.len()).collect();
        for (place, word) in hidden
            .iter()
            .flat_map(|(place, value)| tokens::split(value).into_iter().map(move |word| (place, word)))
        {
            let parts = lengths
                .range(..word.len())
                .flat_map(|length| (0..word.len()).filter_map(move |at| word.get(at..at + length)));
            for (part, own) in parts.filter_map(|part| Some((part, drawn.get(part)?))) {
                shared.entry([*own, *place]).or_default().entry(run).or_insert([part, word]);
            }
        }
    }
    let is_tie = |found: &BTreeMap<usize, [&str; 2]>| {
        let are_measures = |at: usize| is_a_measure(&Vec::from_iter(found.values().map(|pair| pair[at])));
        found.len() == runs.len().max(2) && !are_measures(0) && !are_measures(1)
    };
    shared.into_values().find(is_tie)?.remove(&0)
}

/// How often each value stands at each place, whether alone or as a word of a longer one.
fn places_by_value(run: &Hidden) -> HashMap<&str, BTreeMap<Place, usize>> {
    let mut index: HashMap<&str, BTreeMap<Place, usize>> = HashMap::new();
    for (place, value) in run {
        *index.entry(value).or_default().entry(*place).or_default() += 1;
    }
    for (place, value) in run {
        for word in tokens::split(value).into_iter().filter(|word| word.len() < value.len()) {
            index.get_mut(word).into_iter().for_each(|counts| *counts.entry(*place).or_default() += 1);
        }
    }
    index
}

/// Two readings of a clock or of a gauge may be equal in all these runs, and not in the next.
fn is_a_measure(values: &[&str]) -> bool {
    let is_now = |value: &&str| tokens::is_epoch(value) && tokens::day_of(value) == tokens::day_of(values[0]);
    match Class::of(values) {
        Some(Class::Time) => true,
        Some(Class::Number) => values.iter().any(|value| value.contains('.')) || values.iter().all(is_now),
        _ => false,
    }
}
