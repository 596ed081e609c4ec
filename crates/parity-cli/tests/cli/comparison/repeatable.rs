//! The same outputs give the same differences, however fast the machine is.

use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::project::Project;

#[test]
fn accepted_shuffled_lines_pass_again_even_at_a_quarter_of_the_speed() {
    let mut lines: Vec<_> = (1..=200_000).map(|line| format!("{line}\n")).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut lines);
    let project = Project::pair("cat \"$PROJECT_ROOT/$1\"", "sort -n \"$PROJECT_ROOT/$1\"")
        .file("shuffled", lines.concat())
        .file("sorted", "1\n2\n")
        .case("each: { argv: [shuffled, sorted] }");
    project.run().exits(1);
    project.finish(&mut project.command(&["accept", "--reason", "Any order"])).exits(0);

    let mut child =
        project.command(&["run", "--no-book"]).stdout(std::process::Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        for (signal, milliseconds) in [(Signal::STOP, 30), (Signal::CONT, 10)] {
            kill_process(Pid::from_child(&child), signal).unwrap();
            sleep(Duration::from_millis(milliseconds));
        }
    }
    project.collect(child.wait_with_output().unwrap()).exits(0).cases_are(&["waived", "matched"]);
}
