//! Times what `parity import` adds to a call that a suite makes, beside the bare call.
//!
//! The suite is a copy of this benchmark. Its two kinds of call take turns, so that a machine whose speed drifts treats
//! them alike.

use std::error::Error;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

type Outcome<T> = Result<T, Box<dyn Error>>;

const PARITY: &str = env!("CARGO_BIN_EXE_parity");
const CALLS: usize = 300;
const INPUT: &str = "b\na\n";
/// What each is called, legacy, its arguments, and whether it is given stdin.
const WORKLOADS: [(&str, &str, &[&str], bool); 3] = [
    ("`echo`", "/bin/echo", &["hi"], false),
    ("`sort`, from stdin and a file to another", "/usr/bin/sort", &["-o", "out", "in", "-"], true),
    (
        "Perl, with three modules",
        "/usr/bin/perl",
        &["-MGetopt::Long", "-MPOSIX", "-MFcntl", "-pe1", "in"],
        false,
    ),
];

fn main() -> Outcome<()> {
    if let Ok(workload) = env::var("WORKLOAD") {
        return suite(workload.parse()?);
    }
    let mut out = std::io::stdout();
    writeln!(out, "| Call | Bare | Under an import | Added |\n|---|--:|--:|--:|")?;
    for (number, (_, legacy, ..)) in WORKLOADS.iter().enumerate() {
        let folder = tempfile::tempdir()?;
        let mut import = Command::new(PARITY);
        import
            .args(["import", "--legacy", legacy, "--"])
            .arg(env::current_exe()?)
            .env("WORKLOAD", number.to_string());
        // Cargo's search path for libraries would slow every program's start.
        let output = import.current_dir(folder.path()).env_remove("LD_LIBRARY_PATH").output()?;
        let printed = String::from_utf8(output.stdout.clone())?;
        if !printed.contains(&format!("{CALLS} of {CALLS} calls")) {
            return Err(format!("not every call was kept: {output:?}").into());
        }
        writeln!(out, "{}", printed.lines().next().unwrap_or_default())?;
    }
    Ok(())
}

fn suite(workload: usize) -> Outcome<()> {
    let (name, legacy, arguments, has_stdin) = WORKLOADS[workload];
    fs::write("in", INPUT)?;
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..CALLS {
        for (times, program) in times.iter_mut().zip([legacy.to_owned(), env::var("PROGRAM")?]) {
            let mut command = Command::new(program);
            command.args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped());
            let started = Instant::now();
            let mut child = command.stdin(if has_stdin { Stdio::piped() } else { Stdio::null() }).spawn()?;
            child.stdin.take().map_or(Ok(()), |mut stdin| stdin.write_all(INPUT.as_bytes()))?;
            let output = child.wait_with_output()?;
            times.push(started.elapsed().as_secs_f64() * 1000.0);
            if !output.status.success() {
                return Err(format!("a call gave {output:?}").into());
            }
        }
    }
    let [bare, imported] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[CALLS / 2]
    });
    Ok(writeln!(
        std::io::stdout(),
        "| {name} | {bare:.1} ms | {imported:.1} ms | {:.1} ms |",
        imported - bare
    )?)
}
