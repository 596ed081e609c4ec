//! `parity shadow`, and what reads its log.

mod caller;
mod files;
mod monitor;
mod samples;
mod services;

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::project::{Project, eventually};

pub(crate) const LOG: &str = "shadow.jsonl";

impl Project {
    /// A call that is sampled.
    pub(crate) fn shadow(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(&["shadow", "--"]);
        command.args(arguments).env("PARITY_SHADOW_FORCE", "1");
        command
    }

    /// A shell line in which `app` stands for the shadowed program, and is always sampled.
    pub(crate) fn shell(&self, line: &str) -> Command {
        let mut command = Command::new("bash");
        command.args(["-c", &format!("app() {{ \"$PARITY\" shadow -- \"$@\"; }}\n{line}")]);
        command.env("PARITY", env!("CARGO_BIN_EXE_parity")).env("PARITY_SHADOW_FORCE", "1");
        command.current_dir(self.root()).stdin(std::process::Stdio::null());
        command
    }

    /// Waits until the log has this many lines.
    #[track_caller]
    pub(crate) fn records(&self, count: usize) -> Vec<Value> {
        let log = || fs::read_to_string(self.path(LOG)).unwrap_or_default();
        eventually(|| log().matches('\n').count() >= count);
        let records: Vec<Value> = log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(records.len(), count, "{records:#?}");
        records
    }

    /// Makes one sampled call, and returns its record.
    #[track_caller]
    pub(crate) fn sample(&self, command: &mut Command) -> Value {
        let _ = fs::remove_file(self.path(LOG));
        command.output().unwrap();
        self.records(1).remove(0)
    }
}

#[track_caller]
pub(crate) fn assert_outcome(record: &Value, outcome: &str) {
    let found = record["reason"].as_str().or(record["outcome"].as_str());
    assert_eq!(found, Some(outcome), "{record:#}");
}
