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

use inputs::{Identity, Mode, Settings, Source};
use outcome::Outcome;
use pages::Published;
use parity_files::Diagnostic;
use parity_github::{Api, Cancelled, Context};
use publisher::Publisher;

use crate::exit::Exit;
use crate::signals;

pub(crate) const EXAMPLES: &str = "\
Examples:
  GitHub's runner starts `parity action` for each step of a workflow that uses the action.
  `parity init` writes such a workflow.";

pub(crate) fn action() -> Exit {
    let result = match Mode::read() {
        Ok(Mode::Install) => install::install().and_then(|()| prepare_plain_run()).map(|()| Exit::Pass),
        _ => gate(),
    };
    result.unwrap_or_else(|error| {
        let outcome = Outcome::refused(&error.into(), None);
        step::write(Some(&outcome), &Published::default());
        outcome.exit
    })
}

/// Fails only when it cannot know where to post. Every other fault is posted as the result.
fn gate() -> Result<Exit, Diagnostic> {
    let started = SystemTime::now();
    let cancel = signals::cancel_on_signals();
    let identity = Identity::read()?;
    let runs_tests = Mode::read().ok() != Some(Mode::Publish);
    let mut context =
        Context::from_environment(runs_tests).map_err(|error| Diagnostic::new(error.to_string()))?;
    let workspace = inputs::enter_workspace()?;
    let settings = Settings::read(&workspace);

    let watched = cancel.clone();
    let cancelled: Cancelled = Arc::new(move || watched.is_set());
    let api = connect(&context, &identity, &cancelled);
    relay::find_pull_request(api.as_ref(), &mut context);
    if Mode::read().ok() == Some(Mode::Cutover) {
        let exit = cutover::post(&context, api.as_ref(), identity.name.as_str(), &workspace);
        give_back(&workspace, started);
        return Ok(exit);
    }
    if Mode::read().ok() == Some(Mode::Review) {
        return Ok(review::run_again(&context, api.as_ref(), identity.name.as_str()));
    }
    let closed = context.event.pull_request().filter(|pull| pull.is_closed).cloned();
    let source = settings.as_ref().map(|settings| &settings.source);
    let saved = match source {
        Ok(Source::Saved { report }) if closed.is_none() => Some(Outcome::of_saved(report, &context)),
        _ => None,
    };
    if let Some(saved) = saved.as_ref().filter(|_| context.relayed.is_none()) {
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
        sets_gate: api.as_ref().is_some_and(|api| head::is_this_runs_to_judge(api, &context)),
    };
    let exit = match (closed, source) {
        (Some(pull), source) => source.map(|_| publisher.close(&pull)).map_err(Diagnostic::clone)?,
        (None, Ok(Source::Run { config })) => {
            let pending = publisher.start();
            let access = api.as_ref().zip(identity.token.as_ref());
            let approvals =
                access.and_then(|it| allowance::prepare(&context, it, &publisher.cancelled, config));
            publisher.finish(Outcome::of_run(config, approvals, &cancel, &context), pending)
        }
        (None, Ok(Source::Saved { .. })) => saved.map_or(Exit::Unproven, |it| publisher.finish(it, None)),
        (None, Err(error)) => publisher.finish(Outcome::refused(&error.clone().into(), Some(&context)), None),
    };
    give_back(&workspace, started);
    Ok(exit)
}

/// A plain `parity run` step has no token. Where this cannot help it, that step says what it lacks.
fn prepare_plain_run() -> Result<(), Diagnostic> {
    let started = SystemTime::now();
    let (Ok(context), Ok(workspace)) = (Context::from_environment(true), inputs::enter_workspace()) else {
        return Ok(());
    };
    head::refuse_stale_merge(&context, &workspace)?;
    let Ok(Identity { token: Some(token), .. }) = Identity::read() else { return Ok(()) };
    let cancel = signals::cancel_on_signals();
    let cancelled: Cancelled = Arc::new(move || cancel.is_set());
    let Ok(api) = Api::new(&context, &token, cancelled.clone()) else { return Ok(()) };
    let config = inputs::config(&workspace).ok();
    let approvals =
        config.and_then(|config| allowance::prepare(&context, (&api, &token), &cancelled, &config));
    give_back(&workspace, started);
    approvals.iter().try_for_each(allowance::export).map_err(|error| Diagnostic::new(error.to_string()))
}

/// Files left to root break the next checkout on a runner that is used again.
fn give_back(workspace: &std::path::Path, since: SystemTime) {
    if let Err(error) = parity_runner::give_back(workspace, since) {
        log::warning(&format!("cannot give the new files to the workspace's owner: {error}"));
    }
}

fn connect(context: &Context, identity: &Identity, cancelled: &Cancelled) -> Option<Api> {
    let Some(token) = &identity.token else {
        log::notice("nothing is posted, because the input `github-token` is empty");
        return None;
    };
    Api::new(context, token, cancelled.clone())
        .inspect_err(|error| log::warning(&format!("nothing is posted: {error}")))
        .ok()
}
