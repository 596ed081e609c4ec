//! Small event logs over few values, so that ties and near misses are common, and rules for them.

use parity_diff::rule::{Action, Similarity, Tolerance};
use parity_diff::{CompareOptions, Decimal, Diff, Field, Format, Input, JsonPath, Rule};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};

pub(crate) const WORDS: [&str; 4] = ["aaaa", "aaab", "aabb", "abbb"];

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Event {
    /// No rule ever covers this.
    pub(crate) kind: u8,
    pub(crate) actor: u8,
    pub(crate) id: u8,
    pub(crate) parent: u8,
    pub(crate) time: u8,
    pub(crate) size: [u8; 2],
    /// An index into `WORDS`, of which neighbours are one edit apart.
    pub(crate) word: u8,
    pub(crate) tags: Vec<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Order {
    KeptSample,
    Unordered,
    KeyedByActor,
    ByActor,
    ById,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Relaxed {
    pub(crate) order: Order,
    pub(crate) time: bool,
    pub(crate) ids: bool,
    /// Sizes and tags may be 1 apart.
    pub(crate) sizes: bool,
    pub(crate) words: bool,
    pub(crate) tag_order: bool,
}

pub(crate) fn relaxed() -> impl Strategy<Value = Relaxed> {
    let orders = prop::sample::select(
        &[
            Order::KeptSample,
            Order::Unordered,
            Order::Unordered,
            Order::KeyedByActor,
            Order::ByActor,
            Order::ById,
        ][..],
    );
    (orders, any::<[bool; 5]>()).prop_map(|(order, [time, ids, sizes, words, tag_order])| Relaxed {
        order,
        time,
        ids,
        sizes,
        words,
        tag_order,
    })
}

/// In half of the logs the events differ only in what rules can relax, which makes pairing hard.
pub(crate) fn log() -> impl Strategy<Value = Vec<Event>> {
    (any::<bool>(), any::<bool>()).prop_flat_map(|(varied, loose)| {
        let (few, sizes) = (0..1 + u8::from(varied), 0..1 + 3 * u8::from(loose));
        let fields = (
            few.clone(),
            few.clone(),
            0..4u8,
            0..4u8,
            few,
            [sizes.clone(), sizes.clone()],
            sizes.clone(),
            vec(sizes, 0..1 + 2 * usize::from(varied)),
        );
        vec(
            fields.prop_map(|(kind, actor, id, parent, time, size, word, tags)| Event {
                kind,
                actor,
                id,
                parent,
                time,
                size,
                word,
                tags,
            }),
            1..6,
        )
    })
}

/// A log, and another made from it by changes that the rules may or may not cover.
pub(crate) fn pair() -> impl Strategy<Value = (Vec<Event>, Vec<Event>)> {
    (log(), vec((0..12u8, any::<usize>(), any::<usize>()), 0..6)).prop_map(|(legacy, changes)| {
        let mut candidate = legacy.clone();
        for (change, here, there) in changes {
            let (here, other) = (here % candidate.len(), there % candidate.len());
            match change {
                0..=2 => candidate.swap(here, other),
                3 => candidate.iter_mut().for_each(|event| {
                    (event.id, event.parent) = ((event.id + 1) % 4, (event.parent + 1) % 4)
                }),
                4 => candidate[here].time += 1,
                5 | 6 => candidate[here].size[there % 2] ^= 1,
                7 => candidate[here].word ^= 1,
                8 => candidate[here].tags.reverse(),
                9 => {
                    (candidate[here].parent, candidate[other].parent) =
                        (candidate[other].parent, candidate[here].parent)
                }
                10 if candidate.len() > 1 => drop(candidate.remove(here)),
                _ if there % 2 == 0 && candidate.len() < 6 => candidate.insert(other, legacy[0].clone()),
                _ => candidate[here].id = (there % 4) as u8,
            }
        }
        (legacy, candidate)
    })
}

impl Event {
    fn to_json(&self) -> Value {
        let Self { kind, actor, id, parent, time, size, word, tags } = self;
        json!({
            "kind": kind, "actor": { "name": actor }, "id": format!("id{id}"), "time": time, "word": WORDS[usize::from(*word)],
            "payload": { "parent": format!("id{parent}"), "size": size, "tags": tags },
        })
    }
}

pub(crate) fn at(paths: &[&str], action: Action) -> Rule {
    Rule::At(paths.iter().map(|path| JsonPath::parse(path).unwrap()).collect(), action)
}

impl Relaxed {
    fn rules(self) -> Vec<Rule> {
        let field = |name| vec![Field::parse(name).unwrap()];
        let order = match self.order {
            Order::KeptSample => None,
            Order::Unordered => Some(Action::Unordered { key: Vec::new() }),
            Order::KeyedByActor => Some(Action::Unordered { key: field("actor.name") }),
            Order::ByActor => Some(Action::Interleaved { by: field("actor.name") }),
            Order::ById => Some(Action::Interleaved { by: field("id") }),
        };
        let rules = [
            order.map(|action| at(&["$"], action)),
            self.time.then(|| at(&["$..time"], Action::Ignore)),
            self.ids.then(|| at(&["$[*].id", "$..parent"], Action::Rename)),
            self.sizes.then(|| {
                at(
                    &["$..size[*]", "$..tags[*]"],
                    Action::Tolerance(Tolerance::new(Decimal::parse("1"), None).unwrap()),
                )
            }),
            self.words.then(|| {
                at(
                    &["$[*].word"],
                    Action::Fuzzy(Similarity::at_least(Decimal::parse("0.75").unwrap()).unwrap()),
                )
            }),
            self.tag_order.then(|| at(&["$..tags"], Action::Unordered { key: Vec::new() })),
        ];
        rules.into_iter().flatten().collect()
    }

    /// As JSONL, which streams where the rules allow it.
    pub(crate) fn compare(self, legacy: &[Event], candidate: &[Event]) -> Diff {
        self.compare_as(Format::Jsonl, false, [legacy, candidate])
    }

    pub(crate) fn compare_as(self, format: Format, reviews_extras: bool, logs: [&[Event]; 2]) -> Diff {
        let [legacy, candidate] = logs.map(|log| {
            let events: Vec<_> = log.iter().map(|event| event.to_json().to_string()).collect();
            if format == Format::Json { format!("[{}]", events.join(",")) } else { events.join("\n") }
        });
        let rules = self.rules();
        let rules: Vec<_> = rules.iter().collect();
        let options = CompareOptions { reviews_extras, ..CompareOptions::new(format, &rules) };
        parity_diff::compare(Input::Bytes(legacy.as_bytes()), Input::Bytes(candidate.as_bytes()), &options)
            .unwrap()
    }
}
