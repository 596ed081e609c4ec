//! Runs a drafted case on legacy in a sandbox, and has the one judge compare that with what the suite saw.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use parity_config::scenario::{Case, Source};
use parity_diff::{Attributes, Entry, Tree};
use parity_evaluate::capture::{Capture, Defect, Origin, RunResult, Traffic};
use parity_evaluate::{CaseContext, evaluate};
use parity_report::{CaseStatus, Difference, Which};
use parity_runner::driver::{Abort, CaseRun, Driver, Role, Worker};
use parity_runner::sandbox::Snapshot;
use parity_runner::side::Session;

use crate::call::{Call, Item, Kind, SANDBOX_UMASK, STREAMS, Stream};
use crate::draft::Draft;
use crate::reason::{LeftOut, Reason};
use crate::suite::Suite;

/// A replay that takes this much longer than ten times the call is taken to hang.
const PATIENCE: Duration = Duration::from_secs(10);
const MAX_VALUE_CHARS: usize = 60;

pub(crate) struct Mismatch {
    pub(crate) left_out: LeftOut,
    /// Whether legacy printed the words of a refusal, though nothing was refused.
    pub(crate) reads_as_denial: bool,
}

impl<T: Into<LeftOut>> From<T> for Mismatch {
    fn from(left_out: T) -> Self {
        Self { left_out: left_out.into(), reads_as_denial: false }
    }
}

pub(crate) fn replay(
    (session, worker): (&Session<'_>, &mut Worker<'_>),
    suite: &Suite,
    (call, draft): (&Call, &Draft<'_>),
    mut case: Case,
) -> Result<(), Mismatch> {
    case.timeout = case.timeout.min(PATIENCE + call.duration * 10);
    let mut replacements = draft.replacements.clone();
    // Programs begin their messages with the name by which they were called.
    if let Some(name) =
        suite.settings.legacy.name_in_sandbox().filter(|name| name.as_encoded_bytes().contains(&b'/'))
    {
        replacements.add(name.as_encoded_bytes(), &suite.name);
    }
    let case_run = CaseRun::replacing(session, &case, worker, None, replacements)
        .map_err(|it| Reason::Unfit.because(it))?;
    let unfit = |abort| match abort {
        Abort::Error(reason) => Reason::Unfit.because(case_run.replacements.show(reason.as_bytes())),
        Abort::Cancelled => Reason::Unfit.into(),
    };
    let first = case_run.run(Which::Legacy, worker, Role::Baseline).map_err(unfit)?;
    if let Some(place) = first.last().refused_writes.iter().flatten().chain(first.last().refused()).next() {
        return Err(Reason::SideEffect.because(format!("a sandbox refuses it `{place}`")).into());
    }
    if let Some(defect) = &first.defect {
        let left_out = Reason::Differs.because(case_run.replacements.show(defect.to_string().as_bytes()));
        return Err(Mismatch { left_out, reads_as_denial: matches!(defect, Defect::Refused(_)) });
    }
    let seen = Seen { call, draft, replayed: first.last(), umask: suite.settings.umask };
    let seen = case_run.drive(seen, worker, Role::Compared).map_err(unfit)?;
    // A stream that the suite threw away must at least be the same twice.
    let mut replayed = match call.streams[1..].contains(&Stream::Unseen) {
        true => case_run.run(Which::Legacy, worker, Role::Baseline).map_err(unfit)?,
        false => first,
    };
    // The user's own home was not watched.
    replayed.files.changes.retain(|name, _| !name.starts_with("home"));
    Ok(judge(&CaseContext { explains: false, ..case_run.context() }, [&seen, &replayed])?)
}

fn judge(context: &CaseContext<'_>, captures: [&Capture; 2]) -> Result<(), LeftOut> {
    let outcome = evaluate(context, captures.map(Some));
    match (outcome.status, outcome.blocking().next()) {
        (CaseStatus::Matched, _) => Ok(()),
        (CaseStatus::Diverged | CaseStatus::Waived, Some(difference)) => {
            Err(Reason::Differs.because(describe(difference)))
        }
        _ => Err(Reason::Unfit.because(outcome.reason.clone().unwrap_or_default())),
    }
}

fn describe(difference: &Difference) -> String {
    let [seen, replayed] = [&difference.legacy, &difference.candidate].map(|value| match value {
        Some(text) => format!("`{:.MAX_VALUE_CHARS$}`", text.trim_end()),
        None => "nothing".to_owned(),
    });
    format!("{} had {seen} in the suite, and {replayed} in the sandbox", difference.target)
}

/// Does to a sandbox what the call did to the suite's files.
struct Seen<'a> {
    call: &'a Call,
    draft: &'a Draft<'a>,
    /// It supplies what was not seen of the call.
    replayed: &'a RunResult,
    /// The user's own.
    umask: u32,
}

impl Driver for Seen<'_> {
    const ORIGIN: Origin = Origin::Frozen;

    fn side(&self) -> Which {
        Which::Legacy
    }

    fn invoke(&mut self, _: usize, worker: &mut Worker<'_>) -> Result<RunResult, Abort> {
        let (call, replayed, writer) = (self.call, self.replayed, worker.sandbox.writer());
        for (name, item) in &self.draft.outputs {
            match item.map(|item| (&item.kind, call.copy_of(item))) {
                None => writer.remove(name)?,
                Some((Kind::Folder, _)) => writer.replace_with_folder(name)?,
                Some((Kind::Link(target), _)) => writer.link(name, target.as_ref())?,
                Some((_, Some(copy))) => writer.copy(&copy, name)?,
                Some(_) => {
                    return Err(format!("what it left at `{}` could not be copied", name.display()).into());
                }
            }
        }
        let mut result = RunResult {
            duration: replayed.duration,
            peak_memory: replayed.peak_memory,
            leftovers: replayed.leftovers.clone(),
            ..RunResult::ended(call.ending())
        };
        // Where legacy uses only one of two joined streams, the case can keep them apart.
        let is_all_stderr =
            call.streams[2] == Stream::Joined && !self.draft.joins_streams && replayed.stdout().size() == 0;
        let sources =
            if is_all_stderr { [Source::STDERR, Source::STDOUT] } else { [Source::STDOUT, Source::STDERR] };
        for (number, source) in (1..).zip(sources) {
            let mut content: Box<dyn Read> = match call.streams[number] {
                Stream::Copied => Box::new(File::open(call.folder.join(STREAMS[number]))?),
                Stream::Unseen => Box::new(replayed.artifacts.or_empty(&source).input().open()?),
                _ => continue,
            };
            let mut chunk = vec![0; 1 << 16];
            while let length @ 1.. = content.read(&mut chunk)? {
                result.artifacts.entry(&source).push(&chunk[..length], || worker.scratch().stream_path())?;
            }
        }
        Ok(result)
    }

    fn stop(&mut self) -> Traffic {
        Traffic::default()
    }

    fn restore_attributes(&self, _: &Snapshot, after: &mut Tree) {
        let outputs: HashMap<&Path, _> =
            self.draft.outputs.iter().map(|(name, item)| (&**name, *item)).collect();
        for (name, entry) in after.iter_mut() {
            let item = outputs.get(name).copied().flatten();
            if let (Some(item), Entry::File { executable, .. }) = (item, &mut *entry) {
                *executable = item.is_executable();
            }
            let is_the_users = |item: &&Item| self.umask != SANDBOX_UMASK && item.has_mode_of(self.umask);
            let mode = item.filter(|item| !is_the_users(item)).map(|item| item.mode);
            entry
                .attributes_mut()
                .into_iter()
                .for_each(|it| *it = Attributes { mode, ..Attributes::default() });
        }
    }
}
