//! Runs a side's `probe` or `version` script as that side, in a sandbox.

use std::time::Duration;

use parity_config::Probe;
use parity_config::scenario::{Case, CaseOptions, Ending, Run};
use parity_report::Which;

use crate::driver::{Abort, CaseRun, Role, Worker};
use crate::excerpt::Log;
use crate::side::Session;

const TIMEOUT: Duration = Duration::from_secs(120);

/// The start of what it printed, on stdout and then on stderr.
pub(crate) fn probe(
    session: &Session<'_>,
    which: Which,
    probe: &Probe,
    print: &mut dyn FnMut(&str),
) -> Result<String, String> {
    let run = Run { pipeline: Some(format!("set -e; {}", probe.script)), ..Run::default() };
    match answer(session, which, run, TIMEOUT)? {
        (Ending::Exited(0), output) => Ok(output),
        (ending, output) => {
            let mut log = Log::new(&session.context.scrubber);
            log.take(output.trim().as_bytes(), &mut |_| ());
            log.finish(&mut |_| ()).lines().for_each(print);
            Err(format!("it ended with {ending}, so {which} cannot run the cases; fix what the probe checks"))
        }
    }
}

/// How one confined run of a side ended, and the start of what it printed.
pub(crate) fn answer(
    session: &Session<'_>,
    which: Which,
    mut run: Run,
    timeout: Duration,
) -> Result<(Ending, String), String> {
    let (env, allow) = session.context.project.surroundings.clone();
    run.sides.iter_mut().zip(env).for_each(|(side, env)| side.env = env);
    let case = Case {
        runs: vec![run],
        timeout,
        options: CaseOptions { allow, ..Default::default() },
        ..Case::default()
    };
    let mut worker = Worker::new(session)?;
    let case_run = CaseRun::new(session, &case, &worker, None)?;
    let capture = case_run.run(which, &mut worker, Role::Compared).map_err(|abort| match abort {
        Abort::Error(reason) => case_run.replacements.show(reason.as_bytes()),
        Abort::Cancelled => String::new(),
    })?;
    let run_result = capture.last();
    let output =
        case_run.replacements.show(&[run_result.stdout().head(), run_result.stderr().head()].join(&b'\n'));
    Ok((run_result.ending.clone(), output))
}
