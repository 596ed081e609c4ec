//! Runs a side's `probe` or `version` script as that side, in a sandbox.

use std::time::Duration;

use parity_model::scenario::{Case, Ending, Run};
use parity_model::{Probe, Which};

use crate::excerpt::Log;
use crate::side::Stage;
use crate::turn::{Abort, Bench, Role, Turn};

const TIMEOUT: Duration = Duration::from_secs(120);

/// The start of what it printed, on stdout and then on stderr.
pub(crate) fn probe(
    stage: &Stage<'_>,
    which: Which,
    probe: &Probe,
    print: &mut dyn FnMut(&str),
) -> Result<String, String> {
    let run = Run { pipeline: Some(format!("set -e; {}", probe.script)), ..Run::default() };
    match answer(stage, which, run, TIMEOUT)? {
        (Ending::Exited(0), output) => Ok(output),
        (ending, output) => {
            let mut log = Log::new(&stage.context.scrubber);
            log.take(output.trim().as_bytes(), &mut |_| ());
            log.finish(&mut |_| ()).lines().for_each(print);
            Err(format!("it ended with {ending}, so {which} is not fit to run; mend what it needs"))
        }
    }
}

/// How one confined run of a side ended, and the start of what it printed.
pub(crate) fn answer(
    stage: &Stage<'_>,
    which: Which,
    mut run: Run,
    timeout: Duration,
) -> Result<(Ending, String), String> {
    let (env, allow) = stage.context.project.surroundings.clone();
    run.sides.iter_mut().zip(env).for_each(|(side, env)| side.env = env);
    let case = Case { runs: vec![run], timeout, allow, ..Case::default() };
    let mut bench = Bench::new(stage)?;
    let turn = Turn::new(stage, &case, &bench, None)?;
    let capture = turn.run(which, &mut bench, Role::Compared).map_err(|abort| match abort {
        Abort::Error(reason) => turn.replacements.show(reason.as_bytes()),
        Abort::Cancelled => String::new(),
    })?;
    let ran = capture.last();
    let output = turn.replacements.show(&[ran.stdout().head(), ran.stderr().head()].join(&b'\n'));
    Ok((ran.ending.clone(), output))
}
