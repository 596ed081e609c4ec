//! What `parity diff` and `parity assert` print. Its JSON only ever gains fields.

use std::io::Write;

use parity_report::{Difference, Problem, RuleReport, Trace, Verdict};
use serde::Serialize;

use crate::exit::Exit;
use crate::terminal::{self, Fenced};

#[derive(Debug, Default, Serialize)]
pub(crate) struct Findings {
    pub(crate) verdict: Verdict,
    /// Why nothing was compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) error: Option<String>,
    pub(crate) differences: Vec<Difference>,
    pub(crate) differences_omitted: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) hint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) trace: Option<Trace>,
    pub(crate) rules: Vec<RuleReport>,
    /// What fails it besides the differences.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) problems: Vec<Problem>,
}

impl Findings {
    pub(crate) fn unproven(error: String) -> Self {
        Self { verdict: Verdict::Unproven, error: Some(error), ..Self::default() }
    }

    /// A reader that has gone away does not change the exit code.
    pub(crate) fn print(&self, as_json: bool) -> Exit {
        if as_json {
            // A fence would spoil the JSON, so the one command that acts in mid-line is spelled another way.
            let json = serde_json::to_string_pretty(self).unwrap_or_default().replace("##[", "##\\u005b");
            let _ = writeln!(std::io::stdout(), "{json}");
        } else {
            let _ = write!(Fenced::new(anstream::stdout()), "{}", terminal::findings(self));
        }
        if let Some(error) = &self.error {
            let _ =
                writeln!(Fenced::new(anstream::stderr()), "error: {}", parity_render::visible::line(error));
        }
        self.verdict.into()
    }
}
