//! What a project needs to be built, checked and started.

use super::folder::ProjectFolder;

#[derive(Clone, Default)]
pub(super) struct Recipe {
    /// A library has none.
    pub(super) program: Option<DetectedProgram>,
    pub(super) checks: Vec<StarterStep>,
    pub(super) tests: Option<StarterStep>,
    pub(super) setup: Option<Setup>,
    /// What was guessed, and what is left to do.
    pub(super) notes: Vec<String>,
}

#[derive(Clone, Default)]
pub(super) struct DetectedProgram {
    pub(super) command: String,
    pub(super) env: Vec<(&'static str, String)>,
    pub(super) build: Vec<String>,
    /// The file or folder in which it starts, from the project root.
    pub(super) source: String,
    /// Those that hold its code, from the project root and the widest first. A native program has none.
    pub(super) folders: Vec<String>,
}

#[derive(Clone)]
pub(super) struct StarterStep {
    pub(super) name: &'static str,
    pub(super) lines: Vec<String>,
    /// From the project root.
    pub(super) report: Option<String>,
}

/// The workflow's step that installs the version of a toolchain which the project names.
#[derive(Clone)]
pub(super) struct Setup {
    pub(super) action: &'static str,
    /// One whose name ends in `-file` is a path from the project root.
    pub(super) inputs: Vec<(&'static str, String)>,
}

impl StarterStep {
    pub(super) fn new(name: &'static str, lines: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { name, lines: lines.into_iter().map(Into::into).collect(), report: None }
    }

    /// Runs `before`, and then `command` with the report's path after it.
    pub(super) fn reporting(
        name: &'static str,
        folder: &ProjectFolder,
        (before, command): (&[String], &str),
        report: &'static str,
    ) -> Self {
        let last =
            [format!("mkdir -p {}", folder.reach(".parity")), format!("{command}{}", folder.reach(report))];
        Self { name, lines: [before, &last].concat(), report: Some(report.to_owned()) }
    }
}
