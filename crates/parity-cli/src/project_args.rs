//! The arguments that several commands share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use parity_config::project::Request;
use parity_report::Which;
use parity_runner::Options;

use crate::outputs::DEFAULT_FOLDER;

/// Says what the project is.
#[derive(Debug, Default, clap::Args)]
pub(crate) struct ProjectArgs {
    /// Scenario files or folders to use, instead of all that the config names.
    pub(crate) scenarios: Vec<PathBuf>,
    /// The config file [default: parity.yaml].
    #[arg(long, value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,
    /// The program that is being replaced, instead of the config's.
    #[arg(long, value_name = "CMD")]
    pub(crate) legacy: Option<String>,
    /// The program that replaces it, instead of the config's.
    #[arg(long, value_name = "CMD")]
    pub(crate) candidate: Option<String>,
}

/// Says which cases run, and how.
#[derive(Debug, Default, clap::Args)]
pub(crate) struct CaseArgs {
    /// Run only the cases whose id or name matches. May be repeated.
    #[arg(long = "case", value_name = "GLOB", allow_hyphen_values = true)]
    cases: Vec<String>,
    /// Run only this layer. May be repeated.
    #[arg(long = "layer", value_name = "NAME")]
    pub(crate) layers: Vec<String>,
    /// How many cases run at once [default: the number of processors].
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Let the programs write anywhere and reach anything.
    #[arg(long)]
    allow_side_effects: bool,
}

impl ProjectArgs {
    pub(crate) fn request(&self) -> Request {
        Request {
            config: self.config.clone(),
            commands: [self.legacy.clone(), self.candidate.clone()],
            scenarios: self.scenarios.clone(),
            ..Request::default()
        }
    }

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

impl CaseArgs {
    pub(crate) fn request(&self, project: &ProjectArgs) -> Request {
        Request { cases: self.cases.clone(), layers: self.layers.clone(), ..project.request() }
    }

    pub(crate) fn options(&self, project: &ProjectArgs) -> Options {
        let mut invocation = project.invocation();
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

/// Where reports go: `--out`, or else beside the config.
pub(crate) fn out_folder(out: Option<&Path>, config: Option<&Path>) -> PathBuf {
    out.map_or_else(
        || config.and_then(Path::parent).unwrap_or(Path::new("")).join(DEFAULT_FOLDER),
        Path::to_owned,
    )
}

/// Parses `--from`.
pub(crate) fn side() -> impl TypedValueParser<Value = Which> {
    PossibleValuesParser::new(Which::BOTH.map(Which::key))
        .map(|name| if name == Which::Legacy.key() { Which::Legacy } else { Which::Candidate })
}

/// Parses text that is stored for people to read.
pub(crate) fn filled(text: &str) -> Result<String, &'static str> {
    Some(text.trim().replace("\r\n", "\n")).filter(|text| !text.is_empty()).ok_or("it is empty")
}
