//! The runner's protocols: variables, log lines and command files.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::Error;

/// The runner drops the whole of a longer step summary.
pub const MAX_STEP_SUMMARY_BYTES: usize = 1 << 20;

/// The runner shows no more errors than this for one step.
pub const MAX_LOGGED_ERRORS: usize = 10;

/// A variable that is set and not empty.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// An input as the workflow gave it, less surrounding space. Hyphens stay in the variable's name.
pub fn input(name: &str) -> Option<String> {
    let value = std::env::var_os(format!("INPUT_{}", name.to_uppercase()))?;
    Some(value.to_string_lossy().trim().to_owned())
}

#[derive(Debug, Clone, Copy)]
pub enum Level {
    Notice,
    Warning,
    Error,
}

/// A failure on a line of one of the repository's files.
#[derive(Debug, Clone)]
pub struct Annotation {
    /// Relative to the repository's root.
    pub file: String,
    pub line: usize,
    pub title: String,
    pub message: String,
}

impl Annotation {
    /// The log line that shows it, whatever it holds.
    pub fn log_line(&self) -> String {
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let (file, title) = (property(&self.file), property(&self.title));
        format!("::error file={file},line={},title={title}::{}", self.line, data(self.short_message()))
    }

    /// The runner cuts it there too.
    pub(crate) fn short_message(&self) -> &str {
        &self.message[..self.message.floor_char_boundary(4096)]
    }
}

/// The log line that shows `message` as an annotation, whatever the message holds.
pub fn annotation(level: Level, message: &str) -> String {
    let command = match level {
        Level::Notice => "notice",
        Level::Warning => "warning",
        Level::Error => "error",
    };
    format!("::{command} title=parity::{}", data(message))
}

fn data(text: &str) -> String {
    text.lines().map(|line| inert(line).replace('%', "%25")).collect::<Vec<_>>().join("%0A")
}

/// A log line in which the runner finds no command.
pub fn plain_line(message: &str) -> String {
    format!("parity: {}", inert(message))
}

/// The runner takes `::` for a command at the start of a line, and `##[` anywhere in it.
fn inert(text: &str) -> String {
    text.replace(char::is_control, " ").replace("##[", "## [")
}

pub fn set_outputs(outputs: &[(&str, String)]) -> io::Result<()> {
    assign("GITHUB_OUTPUT", outputs)
}

/// For the job's later steps.
pub fn set_variables(variables: &[(&str, String)]) -> io::Result<()> {
    assign("GITHUB_ENV", variables)
}

fn assign(file: &str, values: &[(&str, String)]) -> io::Result<()> {
    let lines: io::Result<String> =
        values.iter().map(|(name, value)| Ok(format!("{name}={}\n", one_line(value)?))).collect();
    append(file, &lines?)
}

pub fn add_step_summary(markdown: &str) -> io::Result<()> {
    append("GITHUB_STEP_SUMMARY", markdown)
}

/// Puts `folder` first on the `PATH` of later steps. The runner does not translate it.
pub fn add_path(folder: &Path) -> io::Result<()> {
    append("GITHUB_PATH", &format!("{}\n", one_line(&folder.to_string_lossy())?))
}

/// The command file that the variable `name` points at.
pub fn command_file(name: &str) -> io::Result<PathBuf> {
    variable(name).map(PathBuf::from).ok_or_else(|| io::Error::other(format!("{name} is not set")))
}

fn one_line(value: &str) -> io::Result<&str> {
    if value.contains(['\n', '\r']) {
        return Err(io::Error::other(format!("{value:?} has more than one line")));
    }
    Ok(value)
}

fn append(name: &str, text: &str) -> io::Result<()> {
    OpenOptions::new().append(true).create(true).open(command_file(name)?)?.write_all(text.as_bytes())
}

pub(crate) fn required(name: &str) -> Result<String, Error> {
    variable(name).ok_or_else(|| {
        Error::Invalid(format!(
            "{name} is not set; `parity action` is for GitHub's runner, so use `parity run` elsewhere"
        ))
    })
}

pub(crate) fn read_payload() -> Result<serde_json::Value, Error> {
    let path = required("GITHUB_EVENT_PATH")?;
    std::fs::read(&path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)).map_err(|error| {
        Error::Invalid(format!("cannot read the event at GITHUB_EVENT_PATH ({path}): {error}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: &str = "100%0A\n::add-mask::a\r::error::b ##[error]c";

    #[test]
    fn an_annotation_is_one_command() {
        assert_eq!(
            annotation(Level::Warning, HOSTILE),
            "::warning title=parity::100%250A%0A::add-mask::a ::error::b ## [error]c"
        );
    }

    #[test]
    fn a_plain_line_is_no_command() {
        assert_eq!(plain_line(HOSTILE), "parity: 100%0A ::add-mask::a ::error::b ## [error]c");
    }
}
