//! Where a difference is, in words that hold whatever the input names its files and its keys.

use std::path::Path;

use parity_report::{CaseReport, Difference};

use super::input;

const MAX_NAME_BYTES: usize = 40;
/// The fields that say what sort of thing a record is.
const SORTS: [&str; 6] = ["code", "rule", "event_type", "type", "kind", "tool"];

/// Without the number of its run.
pub(super) fn target(difference: &Difference) -> &str {
    let numbered = difference.target.split_once('#').filter(|(name, _)| !name.contains(':'));
    numbered.map_or(&difference.target, |(name, _)| name)
}

/// Such as ``at `$[*].total` on stdout``.
pub(super) fn of(case: &CaseReport, difference: &Difference) -> String {
    if let Some(header) = header(difference) {
        return format!("at the header `{header}`");
    }
    let target = match target(difference) {
        stream @ ("stdout" | "stderr") => format!("on {stream}"),
        "responses" => "in the responses".to_owned(),
        other => match other.split_once(':') {
            Some(("requests", service)) => format!("in the requests to `{service}`"),
            Some(("db", name)) => format!("in the database `{name}`"),
            Some(_) => format!("in {}", files(difference)),
            None => format!("in `{other}`"),
        },
    };
    match field(case, &difference.path) {
        Some(path) => format!("at `{path}` {target}"),
        None => target,
    }
}

/// The response's header that it is in. Most have a `-` in their names, which elsewhere marks a key as data.
fn header(difference: &Difference) -> Option<&str> {
    let (_, field) = difference.path.split_once(']').filter(|_| target(difference) == "responses")?;
    let name = field.strip_prefix(".headers")?;
    name.strip_prefix('.').or_else(|| name.strip_prefix("['")?.strip_suffix("']"))
}

/// Such as `` `.py` files ``.
pub(super) fn files(difference: &Difference) -> String {
    let ending = Path::new(&difference.target).extension().and_then(|ending| ending.to_str());
    let is_usual = |it: &&str| it.len() <= 8 && it.starts_with(char::is_alphabetic) && is_name(it);
    ending.filter(is_usual).map_or("files".to_owned(), |ending| format!("`.{ending}` files"))
}

/// The path with any index, up to the first key that is data. `None` if no key is left.
fn field(case: &CaseReport, path: &str) -> Option<String> {
    let plain = path.split("['").next()?;
    let (mut general, mut length) = (String::new(), 0);
    for (at, step) in plain.split('.').enumerate() {
        let key = step.split('[').next()?;
        if at > 0
            && (!is_name(key) || key.matches(char::is_numeric).count() > 3 || input::has_name(case, key))
        {
            break;
        }
        general.extend([if at > 0 { "." } else { "" }, key]);
        length = if at > 0 { general.len() } else { 0 };
        general += &"[*]".repeat(step.matches('[').count());
    }
    (length > 0).then(|| general[..length].to_owned())
}

/// Such as `` `type: tool.started` ``, of a record in compact JSON.
pub(super) fn sort_of(case: &CaseReport, difference: &Difference) -> Option<String> {
    let record = difference.legacy.as_ref().or(difference.candidate.as_ref())?;
    let route = difference.target.starts_with("requests:").then_some("method");
    route.into_iter().chain(SORTS).find_map(|field| {
        let (value, _) = record.split_once(&format!("\"{field}\":\""))?.1.split_once('"')?;
        (value.split(['.', '-']).all(is_name) && !input::has_name(case, value))
            .then(|| format!("`{field}: {value}`"))
    })
}

fn is_name(text: &str) -> bool {
    (1..=MAX_NAME_BYTES).contains(&text.len())
        && text.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
}
