//! `parity audit`.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use parity_app::AuditOverrides;
use parity_app::audit::{self, AuditRequest};
use parity_app::{CommandStatus, Failure};
use parity_config::SelfCheck;

use crate::arguments::{CaseArgs, OutputArgs, ProjectArgs};
use crate::console::Console;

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
    settings: AuditSettingsArgs,
    /// The folder for the report [default: .parity beside the config].
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Do not build the HTML report.
    #[arg(long)]
    no_book: bool,
    #[command(flatten)]
    output: OutputArgs,
}

/// Each replaces what the config's `audit` says.
#[derive(Debug, clap::Args)]
pub(crate) struct AuditSettingsArgs {
    /// Fail if the gate catches less than this share of the mutations, such as 90%.
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_score: Option<f64>,
    /// The random seed that chooses the mutations [default: 0].
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// The most mutations to try in one case, up to 10,000 [default: 40].
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=SelfCheck::MAX_MUTATIONS))]
    mutations: Option<usize>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    parity_config::parse_share(text).ok_or("write a number from 0 to 1, or a percentage such as `90%`")
}

pub(crate) fn audit(arguments: AuditArgs, console: &Console) -> Result<CommandStatus, Failure> {
    let AuditArgs {
        project,
        cases,
        settings: AuditSettingsArgs { min_score, seed, mutations },
        out,
        no_book,
        output,
    } = arguments;
    console.use_settings(output.settings(project.config(), out.as_deref()));
    let overrides = AuditOverrides { min_score, seed, mutations };
    let request = AuditRequest { selection: cases.within(project), overrides, out, no_book };
    Ok(CommandStatus::of(&audit::audit(request, console)?.report))
}
