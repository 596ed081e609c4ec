//! Reads a request into the common form. Frozen results hold that form, so it is a stored format.
//!
//! A reader takes out only what its API accepts, in the type that the API accepts. All that is left stays in the
//! form under a name that begins with the API's, so it is compared, and can equal nothing that another API sent.

mod parts;
mod settings;
mod tools;
mod turns;

use crate::Dialect;
use crate::json::{Json, object};
use crate::reply::Shape;

#[derive(Debug, Clone)]
pub struct Request {
    pub wanted: Shape,
    /// What stands before the API's own path.
    pub base: String,
    /// One object, on one line.
    pub form: String,
    /// What the model said last, which tells how far the conversation has come. Empty at its start.
    pub progress: String,
    /// The body with the earlier turns in place of its `previous_response_id`, if it had one that is known.
    pub whole_body: Option<String>,
    pub(crate) step: Option<Step>,
}

/// What one request to the Responses API adds to the step before it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Step {
    pub(crate) previous: Option<usize>,
    pub(crate) items: Vec<Json>,
}

/// Whether a request's record is a conversation in the common form.
pub fn is_form(record: &Json) -> bool {
    record["turns"].is_list()
}

/// The names of the fields in each object of the schema that the answer must have. A model writes them in that order.
/// It needs the `body` as it was sent, since the form and cassettes have their keys sorted.
pub fn field_order(dialect: Dialect, body: &str) -> Vec<String> {
    fn collect(value: &Json, orders: &mut Vec<String>) {
        if let properties @ [_, _, ..] = value["properties"].members() {
            orders.push(Vec::from_iter(properties.iter().map(|(name, _)| name.as_str())).join(", "));
        }
        let members = value.members().iter().map(|(_, member)| member);
        members.chain(value.items()).for_each(|inner| collect(inner, orders));
    }
    let mut orders = Vec::new();
    if let Some(format) = Json::parse(body).and_then(|mut body| settings::format(dialect, &mut body)) {
        collect(&format["schema"], &mut orders);
    }
    orders.sort_unstable();
    orders
}

impl Request {
    pub(crate) fn read(dialect: Dialect, base: &str, mut body: Json) -> Option<Self> {
        let wanted = Shape::of(dialect, &body);
        let (instructions, turns) = turns::read(dialect, &mut body)?;
        let progress = progress(&turns);
        let mut form = object! {
            "model": body.take("model"),
            "instructions": instructions,
            "tools": tools::read(dialect, &mut body),
            "settings": settings::read(dialect, body),
            "turns": turns,
        };
        if !base.is_empty() {
            form.set("base", base);
        }
        Some(Self {
            wanted,
            base: base.to_owned(),
            form: form.to_string(),
            progress,
            whole_body: None,
            step: None,
        })
    }
}

fn progress(turns: &[Json]) -> String {
    let Some(last) = turns.iter().rfind(|turn| turn["role"] == "assistant") else { return String::new() };
    let texts = |list: &str, field: &str| -> Vec<&str> {
        last[list].items().iter().filter_map(|item| item[field].as_str()).collect()
    };
    let mut ids = texts("calls", "id");
    ids.sort_unstable();
    if ids.is_empty() { texts("content", "text").concat() } else { ids.join(" ") }
}

/// Adds to `known` all that is left of the value from which it was read.
fn keep(dialect: Dialect, rest: Json, mut known: Json) -> Json {
    let prefix = dialect.prefix();
    if let Json::Object(kept) = &mut known {
        match rest {
            Json::Object(members) => {
                kept.extend(members.into_iter().map(|(key, value)| (format!("{prefix}_{key}"), value)));
            }
            other => kept.push((prefix.to_owned(), other)),
        }
    }
    known
}

/// Moves the value at `path` to the field `name`, if there is one.
fn carry(from: &mut Json, path: &str, to: &mut Json, name: &str) {
    if let Some(value) = from.take(path) {
        to.set(name, value);
    }
}
