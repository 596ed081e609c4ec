//! `parity audit`: a run whose passing cases are then mutated.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use parity_config::SelfCheck;
use parity_config::project::Project;
use parity_report::AuditSettings;
use parity_runner::Cancel;

use crate::exit::Exit;
use crate::failure::Failure;
use crate::project_args::{CaseArgs, ProjectArgs};
use crate::run::{self, RunArgs};

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity audit
  parity audit --min-score 90%
  parity audit --case agent/plain-run --mutations 500 --seed 7";

#[derive(Debug, clap::Args)]
pub(crate) struct AuditArgs {
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    cases: CaseArgs,
    #[command(flatten)]
    terms: AuditSettingsArgs,
    /// Where the report goes [default: .parity beside the config].
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Do not build the book.
    #[arg(long)]
    no_book: bool,
}

/// Each replaces what the config's `audit` says.
#[derive(Debug, clap::Args)]
pub(crate) struct AuditSettingsArgs {
    /// Fail if the gate catches less than this share of the mutations, such as 90%.
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_score: Option<f64>,
    /// Chooses the mutations [default: 0].
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// The most mutations in one case [default: 40].
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=SelfCheck::MAX_MUTATIONS))]
    mutations: Option<usize>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    parity_config::parse_share(text).ok_or("write a number from 0 to 1, or a percentage such as `90%`")
}

pub(crate) fn audit(arguments: AuditArgs, cancel: &Cancel) -> Result<Exit, Failure> {
    let AuditArgs { project, cases, terms, out, no_book } = arguments;
    let arguments = RunArgs { project, cases, out, no_book, audit: Some(terms), ..RunArgs::default() };
    Ok(Exit::of(&run::run(&arguments, cancel)?.report))
}

/// Lays the command line over the config.
pub(crate) fn settle(project: &mut Project, arguments: &RunArgs) {
    let SelfCheck { reruns, audit } = &mut project.self_check;
    *reruns = arguments.reruns.unwrap_or(*reruns);
    // The config's minimum is for the whole suite, and a few of its cases may well score less.
    audit.iter_mut().filter(|_| project.selection.filtered).for_each(|terms| terms.min_score = None);
    if let Some(asked) = &arguments.audit {
        let usual = audit.unwrap_or_default();
        *audit = Some(AuditSettings {
            seed: asked.seed.unwrap_or(usual.seed),
            mutations: asked.mutations.unwrap_or(usual.mutations),
            min_score: asked.min_score.or(usual.min_score),
        });
    }
}
