//! Runs one task of a search, always within limits, and has its captures evaluated like any case's.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::time::Instant;

use parity_config::project::Layer;
use parity_config::scenario::{Case, Ending, InputContent};
use parity_diff::Entry;
use parity_evaluate::capture::{Capture, Change, Origin, RunResult, Traffic};
use parity_evaluate::{CaseContext, behaviour, evaluate};
use parity_explore::{Comparison, LegacyOutput, Task, Trial};
use parity_gate::groups::{self, Cause, CauseKind};
use parity_report::{CaseReport, CaseStatus, Difference, Which};

use super::{summary, unrun};
use crate::driver::{Abort, CaseRun, Driver, ResourceLimits, Role, Worker};
use crate::side::Session;

const MAX_VARIED_BYTES: u64 = 256 << 10;
const MAX_VARIED_FILES: usize = 64;
const MAX_ANSWER_BYTES: usize = 256 << 10;
const EXCERPT_BYTES: usize = 512;

/// What all the tasks of a search share.
pub(crate) struct SearchContext<'a> {
    pub(crate) session: &'a Session<'a>,
    pub(crate) layer: &'a Layer,
    /// Of the differences that are waived, for whichever case.
    pub(crate) waived_digests: HashSet<&'a str>,
}

/// `None` when the run is cancelled.
pub(crate) fn trial(
    search: &SearchContext<'_>,
    case: &Case,
    task: Task,
    worker: &mut Worker<'_>,
) -> Option<Trial> {
    let case_run = match CaseRun::new(search.session, case, worker, None) {
        Ok(case_run) => CaseRun { limits: Some(ResourceLimits::default()), ..case_run },
        Err(reason) => return Some(Trial::Unusable(reason)),
    };
    let outcome = match task {
        Task::ListFiles => list_files(&case_run, worker),
        Task::AskLegacy => case_run.run(Which::Legacy, worker, Role::Compared).map(|capture| {
            let streams = [capture.last().stdout(), capture.last().stderr()];
            Trial::Answer(
                streams.map(|stream| summary::start(&case_run, [stream], MAX_ANSWER_BYTES)).join("\n"),
            )
        }),
        Task::CompareSeed | Task::Compare | Task::Confirm(_) => compare(&case_run, search, task, worker),
    };
    match outcome {
        Ok(trial) => Some(trial),
        Err(Abort::Error(reason)) => Some(Trial::Unusable(case_run.replacements.show(reason.as_bytes()))),
        Err(Abort::Cancelled) => None,
    }
}

/// Starts no program, so that the capture has the sandbox as `setup` left it.
struct IdleDriver;

impl Driver for IdleDriver {
    const ORIGIN: Origin = Origin::Live;

    fn side(&self) -> Which {
        Which::Legacy
    }

    fn invoke(&mut self, _: usize, _: &mut Worker<'_>) -> Result<RunResult, Abort> {
        Ok(RunResult::ended(Ending::Exited(0)))
    }

    fn stop(&mut self) -> Traffic {
        Traffic::default()
    }
}

fn list_files(case_run: &CaseRun<'_>, worker: &mut Worker<'_>) -> Result<Trial, Abort> {
    let (case, capture) = (case_run.case, case_run.drive(IdleDriver, worker, Role::Compared)?);
    // A find is written to a file, which may hold no secret and no path of this run.
    let plain = |bytes: Vec<u8>| (*case_run.replacements.apply(&bytes) == *bytes).then_some(bytes);
    let read = |path: &Path| plain(parity_files::files::read_limited(path, MAX_VARIED_BYTES).ok()?);
    let run = &case.runs[case.runs.len() - 1];
    let stdin = match &run.stdin {
        InputContent::Text(text) => plain(text.clone().into_bytes()),
        InputContent::Bytes(bytes) => plain(bytes.clone()),
        InputContent::File(file) => read(&file.path),
    };
    let mut files: Vec<_> = (capture.files.after.under(&case.cwd))
        .filter_map(|(name, entry)| match entry {
            Entry::File { location, executable: false, .. } => {
                Some((name.strip_prefix(&case.cwd).ok()?.to_str()?, location))
            }
            _ => None,
        })
        // What an earlier run makes of a file is not known here, and git's own files are no input.
        .filter(|(name, _)| case.runs.len() == 1 && !name.split('/').any(|part| part == ".git"))
        .collect();
    files.sort_by_key(|(name, _)| !run.sides[Which::Legacy].argv.iter().any(|word| word.ends_with(name)));
    let readable = files.into_iter().filter_map(|(name, location)| Some((name.to_owned(), read(location)?)));
    let files: BTreeMap<_, _> = readable.take(MAX_VARIED_FILES).collect();
    Ok(Trial::Files { stdin: stdin.filter(|bytes| bytes.len() as u64 <= MAX_VARIED_BYTES), files })
}

fn compare(
    case_run: &CaseRun<'_>,
    search: &SearchContext<'_>,
    task: Task,
    worker: &mut Worker<'_>,
) -> Result<Trial, Abort> {
    let started = Instant::now();
    let legacy = case_run.run(Which::Legacy, worker, Role::Baseline)?;
    if let Some(how) = failure(case_run, &legacy, task) {
        return Ok(Trial::LegacyFailed(how, Box::new(summary::input(case_run))));
    }
    legacy.defect.clone().map_or(Ok(()), Err)?;
    let candidate = case_run.run(Which::Candidate, worker, Role::Compared)?;
    let duration = started.elapsed();
    let program_names = &case_run.program_names(None);
    let context = CaseContext { program_names, explains: false, ..case_run.context() };
    let Judged { mut causes, waived, report } =
        judge(case_run, search, &context, [&legacy, &candidate], task)?;
    if let (Task::Confirm(times), Some(report)) = (task, &report) {
        for turn in 1..=times {
            let again = case_run.run(Which::Legacy, worker, Role::Baseline)?;
            let own = evaluate(&context, [Some(&legacy), Some(&again)]);
            let varying: HashSet<_> = own.blocking().map(|it| &it.target).collect();
            let ends_otherwise = legacy.endings() != again.endings();
            let varies = |it: &Difference| ends_otherwise || varying.contains(&it.target);
            let unsteady: HashSet<_> =
                report.blocking().filter(|it| varies(it)).filter_map(|it| it.group.as_ref()).collect();
            causes.retain(|cause| again.defect.is_none() && !unsteady.contains(&cause.id));
            if turn == times || causes.is_empty() {
                break;
            }
            let candidate = case_run.run(Which::Candidate, worker, Role::Compared)?;
            let now = judge(case_run, search, &context, [&legacy, &candidate], task)?.causes;
            causes.retain(|cause| now.iter().any(|other| other.id == cause.id));
        }
    }
    let created = legacy.files.changes.iter().filter(|(name, change)| {
        **change == Change::Created
            && legacy.files.after.get(name).is_some_and(|entry| entry.file().is_some())
    });
    let last = legacy.last();
    Ok(Trial::Compared(Box::new(Comparison {
        behaviours: [&legacy, &candidate].map(behaviour::of),
        endings: [&legacy, &candidate].map(|capture| capture.last().ending.clone()),
        legacy: LegacyOutput {
            stdout: summary::start(case_run, [last.stdout()], EXCERPT_BYTES),
            stderr: summary::start(case_run, [last.stderr()], EXCERPT_BYTES),
            created: created
                .filter_map(|(name, _)| {
                    Some(name.strip_prefix(&case_run.case.cwd).ok()?.to_str()?.to_owned())
                })
                .collect(),
            duration: last.duration,
        },
        duration,
        causes,
        waived,
        report,
    })))
}

/// What completes "legacy …", if it crashed, hung or went over a limit.
fn failure(case_run: &CaseRun<'_>, capture: &Capture, task: Task) -> Option<String> {
    let (last, run) = (capture.last(), &case_run.case.runs[capture.runs.len() - 1]);
    match (last.exceeded, &last.ending) {
        (Some(resource), _) => Some(format!("went over the limit on {resource}")),
        (_, ending) if *ending == Ending::Exited(0) || run.foresees(Which::Legacy, ending) => None,
        (_, Ending::TimedOut) => Some("hung".to_owned()),
        (_, ending) if let Some(signal) = ending.crash() => Some(format!("crashed with SIG{signal}")),
        // A case may be about how legacy dies, and still be worth varying.
        _ if task == Task::CompareSeed => None,
        _ => groups::reports_a_fault(&String::from_utf8_lossy(last.stderr().head()))
            .then(|| "ended in an uncaught exception or a panic".to_owned()),
    }
}

#[derive(Default)]
struct Judged {
    causes: Vec<Cause>,
    waived: Vec<Cause>,
    report: Option<CaseReport>,
}

fn judge(
    case_run: &CaseRun<'_>,
    search: &SearchContext<'_>,
    context: &CaseContext<'_>,
    sides: [&Capture; 2],
    task: Task,
) -> Result<Judged, Abort> {
    let outcome = evaluate(context, sides.map(Some));
    let defect = sides[Which::Candidate].defect.as_ref();
    match outcome.status {
        _ if defect.is_some() || outcome.blocking().next().is_some() => {}
        CaseStatus::Error => return Err(outcome.reason.unwrap_or_default().into()),
        _ => return Ok(Judged::default()),
    }
    let [legacy, candidate] = sides.map(|capture| Some(summary::side(case_run, capture)));
    let heading = unrun(search.session.context, search.layer, case_run.case, CaseStatus::Diverged, "");
    let mut report = outcome.into_report(CaseReport { legacy, candidate, ..heading });
    summary::add_input(case_run, &mut report);
    report.waivers.clear();
    mark_waived(&search.waived_digests, &mut report, task);
    let mut judged = Judged::default();
    let of_the_candidate = match (sides[Which::Candidate].exceeded(), defect) {
        (Some(resource), _) => Some(format!("the candidate goes over the limit on {resource}")),
        (_, defect) => defect.map(|it| case_run.replacements.show(it.to_string().as_bytes())),
    };
    let of_all = of_the_candidate.map(|title| Cause::titled(CauseKind::Crash, title));
    let causes: Vec<_> =
        report.blocking().map(|it| of_all.clone().unwrap_or_else(|| groups::cause_of(&report, it))).collect();
    judged.causes.extend(of_all);
    for (difference, cause) in report.blocking_mut().zip(causes) {
        let all = if difference.waived { &mut judged.waived } else { &mut judged.causes };
        difference.group = (!difference.waived).then(|| cause.id.clone());
        all.extend(all.iter().all(|known| known.id != cause.id).then_some(cause));
    }
    Ok(Judged { report: Some(report), ..judged })
}

/// A waiver covers its very difference on any input. Two exit codes alone say too little for that.
fn mark_waived(digests: &HashSet<&str>, report: &mut CaseReport, task: Task) {
    for difference in report.blocking_mut() {
        difference.waived = difference.digest.as_deref().is_some_and(|digest| digests.contains(digest));
    }
    let is_of_ending = |difference: &Difference| difference.target.starts_with("exit_code");
    if task != Task::CompareSeed && !report.blocking().any(|it| it.waived && !is_of_ending(it)) {
        report.blocking_mut().for_each(|difference| difference.waived = false);
    }
}
