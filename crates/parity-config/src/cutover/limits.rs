//! Limits on measurements, each in the unit that the end of its name implies.

use parity_files::Diagnostic;
use parity_report::monitor::CANARY_METRICS;

use crate::values;
use crate::yaml::{Fields, Node};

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
        let fields = Fields::of(ends, "a figure's limit", &["min", "max"])?;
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
    let fields = Fields::of(node, what, &CANARY_METRICS)?;
    let mut thresholds = Vec::new();
    for metric in CANARY_METRICS {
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
