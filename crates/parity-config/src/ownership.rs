//! Reads who answers for a rule, a waiver or a known gap, and until when.

use std::time::SystemTime;

use parity_files::Diagnostic;
use parity_report::Ownership;

use crate::keys::{Form, YamlKey, form, key};
use crate::yaml::{Fields, Node};

pub(crate) const OWNER: YamlKey = key("owner", form::text, "Who is responsible for it.");
pub(crate) const EXPIRES: YamlKey =
    key("expires", date_form, "Its last day in UTC, such as `2030-01-31`. After that day, the gate fails.");

fn date_form() -> Form {
    form::named("date", form::text_like("^ *[0-9]{4}-[0-9]{2}-[0-9]{2} *$", "2030-01-31", "a date"))
}

pub(crate) fn read(fields: &Fields<'_>) -> Result<Ownership, Diagnostic> {
    let day = |node: &Node, what: &str| date(node.text(what)?).map_err(|error| error.at(node.position));
    Ok(Ownership {
        owner: fields.optional("owner", Node::filled)?,
        expires: fields.optional("expires", day)?,
        expired: false,
    })
}

/// Checks a date, and gives it in the one form in which dates sort as text.
pub fn date(text: &str) -> Result<String, Diagnostic> {
    let time = humantime::parse_rfc3339(&format!("{}T00:00:00Z", text.trim()));
    time.map(day_of).map_err(|_| {
        Diagnostic::new(format!("`{text}` is not a date"))
            .help("write the year, month and day, such as `2030-01-31`")
    })
}

/// In UTC.
pub fn day_of(time: SystemTime) -> String {
    humantime::format_rfc3339_seconds(time).to_string().chars().take("YYYY-MM-DD".len()).collect()
}
