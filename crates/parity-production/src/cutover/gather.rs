//! Reads a folder of evidence. A file that may be evidence and cannot be read is never passed over.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parity_config::project::Project;
use parity_files::Diagnostic;
use parity_report::cutover::{Blocker, Build, Piece};
use parity_report::{Report, count};

use super::evidence::Evidence;
use super::samples::Counter;
use crate::locations::allowed_signers;
use crate::monitor::Tally;
use crate::receipt::{RECEIPT_ENDING, read_receipt};
use crate::samples::find;
use crate::samples::log::{self, Line};

/// What parity writes beside its reports and decisions.
const VIEWS: [&str; 7] =
    ["junit.xml", "summary.md", "monitor.json", "monitor.prom", "cutover.json", "cutover.md", ".gitignore"];

enum InputKind {
    Receipt,
    Report,
    Log,
    Other,
}

/// The `artifacts` may lie among the evidence, and are no part of it.
pub(super) fn gather(
    project: &Project,
    places: &[PathBuf],
    (builds, artifacts): (&[Build], &[PathBuf]),
    now: SystemTime,
    is_book: fn(&Path) -> bool,
) -> Evidence {
    let (mut faults, mut pieces, mut reports, mut receipts) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut tally = Tally::new(project.production.monitor.clone(), now, None);
    tally.set_release(Build::distinct(builds));
    let mut samples = Counter::new(project, builds);
    let mut files = Vec::new();
    for place in places {
        // An artifact that holds the evidence must not hide it.
        let inner: Vec<_> = artifacts
            .iter()
            .filter(|it| place.canonicalize().is_ok_and(|place| !place.starts_with(it)))
            .collect();
        let is_released = |file: &PathBuf| {
            file.canonicalize().is_ok_and(|file| inner.iter().any(|it| file.starts_with(it)))
        };
        // One that cannot be read must not hide a rollback in the others.
        let found = files_at(place, is_book)
            .into_iter()
            .filter_map(|file| file.map_err(|error| faults.push(error)).ok());
        files.extend(found.filter(|file| !is_released(file)).map(|file| (kind_of(&file), file)));
    }
    // Receipts go first, since they say which other files are theirs.
    files.sort_by_key(|(kind, _)| !matches!(kind, InputKind::Receipt));
    let (mut of_receipts, mut unused) = (HashSet::new(), Vec::new());
    for (kind, path) in files {
        let file = path.display().to_string();
        let is_attached = of_receipts.contains(&path);
        let read = match kind {
            InputKind::Receipt => read_receipt(&path).map(|filed| {
                of_receipts.extend(filed.receipt.files().map(|(name, _)| path.with_file_name(name)));
                of_receipts.extend(filed.signatures.iter().map(|(name, _)| PathBuf::from(name)));
                receipts.push(filed);
                "receipt"
            }),
            InputKind::Report => match Report::read(&path) {
                Err(_) if is_attached => continue,
                report => report.map(|report| reports.push((file.clone(), report))).map(|()| "report"),
            },
            InputKind::Log => match read_log(&path, &mut tally, &mut samples) {
                Ok(false) if is_attached => continue,
                Ok(false) => Err(Diagnostic::new("no line of this log is a shadow's record")
                    .in_file(&path)
                    .help("copy it as its host wrote it, plain or gzipped, or move it out of the evidence")),
                read => read.map(|_| "log"),
            },
            InputKind::Other if log::is_packed(&path) && !is_attached => {
                Err(Diagnostic::new("this is an archive, which may hold evidence")
                    .in_file(&path)
                    .help("unpack it, or move it out of the evidence"))
            }
            InputKind::Other => {
                unused.extend((!is_attached).then_some(file));
                continue;
            }
        };
        match read {
            Ok(kind) => pieces.push(Piece { file, kind: kind.to_owned() }),
            Err(error) => faults.push(error),
        }
    }
    let unused = unused.first().map(|first| {
        format!(
            "{} such as `{first}` went unread, since parity reads only reports, receipts and logs",
            count(unused.len(), "file")
        )
    });
    Evidence {
        pieces,
        faults: faults.into_iter().map(Blocker::from).collect(),
        warnings: unused.into_iter().collect(),
        reports,
        receipts,
        monitor: tally.summary(),
        samples,
        signers: allowed_signers(project).map_err(Blocker::from),
        reviews: None,
    }
}

/// False when it has lines, and they are all something else, as after a change of encoding.
fn read_log(path: &Path, tally: &mut Tally, samples: &mut Counter) -> Result<bool, Diagnostic> {
    let (name, mut has_records, mut has_others) = (path.to_string_lossy(), false, false);
    log::read(path, &mut |number, line| {
        has_records |= matches!(line, Line::Whole(_) | Line::Altered(_));
        has_others |= matches!(line, Line::Foreign);
        if let Some((record, is_recent)) = tally.add(&name, number, line) {
            samples.add(record, is_recent);
        }
    })?;
    Ok(has_records || !has_others)
}

fn files_at(place: &Path, is_book: fn(&Path) -> bool) -> Vec<Result<PathBuf, Diagnostic>> {
    if place.is_file() {
        return vec![Ok(place.to_owned())];
    }
    if !place.is_dir() {
        let absent = Diagnostic::new(format!("there is no evidence at `{}`", place.display()));
        return vec![Err(absent.help("put the reports, the receipts and the shadow's logs there"))];
    }
    let is_view = |file: &PathBuf| {
        let mut folders = file.ancestors().skip(1).take_while(|folder| *folder != place);
        VIEWS.iter().any(|view| file.ends_with(view)) || folders.any(is_book)
    };
    find::files_under(place).filter(|file| !file.as_ref().is_ok_and(is_view)).collect()
}

/// Any JSON is taken for a report, unless it is a receipt by its name or by its first field.
fn kind_of(file: &Path) -> InputKind {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let begins_with = |key: &str| {
        let mut start = Vec::new();
        let _ = File::open(file).and_then(|file| file.take(64).read_to_end(&mut start));
        String::from_utf8_lossy(&start).contains(key)
    };
    match () {
        () if name.ends_with(RECEIPT_ENDING) => InputKind::Receipt,
        () if name.contains(".receipt.") && !name.ends_with(".json") => InputKind::Other,
        () if begins_with("\"parity_receipt\"") => InputKind::Receipt,
        () if log::is_log(file) => InputKind::Log,
        () if name.ends_with(".json") => InputKind::Report,
        () => InputKind::Other,
    }
}
