//! Links to the repository: to a file's line, a commit, a workflow run.

use parity_report::{Report, SourceLine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// A repository's page on the web. Without one, nothing is a link.
#[derive(Clone, Copy, Default)]
pub(crate) struct Repository<'a>(Option<&'a str>);

impl<'a> Repository<'a> {
    /// A saved report may name anything.
    pub(crate) fn at(url: Option<&'a str>) -> Self {
        Self(url.filter(|url| url.starts_with("https://") || url.starts_with("http://")))
    }

    pub(crate) fn link(self, kind: &str, name: impl ToString) -> Option<String> {
        Some(format!("{}/{kind}/{}", self.0?, utf8_percent_encode(&name.to_string(), IN_A_PATH)))
    }

    /// `file` is relative to the project root.
    pub(crate) fn file(self, report: &Report, file: &str, line: Option<usize>) -> Option<String> {
        let commit =
            report.commit.as_ref().filter(|commit| commit.chars().all(|it| it.is_ascii_hexdigit()))?;
        let link = self.link("blob", format!("{commit}/{}", report.path_in_repository(file)?))?;
        Some(link + &line.map(|line| format!("#L{line}")).unwrap_or_default())
    }

    pub(crate) fn line(self, report: &Report, source: &SourceLine) -> minijinja::Value {
        let link = self.file(report, &source.file, Some(source.line));
        minijinja::Value::from_safe_string(crate::widgets::linked(&source.to_string(), link.as_deref()))
    }
}
