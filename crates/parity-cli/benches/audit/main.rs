//! Times `parity audit` on 1,000 small cases, beside `parity run` on the same ones.

use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;

type Outcome<T> = Result<T, Box<dyn Error>>;

const CASES: usize = 1000;
const JOBS: &str = "2";
const ROUNDS: usize = 5;
const TARGET_SECONDS: f64 = 10.0;
/// Three events, which leave room for more mutations than a case may have.
const CONFIG: &str = r#"
x-side: &side
  command:
    - printf
    - |
      {"type":"start","id":"job-%s","at":"2026-01-01T00:00:00Z"}
      {"type":"copy","payload":{"files":["a.txt","b.txt"],"bytes":1024,"ok":true}}
      {"type":"end","at":"2026-01-01T00:00:01Z","payload":{"errors":0}}
legacy: *side
candidate: { <<: *side, evidence: synthetic }
defaults: { as: jsonl, rules: [{ mask: $..at, like: timestamp }, { rename: $..id }] }
layers: [{ name: parity, scenarios: cases.yaml }]
"#;

fn main() -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let cases: Vec<_> =
        (0..CASES).map(|number| format!("  - {{ name: job-{number}, argv: [{number}] }}\n")).collect();
    std::fs::write(folder.join("cases.yaml"), format!("cases:\n{}", cases.concat()))?;
    std::fs::write(folder.join("parity.yaml"), CONFIG)?;
    let mut times: [Vec<f64>; 2] = Default::default();
    for _ in 0..ROUNDS {
        times[0].push(seconds(folder, "run")?);
        times[1].push(seconds(folder, "audit")?);
    }
    let [run, audit] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    let report: Value = serde_json::from_slice(&std::fs::read(folder.join(".parity/report.json"))?)?;
    let Value::Object(found) = &report["audit"] else { return Err("the report has no audit".into()) };
    if found["cases"] != CASES || found["caught"] == found["tried"] {
        return Err("not every case was audited, or the rules hid nothing".into());
    }
    let mut out = std::io::stdout();
    writeln!(out, "| Workload | Median |\n|---|--:|\n| `parity run`, 1,000 cases | {run:.2} s |")?;
    writeln!(out, "| `parity audit`, 1,000 cases and {} mutations | {audit:.2} s |", found["tried"])?;
    if audit < TARGET_SECONDS { Ok(()) } else { Err(format!("the target is {TARGET_SECONDS} s").into()) }
}

/// With the book, as people run it.
fn seconds(folder: &Path, command: &str) -> Outcome<f64> {
    let mut parity = Command::new(env!("CARGO_BIN_EXE_parity"));
    // Cargo's search path for libraries would slow every program's start.
    parity
        .args([command, "--jobs", JOBS])
        .env_remove("LD_LIBRARY_PATH")
        .current_dir(folder)
        .stdout(Stdio::null());
    let started = Instant::now();
    let status = parity.status()?;
    if status.success() {
        Ok(started.elapsed().as_secs_f64())
    } else {
        Err(format!("`parity {command}` ended with {status}").into())
    }
}
