//! Runs one task of a search, always within limits.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::time::{Duration, Instant};

use parity_config::scenario::{Case, Ending, InputContent};
use parity_diff::Entry;
use parity_evaluate::capture::{Capture, Change, Origin, RunResult, Traffic};
use parity_evaluate::{CaseContext, behaviour, evaluate, replies, responses};
use parity_explore::{Comparison, LegacyOutput, SeedContent, Task, Trial};
use parity_gate::groups;
use parity_report::Which;

use super::causes::{Judged, SearchContext, judge, with_readable_targets};
use super::{summary, tokens};
use crate::driver::{Abort, CaseRun, Driver, ResourceLimits, Role, Worker};

const MAX_VARIED_BYTES: u64 = 256 << 10;
const MAX_VARIED_FILES: usize = 64;
const MAX_ANSWER_BYTES: usize = 256 << 10;
const EXCERPT_BYTES: usize = 512;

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
    // A changed secret would no longer be recognised.
    if run.requests().flat_map(|request| request.texts()).any(|text| plain(text.into()).is_none()) {
        return Err("one of its requests holds a secret; give the secret as a variable, such as `${TOKEN}`"
            .to_owned()
            .into());
    }
    let stdin = match &run.stdin {
        InputContent::Text(text) => plain(text.clone().into_bytes()),
        InputContent::Bytes(bytes) => plain(bytes.clone()),
        InputContent::File(file) => read(&file.path),
    };
    let of_databases = case_run.database_files();
    let mut files: Vec<_> = (capture.files.after.under(&case.cwd))
        .filter(|(name, _)| !of_databases.iter().any(|file| file == name))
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
    let words = run.sides.iter().flat_map(|side| side.argv.iter().chain(side.env.values()));
    let secrets = words.filter(|word| plain(word.as_bytes().to_vec()).is_none()).cloned().collect();
    Ok(Trial::Files(SeedContent {
        stdin: stdin.filter(|bytes| bytes.len() as u64 <= MAX_VARIED_BYTES),
        files,
        secrets,
    }))
}

fn compare(
    case_run: &CaseRun<'_>,
    search: &SearchContext<'_>,
    task: Task,
    worker: &mut Worker<'_>,
) -> Result<Trial, Abort> {
    let program_names = &case_run.program_names(None);
    let context = CaseContext { program_names, explains: false, ..case_run.context() };
    // A find must come again in a process of its own.
    if !matches!(task, Task::Confirm(_))
        && let Some((sides, duration)) = case_run.ask_standing(worker)
    {
        let judged = judge(case_run, search, &context, sides.each_ref(), task)?;
        return Ok(Trial::Compared(Box::new(comparison(case_run, sides.each_ref(), judged, duration))));
    }
    let started = Instant::now();
    let legacy = case_run.run(Which::Legacy, worker, Role::Baseline)?;
    if let Some(how) = failure(case_run, &legacy, task) {
        return Ok(Trial::LegacyFailed(how, Box::new(summary::input(case_run))));
    }
    legacy.defect.clone().map_or(Ok(()), Err)?;
    let round = |worker: &mut Worker<'_>| {
        let mut candidate = case_run.run(Which::Candidate, worker, Role::Compared)?;
        let duration = started.elapsed();
        tokens::mark_changed(case_run, &legacy, &mut candidate, worker)?;
        let judged = judge(case_run, search, &context, [&legacy, &candidate], task)?;
        Ok::<_, Abort>(comparison(case_run, [&legacy, &candidate], judged, duration))
    };
    let Task::Confirm(times) = task else { return Ok(Trial::Compared(Box::new(round(worker)?))) };
    let readable = with_readable_targets(&context, &legacy);
    let own_context = CaseContext { case: readable.as_ref().unwrap_or(context.case), ..context };
    let (mut rounds, mut varying) = (Vec::new(), HashSet::new());
    while rounds.len() < times {
        rounds.push(round(worker)?);
        let again = case_run.run(Which::Legacy, worker, Role::Baseline)?;
        if again.defect.is_some() || legacy.endings() != again.endings() {
            return Err("legacy ends differently when it runs again".to_owned().into());
        }
        varying.extend(
            evaluate(&own_context, [Some(&legacy), Some(&again)]).blocking().map(|it| it.target.clone()),
        );
    }
    Ok(Trial::Repeated { rounds, varying })
}

fn comparison(
    case_run: &CaseRun<'_>,
    sides: [&Capture; 2],
    judged: Judged,
    duration: Duration,
) -> Comparison {
    let (legacy, Judged { causes, waived, report, targets, is_silent }) = (sides[Which::Legacy], judged);
    let created = legacy.files.changes.iter().filter(|(name, change)| {
        **change == Change::Created
            && legacy.files.after.get(name).is_some_and(|entry| entry.file().is_some())
    });
    let last = legacy.last();
    Comparison {
        behaviours: sides.map(behaviour::of),
        endings: sides.map(|capture| capture.last().ending.clone()),
        legacy: LegacyOutput {
            stdout: summary::start(case_run, [last.stdout()], EXCERPT_BYTES),
            stderr: summary::start(case_run, [last.stderr()], EXCERPT_BYTES),
            created: created
                .filter_map(|(name, _)| {
                    Some(name.strip_prefix(&case_run.case.cwd).ok()?.to_str()?.to_owned())
                })
                .collect(),
            is_error_reply: case_run.case.call.is_some() && replies::is_error(last.stdout().head()),
            statuses: responses::statuses(last).collect(),
            duration: last.duration,
        },
        duration,
        causes,
        waived,
        report,
        targets,
        is_silent,
    }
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
