//! The detached part of a sample: it runs the shadowing side, compares the two, and logs the record.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use parity_config::project::Project;
use parity_config::scenario::{Case, Ending, Fixture, InputContent, Placed, PlacedItem};
use parity_config::shadow::Shadow;
use parity_confine::Protocol;
use parity_diff::Identity;
use parity_evaluate::capture::{Capture, Defect};
use parity_evaluate::{defect, evaluate};
use parity_report::{CaseStatus, Which};
use parity_runner::driver::{Abort, CaseRun, Role, Worker};
use parity_runner::environment::Environment;
use parity_runner::secrets::Scrubber;
use parity_runner::side::Session;
use parity_runner::{BuildArtifact, Cancel, Context, Options, process};

use super::sample::{self, JOB, Job};
use super::served::{self, ServedDriver};
use super::watch::Watch;
use super::{Dropped, MAX_DETAIL_CHARS, call, effects, facts, keep, program};
use crate::samples::{Measured, Record, SampleOutcome, kept, log};

/// Its argument is the slot's folder, and its stdin the slot's lock.
pub(crate) fn work(mut arguments: impl Iterator<Item = OsString>) -> io::Result<()> {
    let folder = PathBuf::from(arguments.next().unwrap_or_default());
    let job: Job = serde_json::from_slice(&fs::read(folder.join(JOB))?)?;
    let mut record = job.record.clone();
    if let Err(dropped) = compare(&job, &folder, &mut record) {
        let project = sample::load(&job.config).map(|(project, _)| project).unwrap_or_default();
        dropped.mark(&mut record, &Scrubber::new(&project, &Environment::of_this_process()));
    }
    let _ = fs::remove_dir_all(&folder);
    // SAFETY: the worker has inherited only the slot's lock, which this gives up on purpose.
    #[expect(unsafe_code, reason = "inherited descriptors have no owner in Rust")]
    unsafe {
        parity_relay::release_inherited_files()
    };
    log::append(&job.log, &record)
}

fn compare(job: &Job, folder: &Path, record: &mut Record) -> Result<(), Dropped> {
    let (project, shadow) = sample::load(&job.config)?;
    let services = if shadow.records { project.services } else { Vec::new() };
    let project = Project { services, cassettes: kept::cassettes(folder), ..project };
    let build =
        || program::remembered_sha256(&BuildArtifact::of(&project, Which::Candidate).ok()?, &job.samples);
    record.terms = Some(shadow.digest_of_terms());
    record.call = Some(call::digest(&shadow, job, folder)?);
    record.showed_only = call::showed_only(&shadow, job, folder);
    if record.serving == Which::Legacy {
        record.artifact = build();
    }
    record.synthetic = shadow.case.options.allow.legacy
        || program::is_synthetic(&project)
        || record.artifact.as_ref().is_some_and(|build| program::is_copy(&project, build));
    let options = Options { jobs: 1, allows_side_effects: job.allows_side_effects, ..Options::default() };
    let (cancel, _orphanage) = (Cancel::default(), process::adopt_orphans()?);
    let mut context = Context::new(&project, &options, &cancel);
    // The serving side had the caller's variables, and the caller may be git.
    context.environment.leaves_git_alone = true;
    record.expired_rules = expired_rules(&shadow, &context.scrubber);
    let sides = project.sides.clone().unwrap_or_default();
    let session = Session::new(&context, &sides);
    let abilities = session.abilities();
    let guards_network = shadow.case.options.allow.network
        || [Protocol::Tcp, Protocol::Udp, Protocol::Unix]
            .into_iter()
            .all(|protocol| abilities.guards(protocol));
    if !(job.allows_side_effects || (abilities.guards_files() && guards_network)) {
        return Err(Dropped(
            "unconfined",
            "this system cannot confine a program's files and connections".to_owned(),
        ));
    }
    let report = run(&session, &shadow, (job, folder), record)?;
    if record.serving == Which::Legacy && record.artifact != build() {
        return Err(Dropped("replaced", "the candidate was replaced while it ran".to_owned()));
    }
    if record.outcome != SampleOutcome::Matched {
        let listed = report.differences.into_iter().take(parity_diff::MAX_LISTED).collect();
        record.kept =
            keep::keep(&context, &shadow, (job, folder), record, listed).is_ok_and(|is_kept| is_kept);
    }
    Ok(())
}

/// They still apply, or a date alone would make a live candidate look broken and have it rolled back.
fn expired_rules(shadow: &Shadow, scrubber: &Scrubber) -> BTreeMap<String, String> {
    let today = parity_config::ownership::day_of(SystemTime::now());
    let expired = shadow.targets().flat_map(|target| &target.rules).filter_map(|rule| {
        let day = rule.upkeep.on(&today).expired_on()?.to_owned();
        Some((scrubber.text(rule.text.as_bytes()).to_string(), day))
    });
    expired.collect()
}

fn run(
    session: &Session<'_>,
    shadow: &Shadow,
    (job, folder): (&Job, &Path),
    record: &mut Record,
) -> Result<parity_evaluate::Outcome, Dropped> {
    let (serving, shadowing) = (record.serving, record.serving.other());
    let served = record.side(serving).cloned().unwrap_or_default();
    let case = case(shadow, (job, folder), &served, &session.context.environment);
    let unusable = |cause| Dropped("storage", cause);
    let mut worker = Worker::new(session).map_err(unusable)?;
    let mut replacements = session.context.scrubber.replacements().clone();
    job.places.hide(&mut replacements, &session.context.project.root, Some(worker.sandbox.root()));
    job.addresses.iter().for_each(|(address, placeholder)| replacements.add(address.as_bytes(), placeholder));
    let case_run = CaseRun::replacing(session, &case, &worker, None, replacements).map_err(unusable)?;
    // The serving side had the caller's umask, which this process has inherited.
    let case_run = CaseRun { umask: None, real_files: &job.inputs, ..case_run };

    let first = case_run.drive(
        ServedDriver { side: serving, job, folder, measured: &served },
        &mut worker,
        Role::Compared,
    );
    let mut first = first.map_err(|abort| unusable(reason_of(abort)))?;
    effects::include_tmp(&mut first);
    *record.side_mut(serving) = Some(facts::measured(&case_run, shadow, &first));
    let report = match case_run.run(shadowing, &mut worker, Role::Compared) {
        Ok(mut second) => {
            effects::include_tmp(&mut second);
            *record.side_mut(shadowing) = Some(facts::measured(&case_run, shadow, &second));
            let watch = Watch::new(&shadow.watched(), &job.arguments[0], &job.places, &[]);
            let unwatched = effects::set_unwatched_aside(&case, job, &watch, &mut second);
            record.unwatched = facts::names(&case_run, unwatched.iter());
            [&mut first, &mut second].into_iter().for_each(|capture| check_ending(&case, capture));
            evaluate_sample(&case_run, &first, &second)
        }
        // Legacy's absence from a host says nothing about the candidate that serves there.
        Err(abort) if shadowing == Which::Legacy => return Err(Dropped("not-started", reason_of(abort))),
        Err(_) if worker.scratch().is_full() => return Err(unusable("the disk is full".to_owned())),
        Err(abort) => parity_evaluate::Outcome { reason: Some(reason_of(abort)), ..Default::default() },
    };
    record.outcome = match report.status {
        _ if record.side(shadowing).is_some_and(|run| run.ended == Ending::TimedOut.to_string()) => {
            SampleOutcome::Timeout
        }
        CaseStatus::Matched => SampleOutcome::Matched,
        CaseStatus::Diverged => SampleOutcome::Diverged,
        _ => SampleOutcome::Error,
    };
    record.fields = facts::fields(&case_run, &report);
    let detail = report.reason.as_ref().map(|reason| case_run.replacements.show(reason.as_bytes()));
    record.detail = detail.map(|detail| format!("{detail:.MAX_DETAIL_CHARS$}"));
    Ok(report)
}

fn reason_of(abort: Abort) -> String {
    match abort {
        Abort::Error(reason) => reason,
        Abort::Cancelled => parity_runner::CANCELLED.to_owned(),
    }
}

/// The config's terms, with this call's inputs.
fn case(shadow: &Shadow, (job, folder): (&Job, &Path), served: &Measured, environment: &Environment) -> Case {
    let copy =
        |name, is_folder| Fixture { path: folder.join(name), is_folder, identity: Identity::default() };
    let mut case = shadow.case.clone();
    case.id = kept::CASE_ID.to_owned();
    case.files = vec![Placed { path: PathBuf::new(), item: PlacedItem::Copy(copy(kept::FILES, true)) }];
    case.targets = shadow.targets().cloned().collect();
    if !shadow.has_timeout() {
        case.timeout += served::duration(served) * 2;
    }
    let run = &mut case.runs[0];
    run.stdin = InputContent::File(copy(kept::STDIN, false));
    run.pipeline = job.joins_streams.then(|| kept::JOINED.to_owned());
    for side in &mut run.sides {
        side.argv.clone_from(&job.arguments[1]);
        side.env.extend(job.places.variables(environment));
    }
    effects::move_scratch(&mut case);
    case
}

fn evaluate_sample(
    case_run: &CaseRun<'_>,
    served: &Capture,
    shadowing: &Capture,
) -> parity_evaluate::Outcome {
    let context = case_run.context();
    let mut captures = [Some(served), Some(shadowing)];
    captures.rotate_left(usize::from(served.side == Which::Candidate));
    let mut outcome = evaluate(&context, captures);
    if outcome.status != CaseStatus::Matched {
        outcome.reason = outcome.reason.or_else(|| defect::hint_of_denial(&context, shadowing));
    }
    outcome
}

/// Legacy is the baseline whichever side serves.
fn check_ending(case: &Case, capture: &mut Capture) {
    let ending = &capture.last().ending;
    if capture.side == Which::Legacy
        && defect::bad_ending(case, &case.runs[0], Which::Legacy, ending).is_some()
    {
        let defect = Defect::BadEnding(format!("legacy ended with {ending}"));
        capture.defect.get_or_insert(defect);
    }
}
