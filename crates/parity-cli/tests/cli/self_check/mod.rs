//! The gate's checks of itself: `noise`, `adjust`, flaky cases and `audit`.

mod adjust;
mod agent;
mod audit;
mod flaky;
mod ids;
mod noise;
mod ties;

use crate::project::{Project, Run};

/// Shell functions for values that never repeat.
const RANDOM: &str = "uuid() { cat /proc/sys/kernel/random/uuid; }
hex() { echo f$(uuid | tr -d - | cut -c1-11); }
number() { od -An -N4 -tu4 /dev/urandom | tr -d ' '; }
now() { date -u +%Y-%m-%dT%H:%M:%S.%NZ; }
";

fn pair(legacy: &str, candidate: &str) -> Project {
    Project::pair(&format!("{RANDOM}{legacy}"), &format!("{RANDOM}{candidate}"))
}

impl Project {
    /// The proposal that it prints stands for the report.
    fn noise(&self, arguments: &[&str]) -> Run {
        let run = self.finish(self.command(&["noise"]).args(arguments));
        Run { report: serde_yaml::from_str(&run.stdout).unwrap(), ..run }
    }

    fn audit(&self, arguments: &[&str]) -> Run {
        self.finish(self.command(&["audit", "--no-book"]).args(arguments))
    }

    fn pasting(self, yaml: &str) -> Self {
        let config = self.read("parity.yaml");
        self.file("parity.yaml", config + yaml)
    }

    fn replacing(self, file: &str, old: &str, new: &str) -> Self {
        let text = self.read(file);
        assert!(text.contains(old), "no {old:?} in {text}");
        self.file(file, text.replace(old, new))
    }

    /// The candidate with this one change must diverge.
    #[track_caller]
    fn catches(self, right: &str, wrong: &str) -> Self {
        let honest = self.read("candidate");
        let project = self.replacing("candidate", right, wrong);
        project.run().exits(1);
        project.file("candidate", honest)
    }
}
