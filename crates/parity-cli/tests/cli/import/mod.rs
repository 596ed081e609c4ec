//! `parity import -- COMMAND`.

mod again;
mod files;
mod frameworks;
mod inputs;
mod left_out;
mod relaying;

use std::process::Command;

use serde_json::Value;

use crate::project::{Project, Run};

const FILE: &str = "scenarios/imported.yaml";

/// Both sides are this script, and the suite calls it `legacy`. There is no case yet.
fn project(script: &str) -> Project {
    Project::empty().script("legacy", script).script("candidate", script).config("")
}

/// Both sides run their first argument as a script.
fn shell() -> Project {
    project("script=$1; shift; eval \"$script\"")
}

impl Project {
    /// The suite is a script, and `$T` is a temporary folder of its own.
    fn import_command(&self, flags: &[&str], suite: &str) -> Command {
        let suite = format!("T=$(mktemp -d); trap 'chmod -R u+w $T; rm -rf $T' EXIT\n{suite}");
        let mut command = self.command(&["import"]);
        command.args(flags).args(["--", "bash", "-c", &suite]);
        command
    }

    fn import(&self, suite: &str) -> Run {
        self.finish(&mut self.import_command(&[], suite))
    }

    /// Asserts that every call is kept, and that a run passes on the cases once the suite's folders are gone.
    #[track_caller]
    fn import_all(&self, suite: &str) -> Vec<Value> {
        self.import(suite).exits(0).says("(100%)");
        let text = self.read(FILE);
        assert!(!text.contains("/tmp") || text.contains("/tmp/stdin") || text.contains("work/tmp"), "{text}");
        let run = self.run();
        assert!(
            run.report["cases"].as_array().unwrap().iter().all(|it| it["status"] == "matched"),
            "{}",
            run.stdout
        );
        self.imported()
    }

    #[track_caller]
    fn import_one(&self, suite: &str) -> Value {
        let [case] = self.import_all(suite).try_into().unwrap_or_else(|all| panic!("{all:#?}"));
        case
    }

    fn imported(&self) -> Vec<Value> {
        serde_yaml::from_str::<Value>(&self.read(FILE)).unwrap()["cases"].as_array().unwrap().clone()
    }

    fn imported_names(&self) -> Vec<String> {
        self.imported().iter().map(|case| case["name"].as_str().unwrap().to_owned()).collect()
    }
}
