//! Compares two captures, target by target.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use parity_diff::{self as diff, Entry, Format, Input, Listing, Outcome, Substance, Terms};
use parity_model::nearest;
use parity_model::report::{CaseReport, Difference, RuleUse, Trace};
use parity_model::scenario::{Files, Source, Target};

use super::side::{Capture, Turn};

/// How many differences that block a case lists, and how many for review. The rest are counted.
const MAX_LISTED: usize = 100;

/// Adds what was found to `report`. An error says why the comparison proves nothing.
pub(super) fn targets(turn: &Turn<'_>, sides: [&Capture; 2], report: &mut CaseReport) -> Result<(), String> {
    let mut comparison =
        Comparison { turn, sides, report, substance: Substance::Absent, usage: BTreeMap::new() };
    let outcomes: Vec<_> = turn.case.targets.iter().map(|target| comparison.target(target)).collect();
    let Comparison { substance, usage, .. } = comparison;
    report.rules = usage.into_values().filter(|usage| usage.matched + usage.hidden > 0).collect();
    report.differences.sort_by_key(|difference| difference.review);
    outcomes.into_iter().collect::<Result<(), String>>()?;
    match substance {
        Substance::Compared | Substance::Empty => Ok(()),
        Substance::Absent => Err("nothing was left to compare: no target has a file or a record".to_owned()),
        Substance::Erased => {
            Err("nothing was left to compare: the rules removed all that the targets had".to_owned())
        }
    }
}

struct Comparison<'a> {
    turn: &'a Turn<'a>,
    sides: [&'a Capture; 2],
    report: &'a mut CaseReport,
    substance: Substance,
    usage: BTreeMap<usize, RuleUse>,
}

impl<'a> Comparison<'a> {
    fn target(&mut self, target: &Target) -> Result<(), String> {
        let rules: Vec<_> = target.rules.iter().map(|written| &written.rule).collect();
        let terms = Terms {
            format: target.format,
            rules: &rules,
            reviews_extras: target.reviews_extras,
            replacements: match target.format {
                _ if target.source.is_measurement() => Terms::new(Format::Json, &[]).replacements,
                Format::Bytes => self.turn.context.scrubber.replacements(),
                _ => self.turn.replacements,
            },
            program_names: &self.turn.context.program_names,
        };
        let outcome = match &target.source {
            // The gate compares endings, since some of them fail a case whatever its targets are.
            Source::ExitCode => {
                self.substance = Substance::Compared;
                return Ok(());
            }
            Source::Path { files, .. } => {
                let listings = self.named_files(target, files)?;
                if target.merges {
                    diff::compare_merged(&listings, &terms)
                } else {
                    diff::compare_files(&listings, &terms, &|_| None)
                }
            }
            Source::OtherFiles => diff::compare_files(&self.other_files()?, &terms, &|_| None),
            source => {
                let [legacy, candidate] =
                    self.sides.map(|side| side.produced().bytes(source).unwrap_or_default());
                diff::compare(Input::Bytes(&legacy), Input::Bytes(&candidate), &terms)
            }
        };
        let outcome = outcome.map_err(|error| match error {
            diff::Error::InFile { file, cause } => format!("`{}`: {cause}", name_of(target, Some(&file))),
            error => format!("`{}`: {error}", target.source),
        })?;
        self.record(target, &outcome);
        // A log without records is as empty a proof as a path that does not exist.
        let has_files = target
            .source
            .files()
            .is_some_and(|files| self.sides.iter().any(|side| !side.produced().named(files).is_empty()));
        let wants_records = target.format.is_structured() && !target.optional;
        if wants_records && outcome.substance == Substance::Absent && has_files {
            return Err(format!(
                "legacy has no record in `{}`; add `optional: true` if that is expected",
                target.source
            ));
        }
        Ok(())
    }

    fn named_files(&mut self, target: &Target, files: &Files) -> Result<[Listing<'a>; 2], String> {
        let listings = self.sides.map(|side| side.produced().named(files));
        let mut entries = listings.iter().flatten().peekable();
        if entries.peek().is_none() {
            // That both sides removed what `setup` made is a result.
            if self.sides.iter().any(|side| side.before.names().any(|name| files.names(name))) {
                self.substance = Substance::Compared;
            } else if !target.optional {
                return Err(self.absent(&target.source, &files.path));
            }
        } else if target.format.is_structured()
            && !target.optional
            && !entries.any(|(_, entry)| matches!(entry, Entry::File { .. }))
        {
            return Err(format!(
                "`{}` holds no file to read as {}; links are not followed",
                target.source,
                target.format.name()
            ));
        }
        Ok(listings)
    }

    /// What either side changed, less what the case's other targets and observations name.
    fn other_files(&self) -> Result<[Listing<'a>; 2], String> {
        let mut changed = BTreeSet::new();
        for side in self.sides {
            changed.extend(
                side.before
                    .changes(&side.after)
                    .map_err(|error| format!("a file could not be read: {error}"))?,
            );
        }
        let named: Vec<_> = self.turn.case.sources().filter_map(Source::files).collect();
        let (covered, others): (BTreeSet<&Path>, BTreeSet<&Path>) =
            changed.into_iter().partition(|name| named.iter().any(|files| files.names(name)));
        // A folder that was made to hold such files, and may have a random name, goes with them.
        let holders: BTreeSet<_> = covered.iter().flat_map(|name| name.ancestors()).collect();
        Ok(self.sides.map(|side| {
            let present = others.iter().filter_map(|name| Some((*name, side.after.get(name)?)));
            present.filter(|(name, entry)| **entry != Entry::Folder || !holders.contains(name)).collect()
        }))
    }

    fn record(&mut self, target: &Target, outcome: &Outcome) {
        let name = target.source.to_string();
        let differences = &mut self.report.differences;
        let listed_before = differences.len();
        for found in outcome.listed() {
            if differences.iter().filter(|listed| listed.review == found.for_review).count() < MAX_LISTED {
                differences.push(Difference::of(&name_of(target, found.file.as_deref()), found));
            }
        }
        self.report.differences_omitted += outcome.total() - (differences.len() - listed_before);
        self.report.hints.extend(outcome.hint.iter().map(|hint| format!("`{name}`: {hint}")));
        self.report.traces.extend(outcome.trace.iter().map(|trace| Trace::of(&name, trace)));
        self.substance = self.substance.max(outcome.substance);
        for (written, usage) in target.rules.iter().zip(&outcome.usage) {
            let total =
                self.usage.entry(written.id).or_insert(RuleUse { id: written.id, matched: 0, hidden: 0 });
            (total.matched, total.hidden) = (total.matched + usage.matched, total.hidden + usage.hidden);
        }
    }

    fn absent(&self, source: &Source, path: &Path) -> String {
        let everything = self.sides.iter().flat_map(|side| side.after.under(Path::new("")));
        let known: Vec<_> = everything.filter_map(|(name, _)| name.to_str()).collect();
        let elsewhere = known.iter().copied().find(|name| Path::new(name).ends_with(path));
        let advice = match elsewhere.or_else(|| nearest(&path.to_string_lossy(), known.iter().copied())) {
            Some(near) => format!("did you mean `{near}`?"),
            None => {
                "paths are relative to the sandbox root, and one that may be absent needs `optional: true`"
                    .to_owned()
            }
        };
        format!("`{source}` exists on neither side; {advice}")
    }
}

/// The target, or one file of it.
fn name_of(target: &Target, file: Option<&str>) -> String {
    match (&target.source, file) {
        (source, None) => source.to_string(),
        (Source::Path { prefix, .. }, Some(file)) => format!("{prefix}:{file}"),
        (_, Some(file)) => format!("fs:{file}"),
    }
}
