//! The part of a request that several commands share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parity_config::project::Request;
use parity_runner::Options;

/// Says what the project is. Each field that is given replaces what the config says.
#[derive(Debug, Clone, Default)]
pub struct ProjectSelection {
    pub scenarios: Vec<PathBuf>,
    pub config: Option<PathBuf>,
    pub legacy: Option<String>,
    pub candidate: Option<String>,
}

/// Says which cases run, and how.
#[derive(Debug, Clone, Default)]
pub struct CaseSelection {
    pub project: ProjectSelection,
    /// Globs over the ids and names of cases.
    pub cases: Vec<String>,
    pub layers: Vec<String>,
    /// `None` means the number of processors.
    pub jobs: Option<NonZeroUsize>,
    pub allow_side_effects: bool,
}

impl ProjectSelection {
    pub(crate) fn request(&self) -> Request {
        Request {
            config: self.config.clone(),
            commands: [self.legacy.clone(), self.candidate.clone()],
            scenarios: self.scenarios.clone(),
            ..Request::default()
        }
    }

    /// The words of the `parity run` that selects this project.
    fn invocation(&self) -> Vec<String> {
        let text = |path: &PathBuf| path.to_string_lossy().into_owned();
        let config = self.config.as_ref().map(text).filter(|config| config != "parity.yaml");
        let flags = [
            ("--config", config),
            ("--legacy", self.legacy.clone()),
            ("--candidate", self.candidate.clone()),
        ];
        let flags = flags.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten();
        ["parity", "run"]
            .map(str::to_owned)
            .into_iter()
            .chain(flags)
            .chain(self.scenarios.iter().map(text))
            .collect()
    }
}

impl CaseSelection {
    pub(crate) fn config(&self) -> Option<&Path> {
        self.project.config.as_deref()
    }

    pub(crate) fn request(&self) -> Request {
        Request { cases: self.cases.clone(), layers: self.layers.clone(), ..self.project.request() }
    }

    pub(crate) fn options(&self) -> Options {
        let mut invocation = self.project.invocation();
        invocation.extend(self.allow_side_effects.then(|| "--allow-side-effects".to_owned()));
        Options {
            jobs: self
                .jobs
                .or_else(|| std::thread::available_parallelism().ok())
                .map_or(1, NonZeroUsize::get),
            allows_side_effects: self.allow_side_effects,
            invocation,
            today: parity_config::ownership::day_of(SystemTime::now()),
            ..Options::default()
        }
    }
}
