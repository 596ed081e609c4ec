//! The outputs of a capture that can be mutated, and putting a mutant in the place of one.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::PathBuf;
use std::{fs, io, mem};

use fastrand::Rng;
use parity_config::scenario::{Case, Ending, Source, Target};
use parity_diff::rule::Action;
use parity_diff::{Entry, Envelope, Format, Input, Rule};
use parity_evaluate::CaseContext;
use parity_evaluate::capture::{Capture, Change, RunResult, Spool, Traffic};

use crate::Output;
use crate::mutation::MUTATED_BYTES;

/// A larger output is only dropped whole.
pub(super) const MAX_LOADED_BYTES: u64 = 256 << 20;

pub(super) enum Slot {
    /// With the index of the run.
    Ending(usize),
    Artifact(Source, usize),
    File(PathBuf),
}

/// What is to stand in a slot, or what stood there.
pub(super) enum State {
    Ending(Ending),
    Artifact(Spool),
    File(Option<Entry>),
}

impl Slot {
    /// Each that has something in it, whether or not a target covers it.
    pub(super) fn all(case: &Case, capture: &Capture) -> Vec<Self> {
        let of_runs = capture.runs.iter().enumerate().flat_map(|(run, run_result)| {
            [
                Some(Self::Ending(run)),
                (run_result.stdout().size() > 0).then_some(Self::Artifact(Source::STDOUT, run)),
                (run_result.stderr().size() > 0).then_some(Self::Artifact(Source::STDERR, run)),
                (run_result.responses().size() > 0).then_some(Self::Artifact(Source::RESPONSES, run)),
            ]
            .map(|slot| {
                slot.filter(|slot| slot.source().is_some_and(|(source, _)| case.runs[run].compares(&source)))
            })
        });
        let named = case.targets.iter().filter_map(|target| target.source.files());
        let named = named.flat_map(|files| capture.produced(0).named(files)).map(|(name, _)| name);
        let changed = capture.files.changes.keys().filter(|_| case.has_output_files());
        let names: BTreeSet<_> = changed.map(PathBuf::as_path).chain(named).collect();
        let files = names
            .into_iter()
            .filter(|name| capture.files.after.get(name).is_some_and(|entry| !entry.is_folder()));
        let requests =
            capture.traffic.requests().map(|(service, _)| Self::Artifact(Source::requests(service), 0));
        let databases = capture.changed_databases().map(|source| Self::Artifact(source.clone(), 0));
        of_runs
            .flatten()
            .chain(requests)
            .chain(databases)
            .chain(files.map(|name| Self::File(name.to_owned())))
            .collect()
    }

    /// `None` for a file.
    fn source(&self) -> Option<(Source, usize)> {
        match self {
            Self::Ending(run) => Some((Source::ExitCode, *run)),
            Self::Artifact(source, run) => Some((source.clone(), *run)),
            Self::File(_) => None,
        }
    }

    pub(super) fn name(&self, context: &CaseContext<'_>) -> String {
        match self {
            Self::File(name) => {
                format!("fs:{}", context.replacements.show(name.as_os_str().as_encoded_bytes()))
            }
            _ => {
                self.source().map(|(source, run)| context.case.target_name(&source, run)).unwrap_or_default()
            }
        }
    }

    pub(super) fn is_covered_by(&self, case: &Case, target: &Target) -> bool {
        match (self, &target.source) {
            (Self::File(name), Source::Path { files, .. }) => files.names(name),
            (Self::File(name), Source::OtherFiles) => {
                !case.sources().filter_map(Source::files).any(|files| files.names(name))
            }
            (_, source) => self.source().is_some_and(|(own, _)| own == *source),
        }
    }

    pub(super) fn has_rules(&self, case: &Case) -> bool {
        case.targets.iter().any(|target| !target.rules.is_empty() && self.is_covered_by(case, target))
    }

    /// Whether some target passes over what is added to it. Elsewhere, additions would only raise the score.
    pub(super) fn may_hide_additions(&self, case: &Case) -> bool {
        let hides = |rule: &Rule| {
            rule.reshapes()
                || matches!(rule, Rule::At(_, Action::Distinct | Action::Shape | Action::Presence))
        };
        let mut covering = case.targets.iter().filter(|target| self.is_covered_by(case, target));
        covering
            .any(|target| target.reviews_extras || target.rules.iter().any(|written| hides(&written.rule)))
    }

    pub(super) fn size(&self, capture: &Capture) -> u64 {
        self.output(capture).inputs().iter().filter_map(|input| input.size().ok()).sum()
    }

    pub(super) fn output(&self, capture: &Capture) -> Output {
        if let Self::File(name) = self {
            return Output::Files(
                capture
                    .files
                    .after
                    .get(name)
                    .map(|entry| (name.clone(), entry.clone()))
                    .into_iter()
                    .collect(),
            );
        }
        let artifact = self.source().and_then(|(source, run)| capture.produced(run).artifact(&source));
        match artifact.as_ref().map(|artifact| artifact.input()) {
            Some(Input::File(path)) => Output::Spilled(path.to_owned()),
            Some(Input::Bytes(bytes)) => Output::Bytes(bytes.to_vec()),
            None => Output::Bytes(Vec::new()),
        }
    }

    /// As a comparison sees it, so that no secret is quoted. Empty if it can only be changed as a whole. A change to
    /// packed bytes would only damage them, so it is taken out of those.
    pub(super) fn content(
        &self,
        context: &CaseContext<'_>,
        capture: &Capture,
        random: &mut Rng,
    ) -> io::Result<(Vec<u8>, Option<Envelope>)> {
        // Each mutant of a large output is costly to compare, and only a rule could hide one.
        let may_hide = self.has_rules(context.case) || self.may_hide_additions(context.case);
        let limit = if may_hide { MAX_LOADED_BYTES } else { MUTATED_BYTES as u64 };
        let mut content = Vec::new();
        if let Some(input) = self.output(capture).inputs().pop()
            && self.size(capture) <= limit
        {
            input.open()?.read_to_end(&mut content)?;
        }
        let is_exact =
            |target: &Target| target.format == Format::Bytes && self.is_covered_by(context.case, target);
        let replacements = match context.case.targets.iter().any(is_exact) {
            true => context.secrets,
            false => context.replacements,
        };
        let mut covering =
            context.case.targets.iter().filter(|target| self.is_covered_by(context.case, target));
        let opened =
            covering.find_map(|it| Envelope::open(&content, it.format, |count| random.usize(..count)));
        let (envelope, inner) = opened.unzip();
        // The placeholder of a path would damage it.
        let is_raw =
            |target: &Target| target.format.is_read_first() && self.is_covered_by(context.case, target);
        let replacements =
            if context.case.targets.iter().any(is_raw) { context.secrets } else { replacements };
        Ok((replacements.apply(&inner.unwrap_or(content)).into_owned(), envelope))
    }
}

impl State {
    /// With no `content`, the output is dropped, or the exit code is another.
    pub(super) fn of(
        slot: &Slot,
        content: Option<&[u8]>,
        capture: &Capture,
        fresh_path: &dyn Fn() -> PathBuf,
    ) -> io::Result<Self> {
        Ok(match slot {
            Slot::Ending(run) => {
                Self::Ending(Ending::Exited((capture.runs[*run].ending == Ending::Exited(0)).into()))
            }
            Slot::Artifact(..) => Self::Artifact(content.unwrap_or_default().to_vec().into()),
            Slot::File(name) => {
                let executable =
                    matches!(capture.files.after.get(name), Some(Entry::File { executable: true, .. }));
                Self::File(content.map(|content| stored(content, executable, fresh_path)).transpose()?)
            }
        })
    }

    /// Of a change to the output as a whole.
    pub(super) fn description(&self) -> String {
        match self {
            Self::Ending(ending) => format!("changes it to {ending}"),
            Self::File(_) => "drops the file".to_owned(),
            Self::Artifact(_) => "drops all of it".to_owned(),
        }
    }

    /// Doing it twice leaves the capture as it was.
    pub(super) fn exchange(
        &mut self,
        slot: &Slot,
        context: &CaseContext<'_>,
        capture: &mut Capture,
    ) -> io::Result<()> {
        match (self, slot) {
            (Self::Ending(ending), Slot::Ending(run)) => mem::swap(ending, &mut capture.runs[*run].ending),
            (Self::Artifact(spool), Slot::Artifact(source, run)) => {
                mem::swap(spool, capture.holder_mut(source, *run).entry(source));
            }
            (Self::File(entry), Slot::File(name)) => {
                *entry = capture.files.after.put(name, entry.take());
                return renew_effects(context, capture);
            }
            _ => {}
        }
        Ok(())
    }

    /// Removes a mutant's file, once it is out of the capture again.
    pub(super) fn discard(self) -> io::Result<()> {
        if let Self::File(Some(Entry::File { location, .. })) = self {
            fs::remove_file(location)
        } else {
            Ok(())
        }
    }
}

/// Makes it the capture of a program that exits 0 at once.
pub(super) fn undo_everything(
    context: &CaseContext<'_>,
    capture: &mut Capture,
    fresh_path: &dyn Fn() -> PathBuf,
) -> io::Result<()> {
    for run in &mut capture.runs {
        *run = RunResult { peak_memory: run.peak_memory, ..RunResult::ended(Ending::Exited(0)) };
    }
    capture.traffic = Traffic::default();
    for source in Vec::from_iter(capture.changed_databases().cloned()) {
        *capture.artifacts.entry(&source) = "{}".to_owned().into();
    }
    for (name, change) in mem::take(&mut capture.files.changes) {
        // What `setup` left there is gone, and all that counts is that it was something else.
        let before =
            (change != Change::Created).then(|| stored(b"as it was before the run\n", false, fresh_path));
        capture.files.after.put(&name, before.transpose()?);
    }
    capture.collect(context.replacements)
}

/// It reads every changed file, so it is done only where the case asks for it.
fn renew_effects(context: &CaseContext<'_>, capture: &mut Capture) -> io::Result<()> {
    let checks = context.case.expectations(parity_report::Which::Candidate).flat_map(|expect| &expect.checks);
    if context
        .case
        .sources()
        .chain(checks.map(|check| &check.source))
        .any(|source| *source == Source::EFFECTS)
    {
        capture.collect(context.replacements)?;
    }
    Ok(())
}

fn stored(content: &[u8], executable: bool, fresh_path: &dyn Fn() -> PathBuf) -> io::Result<Entry> {
    let location = fresh_path();
    fs::write(&location, content).map(|()| Entry::File {
        location,
        size: content.len() as u64,
        executable,
        attributes: Default::default(),
    })
}
