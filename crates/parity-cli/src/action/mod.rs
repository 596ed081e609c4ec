//! `parity action`: the container's entry point, a thin shell around `parity run`.

mod annotations;
mod inputs;
mod install;
mod log;
mod omissions;
mod outcome;
mod pages;
mod publisher;
mod relay;
mod step;

use std::sync::Arc;
use std::time::SystemTime;

use parity_github::{Api, Cancelled, Context};
use parity_model::Diagnostic;
use parity_runner::Cancel;

use crate::exit::Exit;
use crate::signals;
use inputs::{Identity, Mode, Settings, Source};
use outcome::Outcome;
use pages::Published;
use publisher::Publisher;

pub(crate) fn action() -> Exit {
    let result = match Mode::read() {
        Ok(Mode::Install) => install::install().map(|()| Exit::Pass),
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
    let pages = settings.as_ref().ok().and_then(|settings| settings.pages.as_ref());
    let publisher = Publisher { context: &context, identity: &identity, cancelled, api: api.as_ref(), pages };
    let exit = match context.event.pull_request().filter(|pull| pull.is_closed) {
        Some(pull) => {
            settings.as_ref().map_err(Diagnostic::clone)?;
            publisher.close(pull);
            Exit::Pass
        }
        None => judge(&publisher, settings.as_ref().map(|settings| &settings.source), &cancel),
    };
    // Files left to root break the next checkout on a runner that is used again.
    if let Err(error) = parity_runner::give_back(&workspace, started) {
        log::warning(&format!("cannot give the new files to the workspace's owner: {error}"));
    }
    Ok(exit)
}

fn judge(publisher: &Publisher<'_>, source: Result<&Source, &Diagnostic>, cancel: &Cancel) -> Exit {
    let context = publisher.context;
    let check = matches!(source, Ok(Source::Run { .. })).then(|| publisher.start()).flatten();
    let mut outcome = match source {
        Ok(Source::Run { config }) => Outcome::of_run(config, cancel, context),
        Ok(Source::Saved { report }) => Outcome::of_saved(report, context),
        Err(error) => Outcome::refused(&error.clone().into(), Some(context)),
    };
    publisher.finish(&mut outcome, check);
    outcome.exit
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
