//! Comparing what data files hold: markup, archives, workbooks, images, and what a command prints for a file.

mod archives;
mod command;
mod cross;
mod libraries;
mod markup;
mod packed;

use crate::project::{Project, Run};

impl Project {
    /// Runs a shell script in the project, which must succeed.
    fn after(self, script: &str) -> Self {
        let output =
            std::process::Command::new("sh").args(["-ec", script]).current_dir(self.root()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        self
    }

    fn diff_as(&self, format: &str, legacy: &str, candidate: &str) -> Run {
        self.json(&["diff", legacy, candidate, "--as", format])
    }
}

impl Run {
    /// Asserts the places of all the differences that `parity diff` found, each as `TARGET PATH`.
    #[track_caller]
    fn differs_at(self, expected: &[&str]) -> Self {
        let run = self.exits(1);
        let place = |it: &serde_json::Value| {
            format!("{} {}", it["target"].as_str().unwrap(), it["path"].as_str().unwrap())
        };
        assert_eq!(Vec::from_iter(run.report["differences"].as_array().unwrap().iter().map(place)), expected);
        run
    }
}

/// A damaged file is a difference on the candidate's side, and proves nothing even beside itself.
#[track_caller]
fn is_damaged(project: &Project, format: &str, [whole, damaged]: [&str; 2], cause: &str) {
    project.diff_as(format, whole, damaged).exits(1).mentions("/differences/*/note", cause);
    project.diff_as(format, damaged, damaged).exits(3).mentions("/error", cause);
}
