//! Times `parity run` on 5,000 calls, beside piping the same calls through both drivers.
//!
//! The drivers are those of `scenarios/library/`, so it needs Python with `venv`, PyPI and crates.io.

use std::error::Error;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::{Value, json};

type Outcome<T> = Result<T, Box<dyn Error>>;

const CALLS: usize = 5000;
const ROUNDS: usize = 7;
/// How many clauses a call's `wanted` has, which decides how much work it is.
const CLAUSES: [usize; 3] = [2, 20, 100];
const LEGACY: &str = "./venv/bin/python ./legacy/driver.py";
const CANDIDATE: &str = "./target/release/driver";
const BUILD: &str = "cp -R \"$0\"/legacy \"$0\"/src \"$0\"/Cargo.* . && cargo build -q --release --target-dir target \
    && python3 -m venv venv && venv/bin/pip install -q --disable-pip-version-check -r legacy/requirements.txt";

fn main() -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    seconds(folder, &["sh", "-c", BUILD, concat!(env!("CARGO_MANIFEST_DIR"), "/../../scenarios/library")])?;
    let sides = format!("legacy: {{ command: {LEGACY} }}\ncandidate: {{ command: {CANDIDATE} }}");
    fs::write(folder.join("parity.yaml"), sides + "\nlayers: [{ name: parity, scenarios: cases.yaml }]")?;
    fs::write(folder.join("cases.yaml"), "cases: [{ name: fits, calls: calls.jsonl, key: version }]")?;
    let piping =
        format!("set -e; for side in '{LEGACY}' {CANDIDATE}; do cat calls.jsonl | $side | cat; done");
    let commands = [["sh", "-c", &piping], [env!("CARGO_BIN_EXE_parity"), "run", "--no-book"]];
    let mut out = std::io::stdout();
    writeln!(out, "| Clauses in a call | Piping | parity | Ratio |\n|--:|--:|--:|--:|")?;
    for clauses in CLAUSES {
        fs::write(folder.join("calls.jsonl"), calls(clauses))?;
        let mut times = [Vec::new(), Vec::new()];
        // They take turns, so that a machine whose speed drifts treats them alike.
        for turn in (0..2).cycle().take(2 * ROUNDS) {
            times[turn].push(seconds(folder, &commands[turn])?);
        }
        let report: Value = serde_json::from_slice(&fs::read(folder.join(".parity/report.json"))?)?;
        if report["layers"][0]["cases"]["matched"] != CALLS {
            return Err("not all the calls matched".into());
        }
        let [piped, compared] = times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[ROUNDS / 2]
        });
        writeln!(out, "| {clauses} | {piped:.2} s | {compared:.2} s | {:.2} |", compared / piped)?;
    }
    Ok(())
}

fn calls(clauses: usize) -> String {
    let call = |number: usize| {
        let excluded = (1..clauses).map(|clause| format!(",!={}.{clause}.{}", number % 9, number % 31));
        let wanted = format!(">={}.0{}", number % 5, excluded.collect::<String>());
        format!(
            "{}\n",
            json!({ "version": format!("{}.{}.{number}", number % 7, number % 13), "wanted": wanted })
        )
    };
    (0..CALLS).map(call).collect()
}

fn seconds(folder: &Path, words: &[&str]) -> Outcome<f64> {
    let (mut command, started) = (Command::new(words[0]), Instant::now());
    let status = command.args(&words[1..]).current_dir(folder).stdout(Stdio::null()).status()?;
    if !status.success() {
        return Err(format!("`{}` ended with {status}", words.join(" ")).into());
    }
    Ok(started.elapsed().as_secs_f64())
}
