//! The config's `monitor`: the window, and the thresholds of the alerts.

use std::time::Duration;

use parity_files::Diagnostic;

use crate::keys::{Form, YamlKey, form, key};
use crate::values;
use crate::yaml::{Fields, Node};

pub(crate) const KEYS: &[YamlKey] = &[
    key("window", form::period, "How far back the monitor looks. The default is `7d`."),
    key(
        "crash_baseline",
        form::share,
        "The crash rate that is normal. The default is legacy's crash rate in all the logs.",
    ),
    key(
        "parity_under",
        || alert_form(form::share()),
        "Raises an urgent alert if the parity rate in the window is under this. The default is `95%`.",
    )
    .minimum(),
    key(
        "crashes_over",
        || alert_form(form::number()),
        "Raises an urgent alert if the candidate's crash rate in the window is more than this many times \
         the baseline. The default is 2.",
    )
    .maximum(),
    key(
        "cost_rise_over",
        || alert_form(form::share()),
        "Raises an alert for review if a label's mean cost, for the serving side or for the candidate, has \
         risen by more than this since the previous window. The default is `20%`.",
    )
    .maximum(),
    key(
        "new_error_class",
        form::flag,
        "Raises an alert for review if the candidate shows, in the window, a class of error that neither \
         side had before the candidate first served. The default is `on`.",
    ),
];

/// An alert that is switched off is `None`.
#[derive(Debug, Clone)]
pub struct MonitorSettings {
    pub window: Duration,
    pub confidence: f64,
    pub parity_under: Option<f64>,
    /// As a multiple of the baseline.
    pub crashes_over: Option<f64>,
    /// `None` takes legacy's crash rate in the logs.
    pub crash_baseline: Option<f64>,
    pub cost_rise_over: Option<f64>,
    pub new_error_class: bool,
}

impl Default for MonitorSettings {
    fn default() -> Self {
        Self {
            window: Duration::from_secs(7 * 24 * 3600),
            confidence: 0.95,
            parity_under: Some(0.95),
            crashes_over: Some(2.0),
            crash_baseline: None,
            cost_rise_over: Some(0.2),
            new_error_class: true,
        }
    }
}

impl MonitorSettings {
    pub(crate) fn read(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        let fields = Fields::of(node, what, KEYS)?;
        let usual = Self::default();
        let alert = |key, read: fn(&Node, &str) -> Result<f64, Diagnostic>, usual| {
            let unless_off = |node: &Node, what: &str| match node.flag(what) {
                Ok(is_on) => Ok(if is_on { usual } else { None }),
                Err(_) => read(node, what).map(Some),
            };
            Ok::<_, Diagnostic>(fields.optional(key, unless_off)?.unwrap_or(usual))
        };
        let rise = |node: &Node, what: &str| match node.text(what)?.trim().ends_with('%') {
            true => values::amount(node, what),
            false => values::share(node, what),
        };
        Ok(Self {
            window: fields.optional("window", values::period)?.unwrap_or(usual.window),
            parity_under: alert("parity_under", values::share, usual.parity_under)?,
            crashes_over: alert("crashes_over", values::amount, usual.crashes_over)?,
            crash_baseline: fields.optional("crash_baseline", values::share)?,
            cost_rise_over: alert("cost_rise_over", rise, usual.cost_rise_over)?,
            new_error_class: fields.optional("new_error_class", Node::flag)?.unwrap_or(true),
            ..usual
        })
    }
}

fn alert_form(threshold: Form) -> Form {
    form::either([threshold, form::flag()])
}
