//! Times `parity inventory check` and `parity run` on many rows against ten times as many test results.

use std::error::Error;
use std::fmt::Write as _;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

type Outcome<T> = Result<T, Box<dyn Error>>;

const ROUNDS: usize = 7;
const COMMANDS: [&[&str]; 2] = [&["inventory", "check", "unit.xml"], &["run", "--no-book"]];

fn main() -> Outcome<()> {
    let mut out = std::io::stdout();
    writeln!(out, "| Rows | Test results | `inventory check` | `run --no-book` |\n|--:|--:|--:|--:|")?;
    for rows in [1000, 10_000, 40_000] {
        let folder = tempfile::tempdir()?;
        write_project(folder.path(), rows)?;
        let [check, run] = COMMANDS.map(|arguments| median(folder.path(), arguments, rows));
        writeln!(out, "| {rows} | {} | {:.2} s | {:.2} s |", rows * 10, check?, run?)?;
    }
    Ok(())
}

/// Each row stands for ten variants of a test, named in one of five ways.
fn write_project(folder: &Path, rows: usize) -> Outcome<()> {
    let mut table = "feature_id,subsystem,description,source_ref,test_id,owner,phase,status\n".to_owned();
    let mut report = "<testsuite name=\"pytest\">\n".to_owned();
    for row in 0..rows {
        let (module, test) = (format!("test_area{}", row / 20), format!("test_feature_{row}_works"));
        for variant in 0..10 {
            writeln!(
                report,
                r#"<testcase classname="tests.{module}.TestIt" name="{test}[{variant}]" time="0.01"/>"#
            )?;
        }
        let name = match row % 5 {
            0 => test,
            1 => format!("tests/{module}.py::TestIt::{test}"),
            2 => format!("TestIt#{test}"),
            3 => format!("test_feature_{row}_*"),
            _ => format!("{test}[0]; {test}[9]"),
        };
        writeln!(table, "F-{row},{module},Does a thing,,{name},team,1,parity-verified")?;
    }
    let config = "layers: [{ name: unit, steps: [reports: unit.xml] }]\ninventory: features.csv\n".to_owned();
    for (name, text) in
        [("features.csv", table), ("unit.xml", report + "</testsuite>"), ("parity.yaml", config)]
    {
        std::fs::write(folder.join(name), text)?;
    }
    Ok(())
}

fn median(folder: &Path, arguments: &[&str], rows: usize) -> Outcome<f64> {
    let mut seconds = Vec::new();
    for _ in 0..ROUNDS {
        let started = Instant::now();
        let output =
            Command::new(env!("CARGO_BIN_EXE_parity")).args(arguments).current_dir(folder).output()?;
        seconds.push(started.elapsed().as_secs_f64());
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        if !output.status.success() || !said.contains(&format!("{rows} of {rows} verified")) {
            return Err(format!("not every row was verified:\n{said}").into());
        }
    }
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[ROUNDS / 2])
}
