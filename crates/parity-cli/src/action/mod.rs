//! `parity action`: the container's entry point, a thin shell around `parity run`.

mod inputs;
mod install;
mod log;
mod outcome;
mod pages;
mod publisher;
mod step;

use std::sync::Arc;
use std::time::SystemTime;

use parity_github::Context;
use parity_model::Diagnostic;

use crate::exit::Exit;
use crate::signals;
use inputs::{Identity, Mode, Settings, Source};
use outcome::Outcome;
use publisher::Publisher;

pub(crate) fn action() -> Exit {
    let result = match Mode::read() {
        Ok(Mode::Install) => install::install().map(|()| Exit::Pass),
        _ => gate(),
    };
    result.unwrap_or_else(|error| {
        let outcome = Outcome::refused(&error.into(), None);
        step::write(&outcome, None);
        outcome.exit
    })
}

/// Fails only when it cannot know where to post. Every other fault is posted as the result.
fn gate() -> Result<Exit, Diagnostic> {
    let started = SystemTime::now();
    let cancel = signals::cancel_on_signals();
    let identity = Identity::read()?;
    let context = Context::from_environment().map_err(|error| Diagnostic::new(error.to_string()))?;
    let workspace = inputs::enter_workspace()?;
    let settings = Settings::read(&workspace);

    let watched = cancel.clone();
    let mut publisher = Publisher::new(&context, &identity, Arc::new(move || watched.is_set()));
    let outcome = match settings.as_ref().map(|settings| &settings.source) {
        Ok(Source::Run { config }) => {
            publisher.start();
            Outcome::of_run(config, &cancel, &context)
        }
        Ok(Source::Saved { report }) => Outcome::of_saved(report, &context),
        Err(error) => Outcome::refused(&error.clone().into(), Some(&context)),
    };
    publisher.finish(&outcome, settings.as_ref().ok().and_then(|settings| settings.pages.as_ref()));
    // Files left to root break the next checkout on a runner that is used again.
    if let Err(error) = parity_runner::give_back(&workspace, started) {
        log::warning(&format!("cannot give the new files to the workspace's owner: {error}"));
    }
    Ok(outcome.exit)
}
