//! `parity run`.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Instant, SystemTime};

use parity_config::project::{self, Project, Purpose, Request, ShardOf};
use parity_config::weakening::Approvals;
use parity_files::Diagnostic;
use parity_report::{Recording, Report};
use parity_runner::{Event, Options};

use crate::failure::Failure;
use crate::frontend::{Frontend, Notice};
use crate::outputs::{self, Outputs, out_folder};
use crate::selection::CaseSelection;
use crate::self_check::{self, AuditOverrides};
use crate::{background, base_gate, checkout, earlier, history};

#[derive(Debug, Default)]
pub struct RunRequest {
    pub selection: CaseSelection,
    pub out: Option<PathBuf>,
    /// Whether only what failed in the last run runs.
    pub failed: bool,
    pub shard: Option<ShardOf>,
    /// The report against which differences are labelled.
    pub base: Option<PathBuf>,
    /// The git ref with which the gate's definition is compared.
    pub since: Option<String>,
    /// Whether legacy runs even where its results are frozen.
    pub live: bool,
    pub reruns: Option<usize>,
    /// Asks for an audit, whether or not the config does.
    pub audit: Option<AuditOverrides>,
    pub platform: Option<String>,
    /// Whether the sandboxes stay.
    pub keep: bool,
    pub keep_going: bool,
    /// After this many cases that did not pass, nothing more starts.
    pub fail_fast: Option<NonZeroUsize>,
    pub no_book: bool,
    /// What the action has learnt of the pull request.
    pub approvals: Option<Approvals>,
    pub is_in_action: bool,
}

pub struct CompletedRun {
    pub report: Report,
    /// The folder that holds `report.json`.
    pub out: PathBuf,
}

pub fn run(request: &RunRequest, frontend: &dyn Frontend) -> Result<CompletedRun, Failure> {
    run_after_recording(request, HashMap::new(), frontend)
}

/// `recordings` say, by the case's id, what has just been done to the cassettes.
pub(crate) fn run_after_recording(
    request: &RunRequest,
    recordings: HashMap<String, Recording>,
    frontend: &dyn Frontend,
) -> Result<CompletedRun, Failure> {
    frontend.cancel_on_interrupt();
    let (started_at, started) = (SystemTime::now(), Instant::now());
    let folder = out_folder(request.out.as_deref(), request.selection.config());
    let to_load = Request {
        rerun: request.failed.then(|| earlier::what_failed(&earlier::last_run(&folder)?)).transpose()?,
        shard: request.shard,
        purpose: if request.live { Purpose::CompareLive } else { Purpose::Compare },
        ..request.selection.request()
    };
    // The base is read first, since it may be the very report that this run replaces.
    let load = || {
        Ok::<_, Failure>((
            request.base.as_deref().map(earlier::base).transpose()?,
            history::attach(project::load(&to_load)?, request.since.as_deref())?,
        ))
    };
    let (base, mut project) = load().inspect_err(|_| outputs::withdraw_pass(&folder))?;
    let _base_files = base_gate::attach(&mut project, &to_load, request.approvals.as_ref());
    self_check::apply_overrides(&mut project, request.reruns, request.audit);
    let outputs = Outputs::prepare(folder, !request.no_book)?;
    let checkout = checkout::describe(&project.root);
    let mut options = Options {
        keep_going: request.keep_going,
        fail_fast: request.fail_fast,
        reruns_every_case: request.reruns.is_some(),
        keeps_sandboxes: request.keep,
        is_in_action: request.is_in_action,
        recordings,
        found_file: outputs::found_file(&outputs.folder),
        ..request.selection.options()
    };
    options.invocation.extend(request.live.then(|| "--live".to_owned()));
    let project = Arc::new(project);
    let mut report = stamp(supervise(&project, options, frontend)?, checkout, (started_at, started));
    report.platform = request.platform.clone().or(report.platform);
    if let Some(base) = &base {
        let unreported = project
            .selection
            .filtered_out
            .iter()
            .chain(&project.selection.of_other_shards)
            .map(|case| case.id.as_str());
        parity_gate::base::label(&mut report, base, Some(unreported.collect()));
    }
    outputs.deliver(&report, frontend)?;
    Ok(CompletedRun { report, out: outputs.folder })
}

/// Adds what the runner does not know: where and when it ran.
pub(crate) fn stamp(
    report: Report,
    checkout: Report,
    (started_at, started): (SystemTime, Instant),
) -> Report {
    Report {
        commit: checkout.commit,
        parents: checkout.parents,
        repository: checkout.repository,
        folder: checkout.folder,
        dirty: checkout.dirty,
        platform: Some(checkout::platform()),
        parity_version: env!("CARGO_PKG_VERSION").to_owned(),
        started_at: humantime::format_rfc3339_seconds(started_at).to_string(),
        duration_ms: started.elapsed().as_millis().try_into().unwrap_or(u64::MAX),
        ..report
    }
}

/// Runs the project, and tells its progress. When cancelled, it does not wait for the comparisons under way.
pub(crate) fn supervise(
    project: &Arc<Project>,
    options: Options,
    frontend: &dyn Frontend,
) -> Result<Report, Failure> {
    if options.allows_side_effects {
        frontend.notify(Notice::Warning(
            "side effects are allowed: the programs can write anywhere and reach anything",
        ));
    }
    let (project, cancel, mut progress) =
        (Arc::clone(project), frontend.cancel_on_interrupt(), frontend.progress());
    let (sender, partial) = mpsc::channel();
    let run = move || {
        parity_runner::run(&project, &options, &cancel, &mut |event| match event {
            Event::Concluded(report) if report.cancelled => _ = sender.send(report.clone()),
            event => progress(event),
        })
    };
    background::abandonable(run, || partial.try_recv().ok())
        .map_err(|error| Failure::unproven(Diagnostic::new(error.to_string())))
}
