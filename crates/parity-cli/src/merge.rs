//! `parity merge`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use parity_files::Diagnostic;
use parity_report::{Report, Shard};

use crate::exit::Exit;
use crate::failure::Failure;
use crate::outputs::{self, Outputs, REPORT};
use crate::project_args::out_folder;
use crate::terminal::Terminal;
use crate::{earlier, run};

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity run --shard 1/2 --out one; parity run --shard 2/2 --out two
  parity merge one/report.json two/report.json";

#[derive(Debug, clap::Args)]
pub(crate) struct MergeArgs {
    /// Each shard's report.json, or the folder that holds it.
    #[arg(required = true, value_name = "REPORTS")]
    reports: Vec<PathBuf>,
    /// Where the merged report goes [default: .parity].
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Label each difference as new, changed, fixed or known against this report.
    #[arg(long, value_name = "REPORT")]
    base: Option<PathBuf>,
    /// Do not build the book.
    #[arg(long)]
    no_book: bool,
}

pub(crate) fn merge(arguments: &MergeArgs) -> Result<Exit, Failure> {
    let folder = out_folder(arguments.out.as_deref(), None);
    let read = || {
        let shards = arguments.reports.iter().map(|path| shard(path)).collect::<Result<Vec<_>, _>>()?;
        Ok::<_, Diagnostic>((shards, arguments.base.as_deref().map(earlier::base).transpose()?))
    };
    let (shards, base) = read().inspect_err(|_| outputs::withdraw_pass(&folder))?;
    let outputs = Outputs::prepare(folder, !arguments.no_book)?;
    let mut report = parity_gate::merge(shards);
    if let Some(base) = &base {
        // A case that a partial report lacks need not have been deleted.
        let unreported = (!report.partial).then(HashSet::new);
        parity_gate::base::label(&mut report, base, unreported);
    }
    run::deliver(&report, &outputs, Terminal::new())?;
    Ok(Exit::of(&report))
}

fn shard(path: &Path) -> Result<(String, Shard, Report), Diagnostic> {
    let file = if path.is_dir() { path.join(REPORT) } else { path.to_owned() };
    let mut report = Report::read(&file)?;
    let refuse = |message: &str, help: &str| Diagnostic::new(message).in_file(&file).help(help);
    if report.format > parity_report::FORMAT {
        return Err(refuse(
            "this report is in a later format, and merging would lose part of it",
            "merge with the parity that wrote it",
        ));
    }
    let shard = report
        .shard
        .take()
        .filter(|shard| (1..=shard.count).contains(&shard.index) && shard.count <= run::MAX_SHARDS);
    let shard = shard.ok_or_else(|| {
        refuse("this is not the report of a shard", "write it with `parity run --shard I/N`")
    })?;
    Ok((file.display().to_string(), shard, report))
}
