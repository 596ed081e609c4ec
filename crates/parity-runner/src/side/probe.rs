//! Runs a side's `probe` or `version` script as that side, in a sandbox.

use std::time::Duration;

use parity_model::scenario::{Case, Ending, Invocation, Run};
use parity_model::{Probe, Which};

use super::Stage;
use crate::excerpt::Log;
use crate::turn::{Abort, Bench, Turn};

const TIMEOUT: Duration = Duration::from_secs(120);

/// The start of what it printed, on stdout and then on stderr.
pub(crate) fn probe(
    stage: &Stage<'_>,
    which: Which,
    probe: &Probe,
    print: &mut dyn FnMut(&str),
) -> Result<String, String> {
    let (env, allow) = stage.context.project.surroundings.clone();
    let run = Run {
        sides: env.map(|env| Invocation { env, ..Invocation::default() }),
        pipeline: Some(format!("set -e; {}", probe.script)),
        ..Run::default()
    };
    let case = Case { runs: vec![run], timeout: TIMEOUT, allow, ..Case::default() };
    let mut bench = Bench::new(stage)?;
    let turn = Turn::new(stage, &case, &bench)?;
    let capture = turn.take(which, &mut bench, false).map_err(|abort| match abort {
        Abort::Error(reason) => turn.replacements.show(reason.as_bytes()),
        Abort::Cancelled => String::new(),
    })?;
    let ran = capture.last();
    let output = turn.replacements.show(&[ran.stdout.head(), ran.stderr.head()].join(&b'\n'));
    match &ran.finished.ending {
        Ending::Exited(0) => Ok(output),
        ending => {
            let mut log = Log::new(&stage.context.scrubber);
            log.take(output.trim().as_bytes(), &mut |_| ());
            log.finish(&mut |_| ()).lines().for_each(print);
            Err(format!("it ended with {ending}, so {which} is not fit to run; mend what it needs"))
        }
    }
}
