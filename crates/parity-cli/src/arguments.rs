//! The arguments that several commands share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use parity_app::{CaseSelection, ProjectSelection};
use parity_diff::Format;
use parity_production::release::ReleaseRequest;
use parity_report::{Which, shell_word};

use crate::terminal::{Detail, ViewSettings};

/// Says what the project is.
#[derive(Debug, clap::Args)]
pub(crate) struct ProjectArgs {
    /// Scenario files or folders to use, instead of all those that the config names.
    scenarios: Vec<PathBuf>,
    /// The config file [default: parity.yaml].
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The command of the program that is being replaced. It overrides the config's `legacy`, with all its
    /// settings.
    #[arg(long, value_name = "CMD")]
    legacy: Option<String>,
    /// The command of the program that replaces it. It overrides the config's `candidate`, with all its settings.
    #[arg(long, value_name = "CMD")]
    candidate: Option<String>,
}

/// Says which cases run, and how.
#[derive(Debug, clap::Args)]
pub(crate) struct CaseArgs {
    /// Run only the cases whose id or name matches. May be repeated.
    #[arg(long = "case", value_name = "GLOB", allow_hyphen_values = true)]
    cases: Vec<String>,
    /// Run only this layer. May be repeated.
    #[arg(long = "layer", value_name = "NAME")]
    layers: Vec<String>,
    /// How many cases run at once [default: the number of processors].
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Turn confinement off, so that the programs can write anywhere and connect to anything.
    #[arg(long)]
    allow_side_effects: bool,
}

/// Says how much of a run is printed.
#[derive(Debug, clap::Args)]
#[group(multiple = false)]
pub(crate) struct OutputArgs {
    /// Print every case, difference and rule.
    #[arg(long, short)]
    verbose: bool,
    /// Print only the first cause and the verdict.
    #[arg(long, short)]
    quiet: bool,
    /// Print a summary as JSON: the verdict, and each cause with its smallest case.
    #[arg(long)]
    json: bool,
}

impl OutputArgs {
    /// `config` and `out` are what the command was given.
    pub(crate) fn settings(&self, config: Option<&Path>, out: Option<&Path>) -> ViewSettings {
        let detail = match self {
            Self { verbose: true, .. } => Detail::Verbose,
            Self { quiet: true, .. } => Detail::Quiet,
            Self { json: true, .. } => Detail::Json,
            _ => Detail::Normal,
        };
        ViewSettings { detail, report_flags: report_flags(config, out) }
    }
}

/// The flags with which a later command finds the same project and report, each after a blank.
pub(crate) fn report_flags(config: Option<&Path>, out: Option<&Path>) -> String {
    let given = [("config", config), ("out", out)].into_iter().filter_map(|(flag, path)| Some((flag, path?)));
    given
        .map(|(flag, path)| format!(" --{flag} {}", shell_word(path.as_os_str().as_encoded_bytes())))
        .collect()
}

impl ProjectArgs {
    pub(crate) fn config(&self) -> Option<&Path> {
        self.config.as_deref()
    }
}

impl From<ProjectArgs> for ProjectSelection {
    fn from(ProjectArgs { scenarios, config, legacy, candidate }: ProjectArgs) -> Self {
        Self { scenarios, config, legacy, candidate }
    }
}

impl CaseArgs {
    pub(crate) fn within(self, project: ProjectArgs) -> CaseSelection {
        let Self { cases, layers, jobs, allow_side_effects } = self;
        CaseSelection { project: project.into(), cases, layers, jobs, allow_side_effects }
    }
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

/// Parses `--as`.
pub(crate) fn format_parser() -> impl TypedValueParser<Value = Format> {
    FormatParser
}

/// Takes a name, which help and completions list, or a map of settings in YAML.
#[derive(Clone)]
struct FormatParser;

impl TypedValueParser for FormatParser {
    type Value = Format;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<Format, clap::Error> {
        if !value.as_encoded_bytes().starts_with(b"{") {
            let names = Format::NAMES.iter().map(|(name, _)| *name);
            PossibleValuesParser::new(names).parse_ref(command, argument, value)?;
        }
        let parse =
            |text: &str| parity_config::scenario::parse_format(text).map_err(|error| error.to_string());
        parse.parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Format::NAMES.iter().map(|(name, _)| PossibleValue::new(*name))))
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct ReleaseArgs {
    /// The config file [default: parity.yaml].
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The build that you release, as a file, a folder or a SHA-256. May be repeated [default: the config's
    /// artifact].
    #[arg(long = "artifact", value_name = "[PLATFORM=]PATH")]
    artifacts: Vec<String>,
}

impl From<ReleaseArgs> for ReleaseRequest {
    fn from(ReleaseArgs { config, artifacts }: ReleaseArgs) -> Self {
        Self { config, artifacts }
    }
}
