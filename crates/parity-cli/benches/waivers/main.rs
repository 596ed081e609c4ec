//! Times `parity check` and `parity run` on 100,000 accepted differences.

use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

type Outcome<T> = Result<T, Box<dyn Error>>;

const DIFFERENCES: usize = 100_000;
const ROUNDS: usize = 5;
const RUN: &[&str] = &["run", "--no-book", "--jobs", "2", "--reruns", "0"];

fn main() -> Outcome<()> {
    let mut out = std::io::stdout();
    writeln!(out, "| Cases | The file | `parity check` | `parity run --no-book` |\n|--:|--:|--:|--:|")?;
    for cases in [1, 100] {
        let folder = tempfile::tempdir()?;
        let folder = folder.path();
        write_project(folder, cases)?;
        parity(folder, RUN, 1)?;
        parity(folder, &["accept", "--reason", "It rounds up"], 0)?;
        let megabytes = folder.join("parity-waivers.yaml").metadata()?.len() as f64 / 1e6;
        let (check, run) = (median(folder, &["check"])?, median(folder, RUN)?);
        let report =
            parity_report::Report::read(&folder.join(".parity/report.json")).map_err(|it| it.message)?;
        if report.waivers().map(|waiver| waiver.differences()).sum::<usize>() != DIFFERENCES {
            return Err("not every difference has a digest of its own".into());
        }
        writeln!(out, "| {cases} | {megabytes:.1} MB | {check:.2} s | {run:.2} s |")?;
    }
    Ok(())
}

/// In each case one field of every record differs. One more case matches, as a run that passes needs.
fn write_project(folder: &Path, cases: usize) -> Outcome<()> {
    let records = |cents| {
        let rows: String = (0..DIFFERENCES / cases).map(|id| format!("{id},{cents}\n")).collect();
        format!("id,cents\n{rows}")
    };
    let terms = "argv: [data], as: csv, rules: [{ unordered: $, key: id }]";
    let each = (0..cases).map(|case| format!("  - {{ name: n{case}, {terms} }}\n"));
    let scenarios = format!("cases:\n  - {{ name: same, argv: [same] }}\n{}", each.collect::<String>());
    let config = "legacy: { command: ./old/print }\ncandidate: { command: ./new/print }\n\
                  layers: [{ name: parity, scenarios: cases.yaml }]\n";
    std::fs::write(folder.join("parity.yaml"), config)?;
    std::fs::write(folder.join("cases.yaml"), scenarios)?;
    for (side, cents) in [("old", 41), ("new", 42)] {
        let script = format!("#!/bin/sh\nexec cat \"$PROJECT_ROOT/{side}/$1\"\n");
        let side = folder.join(side);
        std::fs::create_dir(&side)?;
        for (name, text) in [("print", script), ("data", records(cents)), ("same", format!("{cases}\n"))] {
            std::fs::write(side.join(name), text)?;
        }
        std::fs::set_permissions(side.join("print"), std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    Ok(())
}

fn median(folder: &Path, arguments: &[&str]) -> Outcome<f64> {
    let mut seconds = (0..ROUNDS).map(|_| parity(folder, arguments, 0)).collect::<Outcome<Vec<_>>>()?;
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[ROUNDS / 2])
}

/// Returns how many seconds it took to exit with `code`.
fn parity(folder: &Path, arguments: &[&str], code: i32) -> Outcome<f64> {
    let started = Instant::now();
    let output = Command::new(env!("CARGO_BIN_EXE_parity")).args(arguments).current_dir(folder).output()?;
    if output.status.code() != Some(code) {
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        return Err(format!("`parity {}` did not exit {code}:\n{said}", arguments.join(" ")).into());
    }
    Ok(started.elapsed().as_secs_f64())
}
