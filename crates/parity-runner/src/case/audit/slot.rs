//! The outputs of a capture that can be mutated, and putting a mutant in the place of one.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io, mem};

use parity_diff::rule::Action;
use parity_diff::{Entry, Format, Input, Rule};
use parity_model::scenario::{Case, Ending, Source, Target};
use parity_selfcheck::Output;
use parity_selfcheck::mutation::MUTATED_BYTES;

use crate::capture::{Capture, Ledger, Spool, Traffic};
use crate::sandbox::{Change, Scratch};
use crate::turn::Turn;

/// A larger output is only dropped whole.
pub(super) const MAX_LOADED_BYTES: u64 = 256 << 20;

pub(super) enum Slot {
    /// With the index of the run.
    Ending(usize),
    Stdout(usize),
    Stderr(usize),
    Requests(String),
    File(PathBuf),
}

/// What is to stand in a slot, or what stood there.
pub(super) enum State {
    Ending(Ending),
    Stream(Spool),
    Requests(String),
    File(Option<Entry>),
}

impl Slot {
    /// Each that has something in it, whether or not a target covers it.
    pub(super) fn all(case: &Case, capture: &Capture) -> Vec<Self> {
        let of_runs = capture.runs.iter().enumerate().flat_map(|(run, ran)| {
            [
                Some(Self::Ending(run)),
                (ran.stdout.len() > 0).then_some(Self::Stdout(run)),
                (ran.stderr.len() > 0).then_some(Self::Stderr(run)),
            ]
        });
        let named = case.targets.iter().filter_map(|target| target.source.files());
        let named = named.flat_map(|files| capture.produced(0).named(files)).map(|(name, _)| name);
        let names: BTreeSet<_> = capture.changes.keys().map(PathBuf::as_path).chain(named).collect();
        let files = names
            .into_iter()
            .filter(|name| capture.after.files.get(name).is_some_and(|entry| !entry.is_folder()));
        let requests = capture.traffic.requests.keys().cloned().map(Self::Requests);
        of_runs.flatten().chain(requests).chain(files.map(|name| Self::File(name.to_owned()))).collect()
    }

    /// `None` for a file.
    fn source(&self) -> Option<(Source, usize)> {
        match self {
            Self::Ending(run) => Some((Source::ExitCode, *run)),
            Self::Stdout(run) => Some((Source::Stdout, *run)),
            Self::Stderr(run) => Some((Source::Stderr, *run)),
            Self::Requests(service) => Some((Source::Requests(service.clone()), 0)),
            Self::File(_) => None,
        }
    }

    pub(super) fn name(&self, turn: &Turn<'_>) -> String {
        match self {
            Self::File(name) => format!("fs:{}", turn.replacements.show(name.as_os_str().as_encoded_bytes())),
            _ => self
                .source()
                .map(|(source, run)| parity_gate::case::target_name(turn.case, &source, run))
                .unwrap_or_default(),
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
                    .after
                    .files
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

    /// As a comparison sees it, so that no secret is quoted. Empty if it can only be changed as a whole.
    pub(super) fn content(&self, turn: &Turn<'_>, capture: &Capture) -> io::Result<Vec<u8>> {
        // Each mutant of a large output is costly to compare, and only a rule could hide one.
        let may_hide = self.has_rules(turn.case) || self.may_hide_additions(turn.case);
        let limit = if may_hide { MAX_LOADED_BYTES } else { MUTATED_BYTES as u64 };
        let mut content = Vec::new();
        if let Some(input) = self.output(capture).inputs().pop().filter(|_| self.size(capture) <= limit) {
            input.open()?.read_to_end(&mut content)?;
        }
        let is_exact =
            |target: &Target| target.format == Format::Bytes && self.is_covered_by(turn.case, target);
        let replacements = match turn.case.targets.iter().any(is_exact) {
            true => turn.stage.context.scrubber.replacements(),
            false => &turn.replacements,
        };
        Ok(replacements.apply(&content).into_owned())
    }
}

impl State {
    /// With no `content`, the output is dropped, or the exit code is another.
    pub(super) fn of(
        slot: &Slot,
        content: Option<&[u8]>,
        capture: &Capture,
        scratch: &Scratch,
    ) -> io::Result<Self> {
        Ok(match slot {
            Slot::Ending(run) => {
                Self::Ending(Ending::Exited((capture.runs[*run].finished.ending == Ending::Exited(0)).into()))
            }
            Slot::Stdout(_) | Slot::Stderr(_) => {
                Self::Stream(Spool::of(content.unwrap_or_default(), scratch)?)
            }
            Slot::Requests(_) => {
                Self::Requests(String::from_utf8_lossy(content.unwrap_or_default()).into_owned())
            }
            Slot::File(name) => {
                let executable =
                    matches!(capture.after.files.get(name), Some(Entry::File { executable: true, .. }));
                Self::File(content.map(|content| stored(content, executable, scratch)).transpose()?)
            }
        })
    }

    /// Of a change to the output as a whole.
    pub(super) fn description(&self) -> String {
        match self {
            Self::Ending(ending) => format!("changes it to {ending}"),
            Self::File(_) => "drops the file".to_owned(),
            Self::Stream(_) | Self::Requests(_) => "drops all of it".to_owned(),
        }
    }

    /// Doing it twice leaves the capture as it was.
    pub(super) fn exchange(&mut self, slot: &Slot, turn: &Turn<'_>, capture: &mut Capture) -> io::Result<()> {
        match (self, slot) {
            (Self::Ending(ending), Slot::Ending(run)) => {
                mem::swap(ending, &mut capture.runs[*run].finished.ending)
            }
            (Self::Stream(spool), Slot::Stdout(run)) => mem::swap(spool, &mut capture.runs[*run].stdout),
            (Self::Stream(spool), Slot::Stderr(run)) => mem::swap(spool, &mut capture.runs[*run].stderr),
            (Self::Requests(lines), Slot::Requests(service)) => {
                mem::swap(lines, capture.traffic.requests.entry(service.clone()).or_default());
            }
            (Self::File(entry), Slot::File(name)) => {
                *entry = capture.after.files.put(name, entry.take());
                return renew_ledger(turn, capture);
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
pub(super) fn undo_everything(turn: &Turn<'_>, capture: &mut Capture, scratch: &Scratch) -> io::Result<()> {
    for ran in &mut capture.runs {
        (ran.stdout, ran.stderr, ran.finished.leftovers, ran.finished.connections) = Default::default();
        (ran.finished.ending, ran.finished.duration) = (Ending::Exited(0), Duration::ZERO);
        ran.transcript.clear();
    }
    capture.traffic = Traffic::default();
    for (name, change) in mem::take(&mut capture.changes) {
        // What `setup` left there is gone, and all that counts is that it was something else.
        let before =
            (change != Change::Created).then(|| stored(b"as it was before the run\n", false, scratch));
        capture.after.files.put(&name, before.transpose()?);
    }
    renew_ledger(turn, capture)
}

fn renew_ledger(turn: &Turn<'_>, capture: &mut Capture) -> io::Result<()> {
    let checks = turn.case.expectations(parity_model::Which::Candidate).flat_map(|expect| &expect.checks);
    if turn.case.sources().chain(checks.map(|check| &check.source)).any(|source| *source == Source::Effects) {
        let Capture { runs, traffic, changes, after, .. } = capture;
        capture.ledger = Ledger::of((runs, &traffic.routes), changes, &after.files, &turn.replacements)?;
    }
    Ok(())
}

fn stored(content: &[u8], executable: bool, scratch: &Scratch) -> io::Result<Entry> {
    let location = scratch.fresh_path("mutant-");
    fs::write(&location, content).map(|()| Entry::File {
        location,
        size: content.len() as u64,
        executable,
        attributes: Default::default(),
    })
}
