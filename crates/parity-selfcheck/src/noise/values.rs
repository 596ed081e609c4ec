//! Ideas for the values at one path: `rename` before `mask`, and `mask` before `ignore`.

use std::mem::discriminant;

use parity_diff::Data;
use serde_yaml::Value;

use super::holes::{self, Line};
use super::idea::{Idea, one_or_list, rule};
use super::patterns::{self, At};
use super::survey::Sighting;
use super::tokens::{self, Class};
use super::{Reach, places};

/// `may_rename` is false where each record is compared on its own, so that nothing can correspond.
pub(super) fn ideas(path: &str, all: &[Sighting<'_>], reach: Reach, may_rename: bool) -> Vec<Idea> {
    let (varied, steady): (Vec<_>, Vec<_>) = all.iter().partition(|sighting| sighting.varies());
    let Some(field) = varied.first().map(|sighting| sighting.spot.field) else { return Vec::new() };
    let values: Vec<_> = varied.iter().flat_map(|sighting| &sighting.values).collect();
    let kind = |value: &Option<&Data>| value.map(discriminant);
    let keeps_type = varied.iter().all(|it| it.values.iter().all(|value| kind(value) == kind(&it.values[0])));
    let texts: Vec<_> = values.iter().filter_map(|value| (**value)?.text()).collect();
    let class = if texts.len() == values.len() { Class::of(&texts) } else { None };
    // A clock that did not tick in these runs will in another.
    let is_clock =
        class == Some(Class::Time) || (class == Some(Class::Number) && tokens::names_a_clock(field));
    // A time of another day was never read from the clock.
    let may_tick = |it: &Sighting<'_>| {
        let steady = it.values[0].and_then(Data::text);
        is_clock && reach == Reach::Likely && !steady.is_some_and(|time| is_of_another_day(time, &texts))
    };
    let is_touched =
        |it: &&&Sighting<'_>| !may_tick(it) && (!keeps_type || kind(&it.values[0]) == kind(values[0]));
    let [varied_spots, steady_spots]: [Vec<_>; 2] = [
        varied.iter().map(|it| &it.spot).collect(),
        steady.iter().filter(is_touched).map(|it| &it.spot).collect(),
    ];
    let Some(places) = places::narrowest(path, &varied_spots, &steady_spots, reach) else {
        return Vec::new();
    };
    let paths = one_or_list(&places.paths);
    let mask = |like: Value| rule([("mask", paths.clone()), ("like", like)]);
    let shaped = |key: &str, value: Value| mask(rule([(key, value)]).into());
    let idea = |rungs: Vec<_>, reason: &str| {
        let may_be_id = !is_clock && !matches!(class, Some(Class::OneOf(_)));
        let id_parts = Vec::from_iter(may_be_id.then_some(None));
        vec![Idea { id_parts, ..Idea::new(rungs, reason, places.steady_members.clone()) }]
    };
    let identifier = |masks: Vec<_>| {
        let rename = may_rename.then(|| rule([("rename", paths.clone())]));
        idea(rename.into_iter().chain(masks).collect(), "Identifiers differ from run to run")
    };
    let varies = |noun: &str| format!("{noun} that differs from run to run");
    let is_id = tokens::names_an_id(field);
    match (values[0], &class) {
        _ if !keeps_type && is_a_random_key(field, &values) => Vec::new(),
        _ if !keeps_type => {
            idea(vec![rule([("ignore", paths.clone())])], "It comes and goes, or changes its type")
        }
        (Some(Data::Bool(_)), _) => idea(vec![shaped("one_of", vec![true, false].into())], &varies("A flag")),
        (Some(Data::Number(_)), _) if is_id => identifier(vec![mask("number".into())]),
        (Some(Data::Number(_)), _) if is_clock && texts.iter().all(|text| tokens::is_epoch(text)) => {
            idea(vec![mask("timestamp".into()), mask("number".into())], &varies("A time"))
        }
        (Some(Data::Number(_)), _) => idea(vec![mask("number".into())], &varies("A number")),
        (_, Some(Class::Uuid)) => identifier(vec![mask("uuid".into())]),
        (_, Some(class @ Class::Time)) => idea(
            vec![mask("timestamp".into()), shaped("regex", class.pattern(&texts).into())],
            &varies("A time"),
        ),
        (_, Some(class @ (Class::Number | Class::Random(_))))
            if is_id || (*class != Class::Number && is_one_word(&texts)) =>
        {
            let like = holes::whole_pattern(&texts).unwrap_or_else(|| class.pattern(&texts));
            identifier(vec![shaped("regex", like.into()), mask("string".into())])
        }
        (_, Some(class @ Class::Number)) => idea(
            vec![mask("number".into()), shaped("regex", class.pattern(&texts).into())],
            &varies("A number"),
        ),
        (_, Some(Class::OneOf(words))) => {
            idea(vec![shaped("one_of", words.clone().into())], &varies("A word"))
        }
        _ if varied.iter().all(|it| Line::of(it).is_some()) => patterns::ideas(all, At::Path(path), reach),
        _ => idea(vec![mask("string".into())], &varies("Free text")),
    }
}

fn is_one_word(texts: &[&str]) -> bool {
    texts.iter().all(|text| tokens::split(text).len() == 1)
}

/// Than any of the times that were seen to move.
fn is_of_another_day(time: &str, moving: &[&str]) -> bool {
    let day = tokens::day_of(time);
    day.is_some() && moving.iter().all(|other| tokens::day_of(other) != day)
}

/// Ignoring the keys that these runs happened to draw would explain nothing.
fn is_a_random_key(field: &str, values: &[&Option<&Data>]) -> bool {
    tokens::has_digit(field) && values.iter().filter(|value| value.is_some()).count() == 1
}
