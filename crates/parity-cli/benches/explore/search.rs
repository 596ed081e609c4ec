//! Runs one search in a project of its own.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;

pub(crate) type Outcome<T> = Result<T, Box<dyn Error>>;

pub(crate) const JOBS: &str = "2";

pub(crate) struct Search {
    /// The report's `exploration`.
    pub(crate) result: Value,
    pub(crate) seconds: f64,
    pub(crate) megabytes: f64,
}

impl Search {
    /// Each side is given as its keys. The `files` are copied into the project.
    pub(crate) fn run(
        [legacy, candidate]: [&str; 2],
        cases: &str,
        tries: u64,
        seed: u32,
        files: &[&Path],
    ) -> Outcome<Self> {
        let project = tempfile::tempdir()?;
        let folder = project.path();
        let config = format!(
            "legacy: {{ {legacy} }}\ncandidate: {{ {candidate}, evidence: synthetic }}\nlayers:\n\
             - {{ name: parity, scenarios: cases.yaml }}\n- {{ name: explore, explore: {{ tries: {tries}, seed: {seed} }} }}"
        );
        fs::write(folder.join("parity.yaml"), config)?;
        fs::write(folder.join("cases.yaml"), cases)?;
        for file in files {
            fs::copy(file, folder.join(file.file_name().ok_or("no file")?))?;
        }
        let mut timed = Command::new("time");
        timed.args(["--quiet", "--format=%M", "--output=memory", env!("CARGO_BIN_EXE_parity")]);
        timed.args(["run", "--no-book", "--layer", "explore", "--jobs", JOBS]);
        let started = Instant::now();
        // Cargo's search path for libraries would slow every program's start, and so flatter parity.
        timed.env_remove("LD_LIBRARY_PATH").current_dir(folder).stdout(Stdio::null()).status()?;
        let seconds = started.elapsed().as_secs_f64();
        let report: Value = serde_json::from_slice(&fs::read(folder.join(".parity/report.json"))?)?;
        let step = &report["layers"][1]["steps"][0];
        if step["status"] != "passed" && step["status"] != "failed" {
            return Err(format!("the search proved nothing: {}", step["reason"]).into());
        }
        let kibibytes: f64 = fs::read_to_string(folder.join("memory"))?.trim().parse()?;
        Ok(Self { result: step["exploration"].clone(), seconds, megabytes: kibibytes * 1024.0 / 1e6 })
    }

    pub(crate) fn finds(&self) -> &[Value] {
        self.result["finds"].as_array().map_or(&[], Vec::as_slice)
    }
}
