//! Gets the report to post. Where there is none to trust, one that says why takes its place.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parity_config::weakening::Approvals;
use parity_files::Diagnostic;
use parity_github::runner::MAX_LOGGED_ERRORS;
use parity_github::{Conclusion, Context};
use parity_report::{FORMAT, Problem, Report, Subject, Verdict};

use super::head::stale_merge;
use super::log::JobLog;
use crate::failure::Failure;
use crate::frontend::Notice;
use crate::outputs::{Outputs, REPORT};
use crate::run::{self, CompletedRun, RunRequest};
use crate::selection::{CaseSelection, ProjectSelection};
use crate::status::CommandStatus;

pub(super) struct ActionOutcome {
    pub(super) report: Report,
    /// Where `report` is stored, relative to the workspace; `None` when it only states a refusal.
    pub(super) file: Option<PathBuf>,
    /// One plain line.
    pub(super) headline: String,
    pub(super) status: CommandStatus,
    /// The folder that this step's own run wrote.
    out: Option<PathBuf>,
}

impl ActionOutcome {
    pub(super) fn of_run(
        config: &Path,
        approvals: Option<Approvals>,

        context: &Context,
        log: JobLog<'_>,
    ) -> Self {
        let project = ProjectSelection { config: Some(config.to_owned()), ..ProjectSelection::default() };
        let selection = CaseSelection { project, ..CaseSelection::default() };
        let request = RunRequest { selection, approvals, is_in_action: true, ..RunRequest::default() };
        // The check is pending by now, and even a bug must not leave it so.
        match catch_unwind(AssertUnwindSafe(|| run::run(&request, log.frontend))) {
            Ok(Ok(CompletedRun { report, out })) => {
                let workspace = std::env::current_dir().unwrap_or_default();
                let outcome = Self::admit(
                    report,
                    &out.strip_prefix(workspace).unwrap_or(&out).join(REPORT),
                    context,
                    log,
                );
                Self { out: outcome.file.is_some().then_some(out), ..outcome }
            }
            Ok(Err(failure)) => {
                log.frontend.notify(Notice::Failed(&failure));
                Self::refused(&failure, Some(context), log)
            }
            Err(_) => {
                let crash =
                    Diagnostic::new("parity crashed").help("report this as a bug, with the job's log");
                Self::refused(&crash.into(), Some(context), log)
            }
        }
    }

    pub(super) fn of_saved(file: &Path, context: &Context, log: JobLog<'_>) -> Self {
        let absent = || {
            Diagnostic::new("there is no report to publish")
                .in_file(file)
                .help("see why the `parity run` step wrote none, or set the input `report` to its path")
        };
        let read = match file.canonicalize() {
            Err(_) => Err(absent()),
            // What another run uploaded must not make this job read, and quote, a file of its own.
            Ok(real)
                if context.relayed.is_some()
                    && !std::env::current_dir().is_ok_and(|here| here.join(file) == real) =>
            {
                Err(Diagnostic::new("the report is a link").in_file(file).help("upload the file itself"))
            }
            Ok(_) => Report::read(file),
        };
        match read {
            Ok(report) => Self::admit(report, file, context, log),
            Err(error) => Self::refused(&error.into(), Some(context), log),
        }
    }

    /// Logs the causes, and stands in for the report.
    pub(super) fn refused(failure: &Failure, context: Option<&Context>, log: JobLog<'_>) -> Self {
        let causes = &failure.diagnostics;
        let problem = |cause: &Diagnostic| Problem {
            verdict: Verdict::Unproven,
            about: Subject::Run,
            name: String::new(),
            message: cause.to_string(),
            source: None,
        };
        let report = Report {
            format: FORMAT,
            verdict: Verdict::Unproven,
            commit: context.map(|context| context.sha.clone()),
            partial: true,
            parity_version: env!("CARGO_PKG_VERSION").to_owned(),
            started_at: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            problems: causes.iter().map(problem).collect(),
            ..Report::default()
        };
        report.problems.iter().take(MAX_LOGGED_ERRORS).for_each(|problem| log.error(&problem.message));
        let headline = format!("unproven: {}", causes.first().map(Diagnostic::to_string).unwrap_or_default());
        Self { report, file: None, headline, status: failure.status, out: None }
    }

    fn admit(report: Report, file: &Path, context: &Context, log: JobLog<'_>) -> Self {
        match objection(&report, context) {
            Some(cause) => Self::refused(&cause.in_file(file).into(), Some(context), log),
            None => Self {
                headline: parity_render::headline(&report),
                status: CommandStatus::of(&report),
                file: Some(file.to_owned()),
                out: None,
                report,
            },
        }
    }

    /// The report's, unless something else keeps the step from passing.
    pub(super) fn verdict(&self) -> Verdict {
        match self.report.verdict {
            Verdict::Pass if self.status != CommandStatus::Pass => Verdict::Unproven,
            verdict => verdict,
        }
    }

    pub(super) fn conclusion(&self) -> Conclusion {
        match self.verdict() {
            _ if self.report.cancelled => Conclusion::Cancelled,
            Verdict::Pass => Conclusion::Success,
            _ => Conclusion::Failure,
        }
    }

    /// This never changes the verdict. A report that `--base` has labelled keeps its own labels.
    pub(super) fn compare_with(&mut self, base: &Report, log: JobLog<'_>) {
        if self.file.is_none() || self.report.base.is_some() {
            return;
        }
        parity_gate::base::label(&mut self.report, base, Some(HashSet::new()));
        let rewrite = |out: PathBuf| Outputs::prepare(out, true)?.write(&self.report, log.frontend);
        if let Some(Err(error)) = self.out.clone().map(rewrite) {
            log.warning(&error.to_string());
        }
    }

    /// As it is stored, with whatever a later version put in it.
    pub(super) fn json(&self) -> std::io::Result<Vec<u8>> {
        self.file.as_ref().map_or_else(|| Ok(serde_json::to_vec_pretty(&self.report)?), std::fs::read)
    }
}

/// Why `report` says nothing about the commit that is to be judged.
fn objection(report: &Report, context: &Context) -> Option<Diagnostic> {
    let checkout = "check out this run's commit with `actions/checkout` and no `ref`, then run parity";
    let head = &context.run.commit;
    let ending =
        context.relayed.as_ref().filter(|ending| *ending != "success" && report.verdict == Verdict::Pass);
    match &report.commit {
        None => Some(
            Diagnostic::new("the report names no commit, because parity ran outside a git clone")
                .help(checkout),
        ),
        Some(commit) if !context.is_tested_by(commit, &report.parents) => Some(if *commit == context.sha {
            stale_merge(context)
        } else {
            Diagnostic::new(format!("the report is of commit {commit}, but this run is about {head}"))
                .help(checkout)
        }),
        Some(_) if report.partial && !report.cancelled => Some(
            Diagnostic::new("the report is partial: a filter left out part of the tests, or a shard did")
                .help(
                    "run `parity run` without `--case` or `--layer`, and join all shards with `parity merge`",
                ),
        ),
        Some(_) => ending.map(|ending| {
            Diagnostic::new(format!("the report says `pass`, but the run that made it ended in `{ending}`"))
                .help("see that run's log, and run it again")
        }),
    }
}
