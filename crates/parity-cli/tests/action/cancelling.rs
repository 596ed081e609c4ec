//! A cancelled job has ten seconds to leave nothing pending.

use std::time::Duration;

use crate::job::{BROKEN, FAITHFUL, Job, config_with_step};
use crate::stand_in::Response;
use crate::step::{Running, Step, assert_has, wait_until};

/// Pushes a config whose first step takes minutes, and returns once the action is in that step.
pub(crate) fn start_slow_run(job: &mut Job, start: impl FnOnce(Step<'_>) -> Running) -> Running {
    job.push(&[("parity.yaml", &config_with_step("touch started; sleep 120"))]);
    let running = start(job.action());
    wait_until(|| job.workspace.join("started").exists());
    assert_eq!(job.github.gate(&job.head), ["in_progress", "pending"]);
    running
}

fn never_answer(_: &dyn Fn() -> Response) -> Response {
    std::thread::sleep(Duration::from_secs(120));
    Response::error(504, "Gateway Timeout")
}

#[test]
fn the_check_ends_as_cancelled_in_both_modes() {
    let mut job = Job::new(&[FAITHFUL]);
    job.action().run().exits(0);
    let ended = start_slow_run(&mut job, |step| step.spawn()).cancel().exits(130);
    assert_eq!(job.github.gate(&job.head), ["cancelled", "error"]);
    assert_eq!(ended.outputs["verdict"], "unproven");
    assert_has(&job.github.only_comment(), &job.head);

    job.github.state().checks.clear();
    job.action().with("mode", "publish").run().exits(130);
    assert_eq!(job.github.gate(&job.head), ["cancelled", "error"]);
}

#[test]
fn an_api_that_hangs_does_not_use_up_the_time() {
    let mut job = Job::new(&[FAITHFUL]);
    let running = start_slow_run(&mut job, |step| step.spawn());
    job.github.intercept(("", "/"), usize::MAX, never_answer);
    assert_has(&running.cancel().exits(130).log, "did not answer in time");
}

#[test]
fn a_push_that_hangs_gives_way_to_the_gate() {
    let job = Job::new(&[BROKEN]);
    job.github.intercept(("GET", ".git/"), 1, never_answer);
    let running = job.action().spawn();
    wait_until(|| job.github.state().requests.iter().any(|request| request.path.contains(".git/")));
    running.cancel().exits(1).says("warning", &["Pages", "cancelled"]);
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
}
