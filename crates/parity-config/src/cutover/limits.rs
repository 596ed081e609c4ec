//! Limits on measurements, each in the unit that the end of its name implies.

use parity_files::Diagnostic;

use crate::keys::{Form, YamlKey, form, key};
use crate::values;
use crate::yaml::{Fields, Node};

pub(super) const LIMIT_KEYS: &[YamlKey] = &[
    key(
        "min",
        form::text,
        "Under a figure's name, its lowest allowed value, in the unit that the name implies.",
    )
    .one_of()
    .extra_minimum(),
    key(
        "max",
        form::text,
        "Under a figure's name, its highest allowed value, in the unit that the name implies.",
    )
    .one_of()
    .extra_maximum(),
];
pub(super) const ABORT_KEYS: &[YamlKey] = &[
    key("crash_rate", form::share, "The share of calls that crashed.").extra_maximum(),
    key("error_rate", form::share, "The share of calls that did not exit 0.").extra_maximum(),
    key("mismatch_rate", form::share, "The share of sampled calls that did not match.").extra_maximum(),
    key("tool_error_rate", form::share, "The share of tool calls that failed, in the sampled calls.")
        .extra_maximum(),
    key("p50_ms", time_form, "The median time of a call.").extra_maximum(),
    key("p99_ms", time_form, "The 99th percentile of a call's time.").extra_maximum(),
    key(
        "p99_memory",
        || form::either([form::number(), form::size()]),
        "The 99th percentile of a call's memory.",
    )
    .extra_maximum(),
    key("mean_tokens", form::number, "The mean number of tokens in a sampled call.").extra_maximum(),
    key("mean_cost", form::number, "The mean cost of a sampled call.").extra_maximum(),
    key("new_error_classes", form::number, "How many classes of error in the sampled calls are new.")
        .extra_maximum(),
];

/// It has at least one end, and a value on an end meets it.
#[derive(Debug, Clone)]
pub struct Limit {
    pub figure: String,
    pub min: Option<f64>,
    pub max: Option<f64>,
}

pub(super) fn of_figures(node: &Node, what: &str) -> Result<Vec<Limit>, Diagnostic> {
    let limit = |(name, ends): &(Node, Node)| {
        let figure = name.filled("a figure's name")?;
        let fields = Fields::of(ends, "a figure's limit", LIMIT_KEYS)?;
        let [min, max] =
            ["min", "max"].map(|end| fields.read(end, |node, what| quantity(&figure, node, what)));
        match (min?, max?) {
            (None, None) => {
                Err(ends.error(format!("`{figure}` has no limit")).help("give it `min` or `max`"))
            }
            (min, max) => Ok(Limit { figure, min, max }),
        }
    };
    node.map(what)?.iter().map(limit).collect()
}

pub(super) fn of_canary(node: &Node, what: &str) -> Result<Vec<(String, f64)>, Diagnostic> {
    let fields = Fields::of(node, what, ABORT_KEYS)?;
    let mut thresholds = Vec::new();
    for &YamlKey { name: metric, .. } in ABORT_KEYS {
        let threshold = fields.read(metric, |node, what| quantity(metric, node, what))?;
        thresholds.extend(threshold.map(|threshold| (metric.to_owned(), threshold)));
    }
    if thresholds.is_empty() {
        return Err(node
            .error(format!("{what} is empty, so nothing could stop the canary"))
            .help("add one such as `crash_rate: 1%`"));
    }
    Ok(thresholds)
}

fn time_form() -> Form {
    form::either([form::number(), form::duration()])
}

fn quantity(name: &str, node: &Node, what: &str) -> Result<f64, Diagnostic> {
    match (name.rsplit('_').next(), parity_report::parse_number(node.text(what)?)) {
        (Some("rate"), _) => values::share(node, what),
        (_, Some(number)) => Ok(number),
        (Some("ms"), _) => Ok(values::duration(node, what)?.as_secs_f64() * 1000.0),
        (Some("seconds"), _) => Ok(values::duration(node, what)?.as_secs_f64()),
        (Some("memory" | "growth" | "bytes"), _) => Ok(values::size(node, what)? as f64),
        _ => values::amount(node, what),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_canary_can_be_limited_in_all_that_is_measured_of_it() {
        let names: Vec<_> = super::ABORT_KEYS.iter().map(|key| key.name).collect();
        assert_eq!(names, parity_report::monitor::CANARY_METRICS);
    }
}
