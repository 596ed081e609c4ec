//! `parity book`.

use std::path::{Path, PathBuf};

use parity_files::Diagnostic;
use parity_render::site::{Entry, Listed, Site};
use parity_render::{Error, words};
use parity_report::Report;

use crate::earlier;
use crate::failure::Failure;
use crate::outputs::{BOOK, DEFAULT_FOLDER};

#[derive(Debug, Default)]
pub struct BookRequest {
    pub reports: Vec<PathBuf>,
    pub out: Option<PathBuf>,
}

/// Returns the book's first page.
pub fn book(request: &BookRequest) -> Result<PathBuf, Failure> {
    let folder = request.out.clone().unwrap_or_else(|| Path::new(DEFAULT_FOLDER).join(BOOK));
    let refuse = |cause: String| Diagnostic::new(cause).help("choose another folder with `--out`");
    let is_inside = |path: &PathBuf| {
        path.canonicalize().is_ok_and(|path| folder.canonicalize().is_ok_and(|it| path.starts_with(it)))
    };
    if !parity_render::is_replaceable_by_book(&folder) || request.reports.iter().any(is_inside) {
        return Err(refuse(format!(
            "the HTML report would replace `{}`, which holds other files",
            folder.display()
        ))
        .into());
    }
    let mut reports =
        request.reports.iter().map(|path| earlier::saved(path)).collect::<Result<Vec<_>, _>>()?;
    reports.sort_by(|one, other| one.started_at.cmp(&other.started_at));
    let written = match &reports[..] {
        [only] => parity_render::write_book(only, &folder),
        several => write_site(several, &folder),
    };
    written.map_err(|error| {
        Failure::unproven(refuse(format!("cannot write `{}`: {error}", folder.display())))
    })?;
    Ok(folder.join("index.html"))
}

/// `reports` are in the order in which they were made. A partial one says nothing about the trend.
fn write_site(reports: &[Report], folder: &Path) -> Result<(), Error> {
    let site = Site { title: "Parity reports", url: None, repository: None };
    let newest_whole = reports.iter().rposition(|report| !report.partial);
    let (mut files, mut listed, mut past) = (Vec::new(), Vec::new(), Vec::new());
    for (index, report) in reports.iter().enumerate() {
        let commit = words::short_commit(report.commit.as_deref().unwrap_or_default());
        let mut entry = Entry { title: format!("{} {commit}", report.started_at), ..Entry::of(report) };
        entry.remember(past.iter().cloned());
        past.extend((!report.partial).then(|| entry.latest.clone()));
        let mut own =
            Listed { folder: format!("run/{}", index + 1), entry, is_headline: Some(index) == newest_whole };
        files.extend(site.report_files(report, &mut own)?);
        listed.push(own);
    }
    files.extend(site.root_files(&listed)?);
    parity_render::replace_book(folder, &files)
}
