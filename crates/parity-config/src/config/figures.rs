//! A step's `figures` and `measure`.

use std::time::Duration;

use parity_files::Diagnostic;
use parity_report::Figure;

use crate::keys::{Form, YamlKey, form, key};
use crate::values;
use crate::yaml::{Fields, Node};

const MEASURE_KEYS: &[YamlKey] =
    &[key("warm_up", form::duration, "How long to wait after the step starts before memory growth counts.")];

#[derive(Debug, Clone, Copy, Default)]
pub struct Measure {
    /// Growth is counted from this long after the step began.
    pub warm_up: Duration,
}

pub(super) fn measure_form() -> Form {
    form::either([form::flag(), form::map(MEASURE_KEYS)])
}

pub(super) fn measure(node: &Node, what: &str) -> Result<Option<Measure>, Diagnostic> {
    if node.as_map().is_none() {
        return Ok(node.flag(what)?.then(Measure::default));
    }
    let warm_up = Fields::of(node, what, MEASURE_KEYS)?.read("warm_up", values::duration)?;
    Ok(Some(Measure { warm_up: warm_up.unwrap_or_default() }))
}

pub(super) fn names(node: &Node, what: &str) -> Result<Vec<String>, Diagnostic> {
    let name = |item: &Node| match item.filled("a figure's name")? {
        name if Figure::MEASURED.contains(&name.as_str()) => Err(item
            .error(format!("`{name}` is measured by parity, so a step cannot report it"))
            .help("write `measure: true`")),
        name if !name.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it)) => {
            Err(item.error(format!("`{name}` cannot name a figure")).help("write one such as `kill_rate`"))
        }
        name => Ok(name),
    };
    node.one_or_more(what)?.iter().map(name).collect()
}
