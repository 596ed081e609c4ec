//! `parity merge`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use parity_files::Diagnostic;
use parity_report::{Report, Shard};

use crate::earlier;
use crate::failure::Failure;
use crate::frontend::Frontend;
use crate::outputs::{self, Outputs, REPORT, out_folder};

pub const MAX_SHARDS: usize = 1000;

#[derive(Debug, Default)]
pub struct MergeRequest {
    pub reports: Vec<PathBuf>,
    pub out: Option<PathBuf>,
    pub base: Option<PathBuf>,
    pub no_book: bool,
}

pub fn merge(request: &MergeRequest, frontend: &dyn Frontend) -> Result<Report, Failure> {
    let folder = out_folder(request.out.as_deref(), None);
    let read = || {
        let shards = request.reports.iter().map(|path| shard(path)).collect::<Result<Vec<_>, _>>()?;
        Ok::<_, Diagnostic>((shards, request.base.as_deref().map(earlier::base).transpose()?))
    };
    let (shards, base) = read().inspect_err(|_| outputs::withdraw_pass(&folder))?;
    let outputs = Outputs::prepare(folder, !request.no_book)?;
    let mut report = parity_gate::merge(shards);
    if let Some(base) = &base {
        // A case that a partial report lacks need not have been deleted.
        let unreported = (!report.partial).then(HashSet::new);
        parity_gate::base::label(&mut report, base, unreported);
    }
    outputs.deliver(&report, frontend)?;
    Ok(report)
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
        .filter(|shard| (1..=shard.count).contains(&shard.index) && shard.count <= MAX_SHARDS);
    let shard = shard.ok_or_else(|| {
        refuse("this is not the report of a shard", "write it with `parity run --shard I/N`")
    })?;
    Ok((file.display().to_string(), shard, report))
}
