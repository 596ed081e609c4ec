//! What every part of one run shares.

use std::ffi::OsStr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use parity_config::project::{Layer, Project};
use parity_diff::Converter;
use parity_gate::conditions::Surroundings;
use parity_gate::toolchain::Place;
use parity_gate::weakening::BaseSettings;
use parity_report::{CaseReport, Exploration};

use crate::docker::Docker;
use crate::environment::{Changes, Environment, is_program};
use crate::process::Supervisor;
use crate::secrets::Scrubber;
use crate::steady::SteadyCauses;
use crate::tool::Tool;
use crate::{Cancel, CommandConverter, Options, program_names};

pub struct Context<'a> {
    pub project: &'a Project,
    pub(crate) options: &'a Options,
    pub(crate) cancel: &'a Cancel,
    pub environment: Environment,
    pub scrubber: Scrubber,
    pub(crate) program_names: Vec<parity_diff::rule::Rewrite>,
    pub(crate) converter: Arc<dyn Converter>,
    pub(crate) base_settings: Option<BaseSettings<'a>>,
    /// Present when legacy runs against itself.
    pub(crate) samples: Option<&'a crate::noise::Samples>,
    /// Present when legacy runs for its coverage, and is compared with nothing.
    pub(crate) instrumentation: Option<&'a crate::coverage::Instrumentation<'a>>,
    pub(crate) steady_causes: SteadyCauses,
    /// How many cases have not passed so far.
    failures: AtomicUsize,
    docker: OnceLock<Result<Docker, String>>,
}

impl<'a> Context<'a> {
    pub fn new(project: &'a Project, options: &'a Options, cancel: &'a Cancel) -> Self {
        let environment = Environment::of_this_process();
        Self {
            project,
            options,
            cancel,
            scrubber: Scrubber::new(project, &environment),
            converter: Arc::new(CommandConverter::new(
                environment.clone(),
                project.root.clone(),
                cancel.clone(),
            )),
            environment,
            program_names: program_names::rewrites(project, &[]),
            base_settings: BaseSettings::of(project),
            samples: None,
            instrumentation: None,
            steady_causes: SteadyCauses::default(),
            failures: AtomicUsize::new(0),
            docker: OnceLock::new(),
        }
    }

    pub(crate) fn count_if_failed(&self, case: &CaseReport) {
        self.failures.fetch_add(case.status.blocks().into(), Ordering::Relaxed);
    }

    /// Whether `--fail-fast` lets nothing more start.
    pub(crate) fn has_failed_enough(&self) -> bool {
        self.options.fail_fast.is_some_and(|limit| self.failures.load(Ordering::Relaxed) >= limit.get())
    }

    pub(crate) fn supervisor(&self) -> Supervisor {
        Supervisor::new(self.environment.withheld())
    }

    pub(crate) fn docker(&self) -> Result<&Docker, String> {
        self.docker.get_or_init(|| Docker::connect(&self.environment)).as_ref().map_err(String::clone)
    }

    pub(crate) fn place<'i>(&self, image: Option<&'i str>) -> Place<'i> {
        image.map_or(if self.options.is_in_action { Place::Action } else { Place::Machine }, Place::Image)
    }

    pub(crate) fn git(&self) -> Result<Tool, String> {
        Tool::find(&self.environment, "git").ok_or_else(|| "this needs `git` on PATH; install it".to_owned())
    }

    /// The command that runs `layer` again, or one case of it.
    pub(crate) fn reproduce(&self, layer: &Layer, case: Option<&str>) -> String {
        let layer = (self.project.layers.len() > 1).then_some(["--layer", &layer.name]);
        let filters = layer.into_iter().chain(case.map(|id| ["--case", id])).flatten();
        quoted(self.options.invocation.iter().map(String::as_str).chain(filters))
    }

    /// The command that tries the same inputs again.
    pub(crate) fn repeat_search(&self, search: &Exploration) -> String {
        let [seed, tries] = [search.seed.into(), search.tries.max(1)].map(|number| number.to_string());
        let project = self.options.invocation.iter().skip(2).map(String::as_str);
        let project = project.filter(|word| *word != "--live");
        quoted(["parity", "explore"].into_iter().chain(project).chain(["--seed", &seed, "--tries", &tries]))
    }

    /// The command that runs one case of the file of finds. Of the scenarios that this run names, it has none.
    pub(crate) fn run_found(&self, id: &str) -> String {
        let pairs = self.options.invocation.get(2..).unwrap_or_default().chunks_exact(2);
        let flags =
            pairs.take_while(|pair| ["--config", "--legacy", "--candidate"].contains(&&*pair[0])).flatten();
        let file = self.options.found_file.to_string_lossy();
        let live = self.project.frozen.store.folder.is_dir().then_some("--live");
        quoted(
            ["parity", "run"]
                .into_iter()
                .chain(flags.map(String::as_str))
                .chain(live)
                .chain([&file, "--case", id]),
        )
    }

    /// The command that does `verb` to one case.
    pub(crate) fn command(&self, verb: &str, more: &[&str], case: &str) -> String {
        let project =
            self.options.invocation.iter().skip(2).map(String::as_str).filter(|word| *word != "--live");
        quoted(
            ["parity", verb].into_iter().chain(project).chain(more.iter().copied()).chain(["--case", case]),
        )
    }
}

fn quoted<'a>(words: impl Iterator<Item = &'a str>) -> String {
    shlex::Quoter::new().allow_nul(true).join(words).unwrap_or_default()
}

impl Surroundings for Context<'_> {
    fn variable(&self, name: &str) -> Option<String> {
        self.environment
            .get(name)
            .filter(|value| !value.is_empty())
            .map(|value| value.to_string_lossy().into_owned())
    }

    fn has_program(&self, name: &str) -> bool {
        let found = self.environment.find_program(OsStr::new(name), &Changes::new(), &self.project.root);
        found.is_some_and(|file| is_program(&file))
    }
}
