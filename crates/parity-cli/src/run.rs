//! `parity run`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use parity_model::Diagnostic;
use parity_model::project::{self, Request};
use parity_model::report::Report;
use parity_runner::{Cancel, Options};

use crate::checkout::Checkout;
use crate::exit::Exit;
use crate::failure::Failure;
use crate::outputs::{self, Outputs};
use crate::terminal::Terminal;

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity run
  parity run --layer parity --case 'tier1/*'
  parity run --legacy env --candidate busybox cases.yaml";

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

#[derive(Debug, Default, clap::Args)]
pub(crate) struct RunArgs {
    #[command(flatten)]
    pub(crate) project: ProjectArgs,
    /// Where the report goes [default: .parity beside the config].
    #[arg(long, value_name = "FOLDER")]
    pub(crate) out: Option<PathBuf>,
    /// Run only the cases whose id or name matches. May be repeated.
    #[arg(long = "case", value_name = "GLOB", allow_hyphen_values = true)]
    pub(crate) cases: Vec<String>,
    /// Run only this layer. May be repeated.
    #[arg(long = "layer", value_name = "NAME")]
    pub(crate) layers: Vec<String>,
    /// How many cases run at once [default: the number of processors].
    #[arg(long, short, value_name = "N")]
    pub(crate) jobs: Option<NonZeroUsize>,
    /// Go on after a step or a layer that did not pass.
    #[arg(long)]
    pub(crate) keep_going: bool,
    /// Do not build the book.
    #[arg(long)]
    pub(crate) no_book: bool,
}

pub(crate) struct Finished {
    pub(crate) report: Report,
    /// The folder that holds `report.json`.
    pub(crate) out: PathBuf,
}

pub(crate) fn run(arguments: &RunArgs, cancel: &Cancel) -> Result<Finished, Failure> {
    let (started_at, started) = (SystemTime::now(), Instant::now());
    let request = Request {
        cases: arguments.cases.clone(),
        layers: arguments.layers.clone(),
        ..arguments.project.request()
    };
    let beside_config = request.config.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    let folder = arguments.out.clone().unwrap_or_else(|| beside_config.join(outputs::DEFAULT_FOLDER));
    let project = project::load(&request).inspect_err(|_| outputs::withdraw_pass(&folder))?;
    let outputs = Outputs::prepare(std::path::absolute(&folder).unwrap_or(folder), !arguments.no_book)?;
    let checkout = Checkout::at(&project.root);
    let options = Options {
        jobs: arguments
            .jobs
            .or_else(|| std::thread::available_parallelism().ok())
            .map_or(1, NonZeroUsize::get),
        keep_going: arguments.keep_going,
        invocation: arguments.project.invocation(),
    };
    let mut terminal = Terminal::new();
    let report = parity_runner::run(&project, &options, cancel, &mut |event| terminal.show(event)).map_err(
        |error| Failure {
            exit: Exit::Unproven,
            diagnostics: vec![
                Diagnostic::new(format!("this system cannot supervise processes: {error}"))
                    .help("run parity on Linux"),
            ],
        },
    )?;
    let report = Report {
        commit: checkout.commit,
        dirty: checkout.dirty,
        parity_version: env!("CARGO_PKG_VERSION").to_owned(),
        started_at: humantime::format_rfc3339_seconds(started_at).to_string(),
        duration_ms: started.elapsed().as_millis().try_into().unwrap_or(u64::MAX),
        ..report
    };
    let written = outputs.write(&report);
    terminal.conclude(&report, &if written.is_ok() { outputs.highlights() } else { Vec::new() });
    // A pass that left no report behind is not one that anybody can rely on.
    let exit = Some(Exit::of(&report)).filter(|exit| *exit != Exit::Pass).unwrap_or(Exit::Unproven);
    written.map_err(|diagnostic| Failure { exit, diagnostics: vec![diagnostic] })?;
    Ok(Finished { report, out: outputs.folder })
}

impl ProjectArgs {
    pub(crate) fn request(&self) -> Request {
        Request {
            config: self.config.clone(),
            legacy: self.legacy.clone(),
            candidate: self.candidate.clone(),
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
