//! `parity action`: the container's entry point, a thin shell around `parity run`.

mod allowance;
mod annotations;
mod cutover;
mod head;
mod inputs;
mod install;
mod log;
mod omissions;
mod outcome;
mod pages;
mod publisher;
mod relay;
mod review;
mod step;

use std::sync::Arc;
use std::time::SystemTime;

use inputs::{ActionMode, ActionSettings, GateIdentity, ReportSource};
use log::JobLog;
use outcome::ActionOutcome;
use pages::PublishedPages;
use parity_files::Diagnostic;
use parity_github::{Api, Cancelled, Context};
use publisher::Publisher;

use crate::frontend::Frontend;
use crate::status::CommandStatus;

/// Its request is in the runner's `INPUT_*` and `GITHUB_*` variables. A failure is posted like any result.
pub fn action(frontend: &dyn Frontend) -> CommandStatus {
    let log = JobLog { frontend };
    let result = match ActionMode::read() {
        Ok(ActionMode::Install) => {
            install::install(log).and_then(|()| prepare_plain_run(log)).map(|()| CommandStatus::Pass)
        }
        _ => gate(log),
    };
    result.unwrap_or_else(|error| {
        let outcome = ActionOutcome::refused(&error.into(), None, log);
        step::write(Some(&outcome), &PublishedPages::default(), log);
        outcome.status
    })
}

/// Fails only when it cannot know where to post. Every other fault is posted as the result.
fn gate(log: JobLog<'_>) -> Result<CommandStatus, Diagnostic> {
    let started = SystemTime::now();
    let cancel = log.frontend.cancel_on_interrupt();
    let identity = GateIdentity::read()?;
    let runs_tests = ActionMode::read().ok() != Some(ActionMode::Publish);
    let mut context =
        Context::from_environment(runs_tests).map_err(|error| Diagnostic::new(error.to_string()))?;
    let workspace = inputs::enter_workspace()?;
    let settings = ActionSettings::read(&workspace);

    let cancelled: Cancelled = Arc::new(move || cancel.is_set());
    let api = connect(&context, &identity, &cancelled, log);
    relay::find_pull_request(api.as_ref(), &mut context, log);
    if ActionMode::read().ok() == Some(ActionMode::Cutover) {
        let status = cutover::post(&context, api.as_ref(), identity.name.as_str(), &workspace, log);
        give_back(&workspace, started, log);
        return Ok(status);
    }
    if ActionMode::read().ok() == Some(ActionMode::Review) {
        return Ok(review::run_again(&context, api.as_ref(), identity.name.as_str(), log));
    }
    let closed = context.event.pull_request().filter(|pull| pull.is_closed).cloned();
    let source = settings.as_ref().map(|settings| &settings.source);
    let saved = match source {
        Ok(ReportSource::Saved { report }) if closed.is_none() => {
            Some(ActionOutcome::of_saved(report, &context, log))
        }
        _ => None,
    };
    if context.relayed.is_none()
        && let Some(saved) = &saved
    {
        context.run.tested_at(&saved.report.started_at);
    }
    let pages = settings.as_ref().ok().and_then(|settings| settings.pages.as_ref());
    let publisher = Publisher {
        context: &context,
        identity: &identity,
        cancelled,
        api: api.as_ref(),
        pages,
        pull_now: Default::default(),
        log,
        sets_gate: api.as_ref().is_some_and(|api| head::is_this_runs_to_judge(api, &context, log)),
    };
    let status = match (closed, source) {
        (Some(pull), source) => source.map(|_| publisher.close(&pull)).map_err(Diagnostic::clone)?,
        (None, Ok(ReportSource::Run { config })) => {
            let pending = publisher.start();
            let access = api.as_ref().zip(identity.token.as_ref());
            let approvals =
                access.and_then(|it| allowance::prepare(&context, it, &publisher.cancelled, config, log));
            publisher.finish(ActionOutcome::of_run(config, approvals, &context, log), pending)
        }
        (None, Ok(ReportSource::Saved { .. })) => {
            saved.map_or(CommandStatus::Unproven, |it| publisher.finish(it, None))
        }
        (None, Err(error)) => {
            publisher.finish(ActionOutcome::refused(&error.clone().into(), Some(&context), log), None)
        }
    };
    give_back(&workspace, started, log);
    Ok(status)
}

/// A plain `parity run` step has no token. Where this cannot help it, that step says what it lacks.
fn prepare_plain_run(log: JobLog<'_>) -> Result<(), Diagnostic> {
    let started = SystemTime::now();
    let (Ok(context), Ok(workspace)) = (Context::from_environment(true), inputs::enter_workspace()) else {
        return Ok(());
    };
    head::refuse_stale_merge(&context, &workspace)?;
    let Ok(GateIdentity { token: Some(token), .. }) = GateIdentity::read() else { return Ok(()) };
    let cancel = log.frontend.cancel_on_interrupt();
    let cancelled: Cancelled = Arc::new(move || cancel.is_set());
    let Ok(api) = Api::new(&context, &token, cancelled.clone()) else { return Ok(()) };
    let config = inputs::config(&workspace).ok();
    let approvals =
        config.and_then(|config| allowance::prepare(&context, (&api, &token), &cancelled, &config, log));
    give_back(&workspace, started, log);
    approvals.iter().try_for_each(allowance::export).map_err(|error| Diagnostic::new(error.to_string()))
}

/// Files left to root break the next checkout on a runner that is used again.
fn give_back(workspace: &std::path::Path, since: SystemTime, log: JobLog<'_>) {
    if let Err(error) = parity_runner::give_back(workspace, since) {
        log.warning(&format!("cannot give the new files to the workspace's owner: {error}"));
    }
}

fn connect(
    context: &Context,
    identity: &GateIdentity,
    cancelled: &Cancelled,
    log: JobLog<'_>,
) -> Option<Api> {
    let Some(token) = &identity.token else {
        log.notice("nothing is posted, because the input `github-token` is empty");
        return None;
    };
    Api::new(context, token, cancelled.clone())
        .inspect_err(|error| log.warning(&format!("nothing is posted: {error}")))
        .ok()
}
