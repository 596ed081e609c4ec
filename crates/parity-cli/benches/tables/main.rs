//! Times `parity diff` on two large CSV exports, beside DuckDB.
//!
//! It needs bash, GNU time, and a Python with duckdb, which `PYTHON` may name. Given a folder with `legacy.csv`,
//! `candidate.csv`, `rules.yaml` and `peer.sql`, it times those in place of its own.

mod generate;

use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::{Value, json};

const DIFF: &[&str] =
    &[env!("CARGO_BIN_EXE_parity"), "diff", "legacy.csv", "candidate.csv", "--rules", "rules.yaml", "--json"];
/// The cap is on the address space, in KiB.
const CAPPED: &[&str] = &["bash", "-c", r#"ulimit -v 976562 && exec "$@""#, "bash"];
/// It prints how many rows it found, and the time of the query alone.
const DUCKDB: &str = "import duckdb, time
duckdb.sql('SET enable_progress_bar = false')
started = time.perf_counter()
rows = duckdb.sql(open('peer.sql').read()).fetchall()
print([len(rows), time.perf_counter() - started])";

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    writeln!(std::io::stdout(), "| Workload | Median | Peak memory |\n|---|--:|--:|")?;
    if let Some(folder) = std::env::args().skip(1).find(|argument| !argument.starts_with('-')) {
        return compare(Path::new(&folder), "The given tables", 9);
    }
    let folder = tempfile::tempdir()?;
    for (rows, name, runs) in [(1_000_000, "1,000,000 rows", 9), (10_000_000, "10,000,000 rows", 3)] {
        generate::write(rows, folder.path())?;
        compare(folder.path(), name, runs)?;
    }
    Ok(())
}

/// The two take turns, and each must find exactly the three faults.
fn compare(folder: &Path, name: &str, runs: usize) -> Outcome<()> {
    let python = std::env::var("PYTHON").unwrap_or_else(|_| "python3".to_owned());
    let mut all: [Vec<[f64; 2]>; 3] = Default::default();
    for _ in 0..runs {
        let (own, found) = measure(&[CAPPED, DIFF].concat(), folder)?;
        let counts = ["missing", "extra", "changed"].map(|count| &found["tables"][0][count]);
        if json!(counts) != json!([1, 1, 1]) || found["differences"].as_array().map(Vec::len) != Some(3) {
            return Err(format!("parity found {found}").into());
        }
        let (peer, found) = measure(&[&python, "-c", DUCKDB], folder)?;
        let query = found[1].as_f64().filter(|_| found[0] == 3).ok_or(format!("DuckDB found {found}"))?;
        all.iter_mut().zip([own, peer, [query, peer[1]]]).for_each(|(all, one)| all.push(one));
    }
    for (name, mut all) in [name, "The same with DuckDB", "Of that, the query alone"].into_iter().zip(all) {
        all.sort_by(|left, right| left[0].total_cmp(&right[0]));
        let megabytes = all.iter().map(|[_, megabytes]| *megabytes).fold(0.0, f64::max);
        writeln!(std::io::stdout(), "| {name} | {:.2} s | {megabytes:.0} MB |", all[runs / 2][0])?;
    }
    Ok(())
}

/// Its seconds and megabytes, and the JSON that it prints.
fn measure(command: &[&str], folder: &Path) -> Outcome<([f64; 2], Value)> {
    let (memory, started) = (tempfile::NamedTempFile::new()?, Instant::now());
    let mut timed = Command::new("time");
    timed.args(["--quiet", "--format=%M", "--output"]).arg(memory.path()).args(command).current_dir(folder);
    let (output, seconds) = (timed.output()?, started.elapsed().as_secs_f64());
    let printed =
        serde_json::from_slice(&output.stdout).map_err(|_| String::from_utf8_lossy(&output.stderr))?;
    Ok(([seconds, std::fs::read_to_string(memory.path())?.trim().parse::<f64>()? * 1024.0 / 1e6], printed))
}
