//! `parity show`: finds a cause or a case in the last run's report.

use std::path::{Path, PathBuf};

use parity_files::{Diagnostic, nearest};
use parity_report::Report;

use crate::earlier;
use crate::failure::Failure;
use crate::outputs::out_folder;

#[derive(Debug, Default)]
pub struct ShowRequest {
    /// A cause's id, or a case's id or name.
    pub name: Option<String>,
    pub config: Option<PathBuf>,
    pub out: Option<PathBuf>,
}

pub struct Shown {
    pub report: Report,
    pub subject: ShowSubject,
    /// Absolute.
    pub project_root: PathBuf,
}

pub enum ShowSubject {
    Run,
    /// By its id.
    Cause(String),
    /// By its place among the report's cases.
    Case(usize),
    /// By its place among the finds of the report's searches.
    Find(usize),
}

pub fn show(request: &ShowRequest) -> Result<Shown, Failure> {
    let report = earlier::last_run(&out_folder(request.out.as_deref(), request.config.as_deref()))?;
    let subject = request.name.as_deref().map_or(Ok(ShowSubject::Run), |name| find(&report, name))?;
    let folder =
        Path::new(".").join(request.config.as_deref().and_then(Path::parent).unwrap_or(Path::new("")));
    let project_root = folder.canonicalize().map_err(|_| {
        Diagnostic::new(format!("there is no folder `{}`", folder.display())).help("correct `--config`")
    })?;
    Ok(Shown { report, subject, project_root })
}

fn find(report: &Report, name: &str) -> Result<ShowSubject, Diagnostic> {
    if report.groups.iter().any(|group| group.id == name) {
        return Ok(ShowSubject::Cause(name.to_owned()));
    }
    if let Some(index) = report.cases.iter().position(|case| case.id == name) {
        return Ok(ShowSubject::Case(index));
    }
    if let Some(index) = report.finds().position(|find| find.case.id == name || find.case.name == name) {
        return Ok(ShowSubject::Find(index));
    }
    let cases = report.cases.iter().enumerate();
    match cases.filter(|(_, case)| case.names().iter().any(|it| it == name)).collect::<Vec<_>>()[..] {
        [(index, _)] => Ok(ShowSubject::Case(index)),
        [] => {
            let known = report.groups.iter().map(|it| &*it.id).chain(report.cases.iter().map(|it| &*it.id));
            let help = nearest(name, known).map_or("`parity show` lists the causes".to_owned(), |near| {
                format!("did you mean `{near}`?")
            });
            Err(Diagnostic::new(format!("the last run has no cause or case `{name}`")).help(help))
        }
        ref several => Err(Diagnostic::new(format!("{} cases are named `{name}`", several.len()))
            .help(format!("give the id of one, such as `{}`", several[0].1.id))),
    }
}
