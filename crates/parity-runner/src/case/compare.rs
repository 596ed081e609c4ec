//! Compares two captures, target by target.

use std::collections::BTreeSet;
use std::path::Path;

use parity_diff::{self as diff, Differences, Entry, Format, Terms};
use parity_model::nearest;
use parity_model::report::{CaseReport, Difference, DifferenceKind, Lines};
use parity_model::scenario::{Source, Target};

use super::side::{Capture, Turn};

/// How many differences a case lists. The rest are counted.
const MAX_LISTED: usize = 100;

/// Adds the differences to `report`. An error says why the comparison proves nothing.
pub(super) fn targets(
    turn: &Turn<'_>,
    legacy: &Capture,
    candidate: &Capture,
    report: &mut CaseReport,
) -> Result<(), String> {
    let mut comparison = Comparison {
        turn,
        sides: [legacy, candidate],
        report,
        compared_something: false,
        erased_something: false,
    };
    let outcomes: Vec<_> = turn.case.targets.iter().map(|target| comparison.target(target)).collect();
    outcomes.into_iter().collect::<Result<(), String>>()?;
    let has_stream =
        turn.case.targets.iter().any(|target| matches!(target.source, Source::Stdout | Source::Stderr));
    if !comparison.compared_something && (comparison.erased_something || !has_stream) {
        return Err(
            "nothing was left to compare: every target was absent, or its patterns removed all of it"
                .to_owned(),
        );
    }
    Ok(())
}

struct Comparison<'a> {
    turn: &'a Turn<'a>,
    sides: [&'a Capture; 2],
    report: &'a mut CaseReport,
    /// Whether any content was compared. Two empty streams show something only if no rule emptied another.
    compared_something: bool,
    erased_something: bool,
}

impl Comparison<'_> {
    fn target(&mut self, target: &Target) -> Result<(), String> {
        let [legacy, candidate] = self.sides;
        let terms = Terms {
            format: target.format,
            replacements: match target.format {
                Format::Bytes => self.turn.context.scrubber.replacements(),
                _ => self.turn.replacements,
            },
            rewrites: if target.source == Source::Stdout { &self.turn.case.stdout_rewrites } else { &[] },
        };
        match &target.source {
            // The gate compares endings, since some of them fail a case whatever its targets are.
            Source::ExitCode => self.record("", Ok(Differences::default())),
            Source::Stdout
                if legacy.stdout.is_empty()
                    && candidate.stdout.is_empty()
                    && target.format != Format::Json =>
            {
                Ok(())
            }
            Source::Stderr
                if legacy.stderr.is_empty()
                    && candidate.stderr.is_empty()
                    && target.format != Format::Json =>
            {
                Ok(())
            }
            Source::Stdout => self.record("stdout", diff::compare(&legacy.stdout, &candidate.stdout, &terms)),
            Source::Stderr => self.record("stderr", diff::compare(&legacy.stderr, &candidate.stderr, &terms)),
            Source::Path { prefix, path } => {
                let names: BTreeSet<_> =
                    self.sides.iter().flat_map(|side| side.after.under(path)).map(|(name, _)| name).collect();
                let is_file = |name: &&Path| {
                    self.sides.iter().any(|side| matches!(side.after.get(name), Some(Entry::File { .. })))
                };
                if target.format == Format::Json && !names.is_empty() && !names.iter().any(is_file) {
                    return Err(format!(
                        "`{}` holds no file to read as JSON; links are not followed",
                        target.source
                    ));
                }
                if !names.is_empty() {
                    return self.files(prefix, names, &terms);
                }
                // That both sides removed what `setup` made is a result.
                let was_there = self.sides.iter().any(|side| side.before.has(path));
                self.compared_something |= was_there;
                if was_there || target.optional { Ok(()) } else { Err(self.absent(&target.source, path)) }
            }
            Source::ChangedFiles => {
                let mut names = BTreeSet::new();
                for side in self.sides {
                    names.extend(
                        side.before
                            .changes(&side.after)
                            .map_err(|error| format!("a file could not be read: {error}"))?,
                    );
                }
                self.files("fs", names, &terms)
            }
        }
    }

    fn files(&mut self, prefix: &str, names: BTreeSet<&Path>, terms: &Terms<'_>) -> Result<(), String> {
        let mut names = names.into_iter().peekable();
        while let Some(name) = names.next() {
            let [legacy, candidate] = self.sides.map(|side| side.after.get(name));
            // A file in a folder that one side lacks says so already.
            let is_implied =
                matches!((legacy, candidate), (Some(Entry::Folder), None) | (None, Some(Entry::Folder)))
                    && names.peek().is_some_and(|next| {
                        next.starts_with(name) && self.sides.iter().any(|side| side.after.get(next).is_some())
                    });
            if !is_implied {
                let target =
                    format!("{prefix}:{}", self.turn.replacements.show(name.as_os_str().as_encoded_bytes()));
                self.record(&target, diff::compare_entries(legacy, candidate, terms))?;
            }
        }
        Ok(())
    }

    fn record(&mut self, target: &str, outcome: Result<Differences, diff::Error>) -> Result<(), String> {
        let found = outcome.map_err(|error| format!("`{target}`: {error}"))?;
        self.compared_something |= !found.erased || !found.is_empty();
        self.erased_something |= found.erased;
        let room = MAX_LISTED.saturating_sub(self.report.differences.len());
        self.report.differences_omitted += found.omitted + found.listed.len().saturating_sub(room);
        self.report
            .differences
            .extend(found.listed.into_iter().take(room).map(|difference| reported(target, difference)));
        Ok(())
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

fn reported(target: &str, difference: diff::Difference) -> Difference {
    let diff::Difference { path, kind, legacy, candidate, truncated, lines, note } = difference;
    let kind = match kind {
        diff::Kind::Missing => DifferenceKind::Missing,
        diff::Kind::Extra => DifferenceKind::Extra,
        diff::Kind::Changed => DifferenceKind::Changed,
    };
    let lines = lines.map(|diff::Lines { legacy, candidate, before, after }| Lines {
        legacy,
        candidate,
        before,
        after,
    });
    Difference { target: target.to_owned(), path, kind, truncated, lines, note, ..Difference::default() }
        .with_values(legacy.as_deref(), candidate.as_deref())
}
