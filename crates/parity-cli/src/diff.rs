//! `parity diff`.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parity_config::rules::{Rules, load_rules};
use parity_diff::{
    Attributes, CompareOptions, Content, Diff, Entry, Error, Format, Listing, Part, Remainder, Tree,
};
use parity_files::Diagnostic;
use parity_report::{Difference, RuleReport, Trace, Verdict};

use crate::exit::Exit;
use crate::failure::Failure;
use crate::findings::Findings;
use crate::saved::{Saved, format_parser};

pub(crate) const EXAMPLES: &str = "\
Examples:
  parity diff old.txt new.txt
  parity diff old/events.jsonl new/events.jsonl --as jsonl --rules rules.yaml
  parity diff old/ new/ --json";

#[derive(Debug, clap::Args)]
pub(crate) struct DiffArgs {
    /// What the legacy program produced: a file, a folder, or `-` for standard input.
    legacy: PathBuf,
    /// What the candidate produced.
    candidate: PathBuf,
    /// How to read the files [default: as text whose line ends count, or as what a file's ending says when a rule needs structure].
    #[arg(long = "as", value_name = "FORMAT", value_parser = format_parser())]
    format: Option<Format>,
    /// A YAML list of rules.
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Whether what only the candidate has fails the comparison, or is only listed.
    #[arg(long, value_parser = ["block", "review"], default_value = "block")]
    extra: String,
    /// Read the records of all the files in a folder as one list, whatever the files are called.
    #[arg(long, requires = "format")]
    merge: bool,
    /// Print JSON.
    #[arg(long)]
    json: bool,
}

pub(crate) fn diff(arguments: &DiffArgs) -> Result<Exit, Failure> {
    let written = arguments.rules.as_deref().map(load_rules).transpose()?.unwrap_or_default();
    let sides = [Saved::open(&arguments.legacy)?, Saved::open(&arguments.candidate)?];
    check_usage(arguments, &sides)?;
    let rules: Vec<_> = written.iter().map(|written| &written.rule).collect();
    let implied = |name: &Path| {
        Format::of_file(name)
            .filter(|_| arguments.format.is_none() && rules.iter().any(|rule| rule.needs_structure()))
    };
    let options = |usual| CompareOptions {
        reviews_extras: arguments.extra == "review",
        ..CompareOptions::new(arguments.format.unwrap_or(usual), &rules)
    };
    let names = || written.iter().map(|written| written.ids.as_deref()).collect();
    let outcome = match sides.each_ref().map(Saved::input) {
        [Some(legacy), Some(candidate)] if !arguments.merge => {
            let usual = implied(&arguments.legacy)
                .or_else(|| implied(&arguments.candidate))
                .unwrap_or(Format::Stream);
            let sides = [legacy, candidate].map(Content::Single);
            Part { sides, options: options(usual), names: names(), format_of: &implied }.compare_alone()
        }
        _ => compare_folders(&sides, arguments.merge, &options(Format::ExactText), names(), &implied),
    };
    let today = parity_config::ownership::day_of(SystemTime::now());
    let mut findings = outcome.map_or_else(
        |error| Findings::unproven(error.to_string()),
        |outcome| findings(&outcome, arguments, &written, &today),
    );
    findings.problems = parity_gate::expired_rules(written.iter(), &today);
    if !findings.problems.is_empty() {
        findings.verdict = Verdict::Fail;
    }
    Ok(findings.print(arguments.json))
}

fn check_usage(arguments: &DiffArgs, sides: &[Saved; 2]) -> Result<(), Diagnostic> {
    let is_folder = sides.each_ref().map(|side| matches!(side, Saved::Folder(_)));
    if sides.iter().all(|side| matches!(side, Saved::Piped(_)))
        && arguments.legacy == arguments.candidate
        && !arguments.legacy.is_file()
    {
        Err(Diagnostic::new("one pipe cannot be both sides").help("name two files"))
    } else if arguments.merge && !arguments.format.is_some_and(Format::is_structured) {
        Err(Diagnostic::new("`--merge` joins records, and this format has none")
            .help("give one such as `--as json`"))
    } else if arguments.merge
        && sides.iter().any(|side| matches!(side, Saved::Piped(bytes) if !bytes.is_empty()))
    {
        Err(Diagnostic::new("`--merge` cannot read a pipe").help("name files or folders"))
    } else if !arguments.merge && is_folder[0] != is_folder[1] {
        Err(Diagnostic::new("one of these is a folder and the other is not")
            .help("name two files or two folders, or add `--merge`"))
    } else {
        Ok(())
    }
}

/// With `merge`, a side may be one file.
fn compare_folders(
    sides: &[Saved; 2],
    merge: bool,
    options: &CompareOptions<'_>,
    names: Vec<Option<&str>>,
    implied: &dyn Fn(&Path) -> Option<Format>,
) -> Result<Diff, Error> {
    let read = |side: &Saved| match side {
        Saved::Folder(folder) => Ok::<_, Error>((read_folder(folder)?, None)),
        Saved::File(path) => Ok((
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
        Saved::Piped(_) => Ok((Tree::default(), None)),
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

fn findings(outcome: &Diff, arguments: &DiffArgs, written: &Rules, today: &str) -> Findings {
    let name = arguments.legacy.file_name().unwrap_or(arguments.legacy.as_os_str());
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
    Findings {
        verdict,
        error: error.map(str::to_owned),
        differences_omitted: outcome.total() - differences.len(),
        differences,
        hint: outcome.hints().reduce(|hints, more| format!("{hints}; {more}")),
        trace: outcome.trace.as_ref().map(|trace| Trace::of(&name, trace)),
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
