//! `parity diff`.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parity_config::rules::{Rules, load_rules};
use parity_diff::{
    Attributes, CompareOptions, Content, Diff, Entry, Error, Format, Listing, Part, Remainder, Tree,
};
use parity_files::Diagnostic;
use parity_report::{Difference, RuleReport, Table, Trace, Verdict};
use parity_runner::environment::Environment;
use parity_runner::{Cancel, CommandConverter};

use crate::failure::Failure;
use crate::findings::FileFindings;
use crate::saved::SavedInput;

#[derive(Debug, Default)]
pub struct DiffRequest {
    pub legacy: PathBuf,
    pub candidate: PathBuf,
    pub format: Option<Format>,
    pub rules: Option<PathBuf>,
    pub merge: bool,
    /// Whether what only the candidate has is listed, and fails nothing.
    pub reviews_extras: bool,
}

pub fn diff(request: &DiffRequest) -> Result<FileFindings, Failure> {
    let written = request.rules.as_deref().map(load_rules).transpose()?.unwrap_or_default();
    let sides = [SavedInput::open(&request.legacy)?, SavedInput::open(&request.candidate)?];
    check_usage(request, &sides)?;
    let rules: Vec<_> = written.iter().map(|written| &written.rule).collect();
    let implied = |name: &Path| {
        if request.format.is_none() && rules.iter().any(|rule| rule.needs_structure()) {
            Format::of_file(name)
        } else {
            None
        }
    };
    let here = std::env::current_dir().unwrap_or_default();
    let converter = CommandConverter::new(Environment::of_this_process(), here, Cancel::default());
    let options = |usual| CompareOptions {
        converter: Some(&converter),
        reviews_extras: request.reviews_extras,
        ..CompareOptions::new(request.format.unwrap_or(usual), &rules)
    };
    let names = || written.iter().map(|written| written.ids.as_deref()).collect();
    let outcome = match sides.each_ref().map(SavedInput::input) {
        [Some(legacy), Some(candidate)] if !request.merge => {
            let usual =
                implied(&request.legacy).or_else(|| implied(&request.candidate)).unwrap_or(Format::Stream);
            let sides = [legacy, candidate].map(Content::Single);
            Part { sides, options: options(usual), names: names(), format_of: &implied }.compare_alone()
        }
        _ => compare_folders(&sides, request.merge, &options(Format::ExactText), names(), &implied),
    };
    let today = parity_config::ownership::day_of(SystemTime::now());
    let mut findings = outcome.map_or_else(
        |error| FileFindings::unproven(error.to_string()),
        |outcome| findings(&outcome, request, &written, &today),
    );
    findings.problems = parity_gate::expired_rules(written.iter(), &today);
    if !findings.problems.is_empty() {
        findings.verdict = Verdict::Fail;
    }
    Ok(findings)
}

fn check_usage(request: &DiffRequest, sides: &[SavedInput; 2]) -> Result<(), Diagnostic> {
    let is_folder = sides.each_ref().map(|side| matches!(side, SavedInput::Folder(_)));
    if sides.iter().all(|side| matches!(side, SavedInput::Piped(_)))
        && request.legacy == request.candidate
        && !request.legacy.is_file()
    {
        Err(Diagnostic::new("one pipe cannot be both sides").help("name two files"))
    } else if request.merge && !request.format.is_some_and(Format::can_merge) {
        Err(Diagnostic::new("`--merge` joins records, and this format has none")
            .help("give one such as `--as json`"))
    } else if request.merge
        && sides.iter().any(|side| matches!(side, SavedInput::Piped(bytes) if !bytes.is_empty()))
    {
        Err(Diagnostic::new("`--merge` cannot read a pipe").help("name files or folders"))
    } else if !request.merge && is_folder[0] != is_folder[1] {
        Err(Diagnostic::new("one of these is a folder and the other is not")
            .help("name two files or two folders, or add `--merge`"))
    } else {
        Ok(())
    }
}

/// With `merge`, a side may be one file.
fn compare_folders(
    sides: &[SavedInput; 2],
    merge: bool,
    options: &CompareOptions<'_>,
    names: Vec<Option<&str>>,
    implied: &dyn Fn(&Path) -> Option<Format>,
) -> Result<Diff, Error> {
    let read = |side: &SavedInput| match side {
        SavedInput::Folder(folder) => Ok::<_, Error>((read_folder(folder)?, None)),
        SavedInput::File(path) => Ok((
            Tree::default(),
            Some((
                path.clone(),
                Entry::File {
                    location: path.clone(),
                    size: 0,
                    executable: false,
                    attributes: Attributes::default(),
                },
            )),
        )),
        SavedInput::Piped(_) => Ok((Tree::default(), None)),
    };
    let trees = [read(&sides[0])?, read(&sides[1])?];
    let listings: [Listing<'_>; 2] = trees.each_ref().map(|(tree, file)| {
        tree.under(Path::new("")).chain(file.iter().map(|(path, entry)| (path.as_path(), entry))).collect()
    });
    let sides = listings.map(if merge { Content::Merged } else { Content::Files });
    Part { sides, options: *options, names, format_of: implied }.compare_alone()
}

/// Saved files do not say when or as whom their program ran, so their times and owners mean nothing.
fn read_folder(folder: &Path) -> std::io::Result<Tree> {
    let mut tree = Tree::read(folder)?;
    for attributes in tree.iter_mut().filter_map(|(_, entry)| entry.attributes_mut()) {
        (attributes.modified, attributes.owner) = (None, None);
    }
    Ok(tree)
}

fn findings(outcome: &Diff, request: &DiffRequest, written: &Rules, today: &str) -> FileFindings {
    let name = request.legacy.file_name().unwrap_or(request.legacy.as_os_str());
    let name = parity_diff::shown::text(name.as_encoded_bytes());
    let differences: Vec<_> =
        outcome.listed().map(|found| Difference::of(found.file.as_deref().unwrap_or(&name), found)).collect();
    let usage = written.iter().zip(&outcome.usage);
    let (verdict, error) = match outcome.remainder {
        _ if outcome.blocking() > 0 => (Verdict::Fail, None),
        Remainder::Absent => {
            (Verdict::Unproven, Some("neither side has a file or a record, so nothing was compared"))
        }
        Remainder::Erased => {
            (Verdict::Unproven, Some("the rules removed all that both sides have, so nothing was compared"))
        }
        Remainder::Empty | Remainder::Compared => (Verdict::Pass, None),
    };
    FileFindings {
        verdict,
        error: error.map(str::to_owned),
        differences_omitted: outcome.total() - differences.len(),
        differences,
        unlisted_files: outcome.unlisted_files.clone(),
        hint: outcome.hints().reduce(|hints, more| format!("{hints}; {more}")),
        trace: outcome.trace.as_ref().map(|trace| Trace::of(&name, trace)),
        tables: outcome.tables.iter().map(|it| Table::of(it.file.as_deref().unwrap_or(&name), it)).collect(),
        rules: usage
            .map(|(rule, usage)| RuleReport {
                matched: usage.matched,
                hidden: usage.hidden,
                ..rule.report().on(today)
            })
            .collect(),
        problems: Vec::new(),
    }
}
