//! Runs one command outside any layer, as for a receipt.

use std::ffi::OsString;
use std::io;
use std::ops::ControlFlow;
use std::time::Duration;

use parity_config::project::Project;
use parity_config::scenario::Ending;

use crate::excerpt::Log;
use crate::process::{self, Job, JobKind, Launch};
use crate::{Cancel, Context, Options};

/// It runs in the working folder with a step's variables, and `print` gets each scrubbed line of its
/// output. The error completes "the command …".
pub fn run_command(
    project: &Project,
    (words, timeout): (&[String], Duration),
    cancel: &Cancel,
    print: &mut dyn FnMut(&str),
) -> Result<Ending, String> {
    let unstarted = |error: io::Error| format!("could not start: {error}");
    let _orphanage = process::adopt_orphans().map_err(unstarted)?;
    let options = Options::default();
    let context = Context::new(project, &options, cancel);
    let mut env = context.environment.for_step(&Default::default(), &project.root);
    context.environment.trust_if_foreign(&mut env, &project.root);
    let launch = Launch {
        program: words.first().map(OsString::from).unwrap_or_default(),
        argv: words.iter().map(Into::into).collect(),
        env,
        cwd: std::env::current_dir().map_err(unstarted)?.into(),
        confinement: None,
    };
    let (mut supervisor, mut log) = (context.supervisor(), Log::new(&context.scrubber));
    let finished = supervisor.run(Job::new(launch, JobKind::Script, timeout), cancel, &mut |_, bytes| {
        log.take(bytes, print);
        ControlFlow::Continue(())
    });
    supervisor.dismiss();
    log.finish(print);
    finished.map(|finished| finished.ending).map_err(|stopped| stopped.to_string())
}

/// Without the project's secrets.
pub fn scrubbed(project: &Project, text: &str) -> String {
    Context::new(project, &Options::default(), &Cancel::default()).scrubber.text(text.as_bytes())
}
