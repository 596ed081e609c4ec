//! Times replayed requests beside mitmproxy's server replay, and what an endpoint adds to a case.
//!
//! This binary is also the client that both sides run. `MITMDUMP` names the peer, which is left out without it.

mod conversation;

use std::error::Error;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::{Value, json};

type Outcome<T> = Result<T, Box<dyn Error>>;

const CASES: usize = 1000;
const ROUNDS: usize = 5;

fn main() -> Outcome<()> {
    let mut out = std::io::stdout();
    if let (Some("ask"), Some(count)) = (env::args().nth(1).as_deref(), env::args().nth(2)) {
        return Ok(writeln!(out, "{}", median_ms(&env::var("API")?, count.parse()?)?)?);
    }
    let (folder, upstream) = (tempfile::tempdir()?, upstream()?);
    let folder = folder.path();
    writeln!(out, "| Workload | Median |\n|---|--:|")?;
    writeln!(out, "| A bare server that parses nothing | {:.3} ms |", median_ms(&upstream, 1000)?)?;
    for count in [1000, 10_000] {
        writeln!(out, "| parity, {count} exchanges | {:.3} ms |", replayed(folder, &upstream, count)?)?;
    }
    for client in ["responses", "responses-stream", "messages", "messages-stream"] {
        writeln!(
            out,
            "| parity, translated for {client} | {:.3} ms |",
            translated(folder, &upstream, client)?
        )?;
    }
    if let Ok(mitmdump) = env::var("MITMDUMP") {
        writeln!(out, "| mitmproxy, 1000 exchanges | {:.3} ms |", peer(folder, &mitmdump, &upstream, 1000)?)?;
    }
    writeln!(out, "| What an endpoint adds to a case | {:.3} ms |", added_to_a_case(folder)?)?;
    Ok(())
}

/// Sends `count` different chat requests of 2 KB on one connection. With `CLIENT`, they are that agent's.
fn median_ms(url: &str, count: usize) -> Outcome<f64> {
    let host = url.trim_start_matches("http://");
    let mut connection = BufReader::new(TcpStream::connect(host)?);
    connection.get_ref().set_nodelay(true)?;
    let mut times = Vec::new();
    for number in 0..count {
        let turn = |turn| json!({ "role": "user", "content": format!("Turn {turn} of chat {number}.\n{}", "Some words. ".repeat(17)) });
        let (path, body) = match env::var("CLIENT") {
            Ok(client) => conversation::request(&client, number),
            Err(_) => ("/chat", json!({ "model": "m", "messages": (0..8).map(turn).collect::<Vec<_>>() })),
        };
        let body = body.to_string();
        let request = format!(
            "POST {path} HTTP/1.1\r\nhost: {host}\r\nauthorization: Bearer a-long-key\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        );
        let started = Instant::now();
        connection.get_mut().write_all(request.as_bytes())?;
        let status = read_message(&mut connection)?;
        times.push(started.elapsed().as_secs_f64() * 1e3);
        if !status.contains(" 200") {
            return Err(format!("request {number} got {status}").into());
        }
    }
    Ok(median(times))
}

/// Returns its first line, which is empty once the other end has closed.
fn read_message(connection: &mut BufReader<TcpStream>) -> std::io::Result<String> {
    let head: Vec<_> = connection.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length =
        head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    connection.read_exact(&mut vec![0; length.unwrap_or(0)])?;
    Ok(head.into_iter().next().unwrap_or_default())
}

fn upstream() -> Outcome<String> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let url = format!("http://{}", listener.local_addr()?);
    let body = json!({ "choices": [{ "message": { "content": "An answer. ".repeat(40) } }] }).to_string();
    let reply = format!(
        "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    );
    std::thread::spawn(move || {
        for mut connection in listener.incoming().flatten().map(BufReader::new) {
            while read_message(&mut connection).is_ok_and(|line| !line.is_empty()) {
                let _ = connection.get_mut().write_all(reply.as_bytes());
            }
        }
    });
    Ok(url)
}

fn replayed(folder: &Path, upstream: &str, count: usize) -> Outcome<f64> {
    let case = json!({ "name": "asks", "argv": ["ask", count], "timeout": "10m", "compare": ["exit_code"], "observe": ["stdout"] });
    candidates_median(folder, json!({ "env": "API", "upstream": upstream }), case)
}

/// The run passes only if each request equals the recorded one under the shipped rules.
fn translated(folder: &Path, upstream: &str, client: &str) -> Outcome<f64> {
    let mut case =
        json!({ "name": "asks", "argv": ["ask", 1000], "compare": ["exit_code"], "observe": ["stdout"] });
    (case["env"], case["candidate"]) = (json!({ "CLIENT": "loop" }), json!({ "env": { "CLIENT": client } }));
    let service =
        json!({ "env": "API", "upstream": upstream, "conversation": true, "rules": [{ "use": "llm-sdks" }] });
    candidates_median(folder, service, case)
}

fn candidates_median(folder: &Path, service: Value, case: Value) -> Outcome<f64> {
    configure(folder, &env::current_exe()?, json!({ "api": service }), case)?;
    let report = parity(folder, "record")?;
    let printed = report["cases"][0]["observations"][0]["candidate"]["text"].as_str();
    Ok(printed.ok_or("the client printed nothing")?.trim().parse()?)
}

fn added_to_a_case(folder: &Path) -> Outcome<f64> {
    let case = json!({ "name": "echoes", "each": { "env": { "N": (0..CASES).collect::<Vec<_>>() } } });
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (services, times) in [json!({}), json!({ "api": { "env": "API" } })].into_iter().zip(&mut times) {
            configure(folder, Path::new("/bin/echo"), services, case.clone())?;
            let started = Instant::now();
            parity(folder, "run")?;
            times.push(started.elapsed().as_secs_f64() * 1e3 / CASES as f64);
        }
    }
    let [without, with] = times.map(median);
    Ok(with - without)
}

fn configure(folder: &Path, program: &Path, services: Value, case: Value) -> Outcome<()> {
    let (side, layer) =
        (json!({ "command": [program] }), json!({ "name": "parity", "scenarios": "cases.yaml" }));
    let mut stub = side.clone();
    stub["evidence"] = "synthetic".into();
    let config = json!({ "legacy": side, "candidate": stub, "services": services, "layers": [layer] });
    let _ = fs::remove_dir_all(folder.join("parity-cassettes"));
    fs::write(folder.join("parity.yaml"), config.to_string())?;
    Ok(fs::write(folder.join("cases.yaml"), json!({ "cases": [case] }).to_string())?)
}

fn parity(folder: &Path, command: &str) -> Outcome<Value> {
    let mut parity = Command::new(env!("CARGO_BIN_EXE_parity"));
    parity.args([command, "--no-book", "--jobs", "1"]).env_remove("LD_LIBRARY_PATH");
    let output = parity.current_dir(folder).output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into());
    }
    Ok(serde_json::from_slice(&fs::read(folder.join(".parity/report.json"))?)?)
}

fn peer(folder: &Path, mitmdump: &str, upstream: &str, count: usize) -> Outcome<f64> {
    let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
    let mut median = 0.0;
    for arguments in
        [&["-w", "flows"][..], &["--server-replay", "flows", "--set", "server_replay_extra=kill"]]
    {
        let mut command = Command::new(mitmdump);
        command.args(["--quiet", "--set", "confdir=.", "--set", "connection_strategy=lazy"]);
        command.args(["--mode", &format!("reverse:{upstream}@{address}")]).args(arguments);
        let _server = Server(command.current_dir(folder).stdout(Stdio::null()).spawn()?);
        let pause = || std::thread::sleep(Duration::from_millis(100));
        (0..300).take_while(|_| TcpStream::connect(address).is_err()).for_each(|_| pause());
        median = median_ms(&format!("http://{address}"), count)?;
    }
    Ok(median)
}

struct Server(Child);

impl Drop for Server {
    /// It writes the last of its flows only if it is asked to end.
    fn drop(&mut self) {
        let _ = rustix::process::kill_process(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::TERM,
        );
        let _ = self.0.wait();
    }
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
