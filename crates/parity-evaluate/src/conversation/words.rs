//! Says in a sentence what differs in a conversation.

use parity_conversation::Json;
use parity_diff::{Difference, Kind};

use super::place::{Place, Step};

pub(super) const NOT_RETRIED: &str = "is not tried again";

struct Sides<'a> {
    kind: Kind,
    /// The request that has the place, and the other one.
    own: &'a Json,
    other: &'a Json,
}

pub(super) fn summary(place: Place<'_>, difference: &Difference, [legacy, candidate]: &[Json; 2]) -> String {
    let ([Step { key, index }, inner], kind) = (place.steps, difference.kind);
    // The index of a whole item that only the candidate has is the candidate's.
    let is_candidates = kind == Kind::Extra && place.depth == 1;
    let sides = Sides {
        kind,
        own: if is_candidates { candidate } else { legacy },
        other: if is_candidates { legacy } else { candidate },
    };
    match (key, index) {
        ("instructions", _) => instructions(difference),
        ("tools", Some(at)) => sides.tool(at, inner.key),
        ("turns", Some(at)) => format!("turn {}: {}", at + 1, sides.turn(at, inner, place.depth)),
        ("settings", _) if !inner.key.is_empty() => {
            let change = if place.depth == 2 && inner.index.is_none() { sides.change() } else { "differs" };
            format!("the setting `{}` {change}", inner.key)
        }
        ("field_order", _) => "the answer's schema has other fields, or has them in another order".to_owned(),
        ("base", _) => "the path before the API's own differs".to_owned(),
        ("model", _) => "the model differs".to_owned(),
        ("", _) => format!("a request {}", sides.change()),
        _ => format!("the request differs in its `{key}`"),
    }
}

fn instructions(difference: &Difference) -> String {
    match difference.hunks.first() {
        Some(hunk) if hunk.legacy.is_none() => {
            format!("line {} of the instructions is new", hunk.lines.candidate)
        }
        Some(hunk) if hunk.candidate.is_none() => {
            format!("line {} of the instructions is missing", hunk.lines.legacy)
        }
        Some(hunk) => format!("line {} of the instructions differs", hunk.lines.legacy),
        None => "the instructions differ".to_owned(),
    }
}

fn named(name: &Json) -> String {
    name.as_str().map_or("a tool".to_owned(), |name| format!("`{name:.60}`"))
}

/// Whether the `other` list has as many items with this one's `key`, so that it has only moved.
fn has_moved(item: &Json, key: &str, own: &Json, other: &Json) -> bool {
    let count = |list: &Json| list.items().iter().filter(|it| it[key] == item[key]).count();
    let at = |list: &Json| list.items().iter().position(|it| it[key] == item[key]);
    item[key] != Json::Null && count(own) == count(other) && at(own) != at(other)
}

impl Sides<'_> {
    fn change(&self) -> &'static str {
        match self.kind {
            Kind::Missing => "is no longer sent",
            Kind::Extra => "is new",
            Kind::Changed => "differs",
        }
    }

    fn tool(&self, at: usize, field: &str) -> String {
        let (own, other) = (&self.own["tools"], &self.other["tools"]);
        let tool =
            own[at]["name"].as_str().map_or("a tool".to_owned(), |name| format!("the tool `{name:.60}`"));
        let is_in_both =
            other.items().iter().any(|it| it["name"] == own[at]["name"] && it["name"] != Json::Null);
        match (field, self.kind) {
            ("" | "name", _) if has_moved(&own[at], "name", own, other) => {
                "the tools are offered in another order".to_owned()
            }
            ("", _) if is_in_both => format!("{tool} differs"),
            ("", Kind::Extra) => format!("{tool} is new"),
            ("", _) | ("name", Kind::Changed) => format!("{tool} is no longer offered"),
            ("parameters", _) => format!("the parameters of {tool} differ"),
            ("description", _) => format!("the description of {tool} differs"),
            _ => format!("{tool} differs in its `{field}`"),
        }
    }

    fn turn(&self, at: usize, inner: Step<'_>, depth: usize) -> String {
        let (own, other) = (&self.own["turns"], &self.other["turns"]);
        let turn = &own[at];
        let subject = match turn["role"].as_str() {
            Some("tool")
                if has_moved(turn, "call_id", own, other) && ["", "call_id"].contains(&inner.key) =>
            {
                return "the results of the tool calls come in another order".to_owned();
            }
            Some("tool") => format!("the result of {}", named(&turn["tool"])),
            Some("assistant") => "the model's reply".to_owned(),
            Some("user") => "the user's message".to_owned(),
            Some(role) => format!("the {role} message"),
            None => "an item".to_owned(),
        };
        match inner {
            Step { key: "", .. } => format!("{subject} {}", self.change()),
            Step { key: "calls", index: Some(call) } => {
                Self::call(turn, &other[at], call, (self.kind, depth))
            }
            Step { key: "content" | "calls", .. } => format!("{subject} differs"),
            Step { key, .. } => format!("{subject} differs in its `{key}`"),
        }
    }

    fn call(legacy: &Json, candidate: &Json, at: usize, (kind, depth): (Kind, usize)) -> String {
        let is_whole = depth == 2;
        let (own, other) =
            if is_whole && kind == Kind::Extra { (candidate, legacy) } else { (legacy, candidate) };
        let (own, other) = (&own["calls"], &other["calls"]);
        let name = named(&own[at]["name"]);
        match kind {
            _ if own.items().len() == other.items().len() && has_moved(&own[at], "id", own, other) => {
                "the tool calls come in another order".to_owned()
            }
            Kind::Missing if is_whole => format!("the call of {name} is no longer sent"),
            Kind::Extra if is_whole => format!("the call of {name} is new"),
            _ => format!("the call of {name} differs"),
        }
    }
}
