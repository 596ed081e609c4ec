//! Times `parity run` on many small cases, beside xargs starting the same processes.
//!
//! It needs GNU time, and a kernel with Landlock.

use std::error::Error;
use std::fmt::Write as _;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;

type Outcome<T> = Result<T, Box<dyn Error>>;

const ECHO: &str = "/bin/echo";
const JOBS: &str = "2";
const ROUNDS: usize = 7;
const LARGE_OUTPUT: &str =
    "cases: [{ name: large, argv: [-c, 'head -c 200000000 /dev/zero'], each: { env: { N: [1, 2, 3, 4] } } }]";

/// Seconds, and megabytes at the peak.
#[derive(Clone, Copy)]
struct Measured(f64, f64);

fn main() -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    // With a file of legacy's in the project, each file that the candidate opens is checked.
    std::fs::copy(ECHO, folder.join("echo"))?;
    let mut runs: [Vec<Measured>; 5] = Default::default();
    // The workloads take turns, so that a machine whose speed drifts treats them alike.
    for round in 0..ROUNDS {
        runs[0].push(xargs(folder, 2000)?);
        runs[1].push(parity(folder, [ECHO; 2], &echoes(1000), 1000)?);
        runs[2].push(parity(folder, ["./echo", ECHO], &echoes(1000), 1000)?);
        if round % 3 == 0 {
            runs[3].push(parity(folder, [ECHO; 2], &echoes(10_000), 10_000)?);
            runs[4].push(parity(folder, ["sh"; 2], LARGE_OUTPUT, 4)?);
        }
    }
    let medians = runs.map(|mut runs| {
        runs.sort_by(|left, right| left.0.total_cmp(&right.0));
        runs[runs.len() / 2]
    });
    let names = [
        "xargs, 2,000 processes",
        "1,000 cases",
        "1,000 cases, with legacy in the project",
        "10,000 cases",
        "4 cases that print 200 MB a side",
    ];
    let mut out = std::io::stdout();
    writeln!(out, "| Workload | Median | Peak memory |\n|---|--:|--:|")?;
    for (name, Measured(seconds, megabytes)) in names.iter().zip(medians) {
        writeln!(out, "| {name} | {seconds:.2} s | {megabytes:.0} MB |")?;
    }
    let [xargs, small, guarded, large, _] = medians.map(|measured| measured.0);
    writeln!(
        out,
        "\n{:.2} times as long as xargs, and {:.2} with legacy in the project; ten times the cases take {:.1} times as long",
        small / xargs,
        guarded / xargs,
        large / small
    )?;
    Ok(())
}

fn echoes(count: usize) -> String {
    (0..count).fold("cases:\n".to_owned(), |mut text, number| {
        let _ = writeln!(text, "  - {{ name: echo-{number}, argv: [{number}] }}");
        text
    })
}

fn xargs(folder: &Path, processes: usize) -> Outcome<Measured> {
    std::fs::write(
        folder.join("words"),
        (0..processes).map(|number| format!("{number}\n")).collect::<String>(),
    )?;
    measure(folder, &["xargs", "--arg-file=words", "-P", JOBS, "-n1", ECHO])
}

fn parity(folder: &Path, [legacy, candidate]: [&str; 2], cases: &str, count: usize) -> Outcome<Measured> {
    std::fs::write(folder.join("cases.yaml"), cases)?;
    let sides = format!(
        "legacy: {{ command: {legacy} }}\ncandidate: {{ command: {candidate}, evidence: synthetic }}"
    );
    std::fs::write(
        folder.join("parity.yaml"),
        format!("{sides}\nlayers: [{{ name: parity, scenarios: cases.yaml }}]"),
    )?;
    let command = [env!("CARGO_BIN_EXE_parity"), "run", "--no-book", "--jobs", JOBS];
    let measured = measure(folder, &command)?;
    let report: Value = serde_json::from_slice(&std::fs::read(folder.join(".parity/report.json"))?)?;
    if report["layers"][0]["cases"]["matched"] != count {
        return Err(format!("not all {count} cases matched").into());
    }
    if report["sides"]["legacy"]["confinement"]["files"] != true {
        return Err("the cases were not confined; this needs Landlock".into());
    }
    Ok(measured)
}

fn measure(folder: &Path, command: &[&str]) -> Outcome<Measured> {
    let mut timed = Command::new("time");
    // Cargo's search path for libraries would slow every program's start, and so flatter parity.
    timed.args(["--format=%M", "--output=memory"]).args(command).env_remove("LD_LIBRARY_PATH");
    let started = Instant::now();
    let status = timed.current_dir(folder).stdout(Stdio::null()).status()?;
    let seconds = started.elapsed().as_secs_f64();
    if !status.success() {
        return Err(format!("`{}` ended with {status}", command.join(" ")).into());
    }
    let kibibytes: f64 = std::fs::read_to_string(folder.join("memory"))?.trim().parse()?;
    Ok(Measured(seconds, kibibytes * 1024.0 / 1e6))
}
