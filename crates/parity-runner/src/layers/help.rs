//! Asks legacy for its help. It is prepared as for a run, and each question is confined in a sandbox of its own.

use std::time::Duration;

use parity_config::inventory::NewRow;
use parity_config::project::Project;
use parity_config::scenario::{Ending, Run};
use parity_files::files;
use parity_report::Which;

use crate::side::Session;
use crate::{CANCELLED, Cancel, Context, Event, Options, process};

const TIMEOUT: Duration = Duration::from_secs(20);

/// Rows for legacy's subcommands and flags, and warnings. `asking` is told each subcommand before it is asked.
pub fn draft_from_help(
    project: &Project,
    cancel: &Cancel,
    observe: &mut dyn FnMut(Event<'_>),
    asking: &dyn Fn(&[String]),
) -> Result<(Vec<NewRow>, Vec<String>), String> {
    let options = Options {
        invocation: ["parity", "inventory", "draft"].map(str::to_owned).into(),
        ..Options::default()
    };
    super::with_legacy(&Context::new(project, &options, cancel), observe, |session, _| {
        let _orphanage = process::adopt_orphans().map_err(|error| files::describe(&error))?;
        parity_gate::draft::from_help(&mut |words| {
            asking(words);
            ask(session, words)
        })
    })?
}

fn ask(session: &Session<'_>, words: &[String]) -> Result<String, String> {
    if session.context.cancel.is_set() {
        return Err(CANCELLED.to_owned());
    }
    let mut run = Run::default();
    run.sides[Which::Legacy].argv = [words, &["--help".to_owned()]].concat();
    let (ending, output) = super::probe::answer(session, Which::Legacy, run, TIMEOUT)?;
    let text = String::from_utf8_lossy(&session.context.scrubber.log(output.as_bytes())).into_owned();
    // Many programs print their usage and exit 1 or 2.
    match ending {
        Ending::Exited(0) => Ok(text),
        Ending::Exited(1..126) if text.to_lowercase().contains("usage") => Ok(text),
        _ => Err(format!("`--help` ended with {ending}: {:.200}", text.trim())
            .trim_end_matches([':', ' '])
            .to_owned()),
    }
}
