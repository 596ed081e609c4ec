//! Compares two captures, target by target.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use parity_config::scenario::{Files, Source, Target};
use parity_diff::{
    self as diff, CompareOptions, Correspondence, Entry, Format, Identity, Input, Listing, Remainder,
};
use parity_files::nearest;
use parity_report::{Difference, Occurrences, RuleUse, Table, Trace, WaiverReport};

use super::other_files::OtherFiles;
use super::{conversation, ids, requests, rows};
use crate::capture::Capture;
use crate::{CaseContext, Outcome};

#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// How many differences that block get a digest of their own.
    pub(super) limit: usize,
    /// Whether to search for formats and rules under which a target would be equal.
    pub(super) wants_hints: bool,
    /// As in [`CompareOptions`].
    pub(super) pairs_few: bool,
}

/// Adds what was found to `result`. An error says why the comparison proves nothing.
pub(super) fn targets(
    context: &CaseContext<'_>,
    sides: [&Capture; 2],
    effort: Effort,
    result: &mut Outcome,
) -> Result<(), String> {
    // The candidate's misses may have filled the list already.
    let unlisted = result.unlisted.take().map(|unlisted| Identity::of(unlisted.digest));
    let last = context.case.runs.len() - 1;
    let each = (0..=last).flat_map(|run| {
        context
            .case
            .targets
            .iter()
            .filter(move |it| {
                (run == last || it.source.is_of_a_run()) && context.case.runs[run].compares(&it.source)
            })
            .map(move |it| (it, run))
    });
    let rules = each.clone().map(|(target, _)| target.rules.iter().map(|written| &written.rule).collect());
    let rules: Vec<Vec<_>> = rules.collect();
    let readings = each.zip(&rules).map(|((it, run), rules)| (it, run, options(context, it, rules, effort)));
    let readings: Vec<_> = readings.collect();
    let (correspondence, flaw) = match ids::correspond(context.case, &readings, sides) {
        Ok(correspondence) => (correspondence, Ok(())),
        Err(flaw) => (Correspondence::default(), Err(flaw)),
    };
    let mut comparison = Comparison {
        context,
        sides,
        correspondence: &correspondence,
        room: [effort.limit.saturating_sub(result.differences.len()), diff::MAX_LISTED],
        earlier: Occurrences::default(),
        result,
        remainder: Remainder::Absent,
        usage: BTreeMap::new(),
        unlisted,
    };
    let outcomes: Vec<_> =
        readings.iter().enumerate().map(|(part, it)| comparison.target(part, it)).collect();
    let Comparison { remainder, usage, unlisted, .. } = comparison;
    result.unlisted = unlisted
        .map(|identity| Box::new(Difference::unlisted().identified(identity, &mut Occurrences::default())));
    result.rules = usage.into_values().filter(|usage| usage.matched + usage.hidden > 0).collect();
    result.differences.sort_by_key(|difference| difference.review);
    if context.explains && context.case.targets.iter().any(|target| target.source == Source::OtherFiles) {
        result.hints.extend(parity_gate::groups::caches::hint(&result.differences));
    }
    outcomes.into_iter().chain([flaw]).collect::<Result<(), String>>()?;
    match remainder {
        Remainder::Compared | Remainder::Empty => Ok(()),
        Remainder::Absent => Err("nothing was left to compare: no target has a file or a record".to_owned()),
        Remainder::Erased => {
            Err("nothing was left to compare: the rules removed all that the targets had".to_owned())
        }
    }
}

fn options<'a>(
    context: &'a CaseContext<'_>,
    target: &Target,
    rules: &'a [&'a diff::Rule],
    effort: Effort,
) -> CompareOptions<'a> {
    let plain = CompareOptions::new(target.format, rules);
    CompareOptions {
        reviews_extras: target.reviews_extras,
        replacements: match target.format {
            _ if target.source.is_measurement() => plain.replacements,
            Format::Bytes => context.secrets,
            _ => context.replacements,
        },
        program_names: context.program_names,
        converter: context.converter.map(|converter| &**converter),
        wants_hint: effort.wants_hints,
        max_listed: effort.limit,
        pairs_few: effort.pairs_few,
        ..plain
    }
}

struct Comparison<'a> {
    context: &'a CaseContext<'a>,
    sides: [&'a Capture; 2],
    correspondence: &'a Correspondence,
    /// How many more differences that block can be listed, and how many for review.
    room: [usize; 2],
    earlier: Occurrences,
    result: &'a mut Outcome,
    remainder: Remainder,
    usage: BTreeMap<usize, RuleUse>,
    /// Of the blocking differences for which there is no room.
    unlisted: Option<Identity>,
}

impl<'a> Comparison<'a> {
    fn target(&mut self, part: usize, &(target, run, options): &ids::Reading<'_>) -> Result<(), String> {
        if (self.context.is_settled)(target) {
            self.remainder = Remainder::Compared;
            return Ok(());
        }
        let name = self.context.case.target_name(&target.source, run);
        let identifiers =
            Some(&self.correspondence.identifiers).filter(|it| target.holds_ids() && !it.is_empty());
        let followed = CompareOptions { identifiers: identifiers.unwrap_or(options.identifiers), ..options };
        // The ledger has only the content of files.
        let case = self.context.case;
        if target.source == Source::EFFECTS && case.targets.iter().all(|it| it.source != Source::OtherFiles) {
            let files = OtherFiles::of(case, &self.sides);
            let outcome = diff::compare_attributes(&self.sides.map(|side| files.listing(side)), &options);
            self.record(target, &name, &outcome.map_err(|error| format!("`{name}`: {error}"))?);
        }
        let Some(mut outcome) = self.compare(target, run, &name, &followed)? else { return Ok(()) };
        // A waiver may be of a difference that spells an identifier out.
        if identifiers.is_some() && !self.result.waivers.is_empty() {
            let spelt = self
                .compare(target, run, &name, &CompareOptions { wants_hint: false, ..options })
                .ok()
                .flatten();
            outcome = spelt.filter(|spelt| self.is_waived(target, &name, spelt)).unwrap_or(outcome);
        }
        self.correspondence.add_to(part, &mut outcome);
        self.record(target, &name, &outcome);
        // A log without records is as empty a proof as a path that does not exist.
        let has_files = target
            .source
            .files()
            .is_some_and(|files| self.sides.iter().any(|side| !side.produced(run).named(files).is_empty()));
        let wants_records = target.format.is_structured() && !target.optional;
        if wants_records && outcome.remainder == Remainder::Absent && has_files {
            return Err(format!(
                "legacy has no record in `{}`; add `optional: true` if that is expected",
                target.source
            ));
        }
        Ok(())
    }

    /// Whether it has differences that block, and a waiver for each that is listed.
    fn is_waived(&self, target: &Target, name: &str, outcome: &diff::Diff) -> bool {
        let waived: HashSet<_> = self.result.waivers.iter().flat_map(WaiverReport::digests).collect();
        let mut blocking = outcome.listed().filter(|found| !found.for_review);
        outcome.blocking() > 0
            && blocking.all(|found| {
                let name = found.file.as_ref().map_or(name.to_owned(), |file| name_of_file(target, file));
                let digest = Difference::of(&name, found)
                    .identified(found.identity, &mut Occurrences::default())
                    .digest;
                digest.is_some_and(|digest| waived.contains(&digest))
            })
    }

    /// `None` when there is nothing to compare.
    fn compare(
        &mut self,
        target: &Target,
        run: usize,
        name: &str,
        options: &CompareOptions<'_>,
    ) -> Result<Option<diff::Diff>, String> {
        let outcome = match &target.source {
            // `status` compares endings, since some of them fail a case whatever its targets are.
            Source::ExitCode => {
                self.remainder = Remainder::Compared;
                return Ok(None);
            }
            Source::Path { files, .. } => {
                let listings = self.named_files(target, files)?;
                if target.merges {
                    diff::compare_merged(&listings, options)
                } else {
                    diff::compare_files(&listings, options, &|_| None)
                }
            }
            Source::OtherFiles => {
                let files = OtherFiles::of(self.context.case, &self.sides);
                diff::compare_files(&self.sides.map(|side| files.listing(side)), options, &|_| None).map(
                    |mut outcome| {
                        diff::compare_modes(
                            &self.sides.map(|side| files.holders(side)),
                            options,
                            &mut outcome,
                        );
                        outcome
                    },
                )
            }
            &Source::EFFECTS if self.sides.iter().all(|side| side.has_no_effects()) => {
                self.remainder = self.remainder.max(Remainder::Empty);
                return Ok(None);
            }
            &Source::USAGE if self.sides.iter().all(|side| side.traffic.usage.is_none()) => return Ok(None),
            // A database that neither side changed is no proof by itself.
            source
                if source.database_name().is_some()
                    && !self.sides.iter().any(|side| side.changed_databases().any(|it| it == source)) =>
            {
                return Ok(None);
            }
            source => {
                let artifacts = self.sides.map(|side| side.produced(run).artifact(source));
                let [legacy, candidate] =
                    artifacts.each_ref().map(|it| it.as_ref().map_or(Input::Bytes(&[]), |it| it.input()));
                // One format serves all the runs of a case, though some of them print nothing. Nor do all cases call a service.
                if matches!((legacy, candidate), (Input::Bytes([]), Input::Bytes([])))
                    && (run + 1 < self.context.case.runs.len() || source.is_of_services())
                {
                    return Ok(None);
                }
                match source.service() {
                    Some(_) => requests::compare(target, [legacy, candidate], options),
                    None if source.database_name().is_some() => {
                        rows::compare(source, self.sides, [legacy, candidate], options)
                    }
                    None => match diff::compare_in_place("", [legacy, candidate], options) {
                        // A reply that is not JSON, such as Python's `NaN`, must be the same text.
                        Err(diff::Error::Unreadable { .. })
                            if self.context.case.call.is_some() && options.format == Format::Json =>
                        {
                            diff::compare(
                                legacy,
                                candidate,
                                &CompareOptions { format: Format::Stream, ..*options },
                            )
                        }
                        outcome => outcome,
                    },
                }
            }
        };
        outcome.map(Some).map_err(|error| match error {
            diff::Error::InFile { file, cause } => format!("`{}`: {cause}", name_of_file(target, &file)),
            error => format!("`{name}`: {error}"),
        })
    }

    fn named_files(&mut self, target: &Target, files: &Files) -> Result<[Listing<'a>; 2], String> {
        let listings = self.sides.map(|side| side.produced(0).named(files));
        let mut entries = listings.iter().flatten().peekable();
        if entries.peek().is_none() {
            // That both sides removed what `setup` made is a result.
            if self
                .sides
                .iter()
                .any(|side| side.files.before.iter().map(PathBuf::as_path).any(|name| files.names(name)))
            {
                self.remainder = Remainder::Compared;
            } else if !target.optional {
                return Err(self.absent(&target.source, &files.path));
            } else if let Some(other) = self.namesake(&files.path) {
                let (source, other) = (&target.source, other.display());
                self.result.hints.push(format!("neither side has `{source}`; did you mean `fs:{other}`?"));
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

    /// A file that legacy wrote in another folder, under the same name.
    fn namesake(&self, path: impl AsRef<Path>) -> Option<&'a PathBuf> {
        let name = path.as_ref().file_name().filter(|_| self.context.explains)?;
        self.sides[0].files.changes.keys().find(|written| written.file_name() == Some(name))
    }

    fn record(&mut self, target: &Target, name: &str, outcome: &diff::Diff) {
        let is_shared = self.context.case.targets.iter().filter(|it| it.source == target.source).count() > 1;
        let label = if is_shared { target.label.as_ref() } else { None };
        let differences = &mut self.result.differences;
        let listed_before = differences.len();
        let told = target.source.service().and_then(|it| conversation::of_lists(it, self.sides, outcome));
        let is_told = told.is_some();
        for found in outcome.listed().filter(|_| !is_told) {
            let name = found.file.as_ref().map_or(name.to_owned(), |file| name_of_file(target, file));
            let room = &mut self.room[usize::from(found.for_review)];
            if *room > 0 {
                *room -= 1;
                let mut difference =
                    Difference::of(&name, found).identified(found.identity, &mut self.earlier);
                let found_by = label.map(|label| format!("{}`{label}`", Difference::FOUND_BY));
                difference.note =
                    difference.note.into_iter().chain(found_by).reduce(|own, more| format!("{own}; {more}"));
                differences.push(difference);
            } else if !found.for_review {
                self.unlisted = Some(self.unlisted.unwrap_or_default().and(name).and(found.identity));
            }
        }
        if let Some(identity) = outcome.unlisted {
            self.unlisted = Some(self.unlisted.unwrap_or_default().and(name).and(identity));
        }
        let listed = if is_told { outcome.listed().count() } else { differences.len() - listed_before };
        self.result.differences_omitted += outcome.total() - listed;
        if let Some(told) = told {
            differences
                .extend(told.differences.into_iter().map(|(it, id)| it.identified(id, &mut self.earlier)));
            let views = &mut self.result.conversations;
            views.extend(told.view.filter(|view| views.iter().all(|it| it.target != view.target)));
        }
        self.result.hints.extend(outcome.hints().map(|hint| format!("`{name}`: {hint}")));
        self.result
            .traces
            .extend(outcome.trace.iter().filter(|_| !is_told).map(|trace| Trace::of(name, trace)));
        // Requests and tool calls are records too, but nobody thinks of them as rows.
        for table in outcome.tables.iter().filter(|_| !target.source.is_of_services()) {
            let name = table.file.as_ref().map_or(name.to_owned(), |file| name_of_file(target, file));
            self.result.tables.push(Table::of(&name, table));
        }
        self.remainder = self.remainder.max(outcome.remainder);
        for (written, usage) in target.rules.iter().zip(&outcome.usage) {
            let total =
                self.usage.entry(written.id).or_insert(RuleUse { id: written.id, matched: 0, hidden: 0 });
            (total.matched, total.hidden) = (total.matched + usage.matched, total.hidden + usage.hidden);
        }
    }

    fn absent(&self, source: &Source, path: &Path) -> String {
        let everything = self.sides.iter().flat_map(|side| side.files.after.under(Path::new("")));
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

/// What a report calls one of a target's files.
pub fn name_of_file(target: &Target, file: &str) -> String {
    match &target.source {
        Source::Path { prefix, .. } => format!("{prefix}:{file}"),
        _ => format!("fs:{file}"),
    }
}
