//! Picks the figures that a step reports out of what it prints.

use parity_report::Figure;

/// Each name that the step declares, and the last value that it printed for it.
pub(super) struct Printed<'a>(Vec<(&'a str, Option<String>)>);

impl<'a> Printed<'a> {
    pub(super) fn new(names: &'a [String]) -> Self {
        Self(names.iter().map(|name| (name.as_str(), None)).collect())
    }

    pub(super) fn take(&mut self, line: &str) {
        for (name, last) in &mut self.0 {
            let rest = line.trim_start().strip_prefix(*name).map(str::trim_start);
            if let Some(value) = rest.and_then(|rest| rest.strip_prefix(['=', ':'])) {
                *last = Some(value.trim().to_owned());
            }
        }
    }

    pub(super) fn figures(&self) -> impl Iterator<Item = Result<Figure, String>> {
        self.0.iter().map(|(name, text)| {
            let text = text.as_ref().ok_or_else(|| format!("it printed no line such as `{name}=0.9`"))?;
            Figure::parse(name, text).ok_or_else(|| {
                format!(
                    "it gave `{name}` as `{text:.100}`; print a number, `83%` or `83/100`, and a rate from 0 to 1"
                )
            })
        })
    }
}
