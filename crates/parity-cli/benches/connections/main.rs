//! Times connections on loopback, with and without confinement. This program is also the side that makes them.
//!
//! It needs a kernel with Landlock, and a hard limit of 16,384 open files.

use std::error::Error;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Resource, getrlimit, setrlimit};
use serde_json::{Value, json};

type Outcome<T> = Result<T, Box<dyn Error>>;

const ANY_PORT: &str = "127.0.0.1:0";
const RESULT: &str = "milliseconds";
const CONNECTIONS: u32 = 2000;
const CROWDED: &str = "crowded";
const OPEN_PAIRS: usize = 5000;
const CLOSED: usize = 15_000;
const ROUNDS: usize = 5;
const WORKLOADS: [(&str, &str); 5] = [
    ("own", "To its own server"),
    ("fresh", "To a new server of its own each time"),
    ("setup", "To a server that `setup` started"),
    ("crowded", "To its own server, with 10,000 sockets open and at least 15,000 in `TIME_WAIT`"),
    ("crowded-fresh", "The same, to a new server each time"),
];

fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.first().map(String::as_str) {
        Some("serve") => serve(),
        Some("side") => side(&arguments[1]),
        _ => compare(),
    }
}

fn compare() -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    let mut out = std::io::stdout();
    writeln!(out, "| One connection | Unconfined | Confined |\n|---|--:|--:|")?;
    for (workload, name) in WORKLOADS {
        if workload.starts_with(CROWDED) {
            fill_time_wait()?;
        }
        let mut times = [Vec::new(), Vec::new()];
        // The two take turns, so that a machine whose speed drifts treats them alike.
        for turn in 0..2 * ROUNDS {
            times[turn % 2].push(run(folder.path(), workload, turn % 2 == 1)?);
        }
        let [free, confined] = times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[ROUNDS / 2]
        });
        writeln!(out, "| {name} | {free:.2} ms | {confined:.2} ms |")?;
    }
    Ok(())
}

/// The milliseconds that the side took for each connection.
fn run(folder: &Path, workload: &str, is_confined: bool) -> Outcome<f64> {
    let this = std::env::current_exe()?;
    let setup = format!("'{}' serve >address & until [ -s address ]; do sleep 0.01; done", this.display());
    let case = json!({ "name": workload, "only": "legacy", "setup": setup, "expect": { "exit_code": 0 } });
    std::fs::write(folder.join("cases.yaml"), json!({ "cases": [case] }).to_string())?;
    let config = json!({
        "legacy": { "command": [this, "side", workload] },
        "candidate": { "command": "true" },
        "allow": { "paths": "." },
        "layers": [{ "name": "parity", "scenarios": "cases.yaml" }],
    });
    std::fs::write(folder.join("parity.yaml"), config.to_string())?;
    let mut parity = Command::new(env!("CARGO_BIN_EXE_parity"));
    parity.args(["run", "--no-book"]).args((!is_confined).then_some("--allow-side-effects"));
    parity.current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null()).status()?;
    let report: Value = serde_json::from_slice(&std::fs::read(folder.join(".parity/report.json"))?)?;
    let case = &report["cases"][0];
    if case["status"] != "covered" || report["sides"]["legacy"]["confinement"]["tcp"] != is_confined {
        return Err(format!("the side failed, or was not confined as it should be: {case}").into());
    }
    Ok(std::fs::read_to_string(folder.join(RESULT))?.parse()?)
}

fn serve() -> Outcome<()> {
    let listener = TcpListener::bind(ANY_PORT)?;
    writeln!(std::io::stdout(), "{}", listener.local_addr()?)?;
    listener.incoming().for_each(drop);
    Ok(())
}

fn side(workload: &str) -> Outcome<()> {
    let listener = TcpListener::bind(ANY_PORT)?;
    let mut limit = getrlimit(Resource::Nofile);
    limit.current = limit.maximum;
    setrlimit(Resource::Nofile, limit)?;
    let crowd = if workload.starts_with(CROWDED) { OPEN_PAIRS } else { 0 };
    let _open = (0..crowd).map(|_| pair(&listener)).collect::<Outcome<Vec<_>>>()?;
    let other: SocketAddr = std::fs::read_to_string("address")?.trim().parse()?;
    let started = Instant::now();
    for _ in 0..CONNECTIONS {
        match workload {
            // The server closes first, so that its queue never fills.
            "setup" => _ = connect(other)?.read(&mut [0])?,
            "fresh" | "crowded-fresh" => drop(pair(&TcpListener::bind(ANY_PORT)?)?),
            _ => drop(pair(&listener)?),
        }
    }
    let each = started.elapsed().as_secs_f64() * 1000.0 / f64::from(CONNECTIONS);
    Ok(std::fs::write(Path::new(&std::env::var("PROJECT_ROOT")?).join(RESULT), each.to_string())?)
}

fn pair(listener: &TcpListener) -> Outcome<(TcpStream, TcpStream)> {
    Ok((connect(listener.local_addr()?)?, listener.accept()?.0))
}

/// It leaves nothing in `TIME_WAIT`, or the machine would run out of ports.
fn connect(address: SocketAddr) -> Outcome<TcpStream> {
    let stream = TcpStream::connect(address)?;
    rustix::net::sockopt::set_socket_linger(&stream, Some(Duration::ZERO))?;
    Ok(stream)
}

/// They stay for a minute. The server closes first, so all are on a few ports.
fn fill_time_wait() -> Outcome<()> {
    for _ in 0..CLOSED / 1000 {
        let listener = TcpListener::bind(ANY_PORT)?;
        for _ in 0..1000 {
            let _client = TcpStream::connect(listener.local_addr()?)?;
            listener.accept()?;
        }
    }
    Ok(())
}
