//! Lays two requests to a model side by side, turn by turn.

use parity_conversation::{Json, is_form};
use parity_diff::Kind;
use parity_report::{Conversation, ConversationRow};

use super::place::Place;

const MAX_TEXT_BYTES: usize = 600;
/// How much is kept before the first byte in which two long texts differ.
const LEAD_IN_BYTES: usize = 150;
/// How many turns are shown before the first that differs, and from it on.
const TURNS: (usize, usize) = (10, 30);

/// `found` has the differences between these two. Without any, a row differs where only one side has it.
pub(super) fn of(target: &str, pair: &[Json; 2], found: &[(Place<'_>, Kind)]) -> Option<Conversation> {
    pair.iter().find(|it| is_form(it))?;
    let fields: [(_, fn(&Json) -> _); 4] = [
        ("model", plain),
        ("instructions", |it| listed(it, "text")),
        ("tools", |it| listed(it, "name")),
        ("settings", members),
    ];
    let heads = fields.into_iter().map(|(field, show)| {
        let texts = pair.each_ref().map(|it| Some(show(&it[field])).filter(|text| !text.is_empty()));
        row(field.to_owned(), texts, found.iter().any(|(place, _)| place.steps[0].key == field))
    });
    let heads = heads.filter(|row| row.differs || row.legacy.is_some() || row.candidate.is_some());

    let in_turn = |at: usize| {
        found.iter().filter(move |(it, _)| it.steps[0].key == "turns" && it.steps[0].index == Some(at))
    };
    let is_alone = |at: usize, kind: Kind| in_turn(at).any(|it| it.0.depth == 1 && it.1 == kind);
    let (lists, mut at, mut turns) = (pair.each_ref().map(|it| it["turns"].items()), [0, 0], Vec::new());
    while at[0] < lists[0].len() || at[1] < lists[1].len() {
        let mut sides = [0, 1].map(|side| lists[side].get(at[side]));
        if sides[0].is_some() && is_alone(at[0], Kind::Missing) {
            sides[1] = None;
        } else if sides[1].is_some() && is_alone(at[1], Kind::Extra) {
            sides[0] = None;
        }
        let differs = sides.contains(&None) || in_turn(at[0]).any(|(place, _)| place.depth > 1);
        let label = format!("turn {}", at[usize::from(sides[0].is_none())] + 1);
        turns.push((label, sides, differs));
        at = [0, 1].map(|side| at[side] + usize::from(sides[side].is_some()));
    }
    let start = turns.iter().position(|it| it.2).unwrap_or(0).saturating_sub(TURNS.0);
    let shown = turns.into_iter().skip(start).take(TURNS.0 + TURNS.1);
    let shown = shown.map(|(label, sides, differs)| row(label, sides.map(|it| it.map(turn)), differs));
    Some(Conversation { target: target.to_owned(), rows: heads.chain(shown).collect() })
}

fn row(label: String, texts: [Option<String>; 2], differs: bool) -> ConversationRow {
    let shared = match &texts {
        [Some(old), Some(new)] if differs && old != new => {
            old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count()
        }
        _ => 0,
    };
    let [legacy, candidate] = texts.map(|text| {
        let text = text?;
        let start = if shared + LEAD_IN_BYTES < MAX_TEXT_BYTES { 0 } else { shared - LEAD_IN_BYTES };
        let [start, end] = [start, start + MAX_TEXT_BYTES].map(|at| text.floor_char_boundary(at));
        let dots = |is_cut: bool| if is_cut { "…" } else { "" };
        Some([dots(start > 0), &text[start..end], dots(end < text.len())].concat())
    });
    ConversationRow { label, legacy, candidate, differs }
}

fn plain(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::Text(text) => text.clone(),
        other => other.to_string(),
    }
}

fn lines(each: impl Iterator<Item = String>) -> String {
    each.collect::<Vec<_>>().join("\n")
}

/// That field of each item, or the whole of an item that lacks it.
fn listed(list: &Json, field: &str) -> String {
    lines(
        list.items().iter().map(|item| item[field].as_str().map_or_else(|| item.to_string(), str::to_owned)),
    )
}

fn members(settings: &Json) -> String {
    lines(settings.members().iter().map(|(name, value)| format!("{name}: {value}")))
}

fn turn(turn: &Json) -> String {
    let who = match turn["role"].as_str() {
        Some("tool") => format!("result of {}:", plain(&turn["tool"])),
        Some(role) => format!("{role}:"),
        None => return turn.to_string(),
    };
    let calls = turn["calls"]
        .items()
        .iter()
        .map(|call| format!("calls {} {}", plain(&call["name"]), call["arguments"]));
    lines([who, listed(&turn["content"], "text")].into_iter().filter(|it| !it.is_empty()).chain(calls))
}
